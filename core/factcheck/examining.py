"""What one source says about one part of a claim: the judge's odds, and the checks in code."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from core.factcheck.case import CodeCheck, Evidence
from core.factcheck.chat_judge import Opinion
from core.factcheck.excerpts import Excerpt, Line
from core.factcheck.figure_checks import compare, find_rival
from core.factcheck.plausibility import impossible_values
from core.factcheck.timing import is_update, predates
from core.grounding import judge
from core.grounding.denials import rumour_in
from core.grounding.derived import with_derived
from core.grounding.judge import Odds
from core.grounding.measures import other_measure
from core.grounding.quantities import pair_quantities, respell
from core.grounding.statements import borne_out
from core.grounding.wording import coverage, missing_names, only_intended, restates, same_language
from core.messages import say
from core.models.protocols import Entailer
from core.types import digest

_CHAT_ODDS = {"high": 0.9, "low": 0.55}
_LEAST_BACKING = 0.1  # of the local judge, for a side that a chat model took
_SAME_TOPIC = 0.4  # the share of terms that a sentence has in common with a claim it is about


class Examined(NamedTuple):
    evidence: Evidence
    values: dict[int, float]


@dataclass(frozen=True)
class Examiner:
    claim: str  # one part, in Simplified script
    part: int
    case_id: str
    entailer: Entailer | None

    async def examine(
        self, excerpt: Excerpt, relevance: float | None, opinion: Opinion | None
    ) -> Examined | None:
        rumour = await self._rumour(excerpt.rumours)
        if rumour and rumour.voice == "denied":
            return Examined(self._hearsay(rumour), {})
        examined = await self._own_words(excerpt, relevance, opinion) if excerpt.lines else None
        is_silent = not examined or max(examined.evidence.support, examined.evidence.refute) < 0.5
        return Examined(self._hearsay(rumour), {}) if rumour and is_silent else examined

    def evidence(self, lines: Sequence[Line], checks: list[CodeCheck], odds: Odds) -> Evidence:
        """The first line is the quote, and the others are its context."""
        document, quote = lines[0].document, lines[0].quote()
        if early := predates(self.claim, document.published):
            checks = [*checks, early]
        return Evidence(
            **quote.model_dump(),
            id=digest(self.case_id, self.part, document.id, quote.start, [c.kind for c in checks]),
            part=self.part,
            url=document.url,
            title=document.title,
            published=document.published,
            snippet_only=document.fidelity == "snippet",
            context=[line.quote() for line in lines[1:]],
            judge="entailment" if self.entailer else "none",
            support=odds.support,
            refute=odds.refute,
            checks=checks,
            is_update=is_update(quote.quote),
        )

    async def _own_words(
        self, excerpt: Excerpt, relevance: float | None, opinion: Opinion | None
    ) -> Examined:
        claim, entailer = self.claim, self.entailer
        today = excerpt.lines[0].document.published
        source, working = with_derived(claim, excerpt.premise, today)
        pairings = pair_quantities(claim, source, today)
        odds, rival = Odds(), None
        if entailer:

            async def ask(hypothesis: str) -> Odds:
                return judge.odds(await signals_of(hypothesis, excerpt, relevance, entailer))

            odds = await ask(claim)
            rival = await find_rival(claim, source, pairings, entailer, ask)
        checks, values = compare(claim, source, pairings, rival)
        if working:
            message = say("Worked out from the quote: {working}", working=working)
            checks.insert(0, CodeCheck(kind="derived", result="passed", message=message))
        checks += await asyncio.to_thread(self._wording_checks, excerpt)  # it reads the whole page
        evidence = self.evidence(excerpt.lines, checks, odds)
        if opinion:
            self._adopt(opinion, evidence, source)
        return Examined(evidence, values)

    def _wording_checks(self, excerpt: Excerpt) -> list[CodeCheck]:
        checks = [
            CodeCheck(kind="impossible", result="doubt", message=message)
            for message in impossible_values(excerpt.lines[0].text)
        ]
        if names := missing_names(self.claim, excerpt.page.text):
            message = say("The source does not mention {names}.", names=", ".join(names))
            # A page about another subject cannot refute the claim any more than support it.
            is_subject = self.claim.casefold().find(names[0].casefold()) < len(self.claim) / 4
            result: Literal["aside", "unmet"] = "aside" if is_subject else "unmet"
            checks.append(CodeCheck(kind="name", result=result, message=message))
        if measure := other_measure(self.claim, excerpt.premise):
            message = say("The source's figures are not for “{measure}”.", measure=measure)
            checks.append(CodeCheck(kind="figure", result="aside", message=message))
        is_foreign = not same_language(self.claim, excerpt.premise)
        is_plan = only_intended(self.claim, excerpt.lines[0].text)
        if is_plan and (is_foreign or only_intended(self.claim, excerpt.premise)):
            message = say("The source gives this as a plan or a forecast, not as a fact.")
            checks.append(CodeCheck(kind="intention", result="aside", message=message))
        return checks

    def _adopt(self, opinion: Opinion, evidence: Evidence, premise: str) -> None:
        """Take a chat model's stance, unless the sentences that it cites give it no footing."""
        if self.entailer:
            backing = evidence.support if opinion.stance == "supports" else evidence.refute
            has_footing = backing >= _LEAST_BACKING
        else:
            has_footing = _shares_topic(self.claim, premise)
        certainty = _CHAT_ODDS[opinion.certainty]
        evidence.judge = "chat"
        evidence.support = certainty * (opinion.stance == "supports")
        evidence.refute = certainty * (opinion.stance == "refutes")
        is_settled = any(check.result == "failed" for check in evidence.checks)
        if opinion.stance != "neutral" and not has_footing and not is_settled:
            message = say("The sentences that the chat model cited do not bear out its stance.")
            evidence.checks.append(CodeCheck(kind="consistency", result="aside", message=message))
        if not opinion.consistent:
            message = say("The chat model finds that this source contradicts itself.")
            evidence.checks.append(CodeCheck(kind="consistency", result="doubt", message=message))

    async def _rumour(self, lines: list[Line]) -> Line | None:
        """A sentence that passes on this very claim without asserting it; a denied one if any."""
        said = [(line, rumour_in(line.text)) for line in lines]
        said = [(line, text) for line, text in said if _shares_topic(text, self.claim, 0.25)]
        matches = await borne_out([(self.claim, text) for _, text in said], self.entailer)
        matching = [
            line
            for (line, text), match in zip(said, matches, strict=True)
            if (match and _shares_topic(text, self.claim)) or restates(self.claim, text)
        ]
        return min(matching, key=lambda line: line.voice != "denied", default=None)

    def _hearsay(self, line: Line) -> Evidence:
        result: Literal["failed", "aside"] = "failed" if line.voice == "denied" else "aside"
        if line.voice == "denied":
            message = say("The source repeats this claim only to deny it.")
        else:
            message = say("The source passes this on without asserting it.")
        lines = [line, line.denial] if line.denial and line.denial is not line else [line]
        return self.evidence(
            lines, [CodeCheck(kind="rumour", result=result, message=message)], Odds()
        )


async def signals_of(
    claim: str, excerpt: Excerpt, relevance: float | None, entailer: Entailer
) -> judge.Signals:
    """The judge's signals, once code has done the arithmetic and respelled the figures."""
    today = excerpt.lines[0].document.published
    source, working = with_derived(claim, excerpt.premise, today)
    alone = [source] if working else [line.text for line in excerpt.lines[:2]]
    premise, *sentences = (
        respell(text, claim, pair_quantities(claim, text, today)) for text in (source, *alone)
    )
    return await judge.signals(claim, premise, sentences, relevance, entailer)


def _shares_topic(statement: str, quote: str, least: float = _SAME_TOPIC) -> bool:
    return not same_language(statement, quote) or coverage(statement, quote) >= least
