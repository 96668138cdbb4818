"""The job that checks one claim."""

from collections.abc import Sequence
from typing import get_args

from core.errors import Cause, SiftdeskError
from core.factcheck.case import Case
from core.factcheck.claims import checked_claim
from core.factcheck.gathering import Gathered, read_given, search_for
from core.factcheck.judging import Examiner
from core.factcheck.result import Check
from core.messages import say
from core.progress import Reporter
from core.search.keywords import without_figures
from core.search.screening import is_web_address
from core.services import Services
from core.settings import Settings
from core.settings.factcheck import Mode
from core.types import Document, Source

STAGE = "judge"


async def check(
    run: Check,
    evidence: Sequence[Source] | None,
    services: Services,
    report: Reporter,
    *,
    mode: Mode | None = None,
) -> None:
    """Check `run.request` against the evidence, or against a search if that is None."""
    settings = services.settings
    claim, mode = checked_claim(run.request, settings.limits), chosen_mode(mode, settings)
    run.rules = settings.factcheck.rules.model_copy()
    async with Examiner.loading(services, report, claim, private=False) as loading:
        if evidence is None:
            gathered = await search_for(without_figures(claim), mode, services, report)
        else:
            gathered = await read_given(evidence, services, report)
        examiner = await loading
    await report.status(STAGE, say("Weighing the evidence"), 0, 1)
    run.cases = [await case_for(claim, gathered, examiner)]
    run.case.own_sources = evidence is not None and not any(map(_is_published, run.documents))
    await report.status(STAGE, say("Weighing the evidence"), 1, 1)
    for one in run.evidence:
        if one.stance != "neutral":
            await report.citation(one.url, one.title, one.quote)


async def case_for(
    claim: str, gathered: Gathered, examiner: Examiner, case_id: str = "", context: str = ""
) -> Case:
    if gathered.failed:
        return Case(claim=claim, state="could_not_look")
    return await examiner.examine(claim, gathered.documents, case_id, context)


def _is_published(document: Document) -> bool:
    return is_web_address(document.url)


def chosen_mode(mode: Mode | None, settings: Settings) -> Mode:
    if mode and mode not in get_args(Mode):
        raise SiftdeskError(Cause.BAD_INPUT, say("The mode is thorough or fast."))
    return mode or settings.factcheck.mode
