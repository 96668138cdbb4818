"""Where the columns of a table without a grid lie, and which headings stand over each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.reading.layout.cells import cells_of, is_figure
from core.reading.layout.spans import Rule, Span, unwrapped

_HEADING_GAP = 0.55  # ems between the headings of neighbouring columns
_PERIOD = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|二[零〇]")


class Column(NamedTuple):
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def find_columns(rows: Sequence[list[Span]]) -> list[Column]:
    """The stretches that cells fill. The first is for labels, even if no row has one."""
    edge = min(row[1].left for row in rows)
    labels = [row[0] for row in rows if row[0].left < edge - 1 and not _is_value(row[0], rows)]
    start = min(row[0].left for row in rows)
    size = rows[0][0].size
    ends = [label.right for label in labels if label.right < edge]
    columns = [Column(start, max(ends, default=start + size))] if labels else []
    if not labels:
        columns = [Column(start - 12 * size, start - 6 * size)]
    taken = set(labels)
    # Full rows and narrow cells first, so that a cell across two columns cannot fuse them.
    cells = [(-len(row), c.right - c.left, c) for row in rows for c in row if c not in taken]
    values: list[Column] = []
    for _, _, cell in sorted(cells):
        touched = [i for i, column in enumerate(values) if _overlap(cell, column) > 0]
        if not touched:
            values.append(Column(cell.left, cell.right))
        elif len(touched) == 1:
            old = values[touched[0]]
            values[touched[0]] = Column(min(old.left, cell.left), max(old.right, cell.right))
    return columns + sorted(values)


def _is_value(first: Span, rows: Sequence[list[Span]]) -> bool:
    """Whether a row's first cell is a figure in a row that has no label."""
    return is_figure(first.text) and any(
        len(row) > 1 and first.right > row[1].left and row[0] is not first for row in rows[:40]
    )


def column_of(cell: Span, columns: Sequence[Column]) -> int:
    """The column that the cell overlaps most, or else the nearest."""
    overlaps = [_overlap(cell, column) for column in columns]
    return overlaps.index(max(overlaps))


def _overlap(cell: Span | Column, column: Column) -> float:
    return min(cell.right, column.right) - max(cell.left, column.left)


def name_columns(
    lines: Sequence[list[Span]],
    columns: list[Column],
    rules: Sequence[Rule],
    rows: Sequence[list[Span]],
) -> tuple[list[str], list[Column]]:
    """Each column's headings from top to bottom as one name, and the columns that they show."""
    heads = [_headings(line, columns) for line in lines]
    columns = _as_headed(columns, heads, rows)
    names = [""] * len(columns)
    widths = list(columns)  # with the headings that belong to one column alone
    for line in reversed(heads):
        over = [cell for cell in line if not _is_corner(cell, columns)]
        names[0] = unwrapped([" ".join(c.text for c in line if c not in over), names[0]])
        reaches = [_reach(cell, over, widths, names, rules) for cell in over]
        texts: dict[int, list[str]] = {}
        for cell, places in zip(over, reaches, strict=True):
            for place in places:
                texts.setdefault(place, []).append(cell.text)
            if len(places) == 1 and not names[places[0]]:
                old = widths[places[0]]
                widths[places[0]] = Column(min(old.left, cell.left), max(old.right, cell.right))
        for place, parts in texts.items():
            text = " ".join(parts)
            joint = "" if re.search(r"[a-z]-$", text) else " "
            names[place] = f"{text}{joint}{names[place]}".strip()
    return names, columns


def _headings(line: list[Span], columns: list[Column]) -> list[Span]:
    return cells_of(line, _HEADING_GAP if len(columns) > 2 else 1)


def _is_corner(cell: Span, columns: list[Column]) -> bool:
    labels, values = columns[:2]
    return cell.left < labels.left + 3 * cell.size or (
        cell.middle < (labels.right + values.left) / 2 and cell.right < values.left
    )


def _as_headed(
    columns: list[Column], heads: list[list[Span]], rows: Sequence[list[Span]]
) -> list[Column]:
    """Neighbours that no row fills both of, with one heading between them, are one column."""
    filled = [{column_of(cell, columns) for cell in row} for row in rows]
    lowest: list[Span] = []
    for cell in (cell for line in reversed(heads) for cell in line):
        if not any(cell.left < other.right and other.left < cell.right for other in lowest):
            lowest.append(cell)
    headed = {column_of(cell, columns) for cell in lowest}
    groups = [[0], [1]]
    for place in range(2, len(columns)):
        group = groups[-1]
        is_near = columns[place].left - columns[place - 1].right < 3 * rows[0][0].size
        is_shared = any(place in row and not row.isdisjoint(group) for row in filled)
        if is_near and not is_shared and not (place in headed and headed.intersection(group)):
            group.append(place)
        else:
            groups.append([place])
    kept = [Column(columns[group[0]].left, columns[group[-1]].right) for group in groups]
    if heads and len(heads[-1]) > 2:  # a heading with nothing under it keeps its place
        for cell in heads[-1]:
            distance = -max(_overlap(cell, column) for column in kept)
            nearest = kept[column_of(cell, kept)]
            is_taken = any(_overlap(other, nearest) > 0 for other in heads[-1])
            if distance > 0 and is_taken and not _is_corner(cell, kept):
                kept = sorted([*kept, Column(cell.left, cell.right)])
    return kept


def _reach(
    cell: Span, line: list[Span], columns: list[Column], below: list[str], rules: Sequence[Rule]
) -> list[int]:
    """The columns that a heading stands over."""
    own = max(1, column_of(cell, columns))
    values = range(1, len(columns))
    if len(line) >= len(values):
        return [own] if len(line) > len(values) or own != line.index(cell) else [own + 1]
    for rule in rules:
        if 0 < rule.at - cell.y < cell.size and rule.covers(cell.middle):
            ruled = [place for place in values if rule.covers(columns[place].middle)]
            if ruled and sum(rule.covers(other.middle) for other in line) == 1:
                is_centred = abs((rule.start + rule.end) / 2 - cell.middle) < 2 * cell.size
                if is_centred or len(ruled) < len(values) or any(below[1:]):
                    return ruled
    touched = [place for place in values if _overlap(cell, columns[place]) > 0]
    if not below[own]:
        return [place for place in touched if not below[place]] or [own]
    nearest = [
        place
        for place in values
        if cell is min(line, key=lambda other: abs(other.middle - columns[place].middle))
    ]
    names = [below[place] for place in values]
    repeats = len(set(names)) < len(names) and names.count(below[own]) > 1
    periods = [place for place in nearest if _PERIOD.search(below[place])]
    if repeats and len(line) > 1 and len(values) % len(line) == 0:
        share = len(values) // len(line)
        if names == names[:share] * len(line):
            start = 1 + line.index(cell) * share
            return list(range(start, start + share))
    is_plain = len(line) == 1 and own in periods and not _PERIOD.search(cell.text)
    if len(touched) == 1 and not is_plain and not (repeats and len(line) <= len(values) / 2):
        column = columns[own]
        offsets = (cell.middle - column.middle, cell.right - column.right, cell.left - column.left)
        if min(map(abs, offsets)) < cell.size:
            return [own]
    centred = [
        list(range(first, last + 1))
        for first in nearest
        for last in nearest
        if first <= own <= last
        and abs((columns[first].left + columns[last].right) / 2 - cell.middle) < 2 * cell.size
    ]
    widest = max(centred, key=len, default=[])
    return widest if len(widest) > 1 else (periods if is_plain else touched or [own])
