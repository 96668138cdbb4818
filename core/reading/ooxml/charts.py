"""A chart as the table of its values, formatted as the chart shows them."""

from collections.abc import Iterator
from contextlib import suppress

from core.reading.markdown import pipe_rows
from core.reading.number_formats import formatter, general
from core.reading.ooxml.package import Element, attribute, integer, is_true

_PIES = ("pieChart", "pie3DChart", "doughnutChart", "ofPieChart")


def chart_text(space: Element) -> str | None:
    """None for a chart that keeps no values, or for the newer kinds, such as a waterfall."""
    date1904 = any(is_true(one.get("val", "1")) for one in space.iterfind("date1904"))
    chart = _Chart(space, date1904)
    series = space.findall("chart/plotArea/*/ser")
    tables = [
        *chart.by_category([one for one in series if one.find("val") is not None]),
        *chart.points([one for one in series if one.find("yVal") is not None]),
    ]
    return "\n\n".join(filter(None, [_title(space.find("chart")), *tables])) if tables else None


def _title(element: Element | None) -> str:
    if element is None:
        return ""
    lines = ("".join(t.text or "" for t in p.iter("t")) for p in element.iterfind("title/tx//p"))
    return " ".join((" ".join(lines) or element.findtext("title/tx//v", "")).split())


def _name(series: Element) -> str:
    return " ".join(" ".join(value.text or "" for value in series.iterfind("tx//v")).split())


class _Chart:
    def __init__(self, space: Element, date1904: bool) -> None:
        self._date1904 = date1904
        axes = space.xpath("chart/plotArea/*[axId and not(ser)]")
        self._axes = {attribute(axis.find("axId")): axis for axis in axes}

    def by_category(self, series: list[Element]) -> Iterator[str]:
        header: list[str] = []
        columns: list[dict[int, str]] = []
        labels: dict[int, str] = {}
        for one in series:
            across, up = self._axes_of(one)
            labels = self._values(one.find("cat"), _own_format(across)) | labels
            header = header or [_title(across)]
            header.append(" / ".join(dict.fromkeys(filter(None, [_name(one), _title(up)]))))
            columns.append(self._values(one.find("val"), _label_format(one), _own_format(up)))
            if shares := _shares(one):
                header.append(f"{header[-1]} / %")
                columns.append(shares)
        if indexes := sorted(set().union(*columns)):
            rows = ([labels.get(n, str(n + 1)), *(c.get(n, "") for c in columns)] for n in indexes)
            yield pipe_rows(header, rows)

    def points(self, series: list[Element]) -> Iterator[str]:
        """A table for each series of a scatter or bubble chart."""
        for one in series:
            across, up = self._axes_of(one)
            columns = [
                (_title(across) or "X", self._values(one.find("xVal"), "", _own_format(across))),
                (_title(up) or "Y", self._values(one.find("yVal"), "", _own_format(up))),
                ("Size", self._values(one.find("bubbleSize"))),
            ]
            filled = [(title, values) for title, values in columns if values]
            if indexes := sorted(columns[1][1]):
                rows = ([_name(one), *(values.get(n, "") for _, values in filled)] for n in indexes)
                yield pipe_rows(["", *(title for title, _ in filled)], rows)

    def _axes_of(self, series: Element) -> tuple[Element | None, Element | None]:
        axes = [self._axes.get(attribute(one)) for one in series.xpath("../axId")]
        across, up, *_ = [*axes, None, None]
        return across, up

    def _values(self, data: Element | None, code: str = "", axis_code: str = "") -> dict[int, str]:
        """By the point's index. An axis rounds its ticks, so its format only marks shares."""
        if data is None:
            return {}
        if levels := data.findall(".//lvl"):
            return _levels(levels)
        is_numeric = data.find("numRef") is not None or data.find("numLit") is not None
        own = data.findtext(".//formatCode", "")
        if "%" in axis_code.replace('"%"', "").replace(r"\%", "") and "%" not in own:
            own = "0.0%"
        values = {}
        for point in data.iter("pt"):
            text = " ".join(point.findtext("v", "").split())
            if is_numeric:
                with suppress(ValueError):  # such as #N/A
                    show = formatter(code or point.get("formatCode") or own, self._date1904)
                    text = show(float(text)) or general(float(text))
            values[integer(point, "idx")] = text
        return values


def _levels(levels: list[Element]) -> dict[int, str]:
    """Nested categories, innermost first. An outer one is given at its first point only."""
    names = [{integer(p, "idx"): p.findtext("v", "") for p in level.iter("pt")} for level in levels]
    current = [""] * len(names)
    labels = {}
    for index in sorted(set().union(*names)):
        current = [level.get(index, name) for level, name in zip(names, current, strict=True)]
        labels[index] = " / ".join(filter(None, reversed(current)))
    return labels


def _own_format(element: Element | None) -> str:
    """The format that an axis or a set of labels has in place of its data's."""
    found = element.find("numFmt") if element is not None else None
    return (
        "" if found is None or is_true(found.get("sourceLinked")) else found.get("formatCode", "")
    )


def _labels(series: Element) -> Element | None:
    return next(iter(series.xpath("dLbls") or series.xpath("../dLbls")), None)


def _shows_shares(series: Element) -> bool:
    labels = _labels(series)
    is_pie = series.xpath("name(..)") in _PIES
    return is_pie and labels is not None and is_true(attribute(labels.find("showPercent")))


def _label_format(series: Element) -> str:
    return "" if _shows_shares(series) else _own_format(_labels(series))


def _shares(series: Element) -> dict[int, str]:
    """The percentages that a pie's labels show, which the file does not store."""
    if not _shows_shares(series):
        return {}
    sizes = {}
    for point in series.iterfind("val//pt"):
        with suppress(ValueError):
            sizes[integer(point, "idx")] = abs(float(point.findtext("v", "")))
    code, total = _own_format(_labels(series)), sum(sizes.values())
    show = formatter(code if "%" in code else "0%")
    return {index: show(size / total) for index, size in sizes.items() if total}
