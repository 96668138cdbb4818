"""Answers that open a summary, with the real local models and no chat model."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Document
from core.answers.asking import ask_document
from core.answers.statements import lists, statements
from core.export import export
from core.messages import translate
from core.progress import Reporter
from core.ranking.request import questions_of, split_instructions
from core.types import Mark
from tests.support.isolation import NO_MODELS

REPORT = Document(
    title="Annual report",
    text="""\
# Birchwood Motors Inc.

(Exact name of registrant as specified in its charter)

For the year ended December 31, 2022

## Forward-looking statements

Statements on customers, demand, margins and risks are forward-looking statements, and results \
could differ materially.

## People

In 2022 Birchwood Motors employed 4,100 people, and Birchwood Motors trained them all in 2022.

## Customers

We sell mainly to city bus operators and to national railways.

## Products

Our main products are:

- Traction motors for trams
- Battery packs
- Charging masts

## Results

Net sales increased 12% in 2022, driven by higher prices for traction motors.

Copper became dearer, and two plants stood idle in March. Together, these factors lowered the \
gross margin.

| (In millions) | 2022 | 2021 |
| --- | --- | --- |
| Net sales | $1,120 | $1,000 |
| Net income | 84 | 91 |
| Purchases of property, plant and equipment | (57) | (49) |

## Outlook

We expect net sales to grow by 5% to 7% in 2023 as the new plant in Leeds opens.

## Risk factors

A shortage of rare earth magnets could adversely affect our production and our results.

## Report of the independent accounting firm

We have audited the balance sheets of Birchwood Motors, and in our opinion they are fair.
""",
)
SMOG = Document(
    text="""\
## Sources

Smog is caused by exhaust from traffic and smoke from coal plants, which react in sunlight.

## People

Breathing smog harms health: it inflames the lungs, worsens asthma and strains the heart.
"""
)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Who were Birchwood Motors' main customers in 2022?", "We sell mainly to city bus"),
        ("Why did the gross margin fall?", "Copper became dearer, and two plants stood idle in"),
        ("What are the main products?", "Our main products are: Traction motors for trams; Bat"),
        ("公司的主要客户是谁？", "We sell mainly to city bus"),
    ],
)
async def test_the_answer_opens_the_brief_with_an_exact_quote(make_desk, question, said):
    summary = await make_desk().summarize(question, [REPORT])
    [answer] = summary.answers
    assert answer.found and answer.value is None and answer.text.startswith(said)
    assert summary.brief.startswith(answer.text)
    assert all(REPORT.text[q.start : q.end] == q.quote for q in answer.quotes)


async def test_a_figure_opens_every_report_and_its_row_is_the_first_finding(make_desk):
    request = "What is the FY2022 capex (in USD millions)? Rely on the cash flow statement."
    summary = await make_desk().summarize(request, [REPORT])
    [answer] = summary.answers
    assert abs(answer.value) == 57e6 and "(57)" in summary.findings[0].quote
    assert json.loads(export(summary, "json"))["answers"][0]["value"] == answer.value
    assert "57 million" in export(summary, "md").decode().split("## ")[1]


async def test_whether_a_ratio_is_improving_is_answered_by_its_change(make_desk):
    question = "Does Birchwood have an improving net margin profile as of FY2022?"
    [answer] = (await make_desk(**NO_MODELS).summarize(question, [REPORT])).answers
    assert (answer.value, answer.unit) == (pytest.approx(7.5 - 9.1), "pp")


async def test_a_judgment_gets_the_figures_that_decide_it(make_desk):
    desk = make_desk(**NO_MODELS)
    [answer] = (await desk.summarize("Is Birchwood very capital intensive?", [REPORT])).answers
    assert answer.text.startswith("Figures to judge by:") and "5.1%" in answer.text
    [narrower] = (await desk.summarize("Is the tram unit capital intensive?", [REPORT])).answers
    assert not narrower.found


@pytest.mark.parametrize("models", [{}, NO_MODELS])
@pytest.mark.parametrize(
    "question",
    ["What were net sales in Mongolia in 2022?", "What was net income in 2009?", "Who is the CEO?"],
)
async def test_what_the_report_does_not_say_is_not_found(make_desk, models, question):
    summary = await make_desk(**models).summarize(question, [REPORT])
    assert [answer.found for answer in summary.answers] == [False]
    assert [translate(line, "zh") for line in summary.prose()] == ["来源中未找到答案。"]
    assert summary.candidates


async def test_not_found_says_when_a_source_could_not_be_read(make_desk, web):
    summary = await make_desk(**NO_MODELS).summarize("Who is the CEO?", [REPORT, f"{web.url}/gone"])
    assert summary.brief == "Not found in what could be read of the sources."


async def test_each_part_gets_its_own_answer_and_names_its_source(make_desk):
    request = "What causes smog, and how does it affect health?"
    summary = await make_desk().summarize(request, [REPORT, SMOG])
    cause, effect = summary.answers
    assert "exhaust" in cause.text and "asthma" in effect.text
    assert all(SMOG.name in line for line in summary.prose())


async def test_a_bare_why_asks_about_the_question_before_it(make_desk):
    request = "How much did net sales increase in 2022, and why?"
    amount, reason = (await make_desk(**NO_MODELS).summarize(request, [REPORT])).answers
    assert amount.value in (12, 120e6) and "driven by higher prices" in reason.text


@pytest.mark.parametrize("what", ["finding", "source"])
async def test_what_is_excluded_no_longer_answers(make_desk, what):
    summary = await make_desk(**NO_MODELS).summarize("What causes smog?", [SMOG])
    summary.marks[summary.findings[0].id if what == "finding" else SMOG.id] = Mark(excluded=True)
    assert "exhaust" not in summary.brief + summary.answers[0].text


async def test_a_pinned_finding_is_brought_into_the_brief(make_desk):
    summary = await make_desk(**NO_MODELS).summarize("Why did net sales increase?", [REPORT])
    [risk] = [finding for finding in summary.candidates if "magnets" in finding.quote]
    assert "magnets" not in summary.brief
    summary.marks[risk.id] = Mark(pinned=True)
    assert "magnets" in summary.prose()[-1]


@pytest.mark.parametrize("request_", ["", "Summarize this", "总结一下这份报告"])
async def test_an_overview_of_a_report_has_its_figures_and_no_boilerplate(make_desk, request_):
    summary = await make_desk(**NO_MODELS).summarize(request_, [REPORT])
    topics = [line.heading for line, _ in summary.cited(summary.findings)]
    assert list(dict.fromkeys(topics)) == [
        "Headline figures",
        "What drove the results",
        "Outlook",
        "Risks",
    ]
    assert "1,120" in summary.prose()[0] and "audited" not in summary.brief
    assert summary.answers == []


async def test_an_overview_of_a_paper_follows_its_abstract(make_desk):
    parts = [
        "Little is known about how tidal turbines affect diving birds.",
        "We use sonar tracks of guillemots from two winters.",
        "We found that 97% of dives avoided the rotor.",
    ]
    paper = Document(
        text=f"# Birds and turbines\n\n## Abstract\n\n{' '.join(parts)}\n\n## Data\n\nNone."
    )
    summary = await make_desk(**NO_MODELS).summarize("", [paper])
    lines = [(line.heading, line.text) for line, _ in summary.cited(summary.findings)]
    assert lines == list(zip(["Question", "Method", "Results"], parts, strict=True))


async def test_one_question_to_one_document_always_names_the_document(make_desk):
    services = make_desk(**NO_MODELS).services
    for question, found in [("What causes smog?", True), ("Who won the cup?", False)]:
        best, *_ = await ask_document(question, SMOG, services, Reporter())
        assert (best.found, best.document_id) == (found, SMOG.id)
    [nothing] = await ask_document("Why?", Document(text=" "), services, Reporter())
    assert not nothing.found


@pytest.mark.parametrize(
    ("request_", "asked"),
    [
        ("Act as an auditor. Using the notes: what is the debt? Be brief.", "what is the debt?"),
        ("What is capex (in USD millions)? If none, explain why.", "What is capex?"),
        ("Based on the notes, what is the debt?", "what is the debt?"),
        ("In Peru, what is the debt (net of cash)?", "In Peru, what is the debt (net of cash)?"),
        ("My father has gout. What can cure it?", "My father has gout. What can cure it?"),
    ],
)
def test_instructions_are_set_apart_from_what_is_asked(request_, asked):
    assert questions_of(request_) == [request_]
    assert split_instructions(request_)[0] == asked


PIECES = [
    "These fell hard last year. ",
    "Prices rose a lot in May. ",
    "They are:",
    "\n- one",
    "\n\n",
]
PIECES += ["## Head\n", "| a | b |\n", "“", "他说涨了很多很多；", "这很重要，值得注意。"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_a_statement_is_its_span_and_never_opens_by_leaning_back(text):
    for one in statements(text, 0, len(text)):
        assert not one.text.startswith(("These", "They", "这"))
        assert "".join(one.text.split())[-5:] in "".join(text[one.start : one.end].split())
    assert all(one.end - one.start <= 60 for one in lists(text, 0, len(text), 60))
