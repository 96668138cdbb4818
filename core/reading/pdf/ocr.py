"""A picture of a page to spans and rules, with RapidOCR's models, which come in its package."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean, median
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.reading.layout.cells import is_amount, is_figure, tidied
from core.reading.layout.order import in_reading_order
from core.reading.layout.spans import WIDE, Box, Page, Rule, Span, by_baseline
from core.reading.layout.tidying import has_upright_axis
from core.reading.pdf.pictures import turned
from core.reading.pdf.results import Scan

Pixels = NDArray[Any]

_FINDING_PIXELS = 1_300_000  # finding lines needs less detail than reading them
_MOST_SKEW = 8.0  # degrees
_SURE_FIGURE, _SURE, _LEGIBLE = 0.9, 0.8, 0.5  # the recognizer's confidence
_STRETCH = 1.4
_TRIAL_LINES = 6  # read both ways up
_CELL_GAP = 1.0  # of a line's height
_SHORTEST_RULE = 1 / 40  # of the page's width
_DARK = 0.8  # of the paper's brightness
_MISREAD_COMMA = re.compile(r"(?<![\d.])\d{1,3}(?:\.\d{3})+(?=\.\d\d?(?![\d.]))")  # 2.339.8
_HEADING = 1.45  # times the usual height; less may be only a line with brackets


class _Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Det.limit_side_len": 64,
            "Det.max_candidates": 3000,
            "Det.box_thresh": 0.4,
            "Rec.rec_batch_num": 1,
            "Rec.rec_img_shape": [3, 48, 96],  # short cells are not padded to a line's width
            "EngineConfig.onnxruntime.intra_op_num_threads": max(1, (os.cpu_count() or 1) // 2),
        }
    )


def recognize(picture: Image.Image) -> Scan:
    """The page is first turned upright and straightened."""
    angle = _skew(_ink(_grey(picture)))
    grey = _grey(turned(picture, angle))
    lines = _find_lines(grey)
    if sum(box.bottom - box.top for box in lines) > sum(box.right - box.left for box in lines):
        angle = 90 + _skew(_ink(_grey(turned(picture, 90))))
        grey = _grey(turned(picture, angle))
        lines = _find_lines(grey)
    if _is_upside_down(grey, lines):
        angle += 180
        grey = _grey(turned(picture, angle))
        lines = _find_lines(grey)
    if not lines:
        return Scan(Page())
    ink = _ink(grey) & (grey < _DARK * np.median(grey[::8, ::8]))  # not the edges of shading
    height = median(box.bottom - box.top for box in lines)
    length = int(max(grey.shape[1] * _SHORTEST_RULE, 2 * height))
    horizontal, across = _rules(ink, length, lines)
    vertical, down = _rules(ink.T, length, [])
    drawn = cv2.dilate((across | down.T).astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)
    grey, ink = np.where(drawn, cv2.medianBlur(grey, 21), grey), ink & ~drawn
    bands = [band for line in _whole(lines) for band in _bands(line, ink, height)]
    boxes = _once([box for band in bands for box in _phrases(band, ink, vertical, height)])
    crops = [_crop(grey, box) for box in boxes]
    texts, scores = _with_repeats(crops, *_read(crops))
    read = [(b, t.strip("| "), s) for b, t, s in zip(boxes, texts, scores, strict=True)]
    spans = _spans([(box, text) for box, text, score in read if text and score >= _LEGIBLE])
    unsure = sum(box.right - box.left for box, text, score in read if not text or score < _SURE)
    is_doubtful = unsure > 0.15 * sum(box.right - box.left for box in boxes)
    is_doubtful |= any(is_amount(t) and len(t) > 1 and score < _SURE_FIGURE for _, t, score in read)
    return Scan(Page(in_reading_order(spans), horizontal, vertical), angle, is_doubtful)


def recognize_insets(pictures: Sequence[Pixels], boxes: Sequence[Box]) -> Scan:
    """Pictures that fill these boxes of a page, with their text placed there, in points."""
    spans: list[Span] = []
    horizontal: list[Rule] = []
    vertical: list[Rule] = []
    is_doubtful = has_chart = False
    for pixels, box in zip(pictures, boxes, strict=True):
        scan = recognize(Image.fromarray(pixels))
        if has_upright_axis(scan.page.spans):  # its ticks would pass for the legend's figures
            has_chart = True
            continue
        page = scan.page.scaled((box.right - box.left) / pixels.shape[1], box.left, box.top)
        spans += page.spans
        horizontal += page.horizontal
        vertical += page.vertical
        is_doubtful |= scan.is_doubtful
    return Scan(Page(spans, horizontal, vertical), is_doubtful=is_doubtful, has_chart=has_chart)


def _grey(picture: Image.Image) -> Pixels:
    """Dark text on a light ground."""
    grey = np.asarray(picture.convert("L"))
    return 255 - grey if np.median(grey[::8, ::8]) < 100 else grey


def _ink(grey: Pixels) -> Pixels:
    mean, dark = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
    return cv2.adaptiveThreshold(grey, 1, mean, dark, 41, 25).astype(bool)


def _skew(ink: Pixels) -> float:
    """The angle at which the ink falls into the sharpest rows."""
    ys, xs = np.nonzero(ink)
    step = len(ys) // 60_000 + 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(angle: float) -> float:
        rows = ys - xs * math.tan(math.radians(angle)) + ink.shape[1]
        return float(np.square(np.bincount(np.rint(rows).astype(int))).sum())

    rough = max(sorted(np.arange(-_MOST_SKEW, _MOST_SKEW, 0.25).tolist(), key=abs), key=sharpness)
    best: float = max((rough + np.arange(-0.2, 0.21, 0.04)).tolist(), key=sharpness)
    return round(best, 2) if sharpness(best) > 1.02 * sharpness(0) else 0.0


def _find_lines(grey: Pixels) -> list[_Box]:
    pages = max(1, grey.shape[0] / grey.shape[1] / 1.5)  # a long screenshot is several
    scale = min(1.0, math.sqrt(_FINDING_PIXELS * min(pages, 6) / grey.size))
    height, width = (max(32, round(side * scale)) for side in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    found = _engine()(small, use_det=True, use_cls=False, use_rec=False).boxes
    if found is None:
        return []
    corners = found * [grey.shape[1] / width, grey.shape[0] / height]
    return [_Box(*map(int, [*box.min(axis=0), *box.max(axis=0)])) for box in corners]


def _is_upside_down(grey: Pixels, lines: list[_Box]) -> bool:
    trial = sorted(lines, key=lambda box: box.left - box.right)[:_TRIAL_LINES]
    crops = [grey[b.top : b.bottom, b.left : b.right][:, : 8 * (b.bottom - b.top)] for b in trial]
    if not crops or (upright := fmean(_read(crops)[1])) > 0.97:
        return False
    return fmean(_read([crop[::-1, ::-1] for crop in crops])[1]) > upright + 0.02


def _read(crops: list[Pixels]) -> tuple[list[str], list[float]]:
    if not crops:
        return [], []
    result = _engine().recognize_txt([np.dstack([crop] * 3) for crop in crops])
    return list(result.txts), list(result.scores)


def _with_repeats(
    crops: list[Pixels], texts: list[str], scores: list[float]
) -> tuple[list[str], list[float]]:
    """The recognizer can run narrow digits together, 111 as 11. Stretched, they stay apart."""
    again = [index for index, text in enumerate(texts) if "1" in text and is_amount(text)]
    stretched = [cv2.resize(crops[index], None, fx=_STRETCH, fy=1) for index in again]
    for index, text, score in zip(again, *_read(stretched), strict=True):
        is_same = text.replace("1", "") == texts[index].replace("1", "")
        if is_same and len(text) > len(texts[index]) and score > _SURE_FIGURE:
            texts[index], scores[index] = text, score
    return texts, scores


def _rules(ink: Pixels, length: int, lines: list[_Box]) -> tuple[list[Rule], Pixels]:
    """The horizontal rules and their pixels. Within a line of text, serifs run together as one."""
    thick = cv2.dilate(np.ascontiguousarray(ink, np.uint8), np.ones((2, 1), np.uint8))
    long = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, length | 1), np.uint8))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(long)
    rules, is_rule = [], np.zeros(count, bool)
    for label, (x, y, width, height, area) in enumerate(boxes[1:].tolist(), 1):
        rule = Rule(y + height / 2, x, x + width)
        is_text = any(
            line.top < rule.at < line.bottom and line.left < x and rule.end < line.right
            for line in lines
        )
        if area < width * length / 5 and not is_text:
            rules.append(rule)
            is_rule[label] = True
    return rules, is_rule[labels.astype(int)]


def _whole(lines: list[_Box]) -> list[_Box]:
    """Boxes widened to take in a sign that the detector left out, and joined where they meet."""
    joined: list[_Box] = []
    for box in sorted(lines):
        margin, middle = (box.bottom - box.top) // 3, (box.top + box.bottom) / 2
        box = box._replace(left=max(0, box.left - margin), right=box.right + margin)
        for index, other in enumerate(joined):
            if box.left < other.right and abs(middle - (other.top + other.bottom) / 2) < margin:
                top, bottom = min(box.top, other.top), max(box.bottom, other.bottom)
                joined[index] = _Box(other.left, top, max(box.right, other.right), bottom)
                break
        else:
            joined.append(box)
    return joined


def _phrases(line: _Box, ink: Pixels, walls: list[Rule], height: float) -> Iterator[_Box]:
    """The line's ink, parted at wide gaps and at rules."""
    top, bottom = line.top, line.bottom
    xs = np.flatnonzero(ink[top:bottom, line.left : line.right].sum(axis=0) > 1) + line.left
    if not len(xs):
        return
    crossing = sorted(wall.at for wall in walls if wall.start < top and bottom < wall.end)
    is_cut = np.diff(xs) > _CELL_GAP * max(bottom - top, height * 0.6)
    is_cut |= np.diff(np.searchsorted(crossing, xs)) != 0
    for first, end in pairwise([0, *(np.flatnonzero(is_cut) + 1).tolist(), len(xs)]):
        if xs[end - 1] - xs[first] > 1:
            yield _Box(int(xs[first]), top, int(xs[end - 1]) + 1, bottom)


def _bands(line: _Box, ink: Pixels, height: float) -> list[_Box]:
    """The rows of ink in a box, which may hold two close lines, or the edges of its neighbours."""
    amounts = ink[line.top : line.bottom, line.left : line.right].sum(axis=1)
    rows = np.flatnonzero(amounts > amounts.max(initial=0) * 0.04) + line.top
    bands = np.split(rows, np.flatnonzero(np.diff(rows) > 2) + 1)
    least = max(height / 5, 0.6 * max(map(len, bands)))
    tall = [band for band in bands if len(band) > least]
    return [line._replace(top=int(band[0]), bottom=int(band[-1]) + 1) for band in tall] or [line]


def _once(boxes: list[_Box]) -> list[_Box]:
    """Without those whose middle lies in a larger one."""
    kept: list[_Box] = []
    for box in sorted(boxes, key=lambda box: (box.left - box.right) * (box.bottom - box.top)):
        x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        if not any(other.left < x < other.right and other.top < y < other.bottom for other in kept):
            kept.append(box)
    return kept


def _crop(grey: Pixels, box: _Box) -> Pixels:
    margin = max(2, (box.bottom - box.top) // 8)
    rows = slice(max(0, box.top - margin), box.bottom + margin)
    crop = grey[rows, max(0, box.left - margin) : box.right + margin]
    return np.pad(crop, ((margin,) * 2, (2 * margin,) * 2), constant_values=np.percentile(crop, 80))


def _spans(read: list[tuple[_Box, str]]) -> list[Span]:
    """The height of ink tells the size of type only roughly, so all but headings get one size."""
    sizes = [(box.bottom - box.top) / _ink_height(text) for box, text in read]
    usual = round(median(sizes or [0]), 1)
    spans = []
    for (box, text), size in zip(read, sizes, strict=True):
        size = round(size, 1) if size > usual * _HEADING and len(text) > 2 else usual
        middle = (box.top + box.bottom) / 2
        spans += _parted(Span(text, box.left, box.right, middle + size * 0.3, size))
    return [span for line in by_baseline(spans) for span in _with_dollars(line)]


def _with_dollars(line: list[Span]) -> list[Span]:
    """A lone S before a figure is a small dollar sign."""
    for index, (span, after) in enumerate(pairwise(line)):
        if span.text in ("S", "s") and is_amount(after.text):
            line[index] = span._replace(text="$")
    return line


def _parted(span: Span) -> list[Span]:
    """Figures and signs of close columns come as one phrase: "2.28 $" is the end of one cell."""
    words = list(re.finditer(r"[$€£¥]|[^\s$€£¥]+", span.text))
    if is_figure(span.text):
        text = _MISREAD_COMMA.sub(lambda match: match[0].replace(".", ","), span.text)
        return [span._replace(text=tidied(text))]
    if not all(is_figure(w[0]) or w[0] in "$€£¥" for w in words):
        return [span]
    unit = (span.right - span.left) / len(span.text)
    return [
        span._replace(
            text=w[0], left=span.left + unit * w.start(), right=span.left + unit * w.end()
        )
        for w in words
    ]


def _ink_height(text: str) -> float:
    """In ems."""
    return 0.9 if WIDE.search(text) or set(text) & set("gjpqy()$,") else 0.72
