"""Whether a source states something as a fact, or only as a rumour or a plan.

A cue in the wording raises the question, and the entailment model answers it.
"""

from core.grounding.denials import is_asserted
from core.grounding.excerpts import Excerpt
from core.grounding.judgement import CodeCheck
from core.grounding.signals import LIKELY, views
from core.grounding.wording import coverage, only_intended
from core.messages import say
from core.models.protocols import Entailer

RUMOUR, PLAN, DENIAL = "This is a rumour.", "This is a plan.", "It is not true that {}"
LIKELY_RUMOUR = -1.5  # log-odds; a sentence that only looks like a rumour scores well below
SAME_TOPIC = 0.6  # the share of a statement's terms that a denial of it repeats


async def other_voice(
    statement: str, excerpt: Excerpt, best: str, entailer: Entailer
) -> CodeCheck | None:
    """`best` is the excerpt's first line with its reply."""
    if not excerpt.is_asserted and is_asserted([statement]):
        pairs = [(best, RUMOUR), (best, DENIAL.format(statement))]
        rumour, denial = await views(pairs, entailer)
        is_on_it = excerpt.may_deny(statement, best) and coverage(statement, best) >= SAME_TOPIC
        if is_on_it and denial.entailed > LIKELY:
            message = say("The source repeats this claim only to deny it.")
            return CodeCheck(kind="rumour", result="failed", message=message)
        if rumour.entailed > LIKELY_RUMOUR:
            message = say("The source passes this on without asserting it.")
            return CodeCheck(kind="rumour", result="unmet", message=message)
    if only_intended(statement, excerpt.lines[0].text):
        [view] = await views([(excerpt.lines[0].text, PLAN)], entailer)
        if view.entailed > LIKELY:
            message = say("The source gives this as a plan or a forecast, not as a fact.")
            return CodeCheck(kind="intention", result="aside", message=message)
    return None
