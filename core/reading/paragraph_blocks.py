"""A word processor's paragraphs as Markdown, whichever format they were stored in."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from core.reading.markdown import fenced

_CODE_STYLES = ("source code", "html preformatted", "preformatted text", "code")
_QUOTE_STYLES = ("quote", "intense quote", "block text", "quotations")


class Block(NamedTuple):
    text: str
    mark: str = ""  # of a heading or a quotation, which a table's cell does without
    kind: str = ""  # "item" and "code" stay close to the next of their kind


def paragraph_block(
    line: str, *, level: int = 0, depth: int = 0, marker: str = "", style: str = ""
) -> Block:
    """`level` is a heading's, from 1. `depth` and `marker` are a list item's."""
    if not (text := line.strip()):
        return Block("")
    if level:
        return Block(
            " ".join([*marker.strip("-").split(), *text.split()]), "#" * min(level, 6) + " "
        )
    if marker:
        return Block(f"{'  ' * depth}{marker} {text}", kind="item")
    if style.lower() in _CODE_STYLES:
        return Block(line, kind="code")
    return Block(text, "> " if style.lower() in _QUOTE_STYLES else "")


def grouped(blocks: Iterable[Block]) -> Iterator[str]:
    for kind, same in groupby((block for block in blocks if block.text), lambda block: block.kind):
        texts = [block.mark + block.text for block in same]
        if kind:
            yield fenced("\n".join(texts)) if kind == "code" else "\n".join(texts)
        else:
            yield from texts
