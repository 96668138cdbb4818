"""Where a company's report says what drove its results, what it expects and what it fears."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from core.answers.boilerplate import is_boilerplate
from core.answers.finder import first_of_kind
from core.answers.query import Query
from core.answers.reason_rows import all_reason_rows
from core.answers.statements import Statement, as_said, points_away, sentences_in, statements
from core.study.passages import Passages
from core.study.study import study_of
from core.study.vocabulary import vocabulary
from core.text.tokens import fold, terms

RESULTS = ("revenue", "operating income", "net income", "gross margin", "operating cash flow")
GUIDED = ("revenue", "operating income", "net income", "EBITDA")
ALSO_GUIDED = ("gross margin", "operating margin", "free cash flow", "capital expenditure")
RISK_CHARACTERS = 25_000  # of the section on risks, as far as it is read
_LONGEST_TITLE = 60  # characters; a longer line with no full stop was cut by the end of a page
_FORECASTS_READ = 80  # passages

_FORECAST_WORDS = "expect anticipate guidance outlook forecast 预计 预期 计划 展望"
_FORECASTS = re.compile(
    r"\b(?:expects?|expected to|anticipates?|guid(?:es|ance)|forecasts?)\b|将|计划|预[计期]"
)
_OUTLOOK = re.compile(r"\b(?:outlook|guidance)\b|展望|前景|经营计划")
_RISK_HEADING = re.compile(r"risk factors|(?:principal|key) risks|风险因素|(?:主要|面[对临]的)风险")
_NAMES_A_RISK = re.compile(r"\b(?:could|may|might)\b|可能|风险$")
_AT_LARGE = re.compile(r"\b(?:factors|uncertainties|risks|statements)\b|[下列等干]风险|风险因素")


def drivers(passages: Passages, synonyms: Sequence[str]) -> Iterator[Statement]:
    """Why each headline result moved, and then the reasons that tables give for other lines."""
    study, words = study_of(passages.document), vocabulary(synonyms)
    year = study.subject.period.year if study.subject.period else ""
    for measure in RESULTS:
        query = Query(f"Why did {measure} change in {year}?", study, passages, words)
        for _, statement in first_of_kind(query.passage_scores([passages.index]), query):
            yield statement
            break
    rows = all_reason_rows(study, words)
    rows.sort(key=lambda row: not any(term.key in words.flows for term in words.read(row.text)[:1]))
    yield from (Statement(r.quotes[0].start, r.quotes[0].end, r.text, "row") for r in rows)


def outlook(passages: Passages, synonyms: Sequence[str]) -> list[Statement]:
    """Forecasts with two of: a heading for them, next year's date, a main measure. Best first."""
    period, words = study_of(passages.document).subject.period, vocabulary(synonyms)
    next_year = str(period.year + 1) if period and period.year else "next year"
    scores = passages.index.scores(dict.fromkeys(terms(f"{_FORECAST_WORDS} {next_year}"), 1))
    rows = {*(-scores).argsort(kind="stable")[:_FORECASTS_READ].tolist()}
    worth: dict[Statement, int] = {}
    for passage in passages:
        is_headed = bool(_OUTLOOK.search(fold(passage.context)))
        if not (is_headed or passage.row in rows) or is_boilerplate(passage):
            continue
        for one in statements(passages.document.text, *passages.around(passage)):
            is_own = one.overlaps(passage.chunk.start, passage.chunk.end)
            if not is_own or points_away(one) or not _FORECASTS.search(fold(one.text)):
                continue
            measure = next((t.key for t in words.read(one.text) if t.role == "measures"), "")
            measure_worth = 2 if measure in GUIDED else measure in ALSO_GUIDED
            is_dated = next_year in one.text
            is_announced = is_dated or (is_headed and bool(_OUTLOOK.search(fold(one.text))))
            if (is_announced and (is_headed or measure_worth)) or (is_headed and measure in GUIDED):
                worth[one] = is_headed + is_announced + measure_worth
    return sorted(worth, key=lambda one: (-worth[one], one.start))


def risks(passages: Passages) -> Iterator[Statement]:
    """The first risks that the section on them names. Each has a line or a bullet of its own."""
    opening = (one for one in passages if one.chunk.sentences[0].kind == "heading")
    if not (first := next((p for p in opening if _RISK_HEADING.search(fold(p.context))), None)):
        return
    text, start = passages.document.text, first.chunk.start
    sentences = sentences_in(text, start, start + RISK_CHARACTERS)[:-1]
    blocks = [list(block) for _, block in groupby(sentences, lambda one: one.block)]
    for (*_, before), (line, *more) in pairwise(blocks):
        said = as_said(text, line)
        is_cut = before.end - before.start > _LONGEST_TITLE and text[before.end - 1].isalpha()
        runs_on = is_cut and before.kind == "prose" and text[line.start].isalpha()
        is_line = not (more or runs_on or line.kind == "row" or said.endswith((":", "：")))
        if is_line and _NAMES_A_RISK.search(fold(said)) and not _AT_LARGE.search(fold(said)):
            yield Statement(line.start, line.end, said)
