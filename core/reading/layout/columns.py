"""Where the columns of a table without a grid lie, and which headings stand over each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.reading.layout.cells import cells_of, is_figure, is_year
from core.reading.layout.spans import WIDE, Rule, Span

_HEADING_GAP = 0.55  # ems between the headings of neighbouring columns
_DIGITS = re.compile(r"\(\w\)|[\d\s*零〇一二三四五六七八九]")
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
    heads = [cells_of(line, _HEADING_GAP if len(columns) > 2 else 1) for line in lines]
    heads[-1:] = [[part for c in line for part in _parted(c, columns)] for line in heads[-1:]]
    columns = _as_headed(columns, heads, rows)
    names, named = [""] * len(columns), [""] * len(columns)
    widths = list(columns)  # with the headings that belong to one column alone
    lower: list[tuple[Span, list[int]]] = []  # the line below: each heading, with its columns
    for depth, line in enumerate(reversed(heads)):
        over = [cell for cell in line if not _is_corner(cell, columns)]
        reaches = [_reach(cell, over, widths, names, rules) for cell in over]
        reaches = _as_wrapped(over, reaches, lower)
        if depth > 1 and _is_over_all(over, lower, heads[-1], widths):
            reaches = [list(range(1, len(columns)))]
        corners = [cell for cell in line if cell not in over]
        placed = [(cell, _from_corner(cell, widths, names)) for cell in corners]
        placed += zip(over, reaches, strict=True)
        for place, name in enumerate(names):
            if cells := [cell for cell, places in placed if place in places]:
                is_unit = names.count(name) > 1 or any(
                    place in places and cell.bold != cells[0].bold for cell, places in lower
                )
                is_own = (cells[0], [place]) in placed
                if is_own and place and not name:
                    left, right = widths[place]
                    widths[place] = Column(min(left, cells[0].left), max(right, cells[-1].right))
                text = " ".join(cell.text for cell in cells)
                named[place] = _stacked(text, name, is_wrapped=is_own and not is_unit)
        names, lower = list(named), placed[len(corners) :]
    return names, columns


def _parted(cell: Span, columns: list[Column]) -> list[Span]:
    """Chinese has no spaces, so one between two columns parts their headings."""
    words = cell.text.split()
    places = [column for column in columns[1:] if _overlap(cell, column) > 0]
    is_chinese = all(len(word) > 1 and all(map(WIDE.match, word)) for word in words)
    if not (is_chinese and len(words) == len(places) > 1):
        return [cell]
    pairs = zip(words, places, strict=True)
    return [cell._replace(text=word, left=left, right=right) for word, (left, right) in pairs]


def _stacked(upper: str, lower: str, *, is_wrapped: bool) -> str:
    """Two lines of a column's name. Chinese that was only wrapped takes no space."""
    is_chinese = WIDE.match(upper[-1]) and WIDE.match(lower) and not _PERIOD.search(upper)
    is_split = upper.endswith("-") and upper[-2:-1].islower()
    return upper + lower if (is_wrapped and is_chinese) or is_split else f"{upper} {lower}".strip()


def _as_wrapped(
    line: list[Span], reaches: list[list[int]], lower: list[tuple[Span, list[int]]]
) -> list[list[int]]:
    """The first line of a heading over several columns goes with the same ones as its second."""
    if len(line) != len(lower):
        return reaches
    return [
        places if len(places) > len(own) and abs(cell.middle - under.middle) < cell.size else own
        for cell, own, (under, places) in zip(line, reaches, lower, strict=True)
    ]


def _is_over_all(
    line: list[Span], lower: list[tuple[Span, list[int]]], lowest: list[Span], columns: list[Column]
) -> bool:
    """Whether a lone heading is centred over columns that are each named, with a unit below."""
    values = list(range(1, len(columns)))
    has_units = len({cell.text for cell in lowest}) <= len(lowest) / 2
    is_named = len(lower) == len(values) > 2 and has_units
    is_flush = any(abs(cell.right - under.right) < 1 for cell in line for under, _ in lower)
    return len(line) == 1 and is_named and not is_flush and _is_centred(line[0], columns, values)


def _from_corner(cell: Span, columns: list[Column], below: list[str]) -> list[int]:
    """The labels' column, and those after it that a heading is centred over."""
    if all(below[:2]) and cell.left > columns[0].left + 1 and cell.right > columns[1].left:
        for end in range(len(columns), 1, -1):
            if _is_centred(cell, columns, list(range(end)), within=0.5):
                return list(range(end))
    return [0]


def _is_corner(cell: Span, columns: list[Column]) -> bool:
    labels, values = columns[:2]
    is_nearer = cell.middle < (labels.right + values.left) / 2 or cell.left < labels.right
    is_at_left = cell.left < min(labels.left + 3 * cell.size, labels.right)
    return is_at_left or (is_nearer and cell.right < values.left)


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
    """The columns that a heading stands over. `below` is what each is called so far."""
    own = max(1, column_of(cell, columns))
    values = range(1, len(columns))
    if len(line) == len(values):
        return [line.index(cell) + 1]
    if len(line) > len(values):
        return [own]
    if underlined := _underlined(cell, line, columns, rules):
        return underlined
    touched = [place for place in values if _overlap(cell, columns[place]) > 0] or [own]
    if not below[own]:
        return [place for place in touched if not below[place]] or [own]
    column = columns[own]
    offsets = (cell.middle - column.middle, cell.right - column.right, cell.left - column.left)
    is_stacked = len(touched) == 1 and min(map(abs, offsets)) < cell.size
    nearest = [
        p for p in values if cell is min(line, key=lambda c: abs(c.middle - columns[p].middle))
    ]
    if group := _repeated_group(cell, line, below) or _like_periods(cell, line, below):
        is_at_middle = len(group) % 2 and own == group[len(group) // 2]
        is_at_start = own == group[0] and abs(offsets[2]) < abs(offsets[0])
        is_amid = not is_stacked and not _is_beside_years(touched, group, below)
        is_over_year = is_year(below[own]) and group[-1] - group[0] < len(group)
        if own in group and (is_amid or is_at_middle or is_at_start or is_over_year):
            return group
    ranges = [list(range(a, b + 1)) for a in nearest for b in nearest if a <= own <= b]
    centred = [places for places in ranges if _is_centred(cell, columns, places)]
    if is_stacked:  # it is the first line of one name, unless it stands amid several years
        centred = [p for p in centred if is_year(below[own]) and _years(below, p) > 1]
        return min(centred, key=len, default=[own])
    return max([touched, *centred], key=len)


def _is_beside_years(touched: list[int], group: list[int], below: list[str]) -> bool:
    """Whether it keeps clear of the group's years, as "Percent change" does."""
    return _years(below, group) > 1 and not _years(below, touched)


def _years(names: list[str], places: list[int]) -> int:
    return len({names[place] for place in places if is_year(names[place])})


def _is_centred(cell: Span, columns: list[Column], places: list[int], within: float = 2) -> bool:
    middle = (columns[places[0]].left + columns[places[-1]].right) / 2
    return abs(middle - cell.middle) < within * cell.size


def _underlined(
    cell: Span, line: list[Span], columns: list[Column], rules: Sequence[Rule]
) -> list[int]:
    """The columns along a rule that is under this heading alone."""
    for rule in rules:
        if 0 < rule.at - cell.y < cell.size and rule.covers(cell.middle):
            is_own = sum(rule.covers(other.middle) for other in line) == 1
            if is_own and not (rule.covers(columns[0].left) and rule.covers(columns[-1].middle)):
                return [p for p in range(1, len(columns)) if rule.covers(columns[p].middle)]
    return []


def _repeated_group(cell: Span, line: list[Span], below: list[str]) -> list[int]:
    """Over "2024 2023 2024 2023", each of two headings has a pair."""
    names, share = below[1:], (len(below) - 1) // len(line)
    if len(line) < 2 or names != names[:share] * len(line):
        return []
    start = 1 + line.index(cell) * share
    return list(range(start, start + share))


def _like_periods(cell: Span, line: list[Span], below: list[str]) -> list[int]:
    """A lone "Year ended June 30," goes with all the columns that differ only in their year."""
    periods = [place for place, name in enumerate(below) if place and _PERIOD.search(name)]
    names = [below[place] for place in periods]
    is_alike = len({_DIGITS.sub("", name.partition("^")[0]) for name in names}) == 1
    is_lone = len(line) == 1 and not _PERIOD.search(cell.text)
    return periods if is_lone and is_alike and len(set(names)) == len(names) else []
