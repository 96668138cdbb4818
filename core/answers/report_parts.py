"""Where a company's report says what it does, what drove its results, and what may come."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise

from core.answers.boilerplate import is_boilerplate
from core.answers.finder import first_of_kind
from core.answers.query import Query
from core.answers.reason_rows import all_reason_rows
from core.answers.statements import Statement, as_said, lists, points_away, sentences_in, statements
from core.study.passages import Passage, Passages
from core.study.study import study_of
from core.study.vocabulary import vocabulary
from core.text.tokens import count_tokens, fold, term_set, terms

RESULTS = ("revenue", "operating income", "net income", "gross margin", "operating cash flow")
GUIDED = ("revenue", "operating income", "net income", "EBITDA")
ALSO_GUIDED = ("gross margin", "operating margin", "free cash flow", "capital expenditure")
RISK_CHARACTERS = 40_000  # of the section on risks, as far as it is read
BUSINESS_CHARACTERS, OPENING_PASSAGES = 6000, 80
SECTION_CHARACTERS = 2500  # of a release's highlights, or of a list of forecasts
LONGEST_POINT = 130  # tokens
SAME_POINT = 0.6  # of a statement's terms
_NEAR = 60  # characters between a forecast's verb and its measure
_LONGEST_TITLE = 60  # characters; a longer line with no full stop was cut by the end of a page
_FORECASTS_READ = 80  # passages

_FORECAST_WORDS = "expect anticipate guidance outlook forecast 预计 预期 计划 展望"
_FORECASTS = re.compile(
    r"\b(?:expects?|expected to|anticipates?|guid(?:es|ance)|outlook|forecasts?)\b|将|计划|预[计期]"
)
_WAS_FORECAST = re.compile(r"\b(?:in line with|ahead of|above|below|within)(?: \w+)? guidance")
_OUTLOOK = re.compile(r"\b(?:outlook|guidance)\b|展望|前景|经营计划")
_RISK_HEADING = re.compile(r"risk factors|(?:principal|key) risks|风险因素|(?:主要|面[对临]的)风险")
_NAMES_A_RISK = re.compile(r"\b(?:could|may|might|adversely)\b|可能|风险$")
_AT_LARGE = re.compile(r"\b(?:factors|uncertainties|risks|statements)\b|[下列等干]风险|风险因素")
_BUSINESS_HEADING = re.compile(
    r"(?:^|\W |our |of )(?:business(?: overview)?|principal activities)\W*$|^about\b"
    r"|(?:主要|主营)业务|公司简介"
)
_DESCRIBES = (
    r"^(?:we|the company|(?:(?:{name})[,. ]*)+?)(?: \([^()]*\))?"
    r" (?:is|are) (?:an?|the|one of|engaged)\b|是一家|从事|业务[为是包]"
)


def distinct(said: Iterable[Statement], earlier: Sequence[str] = ()) -> list[Statement]:
    """Those that are short enough to be a point, and repeat no other."""
    held, kept = [term_set(text) for text in earlier], list[Statement]()
    for one in (one for one in said if count_tokens(one.text) <= LONGEST_POINT):
        own = term_set(one.text)
        repeats = any(len(own & other) > SAME_POINT * len(own) for other in held)
        if not repeats and not any(one.overlaps(k.start, k.end) for k in kept):
            held.append(own)
            kept.append(one)
    return kept


def business(passages: Passages) -> Iterator[Statement]:
    """How the sections on the business describe the company, and then how they open."""
    text, entity = passages.document.text, study_of(passages.document).subject.entity
    words = re.findall(r"[^,. ]+", fold(entity))
    describes = re.compile(_DESCRIBES.format(name="|".join(map(re.escape, words)) or "we"))
    sections = [
        _said_from(passage, passages)
        for passage in passages
        for one in passage.chunk.sentences
        if one.kind == "heading" and _BUSINESS_HEADING.search(fold(as_said(text, one)))
    ]
    opening = [one for one in islice(passages, OPENING_PASSAGES) if not is_boilerplate(one)]
    early = (s for one in opening for s in statements(text, one.chunk.start, one.chunk.end))
    yield from (one for one in chain(*sections, early) if describes.search(fold(one.text)))
    yield from (one for said in sections for one in said[:1])


def _said_from(passage: Passage, passages: Passages) -> list[Statement]:
    start = passage.chunk.start
    end = passages[passages.row_at(start + BUSINESS_CHARACTERS)].chunk.end
    return [one for one in statements(passages.document.text, start, end) if not points_away(one)]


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
        is_highlight = passage.chunk.start < SECTION_CHARACTERS
        is_headed = bool(_OUTLOOK.search(fold(passage.text if is_highlight else passage.context)))
        if not (is_headed or passage.row in rows) or is_boilerplate(passage):
            continue
        text, (start, end) = passages.document.text, passages.around(passage)
        listed = lists(text, start, end, SECTION_CHARACTERS) if is_headed else ()
        # A release sets its highlights in bold, and so they are read as headings.
        bold = (one for one in passage.chunk.sentences if one.kind == "heading")
        highlights = [Statement(*one[:2], as_said(text, one).lstrip("• ")) for one in bold]
        highlights = [one for one in highlights if one.text.endswith(".")]
        for one in (*highlights, *listed, *statements(text, start, end)):
            is_own = one.overlaps(passage.chunk.start, passage.chunk.end)
            if not is_own or points_away(one) or not (verb := _FORECASTS.search(fold(one.text))):
                continue
            if _WAS_FORECAST.search(fold(one.text)):
                continue
            near = one.text[max(0, verb.start() - _NEAR) : verb.end() + _NEAR]
            measure = next((t.key for t in words.read(near) if t.role == "measures"), "")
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
    for earlier, (line, *more) in pairwise(blocks):
        before = earlier[-1]
        said = as_said(text, line)
        is_cut = before.end - earlier[0].start > _LONGEST_TITLE and text[before.end - 1].isalpha()
        runs_on = is_cut and before.kind == "prose" and text[line.start].isalpha()
        is_line = not (more or runs_on or line.kind == "row" or said.endswith((":", "：")))
        is_line &= not said[:1].islower()
        if is_line and _NAMES_A_RISK.search(fold(said)) and not _AT_LARGE.search(fold(said)):
            yield Statement(line.start, line.end, said)
