import csv
import zipfile
from functools import partial
from io import BytesIO

import openpyxl
import pytest
import xlsxwriter

from core.export.verdict_sheet import verdict_sheet
from core.factcheck.case import Case
from core.factcheck.plan import Plan, PlannedClaim
from core.factcheck.planning import plan_sheet
from core.factcheck.result import Audit
from core.messages import translate
from core.settings import Settings
from core.types import Upload

ADDED = ["verdict", "status", "confidence", "origins", "reason", "quote", "url"]


def workbook():
    file = BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Cover").write("A1", "Prepared for the board")
        north = book.add_worksheet("North")
        north.merge_range("B1:D1", "Checks for March")
        north.write_row("B3", ["Share", "Claim", "Twice"], book.add_format({"bold": True}))
        for row, claim in ((4, "The north pier is new."), (6, "The north pier is long.")):
            north.write(f"B{row}", 0.125, book.add_format({"num_format": "0.0%"}))
            north.write(f"C{row}", claim)
            north.write_formula(f"D{row}", f"=B{row}*2", None, 0.25)
        north.autofilter("B3:D6")
        north.set_column("E:XFD", None, None, {"hidden": True})
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=North!$B$4:$B$6"})
        north.insert_chart("B9", chart)
        book.add_worksheet("南").write_column("A1", ["说法", "南码头是新建的。"])
    return file.getvalue()


def audited(content, name="claims.xlsx", edits=None):
    """Each claim is refused with its own words, which shows which row a result went to."""
    plan = plan_sheet(Upload(name=name, content=content), Settings())
    plan = plan.edited(edits) if edits else plan
    return Audit(plan=plan, cases=[Case(claim=c.claim, refusal=c.claim) for c in plan.claims])


def csv_rows(audit, **options):
    text = verdict_sheet(audit, "csv", **options).decode("utf-8-sig")
    return list(csv.reader(text.splitlines()))


def test_every_worksheet_that_has_claims_is_planned():
    places = [(claim.sheet, claim.row) for claim in audited(workbook()).plan.claims]
    assert places == [("North", 4), ("North", 6), ("南", 2)]


def test_a_workbook_comes_back_as_itself_with_columns_added():
    result = verdict_sheet(audited(workbook()), "xlsx")
    book = openpyxl.load_workbook(BytesIO(result))
    north = book["North"]
    assert book.sheetnames == ["Cover", "North", "南"]
    assert (north["B1"].value, str(north.merged_cells)) == ("Checks for March", "B1:D1")
    assert (north["B4"].number_format, north["D4"].value) == ("0.0%", "=B4*2")
    assert [cell.value for cell in north[3][4:]] == ADDED
    assert north["E3"].font.bold and not north.column_dimensions["E"].hidden
    assert north.auto_filter.ref == "B3:K6"
    assert (north["I6"].value, book["南"]["F2"].value) == (north["C6"].value, "南码头是新建的。")
    assert openpyxl.load_workbook(BytesIO(result), data_only=True)["North"]["D4"].value == 0.25
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(BytesIO(result)).namelist()


def test_a_claim_changed_in_the_review_is_shown_and_cannot_run_as_a_formula():
    audit = audited(workbook(), edits=[{"claim": "=1+1\x07"}, {}, {}])
    north = openpyxl.load_workbook(BytesIO(verdict_sheet(audit, "xlsx")))["North"]
    assert (north["L3"].value, north["L6"].value) == ("checked_as", None)
    assert (north["L4"].value.strip(), north["L4"].data_type) == ("=1+1", "s")


def test_a_workbook_as_csv_has_each_sheet_with_claims():
    cells = [cell for row in csv_rows(audited(workbook())) for cell in row]
    assert {"North", "Checks for March", "南", "南码头是新建的。"} <= set(cells)
    assert "Prepared for the board" not in cells


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_csv_keeps_its_title_rows_and_every_row(encoding):
    text = "核查清单;;\n\n编号;说法;verdict\n007;临江图书馆于2018年开馆。;旧\n009;;空\n"
    rows = csv_rows(audited(text.encode(encoding), "a.csv"))
    assert [row[:4] for row in rows] == [
        ["核查清单", "", ""],
        ["", "", ""],
        ["编号", "说法", "verdict", "siftdesk_verdict"],
        ["007", "临江图书馆于2018年开馆。", "旧", ""],
        ["009", "", "空", ""],
    ]


def test_a_bare_list_gets_a_header_in_the_analysts_language():
    audit = audited(b"Tides turn twice a day.", "a.txt")
    header, row = csv_rows(audit, translate=partial(translate, language="zh"))
    assert row[0] == "Tides turn twice a day."
    assert not any(title.isascii() for title in header[1:])


def test_an_audit_that_was_stored_without_its_file_still_gives_its_rows():
    claims = [PlannedClaim(claim=text, cells=[7, text]) for text in ("Tides turn.", "Silt sinks.")]
    cases = [Case(claim=planned.claim, refusal="Not checked.") for planned in claims]
    header, *rows = csv_rows(Audit(plan=Plan(header=["n", "claim"], claims=claims), cases=cases))
    assert header == ["n", "claim", *ADDED]
    assert [(row[1], row[6]) for row in rows] == [(c.claim, "Not checked.") for c in claims]
