"""Picks, from each page, the few sentences that bear on a claim."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.grounding.denials import Voice, correction_start, frame, is_about_rumour
from core.grounding.derived import with_derived
from core.grounding.quantities import pair_quantities
from core.grounding.wording import same_language
from core.models.protocols import Embedder, Reranker
from core.text.chunks import split_chunks
from core.text.sentences import trim
from core.text.tokens import simplify, terms
from core.types import Document, Quote

SHORTLIST = 10  # sentences of one page that the reranker reads
_MOST_EMBEDDED = 300  # sentences of a page in another language that are compared by meaning
_NEAR = 4000  # characters; further off, a page is likely to be on another matter
_LONGEST_TITLE = 300


@dataclass
class Line:
    """One sentence. `text` is what models read: Simplified, with its table's header."""

    document: Document
    start: int
    end: int
    text: str
    terms: frozenset[str]
    voice: Voice = "asserted"
    denial: "Line | None" = None

    def quote(self) -> Quote:
        document = self.document
        return Quote(
            document_id=document.id,
            start=self.start,
            end=self.end,
            quote=document.text[self.start : self.end],
            page=document.page_at(self.start),
        )


class Page(NamedTuple):
    """A source: one document, or all the excerpts that were given of one address."""

    title: str  # empty where it only repeats a rumour or asks a question
    lines: list[Line]
    text: str

    def coverage(self, claim: str) -> float:
        wanted = set(terms(claim))
        lacking = wanted.difference(terms(self.title), *(line.terms for line in self.lines))
        return 1 - len(lacking) / max(1, len(wanted))


class Excerpt(NamedTuple):
    page: Page
    lines: list[Line]  # in the page's own voice, best first
    rumours: list[Line]
    shortlist: list[Line]  # more of the same, for a chat model to choose from

    @property
    def premise(self) -> str:
        """The sentences in the page's order, under its title, which often names their subject."""
        chosen = set(map(id, self.lines))
        body = " ".join(line.text for line in self.page.lines if id(line) in chosen)
        return f"{self.page.title}: {body}" if self.page.title else body


def pages_of(documents: Sequence[Document], longest_quote: int) -> list[Page]:
    by_address: dict[str, list[Document]] = {}
    for document in documents:
        by_address.setdefault(document.url or document.id, []).append(document)
    return [_page(same, longest_quote) for same in by_address.values()]


async def pick(
    claim: str, page: Page, embedder: Embedder | None, reranker: Reranker | None
) -> Excerpt:
    """The two best sentences, and the one that adds most of what those two lack."""
    wanted = frozenset(terms(claim))
    lines = await asyncio.to_thread(_by_keywords, wanted, page.lines)
    if len(lines) > SHORTLIST and not same_language(claim, page.text[:2000]):
        if embedder:
            lines = lines[:_MOST_EMBEDDED]
            vectors = await embedder.embed([claim, *(line.text for line in lines)])
            nearest = _best_first(lines[2:], (vectors[3:] @ vectors[0]).tolist())
            lines = [*lines[:2], *nearest][:SHORTLIST]
        lines = lines[: SHORTLIST * 4]
    else:
        lines = lines[:SHORTLIST]
    if reranker and len(lines) > 1:
        lines = _best_first(lines, (await reranker.score(claim, [x.text for x in lines])).tolist())
    repeats_count = is_about_rumour(claim)
    own = [line for line in lines if repeats_count or line.voice == "asserted"]
    chosen = own[:2]
    if rest := own[2:]:
        lacking = wanted.difference(*(line.terms for line in chosen))
        completing = [line for line in rest if _has_figures(claim, [*chosen, line])]
        useful = completing or rest
        near = [line for line in useful if abs(line.start - chosen[0].start) < _NEAR]
        chosen.append(max(near or useful, key=lambda line: len(line.terms & lacking)))
    rumours = [line for line in lines[:5] if line.voice != "asserted" and not repeats_count]
    return Excerpt(page, chosen, rumours[:3], own[:SHORTLIST])


def _has_figures(claim: str, lines: list[Line]) -> bool:
    """Whether the lines hold the claim's figures and dates, or what they derive from."""
    today = lines[0].document.published
    text, _ = with_derived(claim, "\n".join(line.text for line in lines), today)
    return not any(pairing.is_missing for pairing in pair_quantities(claim, text, today))


def _best_first(lines: list[Line], scores: Sequence[float]) -> list[Line]:
    return [lines[index] for index in np.argsort(-np.array(scores), kind="stable")]


def _by_keywords(wanted: frozenset[str], lines: list[Line]) -> list[Line]:
    """A term that is on every line of the page tells little about which line is meant."""
    shared = [line.terms & wanted for line in lines]
    counts = Counter(term for some in shared for term in some)
    scores = [math.fsum(math.log(1 + len(lines) / counts[t]) for t in some) for some in shared]
    return _best_first(lines, scores)


def _page(documents: list[Document], longest_quote: int) -> Page:
    title = simplify(documents[0].title[:_LONGEST_TITLE])
    lines = [line for document in documents for line in _lines(document, longest_quote)]
    heading, *framings = frame([title, *(line.text for line in lines)])
    for line, framing in zip(lines, framings, strict=True):
        line.voice = framing.voice
        line.denial = lines[framing.denied_by - 1] if framing.denied_by else None
    text = "\n".join([title, *(document.text for document in documents)])
    return Page(title if heading.voice == "asserted" else "", lines, text)


def _lines(document: Document, longest_quote: int) -> Iterator[Line]:
    text, header = document.text, ""
    for chunk in split_chunks(text, overlap=0):
        for sentence in chunk.sentences:
            turn = sentence.start + correction_start(text[sentence.start : sentence.end])
            cuts = sorted({turn, *range(sentence.start, sentence.end, longest_quote), sentence.end})
            for start, end in (trim(text, *span) for span in pairwise(cuts)):
                spoken = simplify(" ".join(text[start:end].split()))
                if sentence.kind != "row":
                    header = ""
                elif header:
                    spoken = f"{header}\n{spoken}" if terms(spoken) else ""
                else:
                    header = spoken
                if found := frozenset(terms(spoken)):
                    yield Line(document, start, end, spoken, found)
