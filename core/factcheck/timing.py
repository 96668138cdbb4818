"""Checks of time: sources that predate their event, updates, and the order of two events."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from core.factcheck.case import CodeCheck, Evidence
from core.factcheck.claims import subject_of
from core.grounding.excerpts import Excerpt
from core.grounding.judgement import Judgement, Odds
from core.grounding.lines import Line
from core.grounding.quantities import spelled
from core.grounding.signals import probabilities
from core.grounding.wording import looks_ahead, missing_names
from core.messages import say
from core.models.protocols import EntailerFor
from core.text.dates import Date, find_dates
from core.text.negation import is_negated
from core.text.tokens import simplify, terms

_UPDATE = re.compile(
    r"\b(?:revised|corrected|correction|updated?|(?:risen|rose|rises|climbed|raised) to|no longer"
    r"|has since|succeed(?:s|ed)|replac(?:es|ed)|stepped down|resigned|new (?:record|chief|ceo))\b"
    r"|更正|修订|修正|最新|[升增]至|上升[到为]|[上下]调[至为]|不再|接替|接任|卸任|辞去|刷新",
    re.IGNORECASE,
)
_ORDERS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<one>.+?),? (?:(?P<before>before|earlier than)|after|later than) (?P<other>.+?)\.?",
        r"(?P<one>.+?)(?:(?P<before>早于|先于)|晚于)(?P<other>.+?)。?",
        r"(?P<one>.+?)在(?P<other>.+?)[之以](?:(?P<before>前)|后)(?P<rest>.*?)。?",
        r"(?P<one>.+?)比(?P<other>.+?)更?(?:(?P<before>早)|晚)(?P<rest>.*?)。?",
    )
]
_TIME_ZONES = timedelta(days=1)
_MOST_DATED = 6  # sentences that are tried for each event
_SURE = 0.8


class Moment(NamedTuple):
    """One mark on the timeline."""

    day: date
    kind: str  # claim, event (a date in a quote) or published
    label: str
    stance: str


def is_update(quote: str) -> bool:
    return bool(_UPDATE.search(simplify(quote)))


def predates(claim: str, quote: str, published: date | None) -> CodeCheck | None:
    """A doubt about a source that is older than the day it reports on.

    Months, quarters and years are spoken of in advance all the time, so only a day counts.
    """
    if not published or looks_ahead(claim) or looks_ahead(quote):
        return None
    for one in find_dates(claim):
        day = one.days[0] if one.day and one.days and not one.bound else None
        if day and published < day - _TIME_ZONES and day <= date.today():
            message = say(
                "This source is dated {published}, before {day}. It may describe a plan.",
                published=published,
                day=spelled(one, claim),
            )
            return CodeCheck(kind="predates", result="doubt", message=message)
    return None


async def check_order(
    claim: str, excerpts: Sequence[Excerpt], entailer_for: EntailerFor
) -> list[Judgement]:
    """For "A happened before B": find each event's date in the sources, and compare the two."""
    match = next(filter(None, (pattern.fullmatch(claim) for pattern in _ORDERS)), None)
    if not match or is_negated(claim) or find_dates(claim):
        return []
    dated = [
        (line, dates[0])
        for excerpt in excerpts
        for line in excerpt.lines
        if len(dates := find_dates(line.text, line.document.published)) == 1 and dates[0].days
    ][:_MOST_DATED]
    entailer = await entailer_for(claim, *(line.text for line, _ in dated)) if dated[1:] else None
    if not entailer:
        return []
    events = _events(match)
    logits = await entailer.logits([(line.text, event) for event in events for line, _ in dated])
    entailed = probabilities(logits)[:, 0].reshape(2, -1)
    found = [dated[index] for index in entailed.argmax(axis=1)]
    certainty = float(entailed.max(axis=1).min())
    strangers = any(missing_names(e, line.text) for e, (line, _) in zip(events, found, strict=True))
    if certainty < _SURE or strangers:
        return []
    return _compare(found[0], found[1], bool(match["before"]), certainty)


def timeline(claim: str, evidence: Sequence[Evidence]) -> list[Moment]:
    """The claim's dates, and when each source that takes a side was published and what it dates."""
    moments = [
        Moment(d.days[0], "claim", spelled(d, claim), "") for d in find_dates(claim) if d.days
    ]
    for one in evidence:
        if one.stance != "neutral" or one.checks:
            if one.published:
                moments.append(Moment(one.published, "published", one.title or one.url, one.stance))
            days = [found.days[0] for found in find_dates(one.quote, one.published) if found.days]
            moments += [Moment(day, "event", one.quote, one.stance) for day in days]
    return sorted(set(moments))


def _events(match: re.Match[str]) -> tuple[str, str]:
    """Both sides as statements: "Acme was founded before Apex" says that Apex was founded."""
    one, other, rest = match["one"], match["other"], match.groupdict().get("rest", "")
    subject = subject_of(one)
    if subject and not subject_of(other) and len(terms(other)) <= len(terms(subject)) + 1:
        other = one.replace(subject, other, 1)
    return one + rest, other + rest


def _compare(
    one: tuple[Line, Date], other: tuple[Line, Date], before: bool, certainty: float
) -> list[Judgement]:
    first, second = sorted((one, other), key=lambda event: event[1].days or ())
    if not first[1].days or not second[1].days or first[1].days[1] >= second[1].days[0]:
        return []
    holds = (first is one) == before
    days = {"first": spelled(first[1], first[0].text), "second": spelled(second[1], second[0].text)}
    if holds:
        message = say("The order of events holds: {first} is before {second}.", **days)
    else:
        message = say("The events came in the other order: {first} is before {second}.", **days)
    check = CodeCheck(kind="order", result="passed" if holds else "failed", message=message)
    quotes, odds = [one[0].quote(), other[0].quote()], Odds(support=round(certainty, 3))
    by_document = {some[0].document_id: some for some in (quotes[::-1], quotes)}
    return [Judgement("entailment", odds, [check], some) for some in by_document.values()]
