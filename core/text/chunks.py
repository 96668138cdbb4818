"""Passages: exact slices of a text that fit a small model's window."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from core.text.sentences import Sentence, split_sentences, trim
from core.text.tokens import count_tokens

CHARACTERS_A_TOKEN = 8  # at most, so that padding cannot make a chunk long

_RULE_ROW = re.compile(r"\|[\s|:]*+-[\s|:-]*")
# Where to cut a sentence that is too long, best first.
_CUTS = (re.compile(r"[，、：]|[,;:]\s|\|"), re.compile(r"\s(?!\d)"), re.compile(r"\W"))


class Chunk(NamedTuple):
    sentences: tuple[Sentence, ...]
    heading: str  # of the section that it lies in
    header: str  # of the table that it continues, to be shown above it
    tokens: int

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.sentences[-1].end


def split_chunks(text: str, target: int = 90, maximum: int = 120, overlap: int = 1) -> list[Chunk]:
    """Cover all of the text. A paragraph, table or code block stays whole where it fits."""
    target = min(target, maximum)
    chunks: list[Chunk] = []
    held: list[tuple[Sentence, int]] = []
    heading = header = ""

    def size() -> int:
        return sum(tokens for _, tokens in held)

    def close() -> None:
        if held:
            chunks.append(Chunk(tuple(sentence for sentence, _ in held), heading, header, size()))
            held.clear()

    def has_room(sentence: Sentence, tokens: int) -> bool:
        length = sentence.end - (held[0][0] if held else sentence).start
        return size() + tokens <= maximum and length <= maximum * CHARACTERS_A_TOKEN

    def is_substantial() -> bool:
        return any(sentence.kind != "heading" for sentence, _ in held)

    for _, group in groupby(split_sentences(text), key=lambda sentence: sentence.block):
        sentences = list(group)
        block = [piece for sentence in sentences for piece in _fit(text, sentence, maximum)]
        kind, block_size = sentences[0].kind, sum(tokens for _, tokens in block)
        too_full = size() + block_size > (target if size() >= target / 3 else maximum)
        if is_substantial() and (kind == "heading" or too_full or header):
            close()
        if not held:
            header = ""
        if kind == "heading":
            heading = text[sentences[0].start : sentences[0].end].strip("# ")[:200]
        stays_whole = size() + block_size <= maximum
        for sentence, tokens in block:
            wants_room = not stays_whole and size() >= target / 3 and size() + tokens > target
            if wants_room or not has_room(sentence, tokens):
                last = held[1:][-overlap:] if overlap and kind == "prose" else []
                close()
                held.extend(pair for pair in last if pair[0].block == sentence.block)
                if size() > target / 3 or not has_room(sentence, tokens):
                    held.clear()
                header = table_header(text, sentences, sentence.start)
            held.append((sentence, tokens))
    close()
    return chunks


def table_header(text: str, rows: list[Sentence], offset: int) -> str:
    """The header lines of a table, if `offset` lies below them."""
    is_below = len(rows) > 2 and rows[0].kind == "row" and offset > rows[1].end
    if is_below and _RULE_ROW.fullmatch(text, rows[1].start, rows[1].end):
        return text[rows[0].start : rows[1].end]
    return ""


def _fit(text: str, sentence: Sentence, maximum: int) -> Iterator[tuple[Sentence, int]]:
    """The sentence with its size, in pieces if it is over the maximum."""
    start = sentence.start
    while start < sentence.end:
        end = min(sentence.end, start + maximum * CHARACTERS_A_TOKEN)
        while (tokens := count_tokens(text[start:end])) > maximum:
            end = start + max(1, min(end - start - 1, (end - start) * maximum // tokens))
        if end < sentence.end:
            for pattern in _CUTS:
                if cuts := [cut.end() for cut in pattern.finditer(text, (start + end) // 2, end)]:
                    end = cuts[-1]
                    break
            tokens = count_tokens(text[start:end])
        first, last = trim(text, start, end)
        if first < last:
            yield sentence._replace(start=first, end=last), tokens
        start = end
