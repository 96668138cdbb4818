"""What an overview says, by the kind of document: a report, a paper, or news and the like."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.answers.boilerplate import is_boilerplate
from core.answers.figures import figure_answers
from core.answers.papers import ABSTRACT
from core.answers.statements import Statement, statements
from core.messages import say
from core.settings import Settings
from core.study.passages import Passages, quote_of
from core.study.study import Study, study_of
from core.study.vocabulary import vocabulary
from core.text.tokens import count_tokens, fold, is_chinese, term_set, terms
from core.types import Quote

FEWEST_HEADLINE_FIGURES = 2  # that make a document a report on a business
OPENING_CHARACTERS = 6000
ABSTRACT_CHARACTERS = 2500
LEAD_SENTENCES = 2
SHORTEST_POINT, LONGEST_POINT = 12, 110  # tokens
PASSAGES_A_TOPIC = 40
SAME_POINT = 0.6  # of a statement's terms

_HEADLINE_MEASURES = {
    "en": (
        "revenue",
        "revenue growth",
        "operating income",
        "net income",
        "diluted EPS",
        "operating cash flow",
    ),
    "zh": (
        "营业收入",
        "营业收入同比增长",
        "归母净利润",
        "净利润",
        "基本每股收益",
        "经营活动现金流量净额",
    ),
}
_METHOD = re.compile(
    r"\bwe (?:\w+ )?(?:propose|introduce|present|use|show|conduct|analy[sz]e)|"
    r"\bmethods?\b|提出|采用|方法"
)
_RESULT = re.compile(
    r"\b(?:achiev|outperform|improv|obtain|found|results?\b|conclu)|结果|表明|发现"
)


class Point(NamedTuple):
    topic: str  # empty for a document that has no usual parts
    text: str
    quotes: Sequence[Quote]
    working: str = ""
    is_quoted: bool = True


class Topic(NamedTuple):
    """A usual part of a report: where it stands, and how a sentence of it reads."""

    name: str
    headings: str
    words: str
    wording: str  # {next_year} stands for the year after the report's
    points: int


_OPENS_WITH = r"^(?:(?:the|an?|increase|decrease|in|for|our|fiscal|full.year|year|\d+|total|net"
_OPENS_WITH += r"|consolidated|worldwide|reported),? )*"
_MOVED_BECAUSE = (
    r"(?!.{0,80}\b(?:segments?|businesses)\b)(?=.*(?:increas|decreas|gr[eo]w|declin|rose|fell|增|减|降))"
    r"(?=.*(?:due to|driven by|reflect|result of|attributable to|excluding|由于|所致|原因))"
)
_REPORT_TOPICS = (
    Topic(
        say("What drove the results"),
        "overview highlights results operations sales revenue 财务回顾 经营情况 变动原因",
        "total net sales revenue increased decreased primarily due driven 营业收入 主要 由于",
        rf"^{_MOVED_BECAUSE}(?:{_OPENS_WITH}(?:sales|revenues?)\b|.{{0,30}}(?:营业|总)收入)",
        1,
    ),
    Topic(
        say("What drove the results"),
        "overview highlights results operations income 财务回顾 经营情况 变动原因",
        "operating net income earnings increased decreased primarily due 净利润 净亏损 主要 由于",
        rf"^{_MOVED_BECAUSE}(?:{_OPENS_WITH}(?:operating |gross )?(?:income|earnings|profit|loss)\b"
        r"|.{0,30}净(?:利润|亏损))",
        1,
    ),
    Topic(
        say("Outlook"),
        "outlook guidance trends 展望 前景 计划",
        "expect anticipate outlook guidance sales growth earnings spending 预计 预期 计划 展望",
        r"^(?!.*\b(?:standards?|fasb|iasb)\b)"  # new rules of accounting are no outlook
        r"(?=.*(?:\b(?:expects?|anticipates?|guidance|plans? to)\b|将|计划|预[计期]|展望))"
        r".*(?:{next_year}|next year|明年|展望未来)",
        2,
    ),
    Topic(
        say("Risks"),
        "risk factors risks 风险因素 主要风险",
        "could adversely affect business demand competition 风险 不利 影响",
        r"\b(?:could|may|will)\b.*\b(?:adverse|harm|negative)|\bsubject to\b.*\brisks\b"
        r"|可能.*(?:不利|风险|无法)",
        2,
    ),
)
MOST_RESULTS = 2
_REFERS_ELSEWHERE = re.compile(
    r"\b(?:below|above|following|refer to|see note|item \d)|如下|详见|下[文列述]"
)


def overview_of(passages: Passages, settings: Settings) -> list[Point]:
    return _of_report(passages, settings) or _of_paper(passages) or _lead(passages)


def _of_report(passages: Passages, settings: Settings) -> list[Point]:
    found = _headline_figures(study_of(passages.document), settings.search.synonyms)
    if sum(not point.working for point in found) < FEWEST_HEADLINE_FIGURES:
        return []
    for topic in _REPORT_TOPICS:
        said = _distinct(_on_topic(topic, passages), [p.text for p in found if p.is_quoted])
        found += [_point(topic.name, one, passages) for one in said[: topic.points]]
    return found


def _headline_figures(study: Study, synonyms: Sequence[str]) -> list[Point]:
    """Only rows that name their measure, since no question is there to explain a bare "Total"."""
    language = "zh" if is_chinese(study.document.text[:OPENING_CHARACTERS]) else "en"
    words, points = vocabulary(synonyms), {}
    for asked in _HEADLINE_MEASURES[language]:
        measures = {term.key for term in words.read(asked) if term.role == "measures"}
        for best in (figure_answers(asked, study, synonyms=synonyms) or [])[:1]:
            if measures & {term.key for term in words.read(best.text)}:
                topic = say("Headline figures")
                points[best.value] = Point(topic, best.text, best.quotes, best.working, False)
    return list(points.values())


def _on_topic(topic: Topic, passages: Passages) -> list[Statement]:
    """Best first. A report gives the whole before its parts, and a paragraph its point first."""
    words = passages.index.scores(dict.fromkeys(terms(topic.words), 1))
    headings = passages.heading_index.scores(dict.fromkeys(terms(topic.headings), 1))
    scores = words / (words.max() or 1) + headings / (headings.max() or 1) / 2
    scores *= np.linspace(1, 0.5, len(scores))
    text, period = passages.document.text, study_of(passages.document).subject.period
    next_year = str(period.year + 1) if period and period.year else "next year"
    wording, found = re.compile(topic.wording.replace("{next_year}", next_year)), set[Statement]()
    for row in np.argsort(-scores, kind="stable")[:PASSAGES_A_TOPIC].tolist():
        if not is_boilerplate(passage := passages[row]):
            around = passages.around(passage)
            own = [
                s
                for s in statements(text, *around)
                if s.overlaps(passage.chunk.start, passage.chunk.end)
            ]
            found.update(one for one in own if wording.search(fold(one.text)) and _is_point(one))
    return sorted(found, key=lambda one: (text[one.start - 1] != "\n", one.start))


def _of_paper(passages: Passages) -> list[Point]:
    """An abstract opens with its question, and goes on to the method and the results."""
    text = passages.document.text
    if not (marker := ABSTRACT.search(text, 0, OPENING_CHARACTERS)):
        return []
    abstract = text[marker.end() : marker.end() + ABSTRACT_CHARACTERS].partition("\n#")[0]
    if not (said := statements(text, marker.end(), marker.end() + len(abstract))):
        return []
    question, *rest = said
    method = [one for one in said if _METHOD.search(fold(one.text)) and one is not question][:1]
    after = [one for one in rest if one.start >= max(m.end for m in (question, *method))]
    results = [one for one in after if _RESULT.search(fold(one.text))]
    results = _distinct([one for one in results if re.search(r"\d", one.text)] or results)
    parts = {
        say("Question"): [question],
        say("Method"): method,
        say("Results"): results[:MOST_RESULTS],
    }
    return [_point(topic, one, passages) for topic, own in parts.items() for one in own]


def _lead(passages: Passages) -> list[Point]:
    """News says what happened first, in words that its title shares."""
    document = passages.document
    said = [one for one in statements(document.text, 0, OPENING_CHARACTERS) if _is_point(one)]
    said = [one for one in said if not is_boilerplate(passages.span(one.start, one.end))]
    title = term_set(document.title)
    on_subject = [one for one in said if len(title & term_set(one.text)) >= min(2, len(title))]
    return [
        _point("", one, passages)
        for one in _distinct(on_subject or said, [document.title])[:LEAD_SENTENCES]
    ]


def _is_point(statement: Statement) -> bool:
    fits = SHORTEST_POINT <= count_tokens(statement.text) <= LONGEST_POINT
    return fits and not _REFERS_ELSEWHERE.search(fold(statement.text))


def _distinct(said: Iterable[Statement], earlier: Sequence[str] = ()) -> list[Statement]:
    held, kept = [term_set(text) for text in earlier], list[Statement]()
    for one in said:
        own = term_set(one.text)
        repeats = any(len(own & other) > SAME_POINT * len(own) for other in held)
        if not repeats and not any(one.overlaps(k.start, k.end) for k in kept):
            held.append(own)
            kept.append(one)
    return kept


def _point(topic: str, statement: Statement, passages: Passages) -> Point:
    quote = quote_of(passages.document, statement.start, statement.end)
    return Point(topic, statement.text, [quote])
