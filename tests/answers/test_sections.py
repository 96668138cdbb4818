import pytest

from core import Document
from tests.support.isolation import NO_MODELS

NOTES = "\n\n".join(
    f"## Depot {number}\n\nThe depot keeps customers' trams, and its risks are insured."
    for number in range(160)
)
REPORT = Document(
    title="Birchwood Inc. Annual Report 2022",
    text=f"""\
# Birchwood Inc.

Annual report for the fiscal year ended December 31, 2022

## Item 1. Business

Birchwood was founded in a shed by two brothers. Birchwood Tickets is an app for our riders.

Birchwood Inc. is a builder and operator of city tramways.

## Customers payable

We owe refunds to customers who were delayed in the spring.

## Our customers

Town councils in the north buy nearly all that we make.

## Seasonality

Ridership falls every summer, when the schools are closed.

## Risk factors

### If steel prices rise, our margins will be adversely affected.

Steel is a third of what a tram costs us to build. We buy it a year ahead.

### A strike by drivers could halt our lines.

Most drivers belong to one union. Its contract ends soon.

## Outlook

We expect revenue to grow by 4% in 2023.

## New accounting guidance

The FASB issued guidance on revenue, which we expect to adopt in 2023.

{NOTES}
""",
)
RISKS = [
    "If steel prices rise, our margins will be adversely affected",
    "A strike by drivers could halt our lines",
]
PAPER = Document(
    text="# Trams and noise\n\n## Abstract\n\nCities are loud places to live. We measured noise "
    "beside forty streets. We found that trams are quieter than buses.\n\n## Introduction\n\nSee."
)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What does Birchwood do?", "Birchwood Inc. is a builder and operator of city tramways."),
        ("公司是做什么的？", "Birchwood Inc. is a builder and operator of city tramways."),
        ("What is the outlook for next year?", "We expect revenue to grow by 4% in 2023."),
        ("Who are the main customers?", "Town councils in the north buy nearly all that we make."),
        ("Is the business seasonal?", "Ridership falls every summer, when the schools are closed."),
        ("What does the audit committee do?", "Not found in the sources."),
        ("What is the outlook for Peru?", "Not found in the sources."),
    ],
)
async def test_a_question_that_names_a_part_is_answered_from_it(make_desk, question, said):
    [answer] = (await make_desk(**NO_MODELS).summarize(question, [REPORT])).answers
    assert answer.text == said


@pytest.mark.parametrize("question", ["What are the main risks?", "公司面临哪些主要风险？"])
async def test_the_risks_are_listed_though_each_is_a_heading(make_desk, question):
    summary = await make_desk(**NO_MODELS).summarize(question, [REPORT])
    assert summary.answers[0].items == RISKS
    assert len(summary.prose()) == 1


async def test_a_summary_finds_a_papers_results_by_their_place(make_desk):
    summary = await make_desk(**NO_MODELS).summarize("What are the main results?", [PAPER])
    assert summary.answers[0].text == "We found that trams are quieter than buses."


OZONE = Document(
    title="Ozone",
    text="Ozone forms in strong sunlight. Ozone inflames the airways of those who breathe it."
    "\n\nTraffic limits are the usual remedy in most large cities.",
)


async def test_it_means_the_subject_of_the_page_unless_the_request_has_another(make_desk):
    desk = make_desk()
    _, own = (
        await desk.summarize("What causes it, and what does it do to people?", [OZONE])
    ).answers
    assert "inflames the airways" in own.text
    _, other = (
        await desk.summarize("What is lead paint made of, and what does it do to people?", [OZONE])
    ).answers
    assert not other.found


async def test_chinese_questions_joined_by_a_comma_are_answered_apart(make_desk):
    summary = await make_desk(**NO_MODELS).summarize("臭氧是什么造成的，对人有什么影响？", [OZONE])
    assert summary.questions == ["臭氧是什么造成的", "对人有什么影响？"]
