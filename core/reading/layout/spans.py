"""What is printed on a page, and where. Lengths are points, from the top left corner."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

# Chinese and Japanese, with their punctuation: an em wide, and written without spaces.
WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003134f]")
SAME_LINE = 0.35  # baselines this many ems apart are one line
WORD_GAP = 0.12  # ems
_CLOSING = re.compile(r"[,;:)]|\.(?!\d)")
_RULE_SLACK = 2.0


class Span(NamedTuple):
    """Text on one baseline: a phrase, a cell or a whole line."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    order: int = 0  # its place in the order of reading

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Glyph(NamedTuple):
    character: str
    left: float
    top: float
    right: float
    bottom: float


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Rule(NamedTuple):
    """A drawn line. A horizontal one lies at y = `at`, from x = `start` to `end`."""

    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - _RULE_SLACK <= position <= self.end + _RULE_SLACK


class Page(NamedTuple):
    spans: Sequence[Span] = ()  # in the order of reading
    horizontal: Sequence[Rule] = ()
    vertical: Sequence[Rule] = ()

    def scaled(self, by: float, left: float = 0, top: float = 0) -> "Page":
        """Enlarged, and then moved so that its corner is at `left` and `top`."""
        spans = [
            s._replace(
                left=left + s.left * by,
                right=left + s.right * by,
                y=top + s.y * by,
                size=round(s.size * by, 1),
            )
            for s in self.spans
        ]
        horizontal, vertical = (
            [
                Rule(across + at * by, along + start * by, along + end * by)
                for at, start, end in rules
            ]
            for rules, across, along in ((self.horizontal, top, left), (self.vertical, left, top))
        )
        return Page(spans, horizontal, vertical)


class Table(NamedTuple):
    header: list[str]  # all empty where none is printed
    rows: list[list[str]]
    spans: list[Span]  # all that it was made from


def usual_size(pages: Iterable[Page]) -> float:
    """The size of type that most characters have, or 0 if there are none."""
    sizes: Counter[float] = Counter()
    for span in (span for page in pages for span in page.spans):
        sizes[span.size] += len(span.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def by_baseline(spans: Iterable[Span]) -> list[list[Span]]:
    """The lines from top to bottom, each from left to right."""
    lines: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: span.y):
        if lines and span.y - lines[-1][0].y <= SAME_LINE * min(span.size, lines[-1][0].size):
            lines[-1].append(span)
        else:
            lines.append([span])
    return [sorted(line, key=lambda span: span.left) for line in lines]


def merged(spans: Sequence[Span]) -> Span:
    """Neighbours on a line as one span, in the type of the longest."""
    if len(spans) == 1:
        return spans[0]
    pieces = [spans[0].text]
    for before, span in pairwise(spans):
        gap = (span.left - before.right) / span.size
        is_chinese = bool(WIDE.match(before.text[-1]) and WIDE.match(span.text))
        is_spelled_out = is_chinese and 1 in (len(before.text), len(span.text))
        is_tight = gap < WORD_GAP or (is_chinese and gap < (2.5 if is_spelled_out else 0.45))
        is_tight |= gap < 0.4 and bool(_CLOSING.match(span.text))
        is_tight |= gap < 1.5 and before.text[-1] in "，。、；"
        pieces += ["" if is_tight else " ", span.text]
    main = max(spans, key=lambda span: len(span.text))
    is_bold = all(span.bold or len(span.text) < 2 for span in spans) and main.bold
    right = max(span.right for span in spans)
    return Span("".join(pieces), spans[0].left, right, main.y, main.size, is_bold, spans[0].order)


def unwrapped(lines: Iterable[str]) -> str:
    """The lines of one cell as one text. Chinese and split words take no space."""
    text = ""
    for line in filter(None, lines):
        is_tight = WIDE.match(text[-1:]) or WIDE.match(line) or re.search(r"\w-$", text[-2:])
        text += line if is_tight or not text else " " + line
    return text


def joined_rules(rules: Iterable[Rule], gap: float = _RULE_SLACK) -> list[Rule]:
    """Strokes that continue or double each other as one rule, in order of `at`."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if levels and rule.at - levels[-1][0].at <= _RULE_SLACK:
            levels[-1].append(rule)
        else:
            levels.append([rule])
    joined: list[Rule] = []
    for level in levels:
        at, first = level[0].at, len(joined)
        for rule in sorted(level, key=lambda rule: rule.start):
            if len(joined) > first and rule.start <= joined[-1].end + gap:
                joined[-1] = Rule(at, joined[-1].start, max(rule.end, joined[-1].end))
            else:
                joined.append(Rule(at, rule.start, rule.end))
    return joined
