from datetime import date
from io import BytesIO

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.reading.cover import with_cover
from core.reading.dates import first_date
from core.reading.parse import parse_document
from core.settings.general import Limits
from core.types import Document

BODY = (
    "The harbour handled more cargo than in any earlier year, and the board thanks all the staff."
)
CHINESE_BODY = "本公司董事会保证报告内容真实、准确、完整，不存在虚假记载或者重大遗漏。"


def cover(*lines, **fields):
    return with_cover(Document(text="\n\n".join(lines), **fields))


def filing(form, ended, *rest):
    return cover(
        "## UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        f"Washington, D.C. 20549 ______ FORM {form}",
        f"For the {ended}",
        "Commission File Number 001-12345 ______ TIDEWAY PORTS, INC.",
        "(Exact name of registrant as specified in its charter)",
        f"Tideway Ports, Inc. runs harbours. {BODY}",
        *rest,
        title="0000123456-23-000006",
    )


def word_file(**properties):
    file, content = docx.Document(), BytesIO()
    file.add_paragraph(BODY)
    for name, value in properties.items():
        setattr(file.core_properties, name, value)
    file.save(content)
    return parse_document(content.getvalue(), name="memo.docx", limits=Limits())


def test_a_filing_is_named_by_its_registrant_and_dated_by_its_signature():
    signature = "The registrant has duly caused this report to be signed.\nDate: February 9, 2023"
    found = filing("10-K", "fiscal year ended December 31, 2022", signature)
    assert found.title == "Tideway Ports, Inc. Annual Report 2022 (Form 10-K)"
    assert (found.author, found.period) == ("Tideway Ports, Inc.", "2022")
    assert found.published == date(2023, 2, 9)


def test_a_filing_with_no_signature_is_dated_by_its_cover():
    assert filing("8-K", "event. Date of report: May 20, 2022").published == date(2022, 5, 20)


@pytest.mark.parametrize(
    ("end", "text", "period"),
    [
        ("January 1, 2023", "", "2022"),
        ("June 30, 2023", "", "2023"),
        ("January 28, 2023", "Sales rose in fiscal 2023 from fiscal 2022. " * 3, "2023"),
        ("January 28, 2023", "Sales rose in fiscal 2022 from fiscal 2021. " * 3, "2022"),
    ],
)
def test_a_fiscal_year_has_the_name_that_the_report_gives_it(end, text, period):
    found = filing("10-K", f"fiscal year ended {end}", text)
    assert (found.period, found.published) == (period, None)


@pytest.mark.parametrize(
    ("year_end", "period"), [("June 30, 2022", "2023 Q2"), ("October 1, 2022", "2023 Q1")]
)
def test_a_quarter_is_counted_from_the_end_of_the_fiscal_year(year_end, period):
    balance = f"| | December 31, 2022 | {year_end} |"
    assert filing("10-Q", "quarterly period ended December 31, 2022", balance).period == period


@pytest.mark.parametrize(
    ("title", "period"),
    [
        ("Annual Report 2023/24", "2024"),
        ("Tideway reports fiscal 2023 results and provides outlook for fiscal 2024", "2023"),
        ("Tideway Reports Fourth Quarter and Full Year 2022 Results", "2022"),
        ("Q3 FY24 earnings", "2024 Q3"),
        ("Interim Report 2024", "2024 H1"),
        ("Results for the year ended 30 June 2021", "2021"),
        ("2024 年半年度报告", "2024 H1"),
        ("二〇二三年第三季度報告", "2023 Q3"),
        ("2023年国民经济和社会发展统计公报", "2023"),
        ("Monthly report, March 2024", ""),
        ("Quarterly report 2024", ""),
        ("A review of shipping, 2015-2024", ""),
        ("The flood of 2021", ""),
    ],
)
def test_a_period_is_taken_only_from_a_report_that_names_one(title, period):
    assert cover(f"# {title}", BODY).period == period


def test_a_chinese_report_is_named_with_its_company_and_a_month_is_no_date():
    lines = (
        "## 潮路港务股份有限公司",
        "## 2018 年第一季度报告",
        "## 2018 年 04 月",
        "## 第一节 重要提示",
    )
    found = cover(*lines, CHINESE_BODY)
    assert found.title == "潮路港务股份有限公司2018年第一季度报告"
    assert (found.author, found.period, found.published) == (
        "潮路港务股份有限公司",
        "2018 Q1",
        None,
    )


def test_a_cover_in_two_languages_is_read_in_the_language_of_the_text():
    lines = "## 潮路港務( 海川 ) 股份有限公司Tideway Co., Ltd.", "2025", "## 年度報告ANNUAL REPORT"
    found = cover(*lines, CHINESE_BODY)
    assert found.title == "潮路港務(海川)股份有限公司年度報告 2025"
    assert (found.author, found.period) == ("潮路港務(海川)股份有限公司", "2025")


def test_a_bulletin_has_a_title_on_two_lines_an_office_and_a_date():
    lines = "# 海川市2023年", "# 国民经济和社会发展统计公报", "海川市统计局", "2024年3月18日"
    found = cover(*lines, CHINESE_BODY)
    assert found.title == "海川市2023年国民经济和社会发展统计公报"
    assert (found.author, found.published) == ("海川市统计局", date(2024, 3, 18))


def test_a_release_is_dated_by_its_dateline_and_named_for_who_announces_it():
    lead = (
        "Port Ellis, N.J. (July 20, 2023) – Tideway & Sons (NYSE: TDW) today announced results for "
        "second-quarter 2023."
    )
    found = cover("FOR IMMEDIATE RELEASE", lead, author="Investor desk")
    assert (found.author, found.period) == ("Tideway & Sons", "2023 Q2")
    assert found.published == date(2023, 7, 20)


def test_a_paper_lists_its_authors_without_their_marks_or_universities():
    found = cover(
        "## Measuring Silt in",
        "## Tidal Rivers",
        "First Writer^1, Second A. Writer∗ and Third Writer†",
        "Harbour University, Port Ellis",
        "writers@example.org",
        "## Abstract",
        BODY,
    )
    assert found.title == "Measuring Silt in Tidal Rivers"
    assert found.author == "First Writer; Second A. Writer; Third Writer"


def test_a_chinese_paper_lists_its_authors():
    found = cover(
        "## 潮汐河流泥沙的测量方法", "林海，周小川", "临江大学水利学院", "## 摘要", CHINESE_BODY
    )
    assert found.author == "林海; 周小川"


@pytest.mark.parametrize(
    "lines", [("December 31, 2023",), ("For the year ended", "January 28, 2023")]
)
def test_the_end_of_the_period_is_not_the_date_of_publication(lines):
    assert cover("# Financial statements", *lines, BODY).published is None


def test_a_section_heading_is_not_the_title():
    assert cover("# Introduction", BODY, title="Silt study").title == "Silt study"


@pytest.mark.parametrize(
    "title", ["about:blank", "0000764478-23-000006", "Microsoft Word - a", "Q4_final (1).pdf"]
)
def test_what_a_program_filled_in_never_shows_nor_does_the_saved_date(title):
    found = word_file(title=title)
    assert (found.title, found.file_name) == ("memo.docx", "memo.docx")
    assert (found.author, found.published) == ("", None)


def test_properties_that_somebody_wrote_stand_where_the_cover_is_silent():
    found = word_file(title="Cargo memo", author="Harbour desk")
    assert (found.title, found.author) == ("Cargo memo", "Harbour desk")


@pytest.mark.parametrize(
    "text",
    ["2024-03-05T08:00Z", "20240305080000", "2024 Mar 5", "5-Mar-2024", "二〇二四年三月五日"],
)
def test_dates_are_read_as_programs_and_people_write_them(text):
    assert first_date(text) == date(2024, 3, 5)


@pytest.mark.parametrize("text", ["01/02/2024", "2024-13-45", "In 2023, on March 5", "2199-01-01"])
def test_an_ambiguous_partial_or_future_date_is_none(text):
    assert first_date(text) is None


@given(
    st.lists(st.sampled_from(["# ", "|", "\n", "Report ", "2024", "年", "By ", "A", " Inc.", ":"]))
)
def test_any_cover_leaves_the_text_alone_and_gives_a_plain_period(pieces):
    found = cover("".join(pieces))
    assert found.text == "".join(pieces)
    assert found.period in ("", "2024")


def test_a_memo_is_named_by_its_subject_and_a_statement_by_its_preparer():
    memo = cover("MEMORANDUM", "From: Treasury desk", "Subject: The dock loan", BODY)
    assert (memo.title, memo.author) == ("The dock loan", "Treasury desk")
    assert cover("利润表", "编制单位：甲股份有限公司  单位：万元").author == "甲股份有限公司"


def test_a_line_that_was_only_enlarged_is_the_title():
    file, content = docx.Document(), BytesIO()
    file.add_paragraph("Internal")
    file.add_paragraph().add_run("Coastal freight").font.size = docx.shared.Pt(28)
    file.add_paragraph(BODY)
    file.save(content)
    assert parse_document(content.getvalue(), name="a", limits=Limits()).title == "Coastal freight"
