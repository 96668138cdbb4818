import pytest

from core.types import Document

FREE = """# Tides and turbines

## Abstract

Earlier forecasts were made using tide tables. We propose a forecast of a turbine's
yield. It is designed to learn from the current. Our forecast outperforms tide tables by 12%.

## 2 Data and setup

We logged 40 turbines for a year.

## 5 Discussion

The major limitation of tide tables is wind. This study has two limitations.
All sites were in one bay.
"""
LABELLED = (
    "摘要：目的：评估潮汐电站对鱼类洄游的影响。方法：在两处河口连续三年进行声呐计数。"
    "结果：电站运行后洄游数量下降了百分之十二。"
)


@pytest.mark.parametrize(
    ("text", "template", "answers"),
    [
        (
            FREE,
            "Research papers",
            ["turbine's yield", "designed to", "40 turbines", "12%", "one bay"],
        ),
        (LABELLED, "研究论文", ["评估潮汐", "声呐计数", "未找到", "百分之十二", "未找到"]),
    ],
    ids=["free", "labelled"],
)
async def test_a_paper_answers_its_template_by_place(desk, text, template, answers):
    grid = await desk.compare(desk.templates.named(template).questions, [Document(text=text)])
    for answer, expected in zip(grid.answers, answers, strict=True):
        assert expected in answer.text if answer.found else expected == "未找到"
        assert all(text[quote.start : quote.end] == quote.quote for quote in answer.quotes)


async def test_a_narrower_question_is_not_given_the_papers_main_result(desk):
    grid = await desk.compare(["What are the results for wave power?"], [Document(text=FREE)])
    assert "12%" not in grid.answers[0].text
