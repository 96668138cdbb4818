"""Finds where on a page a part of its text is printed."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from core.reading.layout.spans import Glyph

_SEPARATOR = re.compile(r"^\|(?: --- \|)+$", re.MULTILINE)
_LEAST_FOUND = 0.6  # of the quote's letters; with fewer, a box could mislead


def boxes_of(glyphs: Sequence[Glyph], text: str, start: int, end: int) -> list[Glyph]:
    """A box for each printed line of `text[start:end]`.

    The page's whole text is aligned with the glyphs, which are in its order, so a figure that
    occurs twice is boxed in the right place.
    """
    text = _SEPARATOR.sub(lambda row: " " * len(row[0]), text)
    offsets = [offset for offset, character in enumerate(text) if _is_printed(character)]
    glyphs = [glyph for glyph in glyphs if _is_printed(glyph.character)]
    letters, printed = "".join(text[i] for i in offsets), "".join(g.character for g in glyphs)
    found = [
        glyphs[block.b + step]
        for block in Levenshtein.opcodes(letters, printed).as_matching_blocks()
        for step in range(block.size)
        if start <= offsets[block.a + step] < end
    ]
    if len(found) < _LEAST_FOUND * sum(start <= offset < end for offset in offsets):
        return []
    boxes: list[Glyph] = []
    for glyph in found:
        last = boxes[-1] if boxes else None
        if (
            last
            and last.top < (glyph.top + glyph.bottom) / 2 < last.bottom
            and glyph.left >= last.left
        ):
            top, bottom = min(last.top, glyph.top), max(last.bottom, glyph.bottom)
            boxes[-1] = Glyph("", last.left, top, max(last.right, glyph.right), bottom)
        else:
            boxes.append(glyph)
    return boxes


def _is_printed(character: str) -> bool:
    """Not a space, and not what Markdown adds."""
    return not character.isspace() and character not in "|#^\\"
