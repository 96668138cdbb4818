"""Holds one claim against a set of sources, and stores what it finds as a case."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import Self

from core.concurrency import gather_all, running
from core.errors import Cause, SiftdeskError
from core.factcheck.case import Case, Evidence
from core.factcheck.chat_judge import Opinion, ask_chat
from core.factcheck.claims import split_claim
from core.factcheck.context import Context
from core.factcheck.evidence import adopt, evidence_of
from core.factcheck.origins import group_origins
from core.factcheck.plausibility import checks_of_claim, flag_outliers
from core.factcheck.timing import check_order
from core.grounding.calibration import fit_for
from core.grounding.excerpts import Excerpt, is_foreign
from core.grounding.judge import Judge
from core.grounding.judgement import Judgement
from core.messages import say
from core.models.protocols import Entailer
from core.net.masking import outgoing
from core.progress import Reporter
from core.services import Services
from core.settings.models import Rerank
from core.text.tokens import simplify
from core.types import Document

MOST_JUDGED = 24  # sources for one part of a claim, the most relevant first
MOST_CITED = 4  # sentences of one source, by a chat model


@dataclass
class Examiner:
    """Examines the claims of one run."""

    services: Services
    report: Reporter
    private: bool
    judge: Judge

    @classmethod
    @asynccontextmanager
    async def loading(
        cls, services: Services, report: Reporter, claim: str, *, private: bool
    ) -> AsyncIterator[Awaitable[Self]]:
        """The models that the claim will need load while its sources are read."""
        async with (
            running([cls.load(services, report, private)]) as (examiner,),
            running([services.models.entailer(Reporter(), claim)]),
        ):
            yield examiner

    @classmethod
    async def load(cls, services: Services, report: Reporter, private: bool) -> Self:
        """Relevance is read on the default reranker's scale, and claims stay on this machine."""
        models, settings = services.models, services.settings
        is_known = not settings.rerank.base_url and settings.rerank.model == Rerank().model
        reranker = await models.reranker(report) if is_known else None

        async def entailer_for(*texts: str) -> Entailer | None:
            entailer = await models.entailer(report, *texts)
            if entailer and not await fit_for(entailer):
                message = say(
                    "The judge was fitted for another entailment model, so this one's own "
                    "probabilities were used. Expect more wrong verdicts."
                )
                await report.problem(entailer.name, SiftdeskError(Cause.MODEL_UNAVAILABLE, message))
            return entailer

        return cls(services, report, private, Judge(settings, entailer_for, reranker))

    async def examine(
        self, claim: str, documents: Sequence[Document], case_id: str = "", context: str = ""
    ) -> Case:
        """`context` names the subject and the period of the draft that the claim is from."""
        sources = by_address(documents)
        await self._load_embedder(claim, sources)
        parts = split_claim(claim)
        if len(parts) > 1 and await self.judge.is_settled(simplify(claim), sources, context):
            parts = [claim]
        case = Case(claim=claim, parts=parts, checks=checks_of_claim(claim))
        whole = Context().after(claim, is_heading=False)
        contexts = [
            f"{whole.of(part) if part != claim else ''} {context}".strip() for part in parts
        ]
        by_part = await gather_all(
            self._evidence(simplify(part), sources, contexts[index], case_id, index)
            for index, part in enumerate(parts)
        )
        case.candidates = [one for some in by_part for one in some]
        quoted: defaultdict[str, str] = defaultdict(str)
        for one in case.candidates:
            for quote in (one, *one.context):
                quoted[quote.document_id] += f"{quote.quote}\n"
        in_use = list({one.id: one for one in documents if one.id in quoted}.values())
        case.groups = await asyncio.to_thread(group_origins, in_use, quoted)
        for part, evidence in zip(case.parts, by_part, strict=True):
            flag_outliers(part, evidence, case.groups)
        was_judged = any(one.judge != "none" for one in case.candidates)
        has_judge = self.services.settings.entailment.enabled or self.services.models.chat
        case.state = "judged" if was_judged or (has_judge and not case.candidates) else "no_judge"
        return case

    async def _load_embedder(self, claim: str, sources: list[list[Document]]) -> None:
        """Only a source in the other language needs it."""
        is_wanted = not self.judge.embedder and any(is_foreign(claim, one) for one in sources)
        if is_wanted and not self.services.settings.embedding.base_url:
            embedder = await self.services.models.embedder(self.report)
            self.judge = replace(self.judge, embedder=embedder)

    async def _evidence(
        self, claim: str, sources: list[list[Document]], context: str, case_id: str, part: int
    ) -> list[Evidence]:
        judge = self.judge
        excerpts = await judge.excerpts(claim, sources, context, most=MOST_JUDGED)
        documents = {document.id: document for source in sources for document in source}

        def stored(judgement: Judgement) -> Evidence:
            document = documents[judgement.quotes[0].document_id]
            return evidence_of(claim, judgement, document, case_id, part)

        async def weigh(excerpt: Excerpt, opinion: Opinion | None) -> Evidence:
            if opinion and opinion.sentences:
                cited = [excerpt.shortlist[number - 1] for number in opinion.sentences]
                excerpt = excerpt._replace(lines=cited[:MOST_CITED])
            evidence = stored(await judge.weigh(claim, excerpt))
            if opinion:
                adopt(opinion, evidence, claim)
            return evidence

        if by_dates := await check_order(claim, excerpts, judge.entailer_for):
            return list(map(stored, by_dates))
        opinions = await self._opinions(claim, excerpts, context)
        return await gather_all(weigh(one, opinions.get(n)) for n, one in enumerate(excerpts))

    async def _opinions(
        self, claim: str, excerpts: list[Excerpt], context: str
    ) -> dict[int, Opinion]:
        """By position. A source that code has settled, or that gives orders, is not sent."""
        chat, settings = self.services.models.chat, self.services.settings
        asked = {
            index: excerpt.shortlist
            for index, excerpt in enumerate(excerpts)
            if not (excerpt.is_settled or excerpt.gives_orders)
        }
        if not chat or not asked:
            return {}
        claim, context = (outgoing(one, settings, private=self.private) for one in (claim, context))
        try:
            return await ask_chat(claim, context, asked, chat, settings, self.report.ledger.usage)
        except SiftdeskError as error:  # the local judge, if there is one, decides in its place
            await self.report.problem(settings.chat.model, error)
            return {}


def by_address(documents: Sequence[Document]) -> list[list[Document]]:
    """Excerpts that were given of one address are one source."""
    sources: defaultdict[str, list[Document]] = defaultdict(list)
    for document in documents:
        sources[document.url or document.id].append(document)
    return list(sources.values())
