"""The claims of the analyst's sheet, each with its place in the file."""

from pathlib import Path

from core.errors import SiftdeskError
from core.factcheck.claims import checked_claim
from core.factcheck.plan import Plan, PlannedClaim, PlannedSheet
from core.reading.files import load_file
from core.reading.sheets import Sheet, SheetRow, read_sheets
from core.settings.general import Limits
from core.types import Upload


def claims_of_sheets(source: Path | Upload, limits: Limits) -> Plan:
    """From every worksheet that has claims. A row that cannot be checked is kept, with why."""
    file = Upload(name=source.name, content=load_file(source, limits))
    sheets = read_sheets(file, limits, roles=("claim",))
    return Plan(
        name=file.name,
        file=file,
        header=sheets[0].header,
        sheets=[
            PlannedSheet(name=sheet.worksheet, header=sheet.header, header_row=sheet.header_number)
            for sheet in sheets
        ],
        claims=[_planned(sheet, row, limits) for sheet in sheets for row in sheet],
    )


def _planned(sheet: Sheet, row: SheetRow, limits: Limits) -> PlannedClaim:
    planned = PlannedClaim(claim="", cells=row.cells, sheet=sheet.worksheet, row=row.number)
    try:
        planned.claim = checked_claim(sheet.value(row, "claim"), limits)
    except SiftdeskError as error:
        planned.selected, planned.refusal = False, error.message
    return planned
