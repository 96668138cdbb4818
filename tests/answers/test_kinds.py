"""A long report answers only with the kind of thing that was asked for."""

import pytest

from core import Document
from core.answers.asking import ask_document
from core.answers.query import SHORT_DOCUMENT
from core.progress import Reporter
from tests.support.isolation import NO_MODELS

NOTES = "".join(
    f"## Note {n}\n\nLease {n} is for a warehouse, and its rent is paid to the owner monthly.\n\n"
    for n in range(SHORT_DOCUMENT + 1)
)
REPORT = Document(
    text=f"""\
# Birchwood Motors Inc.

(Exact name of registrant as specified in its charter)

For the year ended December 31, 2022

12 Canal Street, Dayton, Ohio 45402

(Address of principal executive offices)

## Business

We also hold a stake in a maker of brakes that is headquartered in Sweden.

The main contracts with customers have one performance obligation, which is met on delivery.

The treasurer reviews our loans and reports to the Audit Committee. That committee hires the \
firm for each audit.

## Results

In 2022 sales abroad accounted for 65% of sales, a change from 60%.

Net sales increased in 2019 because of a merger.

We expect lower sales due to a recall.

Cost of sales increased 9% because of dearer copper.

Net sales increased 12% in 2022. The increase was driven by higher prices.

## Trams

Net sales decreased 2% in 2022 due to a strike.

{NOTES}## Controls

Our books were audited by Harlow Quill LLP, an independent registered public accounting firm.

We are a public accounting firm registered with the PCAOB, and have been the auditor since 1990.

Consent of Harlow Quill LLP, Independent Registered Public Accounting Firm.
"""
)
HOLDERS = Document(
    text="""\
## 股东情况

前三名股东持股情况

| 股东名称 | 持股比例 |
| --- | --- |
| 青松投资 | 29% |
| 白桦基金 | 9% |
| 红杉木业 | 3% |
| 股东关系的说明 | 前三名股东之间不存在关联关系。 |
"""
)


async def best_answer(make_desk, question, document):
    best, *_ = await ask_document(question, document, make_desk(**NO_MODELS).services, Reporter())
    assert all(document.text[q.start : q.end] == q.quote for q in best.quotes)
    return best


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Where is the company headquartered?", "12 Canal Street, Dayton, Ohio"),
        ("公司总部在哪里？", "12 Canal Street, Dayton, Ohio"),
        ("Who is Birchwood's auditor?", "Harlow Quill LLP"),
        ("Why did sales change in 2022?", "increased 12% in 2022. The increase was driven by"),
    ],
)
async def test_the_answer_holds_the_kind_of_thing_asked_for(make_desk, question, said):
    assert said in (await best_answer(make_desk, question, REPORT)).text
    assert said in (await make_desk(**NO_MODELS).summarize(question, [REPORT])).answers[0].text


@pytest.mark.parametrize(
    "question",
    [
        "Who is the treasurer?",
        "Who are the main customers?",
        "Where are the warehouses?",
        "When does the treasurer review loans?",
    ],
)
async def test_a_sentence_with_only_the_words_of_the_question_is_no_answer(make_desk, question):
    assert not (await best_answer(make_desk, question, REPORT)).found


async def test_which_is_answered_by_the_first_column_of_a_table(make_desk):
    answer = await best_answer(make_desk, "前三名股东有哪些？", HOLDERS)
    assert answer.text == "前三名股东持股情况：青松投资；白桦基金；红杉木业"
