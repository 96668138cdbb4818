"""Gives hits the signals that findings get, and keeps them, so that a repeat loads no model."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from core import __version__
from core.messages import say
from core.progress import Reporter
from core.ranking.ranker import Ranker
from core.search.result import LEFT_OUT, Hit
from core.services import Services
from core.store.calls import Call
from core.types import Outcome, Scores, digest

_STORED = TypeAdapter(list[Scores])


async def rank(query: str, hits: Sequence[Hit], services: Services, report: Reporter) -> list[Hit]:
    """The hits with their scores, less the Library's weak matches.

    A search by meaning returns its nearest passages however far they are, so these must reach
    more than chance gives.
    """
    texts = [f"{hit.title}\n{hit.snippet}".strip() for hit in hits]
    scores = await _scores(query, texts, services, report) if texts else []
    least = services.settings.summary.off_topic_score
    kept = []
    for hit, score in zip(hits, scores, strict=True):
        if hit.entry_id is None or score.final_score >= least:
            kept.append(hit.model_copy(update=dict(score)))
        else:
            reason = say("A weak match in the Library: {score}.", score=f"{score.final_score:.3f}")
            report.outcome(
                Outcome(stage=LEFT_OUT, source=hit.label, state="skipped", reason=reason)
            )
    return kept


async def _scores(
    query: str, texts: list[str], services: Services, report: Reporter
) -> list[Scores]:
    settings = services.settings
    inputs = settings.embedding, settings.rerank, settings.privacy, report.ledger.controls.weights
    key = digest("signals", __version__, *inputs, query, *texts)
    if entry := await services.cache.get(key):
        services.calls.record(Call("ranking", "search", cache_hits=1))
        return _STORED.validate_json(entry.value)
    scores = await Ranker(query, services, report).score(texts)
    expected = {
        "rag_similarity": settings.embedding.enabled,
        "rerank_score": settings.rerank.enabled,
    }
    if all(
        any(getattr(score, signal) is not None for score in scores)
        for signal, is_on in expected.items()
        if is_on
    ):  # else a model failed, and failures are not cached
        await services.cache.put(key, _STORED.dump_json(scores))
    return scores
