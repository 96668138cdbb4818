"""How a page's blocks are grouped: by container, by look, and by the names that authors give."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.reading.html.blocks import Box, Layout

Vector = NDArray[np.float64]
Indexes = NDArray[np.intp]

# What the parts of a page are commonly called, in tags, classes, ids and roles.
FURNITURE = {
    "navigation": "nav navbar navigation menu submenu breadcrumb breadcrumbs crumb crumbs toc "
    "pagination pager toolbar dropdown skip",
    "footer": "footer foot contentinfo copyright bottom legal disclaimer",
    "header": "header head masthead banner topbar top",
    "sidebar": "aside sidebar side complementary widget rail right",
    "related": "related recommend recommended recommendations recs similar popular trending hot "
    "more next prev recent latest upsell rank",
    "promotion": "ad ads advert advertisement promo sponsor newsletter subscribe signup cta share "
    "sharing social follow",
    "overlay": "cookie cookies consent gdpr modal dialog popup overlay drawer tooltip login cart",
    "form": "form fieldset filter filters facet facets search sort button btn actions",
}
_PARTS = FURNITURE | {
    "comments": "comment comments respond disqus review reviews",
    "byline": "meta author byline bio date time info tags user profile stats",
    "signature": "signature signatures sig sign",
    "caption": "figure figcaption caption credit gallery photo image",
    "hidden": "hidden hide sr",
    "noscript": "noscript",
    "article": "article entry story prose markdown richtext rich rte wysiwyg",
    "main": "main",
    "content": "content body text txt detail details description desc",
    "post": "post message msg reply answer question thread topic postbody",
    "product": "product products item card grid",
    "quotation": "blockquote quote",
}
_PART_OF = {word: part for part, words in enumerate(_PARTS.values()) for word in words.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes that set a look, such as text-sm or overflow-hidden, name no part.
_UTILITY_CLASS = re.compile(
    r"(?<!\S)(?:\S*:|(?:text|overflow|justify|items|align|border|bg|top|bottom|right|has|with|no"
    r"|tag|category|grid|list)-)\S*"
)
_HIDING_STYLE = re.compile(r"display: ?none")
_LEVELS = 4


class Regions:
    """Every vector has a value for each block. A box is given by its index in the layout."""

    def __init__(self, layout: Layout) -> None:
        blocks, boxes = layout.blocks, layout.boxes
        # Bytes weigh a Chinese character at about half an English word.
        self.size = np.array([len(block.text.encode()) for block in blocks], dtype=float)
        self.clickable = np.array([min(1, block.clickable / len(block.text)) for block in blocks])
        self.start = np.array([box.start for box in boxes])
        self.end = np.array([box.end for box in boxes])
        own = np.array([block.box for block in blocks])
        styles, self._names = zip(*map(_describe, boxes), strict=True)
        self.containers = _containers(boxes, own)
        self._lookalikes = _lookalikes(boxes, styles)[own]

    def inside(self, values: Vector, boxes: Indexes | None = None) -> Vector:
        """The sum over each of these boxes, or over every box."""
        chosen = slice(None) if boxes is None else boxes
        return between(values, self.start[chosen], self.end[chosen])

    def among_lookalikes(self, values: Vector) -> Vector:
        """The sum over the blocks that are marked up as this one is, such as a thread's posts."""
        return np.asarray(np.bincount(self._lookalikes, values)[self._lookalikes], dtype=float)

    def distance(self, anchor: int, values: Vector) -> Vector:
        """The share of the values in the smallest box that holds both the block and the anchor."""
        around = np.flatnonzero((self.start <= anchor) & (anchor < self.end))
        shares = self.inside(values, around) / (values.sum() + 1)
        distance = np.ones(len(values))
        for box, share in zip(around, shares, strict=True):
            distance[self.start[box] : self.end[box]] = share
        return distance

    def named_parts(self, weights: Vector) -> dict[str, Vector]:
        """A name counts for less the more of the page's weight its element holds."""
        shares = (self.inside(weights) / weights.sum()).tolist()
        strengths = np.zeros((len(_PARTS), len(weights)))
        for box, named in enumerate(self._names):
            for part in named:
                strengths[part, self.start[box] : self.end[box]] = 1 - shares[box] ** 2
        return dict(zip(_PARTS, strengths, strict=True))


def between(values: Vector, start: Indexes, end: Indexes) -> Vector:
    """The sum over each range of blocks."""
    sums = np.append(0, np.cumsum(values))
    return np.asarray(sums.take(end, mode="clip") - sums.take(start, mode="clip"))


def _containers(boxes: list[Box], own: Indexes) -> list[Indexes]:
    """For each block, the wider and wider boxes around it. Mere wrappers are passed over."""
    wider = [0] * len(boxes)
    for index, box in enumerate(boxes):
        parent = boxes[box.parent]
        is_wrapper = (parent.start, parent.end) == (box.start, box.end)
        wider[index] = wider[box.parent] if is_wrapper else box.parent
    step, is_alone = np.array(wider), np.array([box.end - box.start == 1 for box in boxes])
    levels = [np.where(is_alone[own], step[own], own)]
    while len(levels) < _LEVELS:
        levels.append(step[levels[-1]])
    return levels


def _lookalikes(boxes: list[Box], styles: tuple[str, ...]) -> Indexes:
    """A number shared by the boxes that have one style, as do their parents and grandparents."""
    numbers: dict[tuple[str, ...], int] = {}
    keys = (
        (style, styles[box.parent], styles[boxes[box.parent].parent])
        for box, style in zip(boxes, styles, strict=True)
    )
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _describe(box: Box) -> tuple[str, set[int]]:
    """The box's style (its tag and first class), and the parts that it is named as."""
    if box.start == box.end:
        return "", set()
    get = box.element.get
    is_hidden = (
        get("hidden") is not None
        or get("aria-hidden") == "true"
        or _HIDING_STYLE.search(get("style", ""))
    )
    name = get("id", "")
    if name.count("-") > 2 or (box.element.tag == "section" and not get("class")):
        name = ""  # such an id repeats a heading, whose words name no part
    labels = f"{'hidden' * bool(is_hidden)} {name} {get('role', '')} {get('itemprop', '')}"
    return _read_names(str(box.element.tag), get("class", "")[:200], labels[:200])


@lru_cache(maxsize=4096)
def _read_names(tag: str, classes: str, labels: str) -> tuple[str, set[int]]:
    words = _NAME_WORD.findall(f"{tag} {_UTILITY_CLASS.sub('', classes)} {labels}")
    style = tag + "".join(_NAME_WORD.findall(classes.partition(" ")[0]))
    return style, {_PART_OF[word] for word in map(str.lower, words) if word in _PART_OF}
