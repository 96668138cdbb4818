"""What a figure measures. Models take revenue for profit, or deaths for injuries, too easily."""

import re

from core.text.figures import find_figures
from core.text.tokens import fold

_MEASURES = [
    re.compile(rf"\b(?:{english})\b|{chinese}", re.ASCII)
    for english, chinese in (
        ("revenues?|turnover|sales|sold|income(?<!net income)", "营收|收入|营业额|销售|销量|售出"),
        ("profits?|net income|earnings", "利润|盈利|净利"),
        ("loss(?:es)?|lost", "亏损|损失"),
        ("debts?|liabilities", "债务|负债"),
        ("valuation|valued|market (?:cap|capitali[sz]ation|value)", "市值|估值"),
        ("export(?:s|ed)?", "出口"),
        ("import(?:s|ed)?", "进口"),
        ("gdp|gross domestic product|economy|economic (?:growth|output)", "gdp|生产总值|经济"),
        ("inflation|cpi|consumer prices?", "通胀|通货膨胀|cpi|消费价格|物价"),
        ("unemploy(?:ment|ed)|jobless", "失业"),
        ("deaths?|dead|died?|kill(?:s|ed|ing)?|fatalit(?:y|ies)|mortality", "死|遇难|丧生|身亡"),
        ("injur(?:y|ies|ed|ing)|wounded|hurt", "伤"),
        ("births?|born|newborns", "出生|新生儿"),
    )
]


def other_measure(statement: str, quote: str) -> str:
    """The statement's word for what its figure measures, if the quote measures other things."""
    statement, quote = fold(statement), fold(quote)
    claimed = [(found[0], one) for one in _MEASURES if (found := one.search(statement))]
    if not claimed or any(one.search(quote) for _, one in claimed):
        return ""
    has_figure = any(not figure.casual for figure in find_figures(statement))
    return claimed[0][0] if has_figure and any(one.search(quote) for one in _MEASURES) else ""
