"""Where a match comes from: its quotes, its pages, and a sentence that says so."""

from collections.abc import Sequence

from core.messages import joined, say
from core.study.match import Match
from core.study.passages import quote_of
from core.study.spelling import amount_of, with_sign
from core.study.study import Study
from core.types import Document, Quote

_MOST_QUOTES = 24
_BEFORE, _AFTER = 160, 80  # characters of a sentence that are shown around its figure


def quotes_of(match: Match, document: Document) -> list[Quote]:
    """The row or sentence of each input."""
    spans = list(dict.fromkeys(figure.around for figure in match.inputs))
    return [quote_of(document, *span) for span in spans[:_MOST_QUOTES]]


def with_pages(text: str, match: Match, document: Document) -> str:
    pages = sorted({page for figure in match.inputs if (page := document.page_at(figure.start))})
    return (
        say("{text} (p. {pages})", text=text, pages=", ".join(map(str, pages))) if pages else text
    )


def described(match: Match, study: Study, also: Sequence[str] = ()) -> str:
    """As in "Diluted EPS, fiscal 2022: $4.55 (p. 38)". `also` is the amount put another way."""
    first, text = match.inputs[0], study.document.text
    amount = amount_of(match)
    if (
        first.amount
        and not match.working
        and (first.amount.bound or first.unit not in ("USD", "%"))
    ):
        amount = text[first.start : first.end] if match.value >= 0 else amount
    label = joined(filter(None, [first.measure.segment.strip(":： "), match.label]), " · ")
    if match.is_change and (match.working or first.measure.is_change):
        label = say("Change in {label}", label=label)
        amount = with_sign(match)
    for other in also:
        amount = say("{amount}, or {other}", amount=amount, other=other)
    if period := study.subject.calendar.name(match.period):
        label = say("{label}, {period}", label=label, period=period)
    return with_pages(say("{label}: {amount}", label=label, amount=amount), match, study.document)


def stated_as(match: Match, study: Study) -> str:
    if not match.table and not match.working:
        figure, text = match.inputs[0], study.document.text
        start, end = (
            max(figure.around[0], figure.start - _BEFORE),
            min(figure.around[1], figure.end + _AFTER),
        )
        words = "…" * (start > figure.around[0]) + text[start:end] + "…" * (end < figure.around[1])
        return with_pages(say("The source says “{words}”", words=words), match, study.document)
    if match.working:
        return say(
            "The source gives {figure}. {working}.",
            figure=described(match, study),
            working=match.working,
        )
    return say("The source gives {figure}.", figure=described(match, study))
