"""The job that checks the claims of a draft or a sheet."""

import asyncio
from collections.abc import Sequence

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.factcheck.case import Case
from core.factcheck.checker import STAGE, case_for, chosen_mode
from core.factcheck.claims import checked_claim
from core.factcheck.gathering import Gathered, read_given, search_for
from core.factcheck.judging import Examiner
from core.factcheck.planning import addressed
from core.factcheck.result import Audit
from core.grounding.quantities import rewrite
from core.messages import say
from core.progress import Reporter
from core.services import Services
from core.settings.factcheck import Mode
from core.text.dates import find_dates
from core.text.tokens import fold
from core.types import Source

CLAIMS_AT_ONCE = 4


async def audit(
    run: Audit,
    evidence: Sequence[Source] | None,
    services: Services,
    report: Reporter,
    *,
    mode: Mode | None = None,
) -> None:
    """Only the selected claims' queries are sent. A refused claim does not stop the rest."""
    run.plan = plan = addressed(run.plan, services.settings)
    settings = services.settings
    mode = chosen_mode(mode, settings)
    selected = [index for index, planned in enumerate(plan.claims) if planned.selected]
    if not selected:
        raise SiftdeskError(Cause.BAD_INPUT, say("Tick at least one claim to check."))
    run.rules = settings.factcheck.rules.model_copy()
    run.cases = [Case(claim=planned.claim, refusal=planned.refusal) for planned in plan.claims]
    async with Examiner.loading(
        services, report, plan.claims[selected[0]].claim, private=True
    ) as loading:
        given = None if evidence is None else await read_given(evidence, services, report)
        examiner = await loading
    waiting, done = iter(selected), 0

    async def check_one(index: int) -> Case:
        planned = plan.claims[index]
        try:
            claim = checked_claim(planned.claim, settings.limits)
            gathered = given or await search_for(
                planned.query, mode, services, report, in_audit=True
            )
        except SiftdeskError as error:
            await report.problem(planned.claim[:80], error)
            return Case(claim=planned.claim, refusal=error.message)
        if not given:
            gathered = await asyncio.to_thread(_on_subject, gathered, planned.context)
        case = await case_for(claim, gathered, examiner, str(index), planned.context)
        case.own_sources = given is not None
        return case

    async def announce() -> None:
        message = say("Checked {done} of {total} claims", done=done, total=len(selected))
        await report.status(STAGE, message, done, len(selected))

    async def work() -> None:
        nonlocal done
        for index in waiting:
            run.cases[index] = await check_one(index)
            done += 1
            await announce()

    await announce()
    await gather_all(work() for _ in range(CLAIMS_AT_ONCE))


def _on_subject(found: Gathered, context: str) -> Gathered:
    """A page's "the company" is not the draft's, unless the page names that company."""
    words = fold(rewrite(context, ((day, "") for day in find_dates(context)))).split()
    named = [
        one for one in found.documents if not words or words[0] in fold(f"{one.title} {one.text}")
    ]
    return found._replace(documents=named)
