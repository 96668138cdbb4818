"""A grid as one HTML file that loads nothing and prints well."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from markupsafe import Markup

from core.export.blocks import printable
from core.export.grid.evidence import Evidence, evidence, source_of, subtitle
from core.grid.table import EDITED_SIGN, Column, GridTable, TableCell, TableRow
from core.messages import say
from core.text.tokens import is_chinese

_PAGE = Markup("""<!doctype html>
<html lang="{language}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>
{style}</style></head>
<body>
<h1>{title}</h1><p class="quiet">{subtitle}</p>
<div class="scroll"><table class="grid"><thead><tr><th>{source}</th>{columns}</tr></thead>
<tbody>{rows}</tbody></table></div>
{notes}
{evidence}
</body></html>
""")


def write_grid_html(table: GridTable, file: BinaryIO) -> None:
    behind, source = evidence(table), table.translate(say("Source"))
    page = _PAGE.format(
        language="zh-Hans" if is_chinese(source) else "en",
        title=table.title,
        subtitle=subtitle(table),
        style=Markup(Path(__file__).with_name("grid.css").read_text(encoding="utf-8")),
        source=source,
        columns=_joined(map(_column, table.columns)),
        rows=_joined(_row(row, table, behind) for row in table.rows),
        notes=_joined(_tag("p", note, "flag") for note in table.notes()),
        evidence=_evidence(table, behind.values()) if behind else "",
    )
    file.write(printable(page).encode())


def _column(column: Column) -> Markup:
    flags = (_tag("small", name, "flag") for name in column.flags)
    content = _joined([column.question, _small(column.unit, column.period), *flags])
    return _tag("th", content, "number" if column.is_numeric else "words")


def _row(row: TableRow, table: GridTable, behind: dict[str, Evidence]) -> Markup:
    name = _tag("th", _joined([row.label.main, _tag("small", row.label.detail)]))
    pairs = zip(table.columns, row.cells, strict=True)
    cells = (_cell(column, cell, behind.get(cell.id)) for column, cell in pairs)
    return _tag("tr", _joined([name, *cells]))


def _cell(column: Column, cell: TableCell, one: Evidence | None) -> Markup:
    content = _joined([cell.text + EDITED_SIGN * bool(cell.edited)])
    if one:
        hint = "\n".join(filter(None, [*one.quotes, one.pages, *one.remarks]))
        link = Markup('<a class="cite" href="#e{0}" title="{1}">[{0}]</a>')
        content += link.format(one.number, hint)
    is_short = cell.number is not None or cell.state != "found"
    kinds = {"number": column.is_numeric and is_short, "quiet": cell.state != "found"}
    kinds["own"] = bool(cell.edited)
    classes = " ".join(name for name, applies in kinds.items() if applies)
    return Markup('<td class="{}">{}{}</td>').format(classes, content, _small(*cell.qualifiers))


def _evidence(table: GridTable, behind: Iterable[Evidence]) -> Markup:
    parts = [_tag("h2", table.translate(say("Evidence")))]
    for _, group in groupby(behind, lambda one: one.row.id):
        row = (entries := list(group))[0].row
        source: str = source_of(row)
        if source.lower().startswith(("http://", "https://")):
            source = Markup('<a href="{0}">{0}</a>').format(source)
        parts.append(_tag("h3", _joined([row.name, _tag("small", source)])))
        parts.append(_tag("table", _joined(map(_entry, entries)), "evidence"))
    return _joined(parts)


def _entry(one: Evidence) -> Markup:
    quotes = (_tag("blockquote", quote) for quote in one.quotes)
    remarks = (_tag("small", remark) for remark in one.remarks)
    return Markup('<tr id="e{0}"><td>{0}</td><th>{1}</th><td>{2}</td><td>{3}</td></tr>').format(
        one.number,
        one.column.question,
        _joined([_tag("p", one.stated), *quotes, *remarks]),
        one.pages,
    )


def _small(*lines: str) -> Markup:
    return _joined(_tag("small", line) for line in lines)


def _tag(name: str, content: str, kind: str = "") -> Markup:
    """Nothing, where there is no content."""
    opening = Markup('{} class="{}"').format(name, kind) if kind else name
    return Markup("<{}>{}</{}>").format(opening, content, name) if content else Markup()


def _joined(parts: Iterable[str]) -> Markup:
    return Markup().join(parts)
