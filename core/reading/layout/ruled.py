"""Tables that are drawn as a grid: a cell is whatever the rules enclose."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.reading.layout.cells import cells_of, is_amount, is_figure, tidied, without_leaders
from core.reading.layout.spans import (
    Page,
    Rule,
    Span,
    Table,
    by_baseline,
    joined_rules,
    merged,
    unwrapped,
)

_MOST_HEADER_ROWS = 4
_MOST_TITLES = 2
_MOST_RULES = 600  # more are a drawing
_SHORTEST_RULE = 5.0
_LONGEST_REPEAT = 60  # characters of a merged cell that are written again in the rows it covers


class _Cell(NamedTuple):
    """It covers the rows from `top` up to `bottom`, and the columns from `left` up to `right`."""

    top: int
    bottom: int
    left: int
    right: int


class _Grid(NamedTuple):
    horizontal: list[Rule]
    vertical: list[Rule]


def ruled_tables(page: Page) -> Iterator[Table]:
    for grid in _grids(page):
        cells = _cells(grid, page.spans)
        if _is_table(cells):
            texts = {cell: _text(spans) for cell, spans in cells.items()}
            for part in _parts(texts):
                spans = [span for cell in part for span in cells[cell]]
                if table := _table({cell: texts[cell] for cell in part}, spans):
                    yield table


def _grids(page: Page) -> list[_Grid]:
    """The sets of rules that touch each other."""
    vertical = [r for r in joined_rules(page.vertical) if r.end - r.start > _SHORTEST_RULE]
    if not vertical:
        return []
    horizontal = [r for r in joined_rules(page.horizontal) if r.end - r.start > _SHORTEST_RULE]
    if len(vertical) + len(horizontal) > _MOST_RULES:
        return []
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for upright in vertical:
        crossed = {r for r in horizontal if r.covers(upright.at) and upright.covers(r.at)}
        group = (crossed, {upright})
        for other in [other for other in groups if other[0] & crossed]:
            groups.remove(other)
            group = (group[0] | other[0], group[1] | other[1])
        groups.append(group)
    return [_Grid(sorted(across), sorted(down)) for across, down in groups if len(across) > 1]


def _cells(grid: _Grid, spans: Sequence[Span]) -> dict[_Cell, list[Span]]:
    xs = _edges(grid.vertical, grid.horizontal)
    ys = _edges(grid.horizontal, grid.vertical)
    cells: dict[_Cell, list[Span]] = {}
    for span in spans:
        x, y = span.middle, span.y - span.size * 0.3
        if xs[0] < x < xs[-1] and ys[0] < y < ys[-1]:
            top, bottom = _between(y, [r.at for r in grid.horizontal if r.covers(x)], ys)
            left, right = _between(x, [r.at for r in grid.vertical if r.covers(y)], xs)
            cells.setdefault(_Cell(top, bottom, left, right), []).append(span)
    return cells


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules lie, and the table's sides if they are open."""
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    before = [start] if start < edges[0] - _SHORTEST_RULE else []
    return [*before, *edges, *([end] if end > edges[-1] + _SHORTEST_RULE else [])]


def _between(position: float, walls: list[float], edges: list[float]) -> tuple[int, int]:
    index = bisect(walls, position)
    before = edges.index(walls[index - 1]) if index else 0
    return before, edges.index(walls[index]) if index < len(walls) else len(edges) - 1


def _is_table(cells: dict[_Cell, list[Span]]) -> bool:
    """Not a frame, and not a grid that leaves several rows or columns of figures in one box."""
    crowded = sum(_is_crowded(spans) for spans in cells.values() if len(spans) > 1)
    has_loose_signs = sum(inside[-1].text == "$" for inside in cells.values()) > 1
    has_columns = len({cell.left for cell in cells}) > 1
    return has_columns and crowded <= len(cells) / 12 and not has_loose_signs


def _is_crowded(spans: list[Span]) -> bool:
    parts = [cell.text for line in by_baseline(spans) for cell in cells_of(line)]
    is_figures = sum(map(is_amount, parts)) > max(1, len(parts) / 2 - 1)
    return is_figures and not is_figure(_text(spans))


def _text(spans: list[Span]) -> str:
    lines = [without_leaders(merged(line).text) for line in by_baseline(spans)]
    if len(lines) == 2 and _is_cut_figure(*lines):
        return "".join(lines)
    return tidied(unwrapped(lines))


def _is_cut_figure(start: str, end: str) -> bool:
    """Whether a narrow cell has wrapped one figure, as in "1,234,5" and "67.89"."""
    groups = (start + end).lstrip("-").partition(".")[0].split(",")
    is_grouped = len(groups) > 1 and all(len(group) == 3 for group in groups[1:])
    return is_figure(start + end) and (start + end).count(".") <= 1 and (is_grouped or start == "-")


def _parts(texts: dict[_Cell, str]) -> Iterator[list[_Cell]]:
    """One grid may hold several tables: a row of words under figures heads the next."""
    rows: dict[int, list[_Cell]] = {}
    for cell in sorted(texts, key=lambda cell: (cell.top, cell.left)):
        rows.setdefault(cell.top, []).append(cell)
    part: list[_Cell] = []
    title: list[_Cell] = []
    for top, row in rows.items():
        figures = {(c.left, c.right) for c in part if c.left and is_amount(texts[c])}
        values = [cell for cell in row if cell.left]
        is_words = len(values) > 1 and not any(is_figure(texts[cell]) for cell in row)
        if is_words and figures and all(cell.bottom <= top for cell in part):
            worded = {(c.left, c.right) for c in part[-12:] if not is_figure(texts[c])}
            over = [c for c in values if any(c.left < b and a < c.right for a, b in figures)]
            if len(over) > 1 or any((c.left, c.right) not in worded for c in over):
                yield part[: len(part) - len(title)]
                part = title
        title = row if len(row) == 1 and row[0].right - row[0].left > 1 else []
        part = part + row
    yield part


def _table(texts: dict[_Cell, str], spans: list[Span]) -> Table | None:
    tops = sorted({cell.top for cell in texts})
    lefts = sorted({0, *(cell.left for cell in texts)})
    if len(lefts) < 2:
        return None
    rows = [[cell for cell in texts if cell.top == top] for top in tops]
    start, end = _header_rows(rows, texts, max(cell.right for cell in texts))
    grid = [[""] * len(lefts) for _ in tops]
    for cell, text in texts.items():
        first = tops.index(cell.top)
        places = [i for i, left in enumerate(lefts) if cell.left <= left < cell.right]
        is_heading = start <= first < end
        is_repeated = not is_heading and len(text) <= _LONGEST_REPEAT and not is_figure(text)
        for row in range(first, bisect(tops, cell.bottom - 1) if is_repeated else first + 1):
            for place in places if is_heading else places[:1]:
                grid[row][place] = text
    header = [
        " ".join(dict.fromkeys(row[i] for row in grid[start:end] if row[i]))
        for i in range(len(lefts))
    ]
    titles = {span for span in spans if start and span.y <= _lowest(spans, grid[start - 1])}
    return Table(header, grid[end:], [span for span in spans if span not in titles])


def _lowest(spans: list[Span], row: list[str]) -> float:
    """The baseline of the last line of a title row."""
    title = "".join(row).replace(" ", "")
    read = ""
    for line in by_baseline(spans):
        read += "".join(span.text for span in line).replace(" ", "")
        if read.endswith(title):
            return max(span.y for span in line)
    return 0


def _header_rows(rows: list[list[_Cell]], texts: dict[_Cell, str], width: int) -> tuple[int, int]:
    """From which row up to which the header runs. A title across the table comes before it."""
    is_title = [[(cell.left, cell.right) for cell in row] == [(0, width)] for row in rows[:-2]]
    start = end = [*is_title[:_MOST_TITLES], False].index(False)
    for row in rows[start : start + _MOST_HEADER_ROWS]:
        is_nested = any(cell.bottom > row[0].top for above in rows[start:end] for cell in above)
        is_nested |= all(cell.left for upper in (*rows[start:end][-1:], row) for cell in upper)
        is_nested |= all(cell.left for cell in row) and any(
            cell.right - cell.left > 1 for upper in rows[start:end] for cell in upper
        )
        if any(is_amount(texts[cell]) for cell in row) or not any(cell.left for cell in row):
            break
        if end > start and not is_nested:
            break
        end += 1
    return (start, end) if start < end < len(rows) or start < end == len(rows) == 1 else (0, 0)
