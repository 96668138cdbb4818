"""Repairs trafilatura's choice of the main content.

It loses forum posts, sections, headings, tables and code, and lets some furniture through. So its
choice is weighed, block by block, with the evidence around it. The weights are those of a logistic
regression, fitted by tools/fitting/reading.py.
"""

import json
import re
from functools import cache
from importlib.resources import files
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from core.reading.html.blocks import Block
from core.reading.html.evidence import Columns
from core.reading.html.regions import FURNITURE, Regions, Vector

Mask = NDArray[np.bool_]
Weights = dict[str, dict[str, float]]  # by column of evidence, then by kind of page

_CREDIT = re.compile(
    r"(?:来源|來源|稿源|出处|出處)\s?[:：|/]\s?\w|转载自|轉載自|转自[:：]?\w|^\W?(?i:source|credit):\s\w"
    r"|(?i:originally (?:published|appeared)|republished from)|\((?:Reuters|AP|AFP|Xinhua)\)"
    r"|^(?:By )?(?:Reuters|(?:The )?Associated Press|AFP|Xinhua|新华社)$"
)
_SET_APART = ("promotion", "related", "comments", "caption", "byline", "hidden", "form", "teaser")
_CREDIT_REACH = 6  # blocks before and after the content
_SMALL_PAGE = 600  # bytes of text; there is too little to weigh, and little to remove


def main_content(blocks: list[Block], regions: Regions, columns: Columns, belief: Vector) -> Mask:
    """Which blocks to keep."""
    size, is_link = regions.size, regions.clickable > 0.9
    kept = belief >= _threshold(belief, size)
    if size[~is_link].sum() < _SMALL_PAGE:
        furniture = [columns[name] for name in (*FURNITURE, "comments", "hidden")]
        kept |= ~is_link & (np.max(furniture, axis=0) < 0.3)
    if size[kept & is_link].sum() < size[kept].sum() / 3:  # on an index, links are the content
        _drop_link_runs(blocks, kept, is_link)
    if kept.any():
        _fill_gaps(regions, columns, kept, belief)
        _restore_structure(blocks, regions, columns, kept, belief)
        _restore_credits(blocks, kept)
        _drop_repeats(blocks, kept)
    return kept


def beliefs(columns: Columns, kinds: dict[str, float]) -> Vector:
    """The chance that each block is main content."""
    weights = _fitted_weights()
    blend = [sum(weights[name][kind] * kinds[kind] for kind in kinds) for name in columns]
    score = sum(weight * column for weight, column in zip(blend, columns.values(), strict=True))
    return np.asarray(1 / (1 + np.exp(-score)))


@cache
def _fitted_weights() -> Weights:
    return dict(json.loads(files("core.reading.html").joinpath("weights.json").read_bytes()))


def _threshold(belief: Vector, size: Vector) -> float:
    """A block raises the expected F1 if its chance is over half the best F1 to be expected."""
    order = np.argsort(-belief)
    right = np.cumsum((belief * size)[order])
    return float(np.max(right / (np.cumsum(size[order]) + right[-1])))


def _drop_link_runs(blocks: list[Block], kept: Mask, is_link: Mask) -> None:
    is_entry = is_link & [block.kind in ("item", "paragraph") for block in blocks]
    for is_run, group in groupby(range(len(blocks)), key=is_entry.__getitem__):
        if is_run and len(run := list(group)) >= 3:
            kept[run] = False


def _fill_gaps(regions: Regions, columns: Columns, kept: Mask, belief: Vector) -> None:
    """A line that trafilatura took stays if the text around it does. So does a sentence in the
    midst of the content, unless it is marked as something else.
    """
    around = regions.containers[0]
    share = regions.inside(kept * regions.size, around) / regions.inside(regions.size, around)
    is_line = (columns["chosen"] > 0.8) & (regions.clickable < 0.9) & (share > 0.8)
    is_inside = (np.cumsum(kept) % kept.sum() > 0) & (columns["in the choice's core"] > 0)
    is_sentence = (columns["sentence"] > 0) & (regions.size > 80) & (regions.clickable < 0.4)
    is_plain = np.max([columns[name] for name in _SET_APART], axis=0) < 0.5
    is_text = is_line | (is_inside & is_sentence & is_plain)
    kept |= is_text & (belief > 0.1) & (columns["small print"] == 0)


def _restore_structure(
    blocks: list[Block], regions: Regions, columns: Columns, kept: Mask, belief: Vector
) -> None:
    """Tables, code and headings among the content get the benefit of the doubt."""
    first, last = np.flatnonzero(kept)[[0, -1]]
    for index in reversed(range(len(blocks))):
        kind, is_inside = blocks[index].kind, first < index < last
        if kind in ("table", "code") and regions.clickable[index] < 0.8:
            is_near = is_inside or kept[max(0, index - 2) : index + 3].any()
            kept[index] |= is_near and belief[index] > 0.05
        elif kind == "heading" and not columns["under an aside's heading"][index]:
            leads = kept[index + 1 : index + 3].any()
            is_aside = columns["comments"][index] or columns["sidebar"][index]
            if leads:
                kept[index] |= belief[index] > (0.03 if is_inside else 0.2)
            elif is_inside and not is_aside:
                kept[index] |= belief[index] > 0.15


def _restore_credits(blocks: list[Block], kept: Mask) -> None:
    """Fact-checking groups copies of a story by these lines."""
    first, last = np.flatnonzero(kept)[[0, -1]]
    for index in range(max(0, first - _CREDIT_REACH), min(len(blocks), last + _CREDIT_REACH + 1)):
        is_near = kept[max(0, index - _CREDIT_REACH) : index + _CREDIT_REACH + 1].any()
        if is_near and len(blocks[index].text) < 120 and _CREDIT.search(blocks[index].text):
            kept[index] = True


def _drop_repeats(blocks: list[Block], kept: Mask) -> None:
    """A page may hold a paragraph twice: for phones and for desktops, or quoted in a reply."""
    seen: set[str] = set()
    for index in np.flatnonzero(kept):
        block = blocks[index]
        if block.kind != "code" and len(block.text.encode()) > 100:
            kept[index] = block.text not in seen
            seen.add(block.text)
