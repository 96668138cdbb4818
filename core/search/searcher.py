"""The search job: route, ask, merge and rank."""

import asyncio
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from core.concurrency import running
from core.errors import Cause, SiftdeskError
from core.messages import say, titled
from core.progress import Reporter
from core.ranking.request import check_request
from core.search.answers import answers_in, from_memory
from core.search.catalog import TYPE_TITLES, catalog
from core.search.merging import merge_copies
from core.search.parsing import plain
from core.search.query import Query, synonyms_for
from core.search.result import STAGE, Filters, Found, Hit
from core.search.routing import language_of, route
from core.search.scoring import rank
from core.search.sweep import Sweep
from core.services import Services
from core.settings import Settings
from core.settings.faults import first_fault
from core.settings.scoring import Thresholds
from core.settings.search import MOST_HITS, Mode

FEWEST_ASKED = 10  # hits from each provider, so that ranking has a choice even for a small top-k
CACHED_SECONDS = 0.1  # a search that takes longer is no repeat, so it will need the models


class Options(BaseModel, extra="forbid"):
    """What a caller may decide for one search. What is left open comes from the settings."""

    top_k: int | None = Field(None, ge=1, le=MOST_HITS, title="Hits")
    types: list[str] | None = Field(None, title="Look in")
    providers: list[str] | None = Field(None, title="Providers")
    filters: Filters = Field(default_factory=Filters, title="Filters")
    mode: Mode | None = Field(None, title="Mode")
    timeout: float | None = Field(None, gt=0, allow_inf_nan=False, title="Deadline")
    context: str = Field(
        "",
        max_length=4000,
        title="Background for Kimi",
        description="Background for Kimi, which alone receives it.",
    )
    private: bool = Field(False, description="The query comes from private material: mask it.")

    @field_validator("types", "providers", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


async def search(
    run: Found,
    services: Services,
    report: Reporter,
    *,
    ask_model: bool = False,
    local_fallback: bool = True,
    **options: Any,
) -> None:
    """Search for `run.request`. `ask_model` adds the chat model's answer, which has no sources.

    With `local_fallback`, the Library answers when no remote provider does, whatever the types.
    """
    settings, chosen = services.settings, parse_options(options)
    sweep = await _prepare(run.request, chosen, services, report)
    run.route = sweep.route
    run.controls = run.controls.model_copy(deep=True)
    run.controls.top_n = chosen.top_k or settings.search.top_k
    if settings.scoring.thresholds.final_score == Thresholds().final_score:
        # The built-in minimum is for findings. A hit may be good though its snippet is not.
        run.controls.thresholds.final_score = 0

    async def show() -> None:
        known = {hit.id for hit in run.candidates}
        run.candidates = sweep.hits()
        run.sent = {name: page.sent for name, page in sweep.pages.items()}
        run.answers, run.follow_ups = answers_in(sweep.pages, settings.search.answer_characters)
        for hit in run.candidates:
            if hit.id not in known:
                await report.finding(hit)
        done, total = len(sweep.asked) - len(sweep.pending), len(sweep.asked)
        message = say("{done} of {total} providers have finished", done=done, total=total)
        await report.status(STAGE, message, done, total)

    await report.status(STAGE, say("Searching"), 0, len(run.route.chosen))
    async with running([services.models.warm(after=CACHED_SECONDS)]):
        await sweep.run(chosen.mode or settings.search.mode, chosen.timeout, show)
    run.is_down = sweep.is_down
    if sweep.is_down and local_fallback:
        await sweep.add_library()
    await show()
    await report.status("rank", say("Ranking"), 0, 1)
    hits = await asyncio.to_thread(merge_copies, run.candidates)
    run.candidates = await rank(sweep.query.expanded, hits, services, report)
    await report.status("rank", say("Ranked"), 1, 1)
    for hit in run.hits:
        await report.finding(hit)
        await report.citation(hit.url, hit.title, hit.snippet)
    if ask_model and (answer := await from_memory(run.request, services, report)):
        run.answers.append(answer)


async def collect_hits(
    query: str, services: Services, report: Reporter, **options: Any
) -> list[Hit]:
    """Merged but unranked hits, as a step of any run. It takes the fields of `Options`."""
    chosen = parse_options(options)
    sweep = await _prepare(query, chosen, services, report)
    await sweep.run(chosen.mode or services.settings.search.mode, chosen.timeout)
    return await asyncio.to_thread(merge_copies, sweep.hits())


def parse_options(options: Mapping[str, Any]) -> Options:
    try:
        return Options(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        message = say(
            "The search option “{label}” ({name}) is not valid: {reason}",
            **first_fault(error, Options)._asdict(),
        )
        raise SiftdeskError(Cause.BAD_INPUT, message) from None


async def _prepare(text: str, options: Options, services: Services, report: Reporter) -> Sweep:
    settings = services.settings
    text = plain(check_request(text, settings.limits))
    if options.types == []:
        raise SiftdeskError(Cause.BAD_INPUT, say("Choose at least one place to look in."))
    plan = route(
        text, settings, types=options.types, providers=options.providers, filters=options.filters
    )
    query = Query(
        " ".join(text.split()),
        language_of(plan.kinds),
        max(FEWEST_ASKED, options.top_k or settings.search.top_k),
        _with_saved_sites(options.filters, settings),
        recent="recent" in plan.kinds,
        synonyms=synonyms_for(text, settings.search.synonyms),
        context=options.context,
        private=options.private,
    )
    for source_type in plan.unserved:
        title = TYPE_TITLES[source_type]
        message = say("No provider of the type {type} is set up. Add one in Settings.", type=title)
        error = SiftdeskError(Cause.BAD_SETTINGS, message)
        await report.failed(STAGE, titled(source_type, title), error)
    for provider in (catalog(settings)[name] for name in plan.left_out):
        message = say(
            "{service} was not asked, because “{type}” is not among the places to look in.",
            service=provider.title,
            type=TYPE_TITLES[provider.source_type],
        )
        await report.failed(STAGE, provider.name, SiftdeskError(Cause.BAD_INPUT, message))
    return Sweep(query, plan, services, report)


def _with_saved_sites(filters: Filters, settings: Settings) -> Filters:
    """A search's own sites replace the saved ones to include, and add to those to exclude."""
    saved = settings.search
    return filters.model_copy(
        update={
            "include_sites": filters.include_sites or saved.include_sites,
            "exclude_sites": list(dict.fromkeys(filters.exclude_sites + saved.exclude_sites)),
        }
    )
