"""Finds the tables on a worksheet or in a CSV file, and the lines of text between them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple, Self

from core.reading.archives import expands_too_far
from core.reading.grids import AS_ABOVE, AS_LEFT, SMALL_TABLE, table_text
from core.reading.layout.cells import is_amount
from core.reading.ooxml.references import Span

_SEPARATOR = "\x1f"
_MOST_BLANKS = 30_000_000  # empty cells that one table may be padded with
_SAMPLED_ROWS = 30
_LONGEST_LABEL = 40  # characters; a longer text alone at a table's foot is a note


class Line(NamedTuple):
    """A row's filled cells, packed: a million rows of separate strings would take gigabytes."""

    number: int
    columns: tuple[int, ...]
    text: str

    @classmethod
    def of(cls, number: int, cells: Mapping[int, str]) -> Self:
        text = _SEPARATOR.join(cells.values())
        if text.count(_SEPARATOR) >= len(cells):
            text = _SEPARATOR.join(cell.replace(_SEPARATOR, " ") for cell in cells.values())
        return cls(number, _shared(tuple(cells)), text)

    def cells(self) -> dict[int, str]:
        return dict(zip(self.columns, self.text.split(_SEPARATOR), strict=True))

    def is_lone(self) -> bool:
        return len(self.columns) - self.text.count(AS_LEFT) == 1


@lru_cache(4096)
def _shared(columns: tuple[int, ...]) -> tuple[int, ...]:
    """One copy for all the rows that fill the same columns."""
    return columns


def mark_merged(lines: list[Line], spans: Iterable[Span]) -> None:
    """Mark the places that merged cells cover, in the rows and columns that are in use."""
    used = _columns(lines)
    starting: defaultdict[int, list[Span]] = defaultdict(list)
    for span in spans:
        starting[span.top].append(span)
    hanging: list[Span] = []
    covered = 0
    for index, line in enumerate(lines):
        hanging = [span for span in hanging if span.bottom >= line.number]
        hanging += [span for span in starting.get(line.number, ()) if span.left in line.columns]
        if not hanging:
            continue
        cells = line.cells()
        for span in hanging:
            is_top = line.number == span.top
            columns = used[bisect_left(used, span.left) + is_top : bisect_right(used, span.right)]
            cells.update(dict.fromkeys(columns, AS_LEFT if is_top else AS_ABOVE))
            covered += len(columns)
        if covered > _MOST_BLANKS:
            raise expands_too_far()
        lines[index] = Line.of(line.number, dict(sorted(cells.items())))


def drop_columns(lines: list[Line], hidden: Set[int]) -> None:
    """A merged cell that begins in a hidden column still shows in the others."""
    for index, line in enumerate(lines):
        if hidden.isdisjoint(line.columns):
            continue
        cells, waiting = {}, ""
        for column, text in line.cells().items():
            if column not in hidden:
                cells[column], waiting = waiting if waiting and text == AS_LEFT else text, ""
            elif text != AS_LEFT:
                waiting = text
        lines[index] = Line.of(line.number, cells)
    lines[:] = (line for line in lines if line.columns)


def sheet_blocks(lines: Sequence[Line], hidden_columns: Set[int] = frozenset()) -> Iterator[str]:
    """Each table with its title, then the notes at its foot."""
    starts = [0, *_table_starts(lines), len(lines)]
    for start, end in pairwise(starts):
        for table in _side_by_side(lines[start:end], hidden_columns):
            foot = _foot(table)
            if text := table_text(_grid(table[:foot])):
                yield text
            yield from (line.text.split(_SEPARATOR)[0].strip() for line in table[foot:])


def _columns(lines: Iterable[Line]) -> list[int]:
    return sorted(set().union(*{line.columns for line in lines}))


def _grid(lines: Sequence[Line]) -> Iterator[list[str]]:
    columns = _columns(lines)
    if sum(len(columns) - len(line.columns) for line in lines) > _MOST_BLANKS:
        raise expands_too_far()
    for line in lines:
        if len(line.columns) == len(columns):
            yield line.text.split(_SEPARATOR)
        else:
            cells = line.cells()
            yield [cells.get(column, "") for column in columns]


def _figure_columns(lines: Iterable[Line]) -> set[int]:
    return {column for line in lines for column, cell in line.cells().items() if is_amount(cell)}


def _table_starts(lines: Sequence[Line]) -> Iterator[int]:
    """An empty row ends a table only if a new header follows: statements space their sections."""
    recent: list[Line] = []  # the table's last rows of several cells
    after_gap: int | None = None
    for index, line in enumerate(lines):
        if after_gap is None and index and line.number > lines[index - 1].number + 1:
            after_gap = index
        if line.is_lone():
            continue
        if (
            after_gap
            and len(recent) > 1
            and _is_new_header(line, recent, lines[index + 1 : index + 4])
        ):
            yield after_gap
            recent = []
        recent, after_gap = [*recent[-_SAMPLED_ROWS:], line], None


def _is_new_header(line: Line, above: Sequence[Line], below: Sequence[Line]) -> bool:
    if _figure_columns([line]):
        return False
    figures = _figure_columns(above)
    worded = {column: cell for column, cell in line.cells().items() if not _is_error(cell)}
    if not set(worded) <= set(_columns(above)) or _figure_columns(below) - figures:
        return True
    # Words where figures stood are headings, unless they are a row's "closed" or "pending".
    headings = [worded.get(column) for column in figures & _figure_columns(below)]
    return bool(headings) and all(headings) and len(set(headings)) >= min(2, len(headings))


def _is_error(cell: str) -> bool:
    """Such as #DIV/0!, or a formula with no result: it stands where a figure would."""
    return cell.startswith(("#", "="))


def _side_by_side(lines: Sequence[Line], hidden_columns: Set[int]) -> Iterator[Sequence[Line]]:
    """An empty column parts two tables if each side has its own labels and figures."""
    rest = lines
    if len(lines) < SMALL_TABLE:
        figures, columns = _figure_columns(lines), _columns(lines)
        start = 0
        for left, right in pairwise(columns):
            both_have_figures = right + 1 in figures and any(start < c <= left for c in figures)
            is_apart = any(column not in hidden_columns for column in range(left + 1, right))
            if is_apart and both_have_figures and _holds_labels(lines, right, figures):
                yield _within(rest, start, left)
                start, rest = right, _within(rest, right, columns[-1])
    yield rest


def _holds_labels(lines: Sequence[Line], column: int, figures: set[int]) -> bool:
    cells = (line.cells().get(column, "") for line in islice(lines, _SAMPLED_ROWS))
    return column not in figures and len({cell for cell in cells if len(cell) > 1}) > 2


def _within(lines: Sequence[Line], left: int, right: int) -> list[Line]:
    parts = (
        (line.number, {column: c for column, c in line.cells().items() if left <= column <= right})
        for line in lines
    )
    return [Line.of(number, cells) for number, cells in parts if cells]


def _foot(lines: Sequence[Line]) -> int:
    """Where the notes below the table begin."""
    foot, has_figures = len(lines), bool(_figure_columns(lines[:_SAMPLED_ROWS]))
    for index in range(len(lines) - 1, 0, -1):
        line = lines[index]
        if not line.is_lone() or _figure_columns([line]):
            break
        is_apart = line.number > lines[index - 1].number + 1
        is_note = len(line.text) > _LONGEST_LABEL or any(colon in line.text for colon in ":：")
        if is_apart or (is_note and has_figures):
            foot = index
    return foot
