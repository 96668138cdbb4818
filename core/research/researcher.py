"""Searches for a question, reads the best hits into a summary, and looks again for the gaps."""

from collections.abc import Mapping, Sequence
from typing import Any

from core.concurrency import gather_all
from core.messages import say
from core.progress import Reporter
from core.ranking.fusion import take_turns
from core.ranking.ranker import Ranker
from core.research.planning import plan_queries
from core.search.evidence import read_hits
from core.search.result import Hit
from core.search.scoring import rank
from core.search.searcher import collect_hits
from core.services import Services
from core.summary.result import Summary
from core.summary.summarizer import summarizing
from core.types import Outcome, Scores

LEAST_PRIVATE_RERANK = 0.35
LEAST_PRIVATE_SCORE = 0.3


async def research(
    run: Summary, services: Services, report: Reporter, options: Mapping[str, Any]
) -> None:
    """`options` are those of a search; `top_k` is the number of pages read in each round."""
    budget, chat = services.settings.research, services.models.chat
    pages = options.get("top_k") or budget.pages
    searched: list[str] = []
    read: set[str] = set()

    async def search(query: str) -> list[Hit]:
        searched.append(query)
        report.outcome(Outcome(stage="plan", source=query, state="used", reason=say("Searched")))
        return await _best_first(query, services, report, options)

    async def search_planned(count: int) -> list[list[Hit]]:
        if not chat or count < 1:
            return []
        await report.status("plan", say("Planning searches"), 0, 1)
        queries = (await plan_queries(run, searched, chat, services.settings, report))[:count]
        await report.status("plan", say("Planned {count} searches", count=len(queries)), 1, 1)
        return await gather_all(map(search, queries))

    async def search_question() -> list[list[Hit]]:
        return [await search(run.request)]

    async with summarizing(run, services, report) as summarizer:
        for round_number in range(1, (budget.rounds if chat else 1) + 1):
            await report.status("search", say("Searching"), 0, 1)
            steps = [search_question()] if round_number == 1 else []
            steps.append(search_planned(budget.queries - len(steps)))
            rankings = [ranking for step in await gather_all(steps) for ranking in step]
            hits = _unread(rankings, read)[:pages]
            await report.status("search", say("Chose {count} pages", count=len(hits)), 1, 1)
            if not hits:
                break
            read.update(hit.id for hit in hits)
            await summarizer.take(read_hits(hits, services, report))


async def _best_first(
    query: str, services: Services, report: Reporter, options: Mapping[str, Any]
) -> list[Hit]:
    found = await collect_hits(query, services, report, **options)
    # Earlier findings are our own words about other sources, so they are not evidence.
    hits = [hit for hit in found if hit.source_type != "experience"]
    hits = await _without_strays(query, hits, services, report)
    return sorted(await rank(query, hits, services, report), key=lambda hit: -hit.final_score)


async def _without_strays(
    query: str, hits: Sequence[Hit], services: Services, report: Reporter
) -> list[Hit]:
    """Drop the analyst's own files that are on another subject, and do not name them.

    What enters a run goes whole into its run file, so a passing score is not enough for these.
    """
    private = [hit for hit in hits if hit.source_type != "web"]
    texts = [f"{hit.title}\n{hit.snippet}" for hit in private]
    scores = await Ranker(query, services, report).score(texts) if private else []
    strays = {hit.id for hit, own in zip(private, scores, strict=True) if not _is_on_subject(own)}
    if strays:
        reason = say("Your files that are on another subject: {count}", count=len(strays))
        report.outcome(Outcome(stage="plan", source=query, state="skipped", reason=reason))
    return [hit for hit in hits if hit.id not in strays]


def _is_on_subject(scores: Scores) -> bool:
    """Chinese texts share characters by chance, so the reranker decides where there is one."""
    if scores.rerank_score is not None:
        return scores.rerank_score >= LEAST_PRIVATE_RERANK
    return scores.final_score >= LEAST_PRIVATE_SCORE


def _unread(rankings: Sequence[Sequence[Hit]], read: set[str]) -> list[Hit]:
    """Every query's best unread hit, then every query's second, and so on."""
    unread = [(n, hit) for n, hits in enumerate(rankings) for hit in hits if hit.id not in read]
    return list({hit.id: hit for _, hit in take_turns(unread, lambda pair: pair[0])}.values())
