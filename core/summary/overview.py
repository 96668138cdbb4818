"""What an overview says, by the kind of document: a report, a paper, or news and the like."""

from collections.abc import Sequence
from typing import NamedTuple

from core.answers.boilerplate import is_boilerplate
from core.answers.figures import figure_answers
from core.answers.papers import abstract_parts
from core.answers.report_parts import distinct, drivers, outlook, risks
from core.answers.statements import Statement, points_away, statements
from core.messages import say
from core.settings import Settings
from core.study.passages import Passages, quote_of
from core.study.study import Study, study_of
from core.study.vocabulary import vocabulary
from core.text.sentences import one_line
from core.text.tokens import count_tokens, is_chinese, term_set
from core.types import Quote

FEWEST_HEADLINE_FIGURES = 2  # that make a document a report on a business
OPENING_CHARACTERS = 6000
LEAD_SENTENCES = 2
SHORTEST_POINT = 12  # tokens
MOST_DRIVERS, MOST_OUTLOOK, MOST_RISKS, MOST_RESULTS = 3, 2, 3, 2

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


class Point(NamedTuple):
    topic: str  # empty for a document that has no usual parts
    text: str
    quotes: Sequence[Quote]
    working: str = ""
    is_quoted: bool = True


def overview_of(passages: Passages, settings: Settings) -> list[Point]:
    return _of_report(passages, settings) or _of_paper(passages) or _lead(passages)


def _of_report(passages: Passages, settings: Settings) -> list[Point]:
    found = _headline_figures(study_of(passages.document), settings.search.synonyms)
    if sum(not point.working for point in found) < FEWEST_HEADLINE_FIGURES:
        return []
    synonyms = settings.search.synonyms
    for topic, said, most in (
        (say("What drove the results"), drivers(passages, synonyms), MOST_DRIVERS),
        (say("Outlook"), outlook(passages, synonyms), MOST_OUTLOOK),
        (say("Risks"), risks(passages), MOST_RISKS),
    ):
        new = distinct(said, [point.text for point in found if point.is_quoted])
        found += [_point(topic, one, passages) for one in new[:most]]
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
    texts = [point.text for point in points.values()]
    return [one for one in points.values() if sum(one.text in text for text in texts) == 1]


def _of_paper(passages: Passages) -> list[Point]:
    text = passages.document.text
    if not (parts := abstract_parts(text)):
        return []
    return [
        _point(topic, Statement(start, end, one_line(text[start:end])), passages)
        for topic, spans in zip(
            (say("Question"), say("Method"), say("Results")), parts, strict=True
        )
        for start, end in spans[:MOST_RESULTS]
    ]


def _lead(passages: Passages) -> list[Point]:
    """News says what happened first, in words that its title shares."""
    document = passages.document
    said = [one for one in statements(document.text, 0, OPENING_CHARACTERS) if _is_point(one)]
    said = [one for one in said if not is_boilerplate(passages.span(one.start, one.end))]
    title = term_set(document.title)
    on_subject = [one for one in said if len(title & term_set(one.text)) >= min(2, len(title))]
    return [
        _point("", one, passages)
        for one in distinct(on_subject or said, [document.title])[:LEAD_SENTENCES]
    ]


def _is_point(statement: Statement) -> bool:
    return count_tokens(statement.text) >= SHORTEST_POINT and not points_away(statement)


def _point(topic: str, statement: Statement, passages: Passages) -> Point:
    quote = quote_of(passages.document, statement.start, statement.end)
    return Point(topic, statement.text, [quote])
