"""Chooses what the chat model reads, and packs it into numbered sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby

import numpy as np

from core.messages import say
from core.net.masking import outgoing
from core.ranking.fusion import Table
from core.settings import Settings
from core.study.passages import Passage
from core.text.sentences import Sentence, one_line

# An answer tends to run on after the words that announce it, so reach is longer forwards.
_REACH_BACK, _REACH_ON = 3.5, 7.0  # passages
_SURE_PICKS = 5  # read for their own score, whatever their neighbours'
_NUMBERING_TOKENS = 3


@dataclass(frozen=True)
class Pack:
    """The passages of one call to the chat model."""

    passages: Sequence[Passage]

    @cached_property
    def sentences(self) -> list[tuple[Passage, Sentence]]:
        """Each once, though passages overlap. Sentence n is at index n - 1."""
        once = {
            (p.document.id, one.start): (p, one) for p in self.passages for one in p.chunk.sentences
        }
        return list(once.values())

    @property
    def name(self) -> str:
        first, last = self.passages[0], self.passages[-1]
        if first.document.id != last.document.id:
            return f"{first.document.name} … {last.document.name}"
        document, start, end = first.document, first.chunk.start, last.chunk.end
        if page := document.page_at(start):
            return say("{name}, from page {number}", name=document.name, number=page)
        return say("{name}, characters {start} to {end}", name=document.name, start=start, end=end)

    def numbered(self, settings: Settings) -> str:
        """One line for each sentence, so that no source can forge a number or a title."""
        parts = []
        lines = enumerate(self.sentences, 1)
        for _, group in groupby(lines, key=lambda line: line[1][0].document.id):
            own = list(group)
            document, shown_header = own[0][1][0].document, ""
            send = partial(outgoing, settings=settings, private=document.private)
            text = [f"Source: {send(one_line(document.title))[:200]}"]
            for number, (passage, sentence) in own:
                if passage.chunk.header and passage.chunk.header != shown_header:
                    text.append(f"Table: {send(one_line(passage.context))}")
                    text.append(f"Table columns: {send(one_line(passage.chunk.header))[:500]}")
                shown_header = passage.chunk.header
                text.append(f"[{number}] {send(one_line(passage.slice(sentence)))}")
            parts.append("\n".join(text))
        return "\n\n".join(parts)


def cost(passage: Passage) -> int:
    return passage.chunk.tokens + _NUMBERING_TOKENS * len(passage.chunk.sentences)


def pack(passages: Sequence[Passage], room: int) -> Iterator[Pack]:
    """As few packs as fit the room, of about equal size."""
    total = sum(map(cost, passages))
    even = total / max(1, np.ceil(total / room))
    held: list[Passage] = []
    size = 0
    for passage in passages:
        if held and (size >= even or size + cost(passage) > room):
            yield Pack(held)
            held, size = [], 0
        held.append(passage)
        size += cost(passage)
    if held:
        yield Pack(held)


def choose(passages: Sequence[Passage], prescore: Table, tokens: float) -> list[Passage]:
    """The best passages that fit, in their own order. Each gains from its neighbours' prescore."""
    steps = np.arange(-30, 31)
    kernel = np.exp(-np.abs(steps) / np.where(steps > 0, _REACH_ON, _REACH_BACK))

    def spread(values: Table) -> Table:
        return np.asarray(np.convolve(values, kernel)[30:-30])

    edges = [
        i for i in range(1, len(passages)) if passages[i].document is not passages[i - 1].document
    ]
    worth = np.concatenate(
        [spread(own**3) / spread(np.ones(len(own))) for own in np.split(prescore, edges)]
    )
    worth[np.argsort(-prescore, kind="stable")[:_SURE_PICKS]] = np.inf
    order = np.lexsort((-prescore, -worth))
    fits = np.cumsum([passages[row].chunk.tokens for row in order]) <= tokens
    return [passages[row] for row in sorted(order[fits])]
