import io
import zipfile
from datetime import date
from functools import partial

import docx
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from core import Document, SiftdeskError, Upload
from core.export import export, export_report
from core.export.commented_draft import commented_draft
from core.messages import translate
from core.report.content import report_of
from core.report.references import Reference, bibtex, in_style, ris
from core.report.wording import plain_words
from tests.support.isolation import NO_MODELS

ANNUAL = Document(
    title="Annual report 2024",
    author="Harbour Works",
    published=date(2025, 3, 4),
    file_name="hw-2024.pdf",
    format="pdf",
    page_starts=(0, 30),
    text="# Harbour Works annual report\n\n## Income statement\n\nIn millions of dollars\n\n"
    "| | 2024 | 2023 |\n|---|---|---|\n| Revenue | 412 | 380 |\n| Net income | 57 | 49 |\n\n"
    "## Customers\n\nThe main customers of Harbour Works are ferry lines and fishing fleets. "
    "The company employed 3,150 people at the end of 2024.",
)
QUESTIONS = ["What was revenue in 2024?", "Who are the main customers?", "Revenue in Peru"]
CHINESE = partial(translate, language="zh")


@pytest.fixture
def desk(make_desk):
    return make_desk(**NO_MODELS)


def page(run, translate=str):
    return BeautifulSoup(export_report(run, "html", translate), "lxml")


def sentences(desk, run):
    report = report_of(desk.history.load(run.id))
    return [one for section in report.sections for one in section.kept]


async def test_each_question_of_an_outline_is_a_section_that_opens_with_its_answer(desk):
    html = page(await desk.outline(QUESTIONS, [ANNUAL]))
    sections = {h.get_text(): h.find_next("p").get_text() for h in html.select("h2")}
    assert list(sections)[:3] == QUESTIONS
    assert "$412 million" in sections[QUESTIONS[0]]
    assert "ferry lines" in sections[QUESTIONS[1]]
    assert sections[QUESTIONS[2]].startswith("Not found")
    assert [cell.get_text() for cell in html.select("tr.cited td")] == ["Revenue", "412", "380"]
    assert html.select_one(".reference").get_text().startswith("Harbour Works. (2025, March 4).")
    assert not any(mark in html.body.get_text() for mark in ("Score", "##", "|", "_score"))


@pytest.mark.parametrize(
    ("before", "title", "caption"),
    [
        (
            "Signed, Lund & Co.\n\nAarhus",
            "Income statement of the group, in millions of dollars",
            "",
        ),
        ("## Income statement", "In millions of dollars", "Income statement · "),
    ],
)
async def test_a_caption_takes_from_the_page_before_only_what_it_lacks(
    desk, before, title, caption
):
    text = f"{before}\n\n{title}\n\n| | 2024 | 2023 |\n|---|---|---|\n| Revenue | 412 | 380 |"
    source = Document(title="Accounts", text=text, page_starts=(0, text.index(title)))
    run = await desk.summarize(QUESTIONS[0], [source])
    assert f"Table 1 · {caption}{title} · Accounts" in page(run).get_text()


async def test_an_outline_that_is_too_long_is_refused(desk):
    with pytest.raises(SiftdeskError, match="1 to 20"):
        await desk.outline([f"Question {n}" for n in range(21)], [ANNUAL])


async def test_the_word_file_has_headings_tables_and_footnotes(desk):
    content = export(await desk.outline(QUESTIONS, [ANNUAL]), "docx", CHINESE)
    document = docx.Document(io.BytesIO(content))
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert (headings[:3], headings[-1]) == (QUESTIONS, "参考文献")
    assert document.paragraphs[-1].text.startswith("[1] Harbour Works. Annual report 2024[R].")
    assert [cell.text for cell in document.tables[0].rows[1].cells] == ["Revenue", "412", "380"]
    notes = zipfile.ZipFile(io.BytesIO(content)).read("word/footnotes.xml").decode()
    assert notes.count("<w:footnoteRef/>") == len(document.element.xpath("//w:footnoteReference"))
    assert "第 2 页" in notes


async def test_sentences_are_moved_and_removed_and_the_edits_outlast_a_retry(desk):
    run = await desk.compare(
        QUESTIONS[:1],
        [ANNUAL, Document(title="B", text="Bees."), Document(title="C", text="Cows.")],
    )
    first, second, third = sentences(desk, run)
    await desk.edit_sentence(run.id, third.id, place=report_of(run).place_after_moving(third, -1))
    await desk.edit_sentence(run.id, first.id, removed=True)
    await desk.tune(run.id, report={"title": "Ports in 2024"})
    run = await desk.retry(run)
    assert [one.id for one in sentences(desk, run)] == [third.id, second.id]
    assert page(run).h1.get_text() == "Ports in 2024"


@pytest.mark.parametrize(
    ("wording", "holds"),
    [("Revenue was $412 million in 2024.", True), ("Revenue was $421 million in 2024.", False)],
)
async def test_a_rewritten_sentence_is_checked_against_its_quotes(desk, wording, holds):
    run = await desk.summarize(QUESTIONS[0], [ANNUAL])
    await desk.edit_sentence(run.id, (original := sentences(desk, run)[0]).id, text=wording)
    text = page(desk.history.load(run.id)).get_text()
    assert (wording in text, "do not bear this wording out" in text) == (True, not holds)
    await desk.edit_sentence(run.id, original.id, text="")
    assert sentences(desk, run)[0].text == original.text


async def test_the_appendix_states_thresholds_and_exclusions_only_when_asked(desk):
    run = await desk.outline(QUESTIONS, [ANNUAL])
    await desk.mark(run.id, next(f.id for f in run.findings if "ferry" in f.quote), excluded=True)
    await desk.tune(run.id, controls={"thresholds": {"keyword_score": 0.01}})
    assert "excluded" not in export(desk.history.load(run.id), "md").decode()
    await desk.tune(run.id, report={"appendix": True})
    text = export(desk.history.load(run.id), "md").decode()
    assert "Passages under 0.01 for Keywords were left out." in text
    assert "The analyst excluded “" in text


async def test_a_word_draft_comes_back_with_a_comment_on_the_wrong_sentence_alone(make_desk):
    draft = docx.Document()
    paragraph = draft.add_paragraph("Revenue was $412 million in 2024. Net income was ")
    paragraph.add_run("$75 million").bold = True
    paragraph.add_run(" in 2024. Revenue was $380 million in 2023.")
    draft.save(file := io.BytesIO())
    desk = make_desk()
    plan = desk.plan(Upload(name="Port memo.docx", content=file.getvalue()))
    run = desk.history.load((await desk.audit(plan, evidence=[ANNUAL])).id)

    returned = docx.Document(io.BytesIO(commented_draft(run)))
    (comment,) = returned.comments
    assert all(words in comment.text for words in ("Refuted", "$57 million", "p. 2"))
    inside = "//w:r[preceding-sibling::w:commentRangeStart][following-sibling::w:commentRangeEnd]"
    marked = "".join(one.text for one in returned.element.xpath(inside))
    assert marked == "Net income was $75 million in 2024."
    assert (returned.paragraphs[0].text, run.request) == (paragraph.text, "Port memo")
    assert [one.text for one in returned.paragraphs[0].runs if one.bold] == ["$75 million"]


PAGE = Document(url="https://www.example.org/a{b}", title="R&D: 50% {up}", format="html", text="x")
LISTED = [Reference(PAGE, [], date(2026, 5, 6)), Reference(ANNUAL, [2, 7], date(2026, 5, 6))]


def test_references_in_both_styles():
    assert ["".join(pair) for pair in in_style(LISTED, "apa")] == [
        "example.org. (n.d.). R&D: 50% {up}. Retrieved May 6, 2026, from " + PAGE.url,
        "Harbour Works. (2025, March 4). Annual report 2024 (pp. 2, 7) [hw-2024.pdf]. "
        "Retrieved May 6, 2026.",
    ]
    assert ["".join(pair) for pair in in_style(LISTED, "gbt7714")] == [
        "[1] example.org. R&D: 50% {up}[EB/OL]. [2026-05-06]. " + PAGE.url,
        "[2] Harbour Works. Annual report 2024[R]. (2025-03-04)[2026-05-06]: 2, 7. hw-2024.pdf.",
    ]


@given(st.text("a{}\\%\r\n@ER-", min_size=1))
def test_a_title_cannot_break_out_of_bibtex_or_ris(title):
    listed = [Reference(PAGE.model_copy(update={"title": title}), [], date(2026, 5, 6))]
    entry = bibtex(listed).replace("\\{", "").replace("\\}", "")
    assert entry.count("{") == entry.count("}")
    assert [line[:2] for line in ris(listed).splitlines()].count("ER") == 1


def test_markdown_marks_are_left_out():
    marked = "## Sales\n\n| | 2024 |\n|---|---|\n| **A \\| B** | 3 |"
    assert plain_words(marked) == "Sales 2024 A | B · 3"
