import csv
import io
import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core import SiftdeskError
from core.export import FORMATS, export, write_csv, write_xlsx
from core.export.charts import CHARTS, score_distribution, signal_shares
from core.factcheck.case import Case, Evidence, Origin
from core.factcheck.result import Audit
from core.summary.result import AnswerCandidate, Summary
from core.types import Answer, Document
from tests.support.runs import PRICES, RAIN, SALES, large_summary, market_summary, summary_of

MARKUP = (
    "![x](http://127.0.0.1:9/a.png) <img src=x onerror=alert(1)> </script> *bold* $1 and $2 "
    "~a~ ~~b~~ `c` &amp; | [t](javascript:alert(1))\n# heading\n- item\n1. first\n==="
)


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def rendered(markdown):
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown.decode())
    return BeautifulSoup(html, "html.parser")


def with_appendix(run):
    run.report.appendix = True
    return run


def report_text(run, format, translate=str):
    content = export(run, format, translate)
    if format == "docx":
        return "\n".join(p.text for p in docx.Document(io.BytesIO(content)).paragraphs)
    page = rendered(content) if format == "md" else BeautifulSoup(content, "lxml").body
    return page.get_text()


def test_the_csv_holds_exactly_the_rows_shown():
    run = market_summary()
    header, *rows = csv_rows(export(run, "csv"))
    assert header == list(run.rows()[0])
    assert [row[header.index("quote")] for row in rows] == [SALES, PRICES]
    run.controls.thresholds.final_score = 0.8
    assert [row[header.index("quote")] for row in csv_rows(export(run, "csv"))[1:]] == [SALES]


def test_the_csv_has_one_byte_order_mark_so_that_excel_reads_chinese():
    content = export(market_summary(), "csv")
    assert content.startswith(b"\xef\xbb\xbf") and content.count(b"\xef\xbb\xbf") == 1


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1+1"])
def test_formula_like_text_is_neutralised_in_csv_and_stays_text_in_xlsx(text):
    as_csv, as_xlsx = io.BytesIO(), io.BytesIO()
    write_csv([["a"], [text]], as_csv)
    write_xlsx({"Sheet": [["a"], [text]]}, as_xlsx)
    assert csv_rows(as_csv.getvalue())[1] == ["'" + text]
    cell = openpyxl.load_workbook(as_xlsx).active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_a_long_number_does_not_hide_the_formula_after_it():
    file = io.BytesIO()
    write_csv([["-" + "1" * 100 + "+A1"]], file)
    assert csv_rows(file.getvalue())[0][0].startswith("'-")


def test_negative_numbers_stay_numbers():
    as_csv, as_xlsx = io.BytesIO(), io.BytesIO()
    write_csv([[-3.5, "-12", "-1,200.5", "-4%"]], as_csv)
    write_xlsx({"Sheet": [["change"], [-3.5]]}, as_xlsx)
    assert csv_rows(as_csv.getvalue()) == [["-3.5", "-12", "-1,200.5", "-4%"]]
    assert openpyxl.load_workbook(as_xlsx).active["A2"].value == -3.5


def test_text_that_looks_like_spreadsheet_markup_is_stored_as_text():
    file = io.BytesIO()
    write_xlsx({"Sheet": [["<r><b></r>"]]}, file)
    assert openpyxl.load_workbook(file).active["A1"].value.strip() == "<r><b></r>"


def test_the_workbook_holds_results_sources_and_settings():
    book = openpyxl.load_workbook(io.BytesIO(export(market_summary(), "xlsx")))
    results, sources, used = ([*sheet.values] for sheet in book)
    assert book.sheetnames == ["Results", "Sources", "Settings"]
    assert [row[results[0].index("Quote")] for row in results[1:]] == [SALES, PRICES]
    assert [(row[0], row[-1]) for row in sources[2:]] == [
        ("survey.pdf", None),
        ("https://shut.example/", "Blocked."),
        ("copy.html", "A copy."),
    ]
    assert ("Minimum score", 0.25) in used


def test_json_holds_the_findings_shown_with_their_documents():
    run = market_summary()
    result = json.loads(export(run, "json"))
    texts = {document["id"]: document["text"] for document in result["documents"]}
    spans = [texts[f["document_id"]][f["start"] : f["end"]] for f in result["findings"]]
    assert spans == [SALES, PRICES]
    assert (result["rows"], result["brief"]) == (run.rows(), run.brief)


@pytest.mark.parametrize("format", ["md", "docx", "html"])
def test_a_report_has_the_cited_brief_quotes_sources_and_failures(format):
    plain = report_text(market_summary(), format)
    assert "Score" not in plain and "A copy." not in plain and "Blocked." in plain
    text = report_text(with_appendix(market_summary()), format)
    for expected in (
        SALES,
        "2. Packs cost $115 per kWh.",
        PRICES,
        "page 3",
        "https://news.example/ev · 2025-01-13 · Score",
        "Analyst's note: Check against our own quotes",
        "news.example. (2025, January 13). 新能源汽车年度销量.",
        "survey.pdf: only part of the text was read",
        "https://shut.example/: Blocked.",
        "copy.html: A copy.",
    ):
        assert expected in text
    assert RAIN not in text


@pytest.mark.parametrize("format", ["md", "docx", "html"])
def test_headings_are_in_the_readers_language(format):
    catalog = json.loads(Path("core/locales/zh/interfaces.json").read_bytes())
    text = report_text(market_summary(), format, lambda words: catalog.get(words, words))
    assert "失败或未采用的部分" in text and "Findings" not in text


def test_citations_link_to_their_notes_but_a_sources_own_brackets_do_not():
    page = BeautifulSoup(export(summary_of("Sales rose.[1] So did prices."), "html"), "lxml")
    assert [link["href"] for link in page.select('a[href^="#"]')] == ["#n1"]
    assert page.select_one("p#n1")


def test_a_quoted_table_is_drawn_as_a_table():
    run = with_appendix(
        summary_of("Output rose.\n\n| 年份 | GWh |\n|---|---|\n| 2025 | 21 \\| <b> |")
    )
    expected = ["年份", "GWh", "2025", "21 | <b>"]
    for page in (rendered(export(run, "md")), BeautifulSoup(export(run, "html"), "lxml")):
        assert [cell.get_text() for cell in page.select("blockquote :is(th, td)")] == expected
    (table,) = docx.Document(io.BytesIO(export(run, "docx"))).tables
    assert [cell.text for row in table.rows for cell in row.cells] == expected


def test_an_audits_report_lists_the_verdicts_then_the_quotes_that_take_a_side():
    survey = Document(title="Survey", text=f"{SALES} {RAIN}")

    def evidence(quote, support):
        span = {"document_id": survey.id, "start": 0, "end": len(quote), "quote": quote}
        return Evidence(id=quote, title="Survey", judge="entailment", support=support, **span)

    found = [evidence(SALES, 0.99), evidence(RAIN, 0.1)]
    origins = [Origin(name="Survey", document_ids=[survey.id])]
    cases = [
        Case(claim="Sales rose.", parts=["-"], candidates=found, groups=origins, state="judged"),
        Case(claim="To: the board"),
        Case(claim="Prices fell."),
    ]
    claims = [{"claim": case.claim, "selected": ":" not in case.claim} for case in cases]
    run = Audit(state="done", cases=cases, plan={"claims": claims}, documents=[survey])
    page = rendered(export(run, "md"))
    sections = {h.get_text(): h.find_next("p").get_text() for h in page.select("h2")[1:3]}
    assert sections == {"Not checked": "Prices fell.", "Confirmed": "Supported · Sales rose.[1]"}
    assert SALES in page.select_one("ol").get_text() and "board" not in page.get_text()
    assert RAIN in [row["quote"] for row in run.rows()] and RAIN not in page.get_text()


@pytest.mark.parametrize("format", ["md", "docx", "html"])
def test_a_report_goes_question_by_question_and_names_those_with_no_answer(format):
    run = market_summary()
    run.questions = ["what do packs cost?", "How many were sold?", "Who makes them?"]
    run.answer_candidates = [
        AnswerCandidate(answer=Answer(question=asked, found=True, text=f.text), finding_ids=[f.id])
        for f, asked in zip(run.candidates, run.questions[:2], strict=False)
    ] + [AnswerCandidate(answer=Answer(question=run.questions[2], text="Not found."))]
    order = ["What do packs cost?", "Packs cost $115", "How many were sold?", SALES]
    order += ["Who makes them?", "Not found."]
    assert sorted(order, key=report_text(run, format).index) == order


def test_source_text_stays_text_in_markdown():
    page = rendered(export(with_appendix(summary_of(MARKUP)), "md"))
    assert {tag.name for tag in page.find_all()} == {
        "h1",
        "h2",
        "h4",
        "p",
        "blockquote",
        "br",
        "a",
        "ol",
        "ul",
        "li",
    }
    assert {link["href"] for link in page.find_all("a")} == {"https://news.example/a"}
    assert page.blockquote.get_text().split() == MARKUP.split()


def test_source_text_stays_text_in_html_and_only_web_addresses_become_links():
    page = BeautifulSoup(
        export(with_appendix(summary_of(MARKUP, url="javascript:alert(1)")), "html"), "lxml"
    )
    assert page.blockquote.get_text() == MARKUP
    assert not page.select('img, [src], link, script:not([nonce]), a:not([href^="#"])')


@settings(max_examples=15)
@given(st.text(min_size=1))
def test_any_text_gives_well_formed_office_files(text):
    for format in ("xlsx", "docx"):
        assert zipfile.ZipFile(io.BytesIO(export(summary_of(text), format))).testzip() is None


@given(st.text("ab1 \n\\`*_[]()<>!#+-=.|~$&;:", min_size=1).filter(str.strip))
def test_markdown_loses_no_character_of_a_quote(text):
    text = "a" + text.replace("\n|", "\n")  # a table would lose its bars
    assert (
        rendered(export(with_appendix(summary_of(text)), "md")).blockquote.get_text().split()
        == text.split()
    )


@pytest.mark.parametrize("format", FORMATS)
def test_a_run_with_no_results_still_exports(format):
    run = Summary(request="Anything", state="cancelled")
    if format in ("md", "docx", "html"):
        assert "did not finish" in report_text(run, format)
    else:
        assert bool(export(run, format)) == (format not in ("csv", "bib", "ris"))


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(SiftdeskError, match="csv, xlsx"):
        export(market_summary(), "pdf")


def test_each_bar_adds_up_to_the_score_shown():
    run = large_summary(60)
    bars = signal_shares(run.selection(), run.controls).data
    totals = [sum(parts) for parts in zip(*(bar.x for bar in bars), strict=True)]
    assert totals == pytest.approx([f.final_score for f in run.findings], abs=0.003)


def test_charts_of_a_large_run_draw_few_marks_and_count_every_result():
    run = large_summary(2000)
    run.controls.top_n, run.controls.thresholds.final_score = 2000, 0.25
    for chart in CHARTS:
        assert sum(len(trace.x) for trace in chart(run.selection(), run.controls).data) <= 200
    figure = score_distribution(run.selection(), run.controls)
    assert [sum(bar.y) for bar in figure.data] == [len(run.findings), 2000 - len(run.findings)]
    assert figure.layout.shapes[0].x0 == 0.25


def test_chart_labels_are_escaped():
    run = summary_of('<a href="x">$1$</a>')
    figure = signal_shares(run.selection(), run.controls)
    labels = "".join([*figure.layout.yaxis.ticktext, *figure.data[0].hovertext])
    assert "&lt;a" in labels and not {"<", "$"} & set(labels)
