from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlfmt import format_value

from core.errors import Cause, SiftdeskError
from core.reading.number_formats import formatter
from tests.support.documents import xlsx
from tests.support.office import harbour_accounts, picture, read, workbook

FILES = Path(__file__).with_name("files")
ACCOUNTS = """Harbour accounts

单位：万元

| Item | North / 2023 | North / 2024 | South / 2023 | South / 2024 |
| --- | --- | --- | --- | --- |
| Profit | -1,234.5 | 80.0 | 7.0 | 9.0 |
| Silt, 10^3 t | 1 | 2 |  | 4 |"""


def lines(content, name="a.csv"):
    content = content.encode() if isinstance(content, str) else content
    return [line for line in read(content, name).text.split("\n") if line and "---" not in line]


@pytest.mark.parametrize("format", ["xlsx", "xls", "ods"])
def test_a_statement_keeps_its_title_unit_stacked_header_signs_and_notes(format):
    content = (
        workbook(harbour_accounts)
        if format == "xlsx"
        else (FILES / f"harbour.{format}").read_bytes()
    )
    document = read(content)
    notes = "Source: the port's ledger\n\n> Comment on C6: Before the storm"
    assert document.text == f"{ACCOUNTS}\n\n{notes}"
    assert ["Hidden or filtered rows" in gap.message for gap in document.gaps] == [True]


def test_a_hidden_column_parts_no_table_and_a_large_picture_is_named():
    def fill(_, sheet):
        sheet.write_row(0, 0, ["Port", "Fee", "Key", "Ship", "Crew"])
        for number, row in enumerate([["A", 5, 0, "Ada", 9], ["B", 6, 0, "Bea", 8]], 1):
            sheet.write_row(number, 0, row)
        sheet.set_column("C:C", None, None, {"hidden": True})
        sheet.set_header("&LR&&D in thousands&RPage &P")
        sheet.insert_image("H1", "a.png", {"image_data": picture(), "x_scale": 60, "y_scale": 60})

    document = read(workbook(fill))
    assert document.text.startswith("| Port | Fee | Ship | Crew |")
    assert document.text.endswith("R&D in thousands")
    assert "Large pictures" in document.gaps[1].message


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (-1234.5, "$#,##0.00;[Red]$#,##0.00", "-$1,234.50"),
        (-1234.5, "#,##0_);[Red](#,##0)", "(1,235)"),
        (-0.045, "0.0%;[Red]0.0%", "-4.5%"),
        (1_577_000_000, '#,##0,," m"', "1,577 m"),
        (123_456_789_012_345, "General", "123456789012345"),
        (0.1 + 0.2, "General", "0.3"),
        (date(2025, 3, 1), "mmm yyyy", "Mar 2025"),
        (date(2025, 3, 1), 'yyyy"年"m"月"', "2025年3月"),
        (date(2025, 3, 1), "dd/mm/yy", "2025-03-01"),
        (1e15, "yyyy", "1E+15"),
    ],
)
def test_a_number_reads_as_it_is_shown_but_keeps_its_sign(value, code, shown):
    def fill(book, sheet):
        sheet.write_row("A1", ["Item", "Value"])
        sheet.write_row("A2", ["Net", value], book.add_format({"num_format": code}))

    assert lines(workbook(fill))[-1] == f"| Net | {shown} |"


CODES = ["0", "0.0%", "#,##0.0", '0.00"元"', "$#,##0;[Red]($#,##0)", '_(* #,##0_);(#,##0);"-"??']


@given(st.integers(-(10**12), 10**12), st.sampled_from(CODES))
def test_the_quick_path_for_usual_formats_agrees_with_the_library(thousandths, code):
    assert formatter(code)(thousandths / 1000) == format_value(thousandths / 1000, code).strip()


@pytest.mark.parametrize("writes_zero", [False, True])
def test_a_formula_that_was_never_calculated_is_shown_and_named(writes_zero):
    rows = [["Route", "Trips"], ["North", 130], ["Total", "=SUM(B2:B2)"]]

    def fill(_, sheet):
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)

    document = read(workbook(fill) if writes_zero else xlsx(rows))
    assert document.text.endswith("| Total | =SUM(B2:B2) |")
    assert "no result: 1" in document.gaps[0].message


def test_a_hidden_sheet_is_left_out_and_named():
    def fill(book, sheet):
        sheet.write("A1", "Shown")
        workings = book.add_worksheet("Workings")
        workings.write("A1", "Unseen")
        workings.hide()

    document = read(workbook(fill))
    assert document.text == "Shown"
    assert "Workings" in document.gaps[0].message


def test_tables_below_and_beside_each_other_keep_their_own_headers():
    rows = [
        ["Port", "Tonnes", None, "Ship", "Crew"],
        ["North", 5, None, "Ada", 12],
        ["South", 6, None, "Bea", 14],
        [],
        ["Wages"],
        ["Grade", 2023, 2024],
        ["Pilot", 71, 73],
    ]
    assert lines(xlsx(rows)) == [
        *("| Port | Tonnes |", "| North | 5 |", "| South | 6 |"),
        *("| Ship | Crew |", "| Ada | 12 |", "| Bea | 14 |"),
        *("Wages", "| Grade | 2023 | 2024 |", "| Pilot | 71 | 73 |"),
    ]


def test_indented_labels_signs_in_their_own_cells_and_spaced_sections_make_one_table():
    rows = [
        [None, None, None, 2024, None, 2023],
        ["Assets"],
        [None, "Cash", "$", 10, "$", 11],
        [None, "Stock", None, 20, None, 21],
        [],
        ["Debts"],
        [None, "Loans", None, 30, None, 31],
    ]
    assert lines(xlsx(rows)) == [
        *("|  | 2024 | 2023 |", "| Assets |  |  |", "| Cash | $10 | $11 |", "| Stock | 20 | 21 |"),
        *("| Debts |  |  |", "| Loans | 30 | 31 |"),
    ]


def test_a_csv_export_keeps_its_caption_lines_and_the_groups_over_its_years():
    text = "利润表,,,,\n编制单位：甲公司,,,,单位：元\n"
    text += "项目,北区,,南区,\n,2023,2024,2023,2024\n收入,1,2,3,4\n"
    assert lines(text)[:3] == [
        "利润表",
        "编制单位：甲公司  单位：元",
        "| 项目 | 北区 / 2023 | 北区 / 2024 | 南区 / 2023 | 南区 / 2024 |",
    ]


def test_groups_that_are_not_merged_are_found_beside_other_columns():
    text = "Item,Note,North,,South,,Total\n,,Q1,Q2,Q1,Q2,\nSales,7,1,2,3,4,10\n"
    assert lines(text)[0] == (
        "| Item | Note | North / Q1 | North / Q2 | South / Q1 | South / Q2 | Total |"
    )


def test_words_in_place_of_figures_do_not_start_a_new_table():
    text = "Port,Tonnes,Fee\nNorth,5,6\nEast,7,8\n\nWest,closed,closed\nSouth,1,2\n"
    assert read(text.encode(), "a.csv").text.count("| --- | --- | --- |") == 1


def test_a_lead_in_over_the_years_names_each_column():
    text = "(in millions),,\n,Year ended June 30,\n,2024,2023\nSales,5,6\n"
    assert lines(text)[1].count("Year ended June 30") == 2


def test_labels_with_their_figures_are_not_made_a_header():
    assert lines("Revenue,1200\nCosts,800\n") == [
        "|  |  |",
        "| Revenue | 1200 |",
        "| Costs | 800 |",
    ]


def test_a_stray_value_in_the_last_cell_is_no_reason_to_refuse():
    def fill(_, sheet):
        sheet.write_row("A1", ["Port", "Tonnes"])
        sheet.write_row("A2", ["North", 5])
        sheet.write("XFD1048576", "x")

    assert lines(workbook(fill)) == ["| Port | Tonnes |", "| North | 5 |", "x"]


def test_a_workbook_past_the_limit_is_refused_with_the_limit_named():
    content = xlsx([["a", "b"], [1, 2]])
    assert read(content, workbook_cells=4).text
    with pytest.raises(SiftdeskError, match="limit of 3 filled cells") as caught:
        read(content, workbook_cells=3)
    assert caught.value.kind is Cause.TOO_LARGE


def test_a_long_listing_is_read_whole_though_it_unpacks_past_the_upload_limit():
    def fill(_, sheet):
        sheet.write_row(0, 0, list("abc"))
        for number in range(1, 6001):
            sheet.write_row(number, 0, [number + 0.5] * 3)

    text = read(workbook(fill, constant_memory=True), upload_mb=0.2).text
    assert text.count("\n") == 6001 and text.endswith("| 6000.5 |")


CELLS = st.sampled_from(["", "", "Port", "Note: x", "2023", "$", "17", "4.5%", "-"])


@given(st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=2, max_size=8))
def test_no_figure_is_lost_in_any_layout(rows):
    rows = [[f"{n}{m}.25" if c == "17" else c for m, c in enumerate(r)] for n, r in enumerate(rows)]
    text = read("\n".join(["a,b,c,d", "", *map(",".join, rows)]).encode(), "a.csv").text
    assert all(cell in text for row in rows for cell in row if cell.endswith(".25"))


def test_a_heading_merged_over_hidden_columns_stays_and_a_cell_formatted_as_nothing_goes():
    def fill(book, sheet):
        sheet.merge_range("B1:C1", "2024")
        sheet.write_row("A2", ["Item", "Q4", "Total"])
        sheet.write_row("A3", ["Sales", 1, 4])
        sheet.write("D3", "Unseen", book.add_format({"num_format": ";;;"}))
        sheet.set_column("B:B", None, None, {"hidden": True})

    text = read(workbook(fill)).text
    assert ("2024" in text, "| Sales | 4 |" in text, "Unseen" in text) == (True, True, False)


def test_a_heading_merged_over_the_labels_is_the_upper_half_of_the_header():
    def fill(_, sheet):
        sheet.merge_range("A1:B1", "Port")
        sheet.write("C1", "Cargo")
        sheet.write_row("A2", ["Name", "Coast", "Tonnes"])
        sheet.write_row("A3", ["Quay", "North", 412])

    assert read(workbook(fill)).text.startswith("| Port / Name | Port / Coast | Cargo / Tonnes |")


def test_a_code_that_an_export_wrote_as_a_formula_reads_as_shown():
    assert lines('Code,Name\n="000001",Bank\n')[1] == "| 000001 | Bank |"


def test_a_workbook_saved_as_xml_is_not_read_as_its_markup():
    with pytest.raises(SiftdeskError, match="cannot be read"):
        read(b'<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Workbook/>', "a.xls")
