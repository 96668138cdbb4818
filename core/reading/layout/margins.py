"""Leaves out running heads, feet and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from core.reading.layout.cells import cells_of, is_unit_note, is_year
from core.reading.layout.spans import Page, Span, by_baseline, merged, usual_size

_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?|\b[ivxlc]+$")
_FEWEST_PAGES = 3
_SET_APART = 1.6  # ems between the margin's line and the text
_ROW_PITCH = 2.6  # ems, at most
_MOST_LINES = 2


def without_margins(pages: Sequence[Page]) -> list[Page]:
    """A line at a page's edge goes if it recurs, with its numbers the same or counting pages."""
    body_size = usual_size(pages)
    edges = [_edge_lines(page.spans) for page in pages]
    seen: dict[tuple[object, ...], set[int]] = defaultdict(set)
    for number, lines in enumerate(edges):
        for line in lines:
            for key in _keys(merged(line), number):
                seen[key].add(number)
    kept = []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True)):
        dropped = set()
        for line in lines:
            whole = merged(line)
            repeats = max((seen[key] for key in _keys(whole, number)), key=len)
            is_heading = whole.size > body_size * 1.18 or whole.bold
            is_first = not repeats & {number - 1, number - 2}
            if len(repeats) >= _FEWEST_PAGES and not (is_heading and is_first):
                dropped.update(line)
        kept.append(page._replace(spans=[span for span in page.spans if span not in dropped]))
    return kept


def _keys(line: Span, page: int) -> list[tuple[object, ...]]:
    """What the line has in common with its repeats, for each number that may be the page's."""
    keys: list[tuple[object, ...]] = [(line.text, line.y // 12)]
    for match in list(_NUMBER.finditer(line.text))[:8]:
        around = (line.text[: match.start()], line.text[match.end() :])
        if match[0].isdecimal() and len(match[0]) < 6:
            # Either of two offsets, as a page here and there has no number.
            keys += [(around, int(match[0]) - page + slip) for slip in (0, 1)]
        elif match[0].isalpha():
            keys.append((around, "roman"))
    return keys


def _edge_lines(spans: Sequence[Span]) -> list[list[Span]]:
    lines = by_baseline(spans)
    found = []
    for ordered in (lines, lines[::-1]):
        for depth in range(1, min(_MOST_LINES + 1, len(ordered))):
            outer, inner = ordered[depth - 1][0], ordered[depth][0]
            if abs(inner.y - outer.y) > _SET_APART * outer.size:
                found += [
                    line for line in ordered[:depth] if not _is_of_a_table(line, ordered[depth])
                ]
                break
    return found


def _is_of_a_table(line: list[Span], inner: list[Span]) -> bool:
    """A header or a unit opens many pages alike, and each needs its own."""
    cells, neighbours = cells_of(line), cells_of(inner)
    is_close = abs(inner[0].y - line[0].y) < _ROW_PITCH * line[0].size
    is_row = len(cells) > 1 and len(neighbours) > 1 and is_close
    return is_row or sum(is_year(cell.text) for cell in cells) > 1 or is_unit_note(cells[0].text)
