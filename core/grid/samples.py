"""Three made-up companies' results, for trying the grid without any file."""

from typing import Any

from core.messages import say, translate
from core.types import Document

_QUESTIONS = (
    say("Revenue"),
    say("Revenue growth"),
    say("Net income"),
    say("Research and development expenses"),
    say("Why did revenue change?"),
)
_ENGLISH = """# {name} Annual Report 2024

This is a made-up report, for trying Siftdesk.

## Review of the year

{review}

## Consolidated statement of income

In millions of US dollars, for the years ended December 31.

| | 2024 | 2023 |
|---|---|---|
"""
_CHINESE = """# {name}2024年年度报告

本报告纯属虚构，仅供试用。

## 经营情况回顾

{review}

## 合并利润表

单位：万元

| 项目 | 2024年 | 2023年 |
|---|---|---|
"""
_LABELS = {
    "en": ("Revenue", "Cost of sales", "Net income", "Research and development expenses"),
    "zh": ("营业收入", "营业成本", "净利润", "研发费用"),
}
_REVIEWS = {
    "en": {
        "Alder Turbines": "Revenue rose because deliveries of offshore turbines doubled.",
        "Brightwater Solar": "Revenue fell, mainly due to lower prices for solar panels.",
        "Cairn Storage": "Revenue increased, driven by new contracts for grid batteries.",
    },
    "zh": {
        "青杨风电": "营业收入增长，主要原因是海上风机交付量翻了一番。",
        "明川光伏": "营业收入下降，主要原因是光伏组件价格下跌。",
        "磐岭储能": "营业收入增长，主要原因是新签了多份电网储能合同。",
    },
}
# For each company, this year's and last year's figure under each label. One reports no research.
_FIGURES = (
    ((4812, 4105), (3390, 2968), (436, 318), (289, 251)),
    ((2957, 3240), (2415, 2498), (-84, 172), (118, 126)),
    ((1366, 902), (1011, 705), (97, 21)),
)


def sample_grid(language: str) -> tuple[list[str], list[Any]]:
    """The questions and the sources."""
    is_chinese, documents = language == "zh", []
    for (name, review), figures in zip(_REVIEWS[language].items(), _FIGURES, strict=True):
        text = (_CHINESE if is_chinese else _ENGLISH).format(name=name, review=review)
        size = 100 if is_chinese else 1  # its table counts in 万
        for label, (now, before) in zip(_LABELS[language], figures, strict=False):
            text += f"| {label} | {now * size:,} | {before * size:,} |\n"
        title = text.partition("\n")[0].removeprefix("# ")
        documents.append(Document(title=title, author=name, period="2024", text=text))
    return [translate(question, language) for question in _QUESTIONS], documents
