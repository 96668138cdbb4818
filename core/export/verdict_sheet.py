"""The analyst's own sheet, with each claim's verdict in new columns."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from core.export.columns import RULING, column_title
from core.export.tables import Table, write_csv, write_xlsx
from core.factcheck.plan import PlannedClaim, PlannedSheet
from core.factcheck.result import Audit
from core.messages import Translate, label, say
from core.reading.archives import is_zip
from core.reading.delimited import Record, used_width
from core.reading.headers import cell_text
from core.reading.sheets import read_tables
from core.types import Cell, Upload

_RESULTS = (*RULING, "quote", "url")
_REWORDED = "checked_as"  # a column only where the analyst changed a claim in the review
_ONLY_SHEET = "Claims"


def verdict_sheet(audit: Audit, format: str, translate: Translate = str) -> bytes:
    """As "xlsx" or "csv". An XLSX file comes back as itself, and any other with its values."""
    plan = audit.plan
    if plan.file is None or not plan.sheets:
        return _file({_ONLY_SHEET: _stored_rows(audit, translate)}, format)
    additions = {sheet.name: _additions(audit, sheet, translate) for sheet in plan.sheets}
    if format == "xlsx" and _is_xlsx(plan.file):
        from core.export.workbook_columns import with_columns

        return with_columns(plan.file.content, additions)
    tables = read_tables(plan.file, ("claim",))
    widened: dict[str, Table] = {
        table.name or _ONLY_SHEET: _widened(table.records(), additions.get(table.name, {}))
        for table in tables
        if format == "xlsx" or table.name in additions
    }
    return _file(widened, format)


def _is_xlsx(file: Upload) -> bool:
    from core.reading.ooxml.package import Package

    return is_zip(file.content) and Package(file.content).kind == "workbook"


def _additions(audit: Audit, sheet: PlannedSheet, translate: Translate) -> dict[int, list[Cell]]:
    """The new cells of the header and of each claim's row, by row number."""
    pairs = zip(audit.plan.claims, audit.cases, strict=False)
    rows = [(planned, case) for planned, case in pairs if planned.sheet == sheet.name]
    names = [*_RESULTS, *[_REWORDED] * any(_is_reworded(planned) for planned, _ in rows)]
    taken = {name.lower() for name in sheet.header}
    titles = [_title(name, translate) for name in names]
    added: dict[int, list[Cell]] = {
        sheet.header_row: [f"siftdesk_{title}" if title in taken else title for title in titles]
    }
    for position, (planned, case) in enumerate(rows, sheet.header_row + 1):
        best = audit.quote_rows(case)[0]
        for name in ("verdict", "status"):
            best[name] = label(str(best[name] or ""))
        best[_REWORDED] = planned.claim if _is_reworded(planned) else ""
        cells = (best[name] for name in names)
        added[planned.row or position] = [translate(c) if isinstance(c, str) else c for c in cells]
    return added


def _title(name: str, translate: Translate) -> str:
    """In English a column goes by its field's name, as in the other CSV files."""
    title = say("Checked as") if name == _REWORDED else column_title(name)
    return name if translate(title) == title else translate(title)


def _is_reworded(planned: PlannedClaim) -> bool:
    own = {"".join(cell_text(cell).split()) for cell in planned.cells}
    return bool(planned.claim) and "".join(planned.claim.split()) not in own


def _stored_rows(audit: Audit, translate: Translate) -> Table:
    """From the header and rows that the plan holds, for an audit that was stored with no file."""
    sheets = audit.plan.sheets or [PlannedSheet(header=audit.plan.header, header_row=1)]
    for sheet in sheets:
        own = (planned for planned in audit.plan.claims if planned.sheet == sheet.name)
        rows = ((one.row or position, one.cells) for position, one in enumerate(own, 2))
        additions = _additions(audit, sheet, translate)
        yield from _widened([(sheet.header_row, sheet.header), *rows], additions)


def _widened(
    records: Iterable[Record], additions: dict[int, list[Cell]]
) -> Iterator[Sequence[Cell]]:
    """Each row in its own place, so that the empty ones between stay."""
    rows = dict(records)
    width = max(map(used_width, rows.values()), default=0)
    numbers = [1, *rows, *additions]
    for number in range(min(numbers), max(numbers) + 1):
        cells = rows.get(number, ())[:width]
        yield [*cells, *[""] * (width - len(cells)), *additions.get(number, ())]


def _file(tables: dict[str, Table], format: str) -> bytes:
    file = BytesIO()
    if format == "xlsx":
        write_xlsx(tables, file)
    elif len(tables) == 1:
        write_csv(next(iter(tables.values())), file)
    else:
        rows = (row for name, table in tables.items() for row in ([name], *table, []))
        write_csv(rows, file)
    return file.getvalue()
