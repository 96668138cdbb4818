"""What an overview says, by the kind of document: a report, a paper, or news and the like."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.answers.boilerplate import is_boilerplate
from core.answers.figures import figure_answers
from core.answers.statements import Statement, statements
from core.messages import say
from core.settings import Settings
from core.study.passages import Passages, quote_of
from core.study.study import study_of
from core.text.tokens import count_tokens, fold, is_chinese, term_set
from core.types import Quote

FEWEST_HEADLINE_FIGURES = 2  # that make a document a report on a business
OPENING_CHARACTERS = 6000
ABSTRACT_CHARACTERS = 2500
LEAD_SENTENCES = 2
SHORTEST_POINT, LONGEST_POINT = 12, 110  # tokens
PASSAGES_A_TOPIC = 30
SAME_POINT = 0.6  # of a statement's terms

_HEADLINE_MEASURES = {
    "en": ("revenue", "operating income", "net income", "diluted EPS", "operating cash flow"),
    "zh": ("营业收入", "归母净利润", "净利润", "基本每股收益", "经营活动现金流量净额"),
}
_ABSTRACT = re.compile(r"^[#*\s]*(?:abstract\b|摘\s*要)[\s*.:：—-]*", re.IGNORECASE | re.MULTILINE)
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
    wording: re.Pattern[str]


_REPORT_TOPICS = (
    Topic(
        say("What drove the results"),
        "overview highlights results operations sales revenue 财务回顾 经营情况 变动原因",
        "total net sales revenue income increased decreased primarily due driven "
        "收入 利润 亏损 主要 由于",
        re.compile(
            r"^(?=.{0,80}(?:sales|revenues?|income|earnings|收入|利润|亏损|开支))"
            r"(?=.*(?:increas|decreas|gr[eo]w|declin|rose|fell|增|减|降))"
            r".*(?:due to|driven by|reflect|result of|attributable to|由于|所致|原因)"
        ),
    ),
    Topic(
        say("Outlook"),
        "outlook guidance trends 展望 前景 计划",
        "expect anticipate outlook guidance sales growth earnings spending 预计 预期 计划",
        re.compile(
            r"\b(?:expect|anticipate|guidance|outlook)(?=.*\d).*|我们(?:将|计划|预期)|公司(?:将|计划)|预计"
        ),
    ),
    Topic(
        say("Risks"),
        "risk factors risks 风险因素 主要风险",
        "could adversely affect business demand competition 风险 不利 影响",
        re.compile(
            r"\b(?:could|may)\b.*\b(?:adverse|harm|negative)|\bsubject to\b.*\brisks\b"
            r"|可能.*(?:不利|风险|无法)"
        ),
    ),
)
_POINTS_A_TOPIC = 2
_REFERS_ELSEWHERE = re.compile(
    r"\b(?:below|above|following|refer to|see note|item \d)|如下|详见|下[文列述]"
)


def overview_of(passages: Passages, settings: Settings) -> list[Point]:
    return _of_report(passages, settings) or _of_paper(passages) or _lead(passages)


def _of_report(passages: Passages, settings: Settings) -> list[Point]:
    document, points = passages.document, {}
    study, language = (
        study_of(document),
        "zh" if is_chinese(document.text[:OPENING_CHARACTERS]) else "en",
    )
    for measure in _HEADLINE_MEASURES[language]:
        question = f"{measure}是多少？" if language == "zh" else f"What was {measure}?"
        for best in (figure_answers(question, study, synonyms=settings.search.synonyms) or [])[:1]:
            points[best.value] = Point(
                say("Headline figures"), best.text, best.quotes, best.working, False
            )
    if len(points) < FEWEST_HEADLINE_FIGURES:
        return []
    found = list(points.values())
    for topic in _REPORT_TOPICS:
        said = _distinct(_on_topic(topic, passages), [point.text for point in found])
        found += [_point(topic.name, one, passages) for one in said[:_POINTS_A_TOPIC]]
    return found


def _on_topic(topic: Topic, passages: Passages) -> list[Statement]:
    """Best first. A report gives the whole before its parts, so earlier is better."""
    words = passages.index.scores(dict.fromkeys(sorted(term_set(topic.words)), 1))
    headings = passages.heading_index.scores(dict.fromkeys(sorted(term_set(topic.headings)), 1))
    scores = words / (words.max() or 1) + headings / (headings.max() or 1)
    scores *= np.linspace(1, 0.5, len(scores))
    found: list[Statement] = []
    for row in np.argsort(-scores, kind="stable")[:PASSAGES_A_TOPIC].tolist():
        chunk = passages[row].chunk
        if is_boilerplate(passages[row]):
            continue
        start, end = (
            passages[max(0, row - 1)].chunk.start,
            passages[min(row + 1, len(passages) - 1)].chunk.end,
        )
        for one in statements(passages.document.text, start, end):
            text = fold(one.text)
            if one.overlaps(chunk.start, chunk.end) and topic.wording.search(text):
                found.append(one)
    return [one for one in found if _is_point(one)]


def _of_paper(passages: Passages) -> list[Point]:
    """An abstract opens with its question, and goes on to the method and the results."""
    text = passages.document.text
    if not (marker := _ABSTRACT.search(text, 0, OPENING_CHARACTERS)):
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
        say("Results"): results[:_POINTS_A_TOPIC],
    }
    return [_point(topic, one, passages) for topic, own in parts.items() for one in own]


def _lead(passages: Passages) -> list[Point]:
    """News says what happened first, in words that its title shares."""
    document = passages.document
    said = [one for one in statements(document.text, 0, OPENING_CHARACTERS) if _is_point(one)]
    said = [one for one in said if not is_boilerplate(passages.span(one.start, one.end))]
    title = term_set(document.title)
    on_subject = [one for one in said if len(title & term_set(one.text)) >= min(2, len(title))]
    return [_point("", one, passages) for one in _distinct(on_subject or said)[:LEAD_SENTENCES]]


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
