"""Judges one claim against a set of pages, and stores what it finds as a case."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.concurrency import gather_all
from core.errors import SiftdeskError
from core.factcheck.case import Case, CodeCheck, Evidence, Origin
from core.factcheck.chat_judge import Opinion, ask_chat
from core.factcheck.claims import split_claim
from core.factcheck.examining import Examined, Examiner
from core.factcheck.excerpts import Excerpt, Page, pick
from core.factcheck.origins import group_origins
from core.factcheck.plausibility import impossible_values, outliers
from core.factcheck.timing import check_order
from core.grounding.judge import Odds
from core.grounding.wording import same_language
from core.models.protocols import Embedder, Entailer, Floats, Reranker
from core.net.masking import outgoing
from core.progress import Reporter
from core.services import Services
from core.settings.models import Rerank
from core.text.tokens import simplify

MOST_JUDGED = 24  # pages for one part of a claim, the most relevant first
LEAST_RELEVANCE = 0.3  # on the local reranker's scale
LEAST_COVERAGE = 0.15


class _Remembering:
    """Copies of one story, and the several views of a short one, repeat the same pairs."""

    def __init__(self, model: Entailer) -> None:
        self._model = model
        self._asked: dict[tuple[str, str], tuple[asyncio.Future[Floats], int]] = {}

    async def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._asked]:
            batch = asyncio.ensure_future(self._model.logits(new))
            self._asked.update({pair: (batch, row) for row, pair in enumerate(new)})
            await batch
        return np.array([(await batch)[row] for batch, row in map(self._asked.__getitem__, pairs)])


@dataclass
class Bench:
    """The models that pick and judge the evidence of one run."""

    services: Services
    report: Reporter
    private: bool
    entailer: Entailer | None
    reranker: Reranker | None
    embedder: Embedder | None = None

    @classmethod
    async def assemble(cls, services: Services, report: Reporter, private: bool) -> Self:
        """Relevance is read on the default reranker's scale, and claims stay on this machine."""
        models, settings = services.models, services.settings
        is_known = not settings.rerank.base_url and settings.rerank.model == Rerank().model
        reranker = await models.reranker(report) if is_known else None
        return cls(services, report, private, await models.entailer(report), reranker)

    async def judge(self, claim: str, pages: Sequence[Page], case_id: str) -> Case:
        case = Case(claim=claim, parts=split_claim(claim))
        case.checks = [
            CodeCheck(kind="impossible", result="failed", message=message)
            for message in impossible_values(claim)
        ]
        entailer = _Remembering(self.entailer) if self.entailer else None
        by_part = await gather_all(
            self._judge_part(Examiner(simplify(part), index, case_id, entailer), pages)
            for index, part in enumerate(case.parts)
        )
        case.candidates = [one.evidence for some in by_part for one in some]
        documents = {line.document.id: line.document for page in pages for line in page.lines}
        quoted: defaultdict[str, str] = defaultdict(str)
        for one in case.candidates:
            for quote in (one, *one.context):
                quoted[quote.document_id] += f"{quote.quote}\n"
        in_use = [document for id_, document in documents.items() if id_ in quoted]
        case.groups = await asyncio.to_thread(group_origins, in_use, quoted)
        for examined in by_part:
            _flag_outliers(examined, case.groups)
        was_judged = any(one.judge != "none" for one in case.candidates)
        can_judge = self.entailer or (self.services.models.chat and not case.candidates)
        case.state = "judged" if was_judged or can_judge else "no_judge"
        return case

    async def _judge_part(self, examiner: Examiner, pages: Sequence[Page]) -> list[Examined]:
        relevant = await self.relevant(examiner.claim, pages)
        excerpts = [excerpt for excerpt, _ in relevant]
        opinions = await self._opinions(examiner.claim, excerpts)
        results = await gather_all(
            examiner.examine(_as_cited(excerpt, opinions.get(index)), score, opinions.get(index))
            for index, (excerpt, score) in enumerate(relevant)
        )
        examined = [one for one in results if one]
        for one in examined if opinions else ():
            one.evidence.judge = "chat" if one.evidence.judge == "none" else one.evidence.judge
        if examiner.entailer and (
            order := await check_order(examiner.claim, excerpts, examiner.entailer)
        ):
            odds = Odds(support=round(order.certainty, 3))
            by_dates = [
                examiner.evidence(order.lines[::step], [order.check], odds) for step in (1, -1)
            ]
            return [Examined(one, {}) for one in _distinct(by_dates)]
        return examined

    async def relevant(
        self, claim: str, pages: Sequence[Page]
    ) -> list[tuple[Excerpt, float | None]]:
        """The excerpts worth judging, each with its relevance if the reranker is there."""
        foreign = [page for page in pages if not same_language(claim, page.text[:2000])]
        if foreign and not self.embedder and not self.services.settings.embedding.base_url:
            self.embedder = await self.services.models.embedder(self.report)
        near = await asyncio.to_thread(_on_topic, claim, pages)
        excerpts = await gather_all(
            pick(claim, page, self.embedder, self.reranker) for page in near
        )
        excerpts = [excerpt for excerpt in excerpts if excerpt.lines or excerpt.rumours]
        if not self.reranker:
            return [(excerpt, None) for excerpt in excerpts[:MOST_JUDGED]]
        scores = (await self.reranker.score(claim, [one.premise for one in excerpts])).tolist()
        ranked = sorted(zip(excerpts, scores, strict=True), key=lambda pair: -pair[1])
        kept = [(one, score) for one, score in ranked if score >= LEAST_RELEVANCE or one.rumours]
        return [*kept][:MOST_JUDGED]

    async def _opinions(self, claim: str, excerpts: list[Excerpt]) -> dict[int, Opinion]:
        chat, settings = self.services.models.chat, self.services.settings
        if not chat or not excerpts:
            return {}
        masked = outgoing(claim, settings, private=self.private)
        try:
            sources = [excerpt.shortlist for excerpt in excerpts]
            return await ask_chat(masked, sources, chat, settings, self.report.ledger.usage)
        except SiftdeskError as error:  # the local judge, if there is one, decides in its place
            await self.report.problem(settings.chat.model, error)
            return {}


def _on_topic(claim: str, pages: Sequence[Page]) -> list[Page]:
    """Those that share most words with the claim. A page in another language may share none."""
    shares = [
        page.coverage(claim) if same_language(claim, page.text[:2000]) else 0.5 for page in pages
    ]
    ranked = sorted(zip(pages, shares, strict=True), key=lambda pair: -pair[1])
    return [page for page, share in ranked if share >= LEAST_COVERAGE][: 2 * MOST_JUDGED]


def _as_cited(excerpt: Excerpt, opinion: Opinion | None) -> Excerpt:
    if not opinion or not opinion.sentences:
        return excerpt
    return excerpt._replace(lines=[excerpt.shortlist[n - 1] for n in opinion.sentences[:4]])


def _distinct(evidence: list[Evidence]) -> list[Evidence]:
    return list({one.document_id: one for one in evidence}.values())


def _flag_outliers(examined: list[Examined], groups: list[Origin]) -> None:
    origin_of = {id_: str(n) for n, group in enumerate(groups) for id_ in group.document_ids}
    for figure in {offset for one in examined for offset in one.values}:
        having = {
            origin_of[one.evidence.document_id]: one for one in examined if figure in one.values
        }
        for origin, check in outliers({key: one.values[figure] for key, one in having.items()}):
            having[origin].evidence.checks.append(check)
