import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.study.printed import read_cell
from core.study.study import study_of
from core.types import Document
from tests.support.reports import ANNUAL, QUARTERLY, SHEET, figures_of


def meaning(document, printed):
    study = study_of(document)
    figure = next(f for f in study.figures if document.text[f.start : f.end] == printed)
    period = study.subject.calendar.name(figure.period)
    return pytest.approx(figure.value), figure.unit, figure.measure.label, period, figure.entity


@pytest.mark.parametrize(
    ("document", "printed", "expected"),
    [
        (ANNUAL, "(650.0)", (-650e6, "USD", "Cost of sales", "fiscal 2023", "Harbour Works, Inc.")),
        (
            ANNUAL,
            "$4.55",
            (4.55, "USD", "Earnings per share · Diluted", "fiscal 2024", "Harbour Works, Inc."),
        ),
        (ANNUAL, "38.9", (38.9, "%", "Asia", "fiscal 2024", "Harbour Works, Inc.")),
        (ANNUAL, "35.0", (35e6, "USD", "Operating income", "fiscal 2023", "Dredging Segment")),
        (
            ANNUAL,
            "165.0",
            (
                165e6,
                "USD",
                "Cash and cash equivalents",
                "end of fiscal 2022",
                "Harbour Works, Inc.",
            ),
        ),
        (ANNUAL, "3,150", (3150, "", "employed", "end of fiscal 2024", "Harbour Works, Inc.")),
        (QUARTERLY, "10,000.00", (1e8, "CNY", "营业收入", "Q1 2023", "潮汐能源股份有限公司")),
        (
            QUARTERLY,
            "3,900.00",
            (3.9e7, "CNY", "货币资金", "end of 2023", "潮汐能源股份有限公司"),
        ),
        (QUARTERLY, "-0.05", (-0.05, "CNY", "基本每股收益", "Q1 2024", "潮汐能源股份有限公司")),
        (QUARTERLY, "23.18", (231800, "CNY", "货币资金", "end of Q1 2024", "母公司")),
        (SHEET, "84", (84, "mm", "Lyon", "2023-11", "")),
    ],
)
def test_a_figure_keeps_its_meaning(document, printed, expected):
    assert meaning(document, printed) == expected


@pytest.mark.parametrize(
    ("caption", "value", "unit"),
    [
        ("In millions of euros", 412e6, "EUR"),
        ("(DKK million)", 412e6, "DKK"),
        ("£'000", 412e3, "GBP"),
        ("单位：亿元", 412e8, "CNY"),
        ("人民幣千元", 412e3, "CNY"),
        ("Figures for the year", 412, ""),
    ],
)
def test_a_cell_takes_scale_and_currency_from_its_caption(caption, value, unit):
    *_, figure = figures_of(f"{caption}\n\n| | 2023 |\n| --- | --- |\n| Revenue | 412 |")
    assert (figure.value, figure.unit) == (value, unit)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Three Months Ended December 31, 2023", "Q2 2024"),
        ("Six Months Ended December 31, 2023", "H1 2024"),
        ("52 Weeks Ended July 2, 2023", "fiscal 2023"),
        ("Q3 FY23", "Q3 2023"),
        ("June 30, 2023", "end of fiscal 2023"),
        ("截至二零二三年六月三十日止年度", "fiscal 2023"),
    ],
)
def test_a_header_is_read_in_the_reports_own_calendar(header, name):
    calendar = study_of(ANNUAL).subject.calendar
    assert calendar.name(calendar.of_header(header)) == name


def test_rows_between_two_balances_are_for_the_year_between():
    rows = [
        "Balance at December 31, 2021 | 10",
        "Net income | 5",
        "Balance at December 31, 2022 | 15",
    ]
    table = "| | Total |\n| --- | --- |\n" + "\n".join(f"| {row} |" for row in rows)
    period = figures_of(table)[1].period
    assert (period.year, period.length) == (2022, 12)


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from(["{}", "${}", "{}^1", "{} (a)"]))
def test_a_printed_number_reads_back_whatever_stands_around_it(value, form):
    digits = f"({abs(value):,})" if value < 0 else f"{abs(value):,}"
    assert read_cell(form.format(digits)).value == float(value)


PIECES = [*"|\n ()%$0占—\\", "\n| --- | --- |\n", "2023", "13月", "1,5", "Q4", "期初", "rose", "of"]
PIECES += ["million", "respectively", "Total", "February 30", "from"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_text_can_be_studied_and_each_figure_lies_in_its_row_or_sentence(pieces):
    text = "| a | b |\n| --- | --- |\n|" + " ".join(pieces)
    for figure in study_of(Document(text=text)).figures:
        assert figure.around[0] <= figure.start < figure.end <= figure.around[1]


@pytest.mark.parametrize(
    "form",
    ["公司是否需追溯调整以前年度会计数据\n□ 是 √ 否", "√ 适用 □ 不适用", "Restated? ☐ Yes ☒ No"],
)
def test_a_forms_tick_boxes_are_no_part_of_a_caption(form):
    text = f"## 主要会计数据\n\n{form}\n\n单位：元\n\n| 项目 | 本期 |\n| --- | --- |\n| 存货 | 5 |"
    assert study_of(Document(text=text)).tables[0].caption == "主要会计数据\n单位：元"
