"""A long report answers only with the kind of thing that was asked for."""

import pytest

from core import Document
from core.answers.asking import ask_document
from core.answers.query import SHORT_DOCUMENT
from core.export import export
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

Net income attributable to owners rose 8% in 2022 because of a tax refund.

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
        ("Why did net income rise?", "because of a tax refund"),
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


CHANGES = Document(
    text="""\
## 主要财务数据变动的原因

| 项目 | 本期 | 上期 | 增减% | 变动原因 |
| --- | --- | --- | --- | --- |
| 管理费用 | 776 | 1,575 | -50.7% | 上期有搬迁装修费用 |
| 其他应收款 | 182 | 31 | 487.1% | 票据到期重分类 |

## 獨立董事

王青松先生
李白樺女士

## 股东

前十名无限售条件股东持股情况

独立董事的意见详见第五节。
"""
)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("管理费用为什么大幅下降？", "管理费用：上期有搬迁装修费用（"),
        ("Why did administrative expenses fall?", "管理费用：上期有搬迁装修费用（"),
        ("其他应收款增加的原因是什么？", "其他应收款：票据到期重分类（"),
        ("销售费用为什么下降？", "Not found"),
        ("应收账款为什么增加？", "Not found"),
    ],
)
async def test_a_reason_is_read_from_its_column(make_desk, question, said):
    assert (await best_answer(make_desk, question, CHANGES)).text.startswith(said)


async def test_the_lines_under_a_heading_are_a_list_and_no_caption_follows_it(make_desk):
    summary = await make_desk(**NO_MODELS).summarize("独立董事有哪些？", [CHANGES])
    assert summary.answers[0].items == ["王青松先生", "李白樺女士"]
    assert summary.brief == "獨立董事：王青松先生；李白樺女士 [1]"
    assert "獨立董事：王青松先生；李白樺女士[1]" in export(summary, "md").decode()


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("Net sales rose 4% in 2022. Leaving out tolls, the gain reflects dearer tickets.", True),
        ("Net sales rose 4% in 2022. Interest expense fell due to a repaid loan.", False),
        ("Net sales of the Tram segment rose 4% in 2022 due to dearer tickets.", False),
        ("Spare parts achieved sales growth of 4% in 2022, driven by dearer tickets.", False),
    ],
)
async def test_a_reason_must_be_for_the_whole_measure(make_desk, text, is_found):
    report = Document(text=f"## Results\n\n{text}\n\n{NOTES}")
    assert (await best_answer(make_desk, "Why did sales rise?", report)).found == is_found


@pytest.mark.parametrize(
    ("question", "is_found"), [("诊所被罚了多少钱？", False), ("诊所为什么被罚？", True)]
)
async def test_a_short_chinese_text_is_held_to_the_kind_too(make_desk, question, is_found):
    news = Document(
        text="这家诊所因为使用过期药品被罚，另有3名医生被警告。诊所已经停业整顿两个星期。"
    )
    assert (await best_answer(make_desk, question, news)).found == is_found
