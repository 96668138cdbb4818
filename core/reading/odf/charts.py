"""A chart as the table of its values."""

from core.reading.markdown import pipe_rows
from core.reading.number_formats import formatter, general
from core.reading.odf.styles import Styles
from core.reading.ooxml.package import Element, attribute, integer
from core.reading.ooxml.references import span_of


def chart_text(root: Element | None) -> str:
    """Empty for an object that is no chart, or that keeps no values."""
    chart = None if root is None else root.find("body/chart/chart")
    if root is None or chart is None:
        return ""
    styles, data = Styles([root]), _Data(chart)
    axes = {
        attribute(axis, "name") or attribute(axis, "dimension"): axis for axis in chart.iter("axis")
    }
    across = axes.get("primary-x")
    columns = [(_title(across), data.texts(chart.find(".//categories")))]
    for series in chart.iter("series"):
        up = axes.get(attribute(series, "attached-axis") or "primary-y")
        columns += [(_title(across) or "X", data.texts(one)) for one in series.iterfind("domain")]
        names = [*data.texts(series, "label-cell-address"), _title(up)]
        values = data.texts(series, "values-cell-range-address", _format(styles, [series, up]))
        columns.append((" / ".join(dict.fromkeys(filter(None, names))), values))
    if not (length := max((len(values) for _, values in columns[1:]), default=0)):
        return ""
    rows = (
        [*(values[n] if n < len(values) else "" for _, values in columns)] for n in range(length)
    )
    table = pipe_rows([name for name, _ in columns], rows)
    return "\n\n".join(filter(None, [_title(chart), _title(chart, "subtitle"), table]))


class _Data:
    """The table that a chart keeps its values in."""

    def __init__(self, chart: Element) -> None:
        self._rows = [list(row) for row in chart.iterfind("table//table-row")]

    def texts(
        self, owner: Element | None, key: str = "cell-range-address", code: str = ""
    ) -> list[str]:
        """The cells of a range such as local-table.$B$2:.$B$3."""
        if not (address := attribute(owner, key) or "").startswith("local-table."):
            return []
        span = span_of(address.replace("local-table", "").replace(".", ""))
        rows = self._rows[span.top - 1 : span.bottom]
        return [_text(cell, code) for row in rows for cell in row[span.left - 1 : span.right]]


def _text(cell: Element, code: str) -> str:
    value = attribute(cell, "value")
    if value is None:
        return " / ".join(filter(None, ("".join(p.itertext()) for p in cell.iter("p"))))
    return "" if value == "NaN" else formatter(code)(float(value)) or general(float(value))


def _format(styles: Styles, owners: list[Element | None]) -> str:
    """A share is stored as a fraction. Other numbers are given in full."""
    for owner in owners:
        name = styles.inherited("chart", attribute(owner, "style-name"), "data-style-name")
        if (style := styles.get("percentage-style", name)) is not None:
            return f"0.{'0' * max(1, min(9, integer(style.find('number'), 'decimal-places')))}%"
    return ""


def _title(owner: Element | None, kind: str = "title") -> str:
    paragraphs = () if owner is None else owner.iterfind(f"{kind}/p")
    return " ".join(" ".join("".join(one.itertext()) for one in paragraphs).split())
