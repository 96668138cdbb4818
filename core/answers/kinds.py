"""The kind of thing that a question asks for, and where a text holds one."""

import calendar
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from core.answers.query import Query
from core.answers.statements import Statement, joined_statements, lists, statements
from core.answers.wording import wants_reason
from core.text.figures import find_figures
from core.text.tokens import HAN, STOP_WORDS, fold, is_chinese
from core.text.units import CURRENCIES

Kind = Literal["place", "name", "group", "list", "date", "money", "share", "reason"]

_ASKS_FOR: dict[Kind, re.Pattern[str]] = {
    "place": re.compile(r"^\W*where\b(?!.*\bfrom\W*$)|[在于]哪[里儿]?\W*$|[在于]何[处地]"),
    "date": re.compile(r"^\W*when\b|什么时[候间]|何时|哪一?年"),
    "money": re.compile(r"^\W*how much\b.*\b(?:cost|pa(?:y|id)|spen[dt]|fined|worth)\b|多少钱"),
    "share": re.compile(r"^\W*what (?:share|percent\w*|proportion)\b|(?:比例|占比|比重).?多少"),
    "group": re.compile(r"^\W*who (?:are|were)\b"),
    "name": re.compile(r"^\W*who(?: is| was|['’]s)\b|^谁是|是(?:谁|哪家)\W*$"),
    "list": re.compile(
        r"^\W*(?:list|what (?:are|were|is in)|which(?: \w+)?? \w+[^s\W]s(?<! is)(?<! was))\b"
        r"|哪些|哪几|列出"
    ),
}
_CAPITALIZED = r"(?:[A-Z][a-z]?\.|[A-Z][^\W\d_]*(?:['’-][A-Z]\w+)*)"
_NAME = re.compile(rf"(?<![\w-]){_CAPITALIZED}(?:(?: | & ){_CAPITALIZED})*")
_PLACE = re.compile(
    rf"\b(?:in|at|near|on|across|throughout) (?:the |\d+ )?(?P<after>{_NAME.pattern})"
    rf"|(?P<pair>{_NAME.pattern}, {_NAME.pattern})|https?://|www\.|[{HAN}]{{2}}[省市县區区]"
)
_LOWER_CASE_WORD = re.compile(r"(?<![\w./@-])[a-z]+(?![\w@]|\.\w)")
_WORD = re.compile(r"[^\W\d_]{3,}")


_DATE = re.compile(
    rf"\b(?:1[5-9]|20)\d\d(?!\d)|\b(?:{'|'.join([*calendar.month_name[1:], *calendar.day_name])})\b"
    r"|\b(?:day|week|month|quarter|year)s?\b|\b(?:when|if|after|before|once|until|upon)\b|[年月日时]"
)
_GIVES_REASON = re.compile(
    r"\b(?:because|due(?: \w+ly| in part)? to|driven(?: \w+ly)? by|caused?|led by"
    r"|result(?:ed|ing)?(?: \w+ly)? (?:of|from)|reflect\w+|attribut\w+ to|benefit\w+ from"
    r"|owing to|thanks to|in order|so (?:that|as)|reasons?|therefore|lowered|raised|drove|led to)\b"
    r"|\b(?:factors that|which (?:in|de)creased|with the (?:aim|goal|intention))\b"
    r"|, as (?!of|well|compared|an? |\w+ed )"
    r"|(?:^|\. )to \w+|因[为此]|由于|原因|导致|所[致以]|为了"
    r"|主要[系是因]|得益于|受.{1,20}(?:影响|推动|带动)"
)
_MOVING = ("lowered", "raised")
_CAUSE_FIRST = (*_MOVING, "drove", "led to", "therefore", "导致", "由于", "因此", "所以")
_MOVES = re.compile(
    r"\b(?:(?:in|de)creas|declin|improv|expand|reduc|grew|growth|rose|fell|drop|(?:up|down) \W?\d"
    r"|flat|compare[sd]|(?:higher|lower) than)|[增减升降涨跌]|变动|下滑"
)
_NUMBER = re.compile(r"\d")
_MIGHT = re.compile(r"\b(?:might|could|would|expects?|anticipates?|may(?! \d))\b")
_INTRODUCES = re.compile(
    r"\b(?:(?P<verb>are|were)|includ\w+|consist\w* of|such as)\b|:|,(?= [A-Z])"
)
_SERIES = re.compile(r"(?:[,;] [^,;.]{2,40}){2}|、[^，。]{1,20}[、及和][^，。]{1,20}[等）)。]")
_PREPOSITIONS = frozenset(("by", "from", "to", "with"))
_IN_COLUMN_NAME = re.compile(r"[^;]*: ")
_EQUATES = re.compile("[为任兼指即:]|是(?!否)")
_BESIDE = 8  # Chinese characters
_NEAR = 60  # characters between a thing and the words that it answers
_TIED = 0.75  # the share of the question that stands near


def wanted_kind(asked: str) -> Kind | None:
    if wants_reason(asked):
        return "reason"
    return next((kind for kind, asks in _ASKS_FOR.items() if asks.search(fold(asked))), None)


def gives_reason(text: str) -> bool:
    return bool(_GIVES_REASON.search(fold(text)))


def required_kind(query: Query) -> Kind | None:
    """What an answer must hold in a company's report, where some sentence has the words by chance.

    Elsewhere a sentence without it is only doubted: an argument need not say "because", and a
    paper's "in the last layer" names no place.
    """
    kind = wanted_kind(query.asked)
    if kind == "reason":
        return kind if query.names_measure and query.is_of_report else None
    is_loose = kind == "list" or (kind == "place" and not query.is_of_company)
    return kind if kind in ("money", "share") or (query.is_of_report and not is_loose) else None


def candidates(query: Query, start: int, end: int, longest: int) -> list[Statement]:
    """The span's sentences and lists. For a "why", also each sentence with a reason after it."""
    text = query.passages.document.text
    found = statements(text, start, end)
    if wanted_kind(query.asked) == "reason":
        found += [
            joined_statements(text, effect, cause)
            for effect, cause in pairwise(found)
            if _follows_with_reason(effect, cause, query)
        ]
    return sorted([*lists(text, start, end, longest), *found], key=lambda one: one.start)


def _follows_with_reason(effect: Statement, cause: Statement, query: Query) -> bool:
    reason = _GIVES_REASON.search(folded := fold(cause.text))
    between = query.passages.document.text[effect.end : cause.start]
    if not reason or gives_reason(effect.text) or cause.start < effect.end or between.strip():
        return False
    is_of_measure = query.measure_in(fold(effect.text)) and _NUMBER.search(effect.text)
    is_effect = is_of_measure or not (query.names_measure and query.is_of_company)
    return bool(is_effect) and not query.has_other_measure(
        folded[: reason.start()], fold(effect.text)
    )


def holds(kind: Kind, statement: Statement, query: Query) -> bool:
    """Whether the statement has a thing of this kind, tied to what the question is about."""
    text, document = statement.text, query.passages.document.text
    if kind == "reason":
        return _explains(text, query)
    if kind == "money":
        return any(one.unit in CURRENCIES for one in find_figures(text)) or "万" in fold(text)
    if kind == "share":
        return any(one.unit == "%" for one in find_figures(text))
    if kind in ("group", "list") and (statement.kind == "list" or _introduces_members(text, query)):
        return True
    if is_chinese(text) and kind in ("name", "group", "place"):  # no capitals tell a name
        return kind != "name" or not query.is_of_company or _is_equated(fold(text), query)
    if kind == "group":
        return False
    if kind in ("date", "list"):
        things = (_DATE if kind == "date" else _SERIES).finditer(text)
    elif kind == "place":
        things = places_in(text, document)
    else:
        things = (name for name in names_in(text, document) if " " in name[0])
    if statement.kind == "row":
        things = (one for one in things if not _IN_COLUMN_NAME.match(text, one.end()))
    least = _TIED * query.coverage(text) * query.is_of_report
    return any(
        query.coverage(text[max(0, thing.start() - _NEAR) : thing.end() + _NEAR]) >= least
        for thing in things
        if not query.mentions(thing[0])
    )


def _is_equated(text: str, query: Query) -> bool:
    """Whether what is asked about stands right beside a 为 or a 担任, as in 控股股东为某某."""
    sides = (
        side
        for link in _EQUATES.finditer(text)
        for side in (text[: link.start()][-_BESIDE:], text[link.end() :][:_BESIDE])
    )
    return any(query.coverage(side) >= _TIED for side in sides)


def _introduces_members(text: str, query: Query) -> bool:
    """As "customers are" or "customer groups such as" do, unlike "deals with customers are"."""
    for mark in _INTRODUCES.finditer(text):
        words = text[: mark.start()].split()[-2:]
        if mark["verb"]:
            words = [] if _PREPOSITIONS.intersection(words) else words[-1:]
        if any(map(query.is_about, words)) or query.ends_with_term(text[: mark.start()]):
            return True
    return False


def _explains(text: str, query: Query) -> bool:
    """A measure's change is explained where that very measure moves, beside a reason."""
    reasons = list(_GIVES_REASON.finditer(folded := fold(text)))
    if not reasons or (query.is_of_company and _MIGHT.search(folded)):
        return False  # what may happen is a risk, and no reason
    if not (query.names_measure and (query.is_of_company or query.is_of_report)):
        return True
    # A first cue may be part of the measure's name: "income attributable to the owners".
    is_in_name = query.ends_with_name(folded[: reasons[0].end()]) and len(reasons) > 1
    reason = reasons[is_in_name]
    effect = folded[: reason.start()]
    if reason[0] in _CAUSE_FIRST and not query.measure_in(effect):
        effect = folded[reason.end() :]
    measure = query.measure_in(effect)
    if not measure or not query.is_of_period(effect):
        return False
    return reason[0] in _MOVING or bool(
        _MOVES.search(effect, max(0, measure.start - _NEAR), measure.end + _NEAR)
    )


def names_in(text: str, document: str) -> Iterator[re.Match[str]]:
    """Runs of capitalized words, but for those such as "Audit Committee" that name no one."""
    return (run for run in _NAME.finditer(text) if proper_words(run[0], document))


def places_in(text: str, document: str) -> Iterator[re.Match[str]]:
    """A name after a preposition, a town with its region, or an address on the web."""
    for place in _PLACE.finditer(text):
        if not (name := place["after"] or place["pair"]) or proper_words(name, document):
            yield place


def proper_words(name: str, document: str) -> list[str]:
    """The words of a name that the document never writes in lower case."""
    common = _common_words(document)
    return [word for word in _WORD.findall(name.lower()) if word not in common]


@lru_cache(maxsize=4)
def _common_words(document: str) -> frozenset[str]:
    return STOP_WORDS.union(map(str.lower, calendar.month_name), _LOWER_CASE_WORD.findall(document))
