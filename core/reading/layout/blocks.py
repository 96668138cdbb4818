"""A page as its lines of text and its tables, in the order of reading."""

from collections.abc import Sequence
from itertools import pairwise

from core.reading.layout.aligned import aligned_tables
from core.reading.layout.ruled import ruled_tables
from core.reading.layout.spans import SAME_LINE, WIDE, Page, Span, Table, joined_rules, merged
from core.reading.layout.tidying import is_diagram, with_labels_first

Block = Span | Table

_COLUMN_JUMP = 7  # ems up the page, where a new column begins
_PROSE_WIDTH = 12  # ems
_PROSE_LINES = 4
_MOST_SPANS = 6000  # more are the labels of a map or a drawing
_UNDERLINE_GAP = 0.8  # points: a wider one parts the rules under two headings


def blocks_of(page: Page) -> list[Block]:
    tables = [table for table in ruled_tables(page) if not is_diagram(table, page)]
    rest = _outside(page.spans, tables)
    underlines = joined_rules(page.horizontal, _UNDERLINE_GAP)
    for column in _columns(rest) if len(rest) <= _MOST_SPANS else []:
        for stretch in _between(column, tables):
            tables += (t for t in aligned_tables(stretch, underlines) if not is_diagram(t, page))
    return _in_order([*_lines(_outside(rest, tables)), *map(with_labels_first, tables)])


def _outside(spans: Sequence[Span], tables: list[Table]) -> Sequence[Span]:
    used = {span.order for table in tables for span in table.spans}
    return [span for span in spans if span.order not in used] if used else spans


def _between(spans: Sequence[Span], tables: list[Table]) -> list[list[Span]]:
    """The spans in stretches that no table lies across."""
    left, right = min(span.left for span in spans), max(span.right for span in spans)
    tops = [t.spans[0].y for t in tables if any(left < span.middle < right for span in t.spans)]
    stretches: dict[int, list[Span]] = {}
    for span in spans:
        stretches.setdefault(sum(top < span.y for top in tops), []).append(span)
    return list(stretches.values())


def _lines(spans: Sequence[Span]) -> list[Span]:
    """Spans that follow each other along a baseline, merged."""
    lines: list[list[Span]] = []
    for span in spans:
        last = lines[-1][-1] if lines else None
        if last and abs(span.y - last.y) <= SAME_LINE * span.size and span.left > last.left:
            lines[-1].append(span)
        else:
            lines.append([span])
    return [merged(line) for line in lines]


def _columns(spans: Sequence[Span]) -> list[Sequence[Span]]:
    """The page cut where the text jumps back up, if it is set in columns of prose."""
    jumps = [i for i, (a, b) in enumerate(pairwise(spans), 1) if a.y - b.y > _COLUMN_JUMP * b.size]
    if not jumps or not _has_narrow_prose(_lines(spans)):
        return [spans] if spans else []
    return [spans[start:end] for start, end in pairwise([0, *jumps, len(spans)])]


def _has_narrow_prose(lines: list[Span]) -> bool:
    """A table's labels are narrow lines too, but do not run on into each other."""
    width = max(line.right for line in lines) - min(line.left for line in lines)
    wrapped = sum(
        _PROSE_WIDTH * a.size < a.right - a.left < 0.66 * width
        and abs(a.left - b.left) < 1
        and abs(a.right - b.right) < (0.6 if WIDE.match(b.text) else 4) * a.size
        and 0 < b.y - a.y < 2.2 * a.size
        and not b.text[0].isupper()
        and b.text[0].isalpha()
        for a, b in pairwise(lines)
    )
    return wrapped >= _PROSE_LINES


def _in_order(blocks: list[Block]) -> list[Block]:
    """From the top down; but where text stands side by side, as the file orders it."""
    extents = sorted((_extent(block), index) for index, block in enumerate(blocks))
    beside = sum(below[0] < above[1] for (above, _), (below, _) in pairwise(extents))
    if beside <= 2:
        return [blocks[index] for _, index in extents]
    return sorted(blocks, key=_order)


def _extent(block: Block) -> tuple[float, float]:
    if isinstance(block, Span):
        return block.y, block.y + 0.7 * block.size
    return min(span.y for span in block.spans), max(span.y for span in block.spans)


def _order(block: Block) -> int:
    if isinstance(block, Span):
        return block.order
    return sorted(span.order for span in block.spans)[len(block.spans) // 2]
