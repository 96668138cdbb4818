"""Turns a judgement into stored evidence, with a chat model's stance where there is one."""

from core.factcheck.case import Evidence
from core.factcheck.chat_judge import Opinion
from core.factcheck.plausibility import impossible_values
from core.factcheck.timing import is_update, predates
from core.grounding.judgement import CodeCheck, Judgement, Odds
from core.grounding.wording import coverage, same_language
from core.messages import say
from core.study.study import study_of
from core.types import Document, Quote, digest

CHAT_CERTAINTY = {"high": 0.9, "low": 0.55}
LONGEST_REASONING = 400
FIRMLY = 0.7  # odds of the local judge, from which its dissent is shown as a doubt


def evidence_of(
    claim: str, judgement: Judgement, document: Document, case_id: str, part: int
) -> Evidence:
    quote, *context = judgement.quotes
    checks = list(judgement.checks)
    checks += [
        CodeCheck(kind="impossible", result="doubt", message=message)
        for message in impossible_values(quote.quote)
    ]
    # A company's report names the days of meetings and payments that are still to come.
    if not document.period and (early := predates(claim, quote.quote, document.published)):
        checks.append(early)
    if document.retracted:
        message = say("This paper was retracted, so it counts for neither side.")
        checks.append(CodeCheck(kind="retracted", result="aside", message=message))
    return Evidence(
        **quote.model_dump(),
        id=digest(case_id, part, document.id, quote.start),
        part=part,
        url=document.url,
        title=document.title,
        published=document.published,
        snippet_only=document.fidelity == "snippet",
        header=_header_above(quote, document),
        context=context,
        judge=judgement.decider,
        support=judgement.odds.support,
        refute=judgement.odds.refute,
        checks=checks,
        is_update=is_update(quote.quote),
    )


def _header_above(quote: Quote, document: Document) -> str:
    for table in study_of(document).tables:
        if table.rows and table.rows[0].start <= quote.start < table.end:
            return document.text[table.start : table.rows[0].start].strip()
    return ""


def adopt(opinion: Opinion, evidence: Evidence, claim: str) -> None:
    """The chat model's stance takes the local odds' place. Checks made in code still outrank it."""
    # That a source only passes something on is the local model's reading, and no proof.
    evidence.checks = [
        one.model_copy(update={"result": "doubt"}) if one.kind in ("rumour", "intention") else one
        for one in evidence.checks
        if opinion.stance == "supports" or one.kind not in ("rumour", "intention")
    ]
    local = Odds(evidence.support, evidence.refute)
    certainty = CHAT_CERTAINTY[opinion.certainty]
    evidence.judge, evidence.reasoning = "chat", opinion.reason[:LONGEST_REASONING]
    evidence.support = certainty * (opinion.stance == "supports")
    evidence.refute = certainty * (opinion.stance == "refutes")
    cited = " ".join([evidence.title, *(one.quote for one in (evidence, *evidence.context))])
    dissent = local.refute * bool(evidence.support) + local.support * bool(evidence.refute)
    if opinion.stance != "neutral" and same_language(claim, cited) and not coverage(claim, cited):
        message = say("The sentences that the chat model cited have no word of the claim.")
        evidence.checks.append(CodeCheck(kind="consistency", result="doubt", message=message))
    elif dissent >= FIRMLY:
        message = say("The local model reads the cited sentences the other way.")
        evidence.checks.append(CodeCheck(kind="consistency", result="doubt", message=message))
    if not opinion.consistent:
        message = say("The chat model finds that this source contradicts itself.")
        evidence.checks.append(CodeCheck(kind="consistency", result="doubt", message=message))
