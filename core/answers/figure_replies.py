"""Writes matches as answers, in the language of the question."""

from collections.abc import Sequence
from dataclasses import replace

from core.messages import joined, say, translate
from core.study import arithmetic
from core.study.citing import described, quotes_of, with_pages
from core.study.match import Match
from core.study.periods import Period
from core.study.spelling import amount_of, with_sign
from core.study.study import Study
from core.text.sentences import one_line
from core.text.tokens import is_chinese
from core.types import Answer

_MOST_LISTED = 12
_LONGEST_SENTENCE = 160  # characters


class Replies:
    """In each method, `asked` is the measure in the question's own words."""

    def __init__(self, question: str, study: Study) -> None:
        self.question, self.study, self.calendar = question, study, study.subject.calendar

    def figure(self, match: Match, asked: str = "", also: Sequence[Match] = ()) -> Answer:
        if not (match.table or match.working or match.period or also):
            # Words picked out of a sentence make a poor label, so a short one speaks for itself.
            said = " ".join(one_line(q.quote) for q in quotes_of(match, self.study.document))
            if len(said) <= _LONGEST_SENTENCE and is_chinese(said) == is_chinese(self.question):
                return self._answer(match, with_pages(said, match, self.study.document))
        match = self._labelled(match, asked)
        return self._answer(match, described(match, self.study, [with_sign(one) for one in also]))

    def several(self, matches: Sequence[Match], asked: str = "") -> Answer:
        """With the value of the first."""
        matches = [self._labelled(matches[0], asked), *matches[1:]]
        text = joined([described(match, self.study) for match in matches], "; ")
        return self._answer(_citing(matches[0], matches), text)

    def extreme(self, cells: Sequence[Match], *, is_highest: bool) -> Answer:
        value = (max if is_highest else min)(cell.value for cell in cells)
        winners = [cell for cell in cells if cell.value == value][:_MOST_LISTED]
        shown = joined([described(cell, self.study) for cell in winners], "; ")
        if is_highest:
            text = say("Highest: {figure}", figure=shown)
            working = say("The highest of {count} figures", count=len(cells))
        else:
            text = say("Lowest: {figure}", figure=shown)
            working = say("The lowest of {count} figures", count=len(cells))
        return self._answer(replace(_citing(winners[0], winners), working=working), text)

    def summed(
        self, parts: Sequence[Match], asked: str, period: Period | None, *, mean: bool = False
    ) -> Answer:
        """`period` is the one that holds all of the parts, if the question named it."""
        subject = asked or parts[0].label
        label = say("Sum of {label}", label=subject)
        if mean:
            label = say("Average of {label}", label=subject)
        result = arithmetic.total(parts, label, self._names(parts), mean=mean)
        is_one_period = len({part.period for part in parts}) == 1
        return self.figure(result if is_one_period else replace(result, period=period))

    def listed(self, parts: Sequence[Match], asked: str) -> Answer:
        """A trend has the value of its latest figure and says how far it moved. A list has none."""
        shown, last = parts[-_MOST_LISTED:], parts[-1]
        named = zip(self._names(shown), shown, strict=True)
        figures = joined([joined([name, amount_of(part)]) for name, part in named], "; ")
        is_a_trend = len({part.period for part in parts}) == len(parts)
        label = last.label if is_a_trend else asked or self.calendar.name(last.period)
        text = say("{label}: {amount}", label=label, amount=figures)
        if len(shown) < len(parts):
            text = say(
                "{text} (the last {shown} of {count})",
                text=text,
                shown=len(shown),
                count=len(parts),
            )
        whole = replace(_citing(last, [parts[0], *shown]), working="")
        text = with_pages(text, whole, self.study.document)
        if not is_a_trend:
            return self._answer(whole, text).model_copy(update={"value": None})
        difference, *growth = arithmetic.changes(last, parts[0], self.calendar)
        move = growth[0] if growth and difference.unit != "pp" else difference
        return self._answer(
            whole, say("{text}. Overall change: {amount}", text=text, amount=with_sign(move))
        )

    def _labelled(self, match: Match, asked: str) -> Match:
        """A label in the other language follows the asker's word for it."""
        is_foreign = is_chinese(self.question) != is_chinese(match.label)
        if asked and is_foreign and not set(asked.split()) & set(match.label.split()):
            return replace(match, label=say("{asked} ({label})", asked=asked, label=match.label))
        return match

    def _names(self, parts: Sequence[Match]) -> list[str]:
        """What tells the parts apart: their labels, their periods, or both."""
        labels = [part.label for part in parts]
        periods = [self.calendar.name(part.period) for part in parts]
        telling = [names for names in (labels, periods) if len(set(names)) > 1] or [labels]
        return [joined(names) for names in zip(*telling, strict=True)]

    def _answer(self, match: Match, text: str) -> Answer:
        return Answer(
            question=self.question,
            found=True,
            text=self._worded(text),
            document_id=self.study.document.id,
            quotes=quotes_of(match, self.study.document),
            value=float(f"{match.value:.12g}"),  # without the noise of floating point
            unit=match.unit,
            period=self._worded(self.calendar.name(match.period)),
            working=self._worded(match.working),
        )

    def _worded(self, text: str) -> str:
        return translate(text, "zh") if is_chinese(self.question) else text


def _citing(match: Match, others: Sequence[Match]) -> Match:
    return replace(match, inputs=tuple(figure for other in others for figure in other.inputs))
