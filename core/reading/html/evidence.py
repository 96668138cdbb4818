"""What speaks for or against each block of a page, starting from trafilatura's choice."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from core.reading.html.blocks import Block
from core.reading.html.metadata import Metadata
from core.reading.html.regions import FURNITURE, Regions, Vector, between

Columns = dict[str, Vector]

_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)）」]?$")
_TEASER_END = re.compile(r"(?:\.\.\.|…)\W{0,2}(?:[\w ]{2,16}\W{0,2})?$")
_PRICE = re.compile(r"[$€£¥￥₹] ?\d|\d ?[€元]")
_SMALL_PRINT = re.compile(
    r"©|copyright|all rights|cookie|privacy|subscribe|sign (?:up|in)|log in|read more|click here"
    r"|follow (?:us|him|her)|版权|版權|声明|聲明|责任编辑|责编|扫码|二维码|关注|分享|登录|点击"
    r"|上一篇|下一篇|相关|推荐|举报|icp"
)
_SITE_TALK = re.compile(
    r"javascript|browser|logged in|register|last (?:edited|updated|post)|posts?:|joined|replies"
    r"| ago\b|wrote:|said:|advertis|浏览器|注册|发表于|积分|帖子|编辑于?|广告"
)
_ASIDE_HEADING = re.compile(
    r"\W*(?:related|recommended|you (?:may|might)|more (?:from|stories|like|news|on|in)|most read"
    r"|(?:most )?popular|trending|latest|recent|similar|read (?:more|next|also)|also (?:read|on)"
    r"|leave a|\d* ?(?:comments?|responses?)\b|about the author|customer reviews|share this|sign up"
    r"|subscribe|(?:相关|相關|推荐|推薦|热门|熱門|延伸|精彩|最新|更多|猜你|为你|网友|热点).{2,4}\W*$)",
    re.IGNORECASE,
)


def gather(
    blocks: list[Block], regions: Regions, page: Metadata, extracted: str
) -> tuple[Columns, dict[str, float]]:
    """Columns with a value for each block, and how far the page is of each kind."""
    chosen = _chosen(blocks, extracted)
    columns = _wording(blocks, page.title) | regions.named_parts(regions.size * (chosen + 0.1))
    columns["under an aside's heading"] = _under_aside_heading(blocks, regions)
    columns |= _structure(regions, columns, page.is_thread) | _choice(regions, chosen)
    kinds = {
        "any": 1.0,
        "thread": page.is_thread * 1.0,
        "article": page.is_article * (not page.is_thread) * 1.0,
        "catalog": min(1, columns["price"].sum() / 12) * (not page.is_thread),
        "single text": columns["concentration"][0] * (not page.is_thread),
    }
    return columns | {"bias": np.ones(len(blocks))}, kinds


def _chosen(blocks: list[Block], extracted: str) -> Vector:
    """How much of each block is in the extracted text, by pairs of adjacent words."""
    words = _WORD.findall(extracted)
    singles, pairs = set(words), set(pairwise(words))
    shares = []
    for block in blocks:
        own = _WORD.findall(block.text[:500])
        if len(own) > 1:
            shares.append(sum(map(pairs.__contains__, pairwise(own))) / (len(own) - 1))
        else:
            shares.append(bool(own) and own[0] in singles)
    return np.asarray(np.square(shares, dtype=float))  # a few common pairs are chance


def _choice(regions: Regions, chosen: Vector) -> Columns:
    """Whether trafilatura took the block, its neighbours, its containers and its lookalikes."""
    size, position = regions.size, np.arange(len(chosen))
    kept = chosen * size
    total, held = kept.sum() + 1, regions.inside(kept)
    before = (np.cumsum(kept) - kept) / total
    core = np.flatnonzero(held >= 0.8 * kept.sum())[-1]
    columns = {
        "chosen": chosen,
        "chosen and long": chosen * _scaled(size),
        "previous chosen": np.append(0, chosen[:-1]),
        "next chosen": np.append(chosen[1:], 0),
        "lookalikes chosen": regions.among_lookalikes(kept) / regions.among_lookalikes(size),
        "lookalikes' share of the choice": regions.among_lookalikes(kept) / total,
        "choice begun": np.minimum(1, before * 10),
        "choice to come": np.minimum(1, (1 - before - kept / total) * 10),
        "in the choice's core": _range(regions, core),
        "page chosen": np.full(
            len(kept), min(1, total / (np.sum(size * (1 - regions.clickable)) + 1))
        ),
        "size of the choice": np.full(len(kept), _scaled(total)),
    }
    for name, start in (("chosen above", position - 5), ("chosen below", position + 1)):
        columns[name] = between(kept, start, start + 5) / (between(size, start, start + 5) + 1)
    for level, boxes in enumerate(regions.containers, 1):
        columns[f"container {level} chosen"] = held[boxes] / regions.inside(size, boxes)
        columns[f"container {level}'s share of the choice"] = held[boxes] / total
    return columns


def _wording(blocks: list[Block], title: str) -> Columns:
    texts = [block.text for block in blocks]
    repeats = Counter(texts)
    first: dict[str, int] = {}
    flags = {
        **{kind: [b.kind == kind for b in blocks] for kind in ("item", "heading", "table", "code")},
        "top heading": [block.markdown.startswith("# ") for block in blocks],
        "title": [len(title) / 2 < len(text) and text in title for text in texts],
        "sentence": [bool(_SENTENCE_END.search(text[-2:])) for text in texts],
        "teaser": [bool(_TEASER_END.search(text[-22:])) for text in texts],
        "small print": [len(t) < 300 and bool(_SMALL_PRINT.search(t.lower())) for t in texts],
        "figure": [len(text) < 40 and any(map(str.isdigit, text)) for text in texts],
        "price": [len(text) < 80 and bool(_PRICE.search(text)) for text in texts],
        "opens with a link": [_opens_with_link(block) for block in blocks],
        "about the site": [len(t) < 300 and bool(_SITE_TALK.search(t.lower())) for t in texts],
        "seen before": [first.setdefault(text, i) != i for i, text in enumerate(texts)],
        "repeated": [repeats[text] > 1 for text in texts],
        "often repeated": [repeats[text] > 3 for text in texts],
    }
    return {name: np.array(values, dtype=float) for name, values in flags.items()}


def _structure(regions: Regions, known: Columns, is_thread: bool) -> Columns:
    """Where the block lies in relation to the title and to the page's running text."""
    size, clickable = regions.size, regions.clickable
    position, ones = np.arange(len(size)), np.ones(len(size))
    names = [*FURNITURE] if is_thread else [*FURNITURE, "comments"]
    furniture = np.max([known[name] for name in names], axis=0)
    unique = size * (1 - clickable) * (1 - known["often repeated"])
    prose = unique * (size > 80) * (1 - known["seen before"]) * (1 - 0.9 * furniture)
    by_container = np.bincount(regions.containers[0], prose)
    densest = int(by_container.argmax())
    headline = known["top heading"] * (2 + known["title"] * 2) + known["title"] * (1 - clickable)
    anchor = int(headline.argmax() if headline.any() else regions.start[densest])
    alike, alike_size = regions.among_lookalikes(ones), regions.among_lookalikes(size)
    alike_text = regions.among_lookalikes(unique)
    columns = {
        "length": _scaled(size),
        "clickable": clickable,
        "has a link": np.ceil(clickable),
        "lookalikes have links": regions.among_lookalikes(np.ceil(clickable)) / alike,
        "furniture": furniture,
        "previous clickable": np.append(0, clickable[:-1]),
        "position": np.cumsum(size) / size.sum(),
        "below the title": (position >= anchor) * 1.0,
        "far from the title": regions.distance(anchor, prose),
        "density": by_container[regions.containers[0]] / (by_container.max() + 1),
        "above the densest": (position < regions.start[densest]) * 1.0,
        "below the densest": (position >= regions.end[densest]) * 1.0,
        "far from the densest": regions.distance(regions.start[densest], prose),
        "concentration": ones * by_container.max() / (prose.sum() + 1),
        "lookalikes": _scaled(alike),
        "lookalikes' length": _scaled(alike_size / alike),
        "lookalikes' links": regions.among_lookalikes(size * clickable) / alike_size,
        "lookalikes' text": alike_text / (alike_text.max() + 1),
        "lookalikes' sentences": regions.among_lookalikes(known["sentence"]) / alike,
        "lookalikes' teasers": regions.among_lookalikes(known["teaser"]) / alike,
        "among prices": np.minimum(1, between(known["price"], position - 4, position + 5)),
        "lookalikes' spread": regions.among_lookalikes(unique**0.5) / (np.sqrt(unique).sum() + 1),
        "lookalikes repeated": regions.among_lookalikes(known["repeated"]) / alike,
    }
    for level, boxes in enumerate(regions.containers, 1):
        held = regions.inside(size, boxes)
        columns[f"container {level}'s size"] = _scaled(held)
        columns[f"container {level}'s links"] = regions.inside(size * clickable, boxes) / held
    return columns


def _opens_with_link(block: Block) -> bool:
    label = " ".join((block.links[0].text or "").split()) if block.links else ""
    return len(label) > 15 and label in block.text[: len(label) + 15]


def _under_aside_heading(blocks: list[Block], regions: Regions) -> Vector:
    under = np.zeros(len(blocks))
    for index, block in enumerate(blocks):
        if len(block.text) < 40 and not block.clickable and _ASIDE_HEADING.match(block.text):
            under[index : regions.end[regions.containers[0][index]]] = 1
    return under


def _range(regions: Regions, box: int) -> Vector:
    inside = np.zeros(len(regions.size))
    inside[regions.start[box] : regions.end[box]] = 1
    return inside


def _scaled(amount: ArrayLike) -> Vector:
    return np.asarray(np.minimum(np.log1p(amount), 11) / 5)
