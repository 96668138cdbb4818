"""Tables that have no grid: their rows and columns are told from how the text lines up."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.reading.layout.cells import cells_of, is_amount, is_figure, is_year
from core.reading.layout.columns import Column, column_of, find_columns, name_columns
from core.reading.layout.spans import WIDE, Rule, Span, Table, by_baseline, unwrapped

_ROW_GAP = 4.2  # ems between baselines, past which a table has ended
_HEADER_GAP = 2.8
_MOST_LABEL_LINES = 6  # in a row, with no figure beside them
_MOST_HEADER_LINES = 9
_SHORT_CELL = 16  # ems
_UNFINISHED = re.compile(r"(?:[,、，–—/&-]|\b(?:and|or|of|to|for|in|on|from|the|by|at|with))$")


class _Line(NamedTuple):
    cells: list[Span]
    spans: list[Span]
    is_data: bool

    @property
    def y(self) -> float:
        return self.cells[0].y

    @property
    def size(self) -> float:
        return max(cell.size for cell in self.cells)


def aligned_tables(spans: Sequence[Span], rules: Sequence[Rule]) -> Iterator[Table]:
    """The tables among the spans of one column of a page. `rules` are the horizontal ones."""
    lines = [_Line(c := cells_of(line), line, _is_data(c)) for line in by_baseline(spans)]
    free = index = 0  # lines before `free` belong to a table
    while index < len(lines):
        if not lines[index].is_data and not _is_wordy_row(lines[index].cells):
            index += 1
            continue
        end = _body_end(lines, index) if lines[index].is_data else _wordy_end(lines, index)
        found = _table(lines[free:index], lines[index:end], rules) if end > index else None
        if found:
            yield found
            free = end
        index = end if found else index + 1


def _is_data(cells: list[Span]) -> bool:
    """Whether figures stand beside something. A line of years heads columns."""
    amounts = [cell.text for cell in cells[1:] if is_amount(cell.text)]
    return bool(amounts) and sum(is_year(cell.text) for cell in cells[1:]) <= len(amounts)


def _is_wordy_row(cells: list[Span]) -> bool:
    return len(cells) >= 3 and not any(is_figure(cell.text) for cell in cells[1:])


def _wordy_end(lines: list[_Line], start: int) -> int:
    """Where a table of words ends: three or more rows whose cells begin under each other."""
    first, end, rows = lines[start].cells, start, 0
    for index in range(start, len(lines)):
        line = lines[index]
        if index > start and line.y - lines[index - 1].y > _ROW_GAP * line.size:
            break
        if line.is_data:
            return start  # those were the lines of a header
        under = [_is_under(cell, first) for cell in line.cells]
        if not all(under) or (len(under) == 1 and line.y - lines[end - 1].y > 1.5 * line.size):
            break
        rows += len(under) >= 3 and line.cells[0].left < first[0].right
        end = index + 1
    widths = sorted((cell.right - cell.left) / cell.size for cell in first)
    is_headed = any(line.is_data for line in lines[end : end + 3])
    return end if rows >= 3 and widths[1] < _SHORT_CELL and not is_headed else start


def _is_under(cell: Span, heads: list[Span]) -> bool:
    touched = [head for head in heads if cell.left < head.right and head.left < cell.right]
    nearest = min(heads, key=lambda head: abs(head.left - cell.left))
    return len(touched) == 1 or (not touched and cell.right < heads[-1].right and nearest.y > 0)


def _body_end(lines: list[_Line], start: int) -> int:
    """One past the last line of the rows that begin at `start`."""
    end, body = start + 1, [lines[start].cells]
    for index in range(start + 1, len(lines)):
        line = lines[index]
        drop = (line.y - lines[index - 1].y) / line.size
        if drop > _ROW_GAP or index - end >= _MOST_LABEL_LINES:
            break
        if line.is_data:
            if not _fits(line.cells, body[-4:]):
                break
            body.append(line.cells)
            end = index + 1
        elif _is_heading_columns(line.cells, body[-4:]):
            break
        elif index == end and drop < 1.5 and _goes_on(line.cells, body[-1]):
            end = index + 1
        elif _is_prose(line.cells[0], body[-4:]):
            break
    return end


def _fits(cells: list[Span], above: list[list[Span]]) -> bool:
    """Whether no figure of the row lies across two cells of a row above."""
    return not any(
        sum(cell.left < other.right and other.left < cell.right for other in row[1:]) > 1
        for row in above[-1:]
        for cell in cells[1:]
        if is_figure(cell.text)
    )


def _is_heading_columns(cells: list[Span], above: list[list[Span]]) -> bool:
    """Whether the line has words or years where the rows above have figures."""
    figures = [cell for row in above for cell in row[1:] if is_amount(cell.text)]
    worded = [cell for row in above for cell in row if not is_figure(cell.text)]
    label_left = min(row[0].left for row in above)
    heads = [
        cell
        for cell in cells
        if cell.left > label_left + 6 * cell.size
        and cell.right > min((figure.left for figure in figures), default=0) - 3 * cell.size
        and not any(cell.left < word.right and word.left < cell.right for word in worded)
    ]
    return bool(heads) and (len(heads) > 1 or heads[0] is cells[0] or is_year(heads[0].text))


def _is_prose(first: Span, above: list[list[Span]]) -> bool:
    figures = [cell for row in above for cell in row[1:] if is_amount(cell.text)]
    edge = min((cell.right for cell in figures), default=first.right)
    is_sentence = first.text.endswith((".", "。")) and first.right - first.left > 25 * first.size
    return first.left < edge and (first.right > edge + first.size or is_sentence)


def _goes_on(cells: list[Span], row: list[Span]) -> bool:
    """Whether the line holds the wrapped ends of the row's cells."""
    first = cells[0]
    if first.left > row[0].right and not is_figure(first.text):
        return True
    if first.right > row[1].left or first.text.endswith((":", "：")):
        return False
    return first.text[0].islower() or bool(_UNFINISHED.search(row[0].text))


def _table(above: list[_Line], body: list[_Line], rules: Sequence[Rule]) -> Table | None:
    is_wordy = not body[0].is_data
    full = [line.cells for line in body if line.is_data or (is_wordy and len(line.cells) > 1)]
    columns = find_columns(full)
    if len(columns) < 2:
        return None
    if is_wordy:
        above, body = [*above, body[0]], body[1:]
    heads, sections = _header_lines(above, body[0], columns)
    if len(full) < 2 and not (heads and len(full[0]) > 2):
        return None
    header, columns = name_columns([line.spans for line in heads], columns, rules, full)
    rows = _rows([*sections, *body], columns)
    return Table(header, rows, [span for line in (*heads, *sections, *body) for span in line.spans])


def _header_lines(
    above: list[_Line], first_row: _Line, columns: list[Column]
) -> tuple[list[_Line], list[_Line]]:
    """The lines that name the columns, and the section rows between them and the first figures."""
    left, values, right = columns[0].left, columns[1], columns[-1].right
    heads: list[_Line] = []
    sections: list[_Line] = []
    below = first_row
    for line in reversed(above):
        first, last, size = line.cells[0], line.cells[-1], line.size
        if below.y - line.y > (_HEADER_GAP if heads else _ROW_GAP) * size or line.is_data:
            break
        is_alone = len(line.cells) == 1
        is_label = is_alone and first.middle < values.left - 4 * size and last.right < values.right
        is_label |= is_alone and first.left < left + 3 * size and last.right < values.left
        if is_label and not heads and len(sections) < _MOST_LABEL_LINES:
            sections.append(line)
        elif is_label and heads and below.y - line.y < 0.8 * size:
            heads.append(line)  # the corner, centred between two lines of the header
        elif is_label or len(heads) == _MOST_HEADER_LINES:
            break
        elif is_alone and (
            first.left < left + 3 * size
            or (abs(first.middle - (left + right) / 2) < 2 * size and first.left < values.left)
            or re.match(r"[(（]?(?:金额|金額)?[单單]位[:：]", first.text)
        ):
            break  # prose, a centred title or a unit
        elif not is_alone and first.left < left + 3 * size and first.right > values.right:
            break
        else:
            heads.append(line)
        below = line
    if not heads:  # then only a line that opens the first row belongs to the table
        label = first_row.cells[0].text
        sections = [line for line in sections[:1] if label[0].islower() or _is_unfinished(line)]
    return heads[::-1], sections[::-1]


def _is_unfinished(line: _Line) -> bool:
    return bool(_UNFINISHED.search(line.cells[0].text))


def _rows(lines: list[_Line], columns: list[Column]) -> list[list[str]]:
    """A row for each line, but that the lines of a wrapped row are put together."""
    widest = max(
        (c.right for line in lines if (c := line.cells[0]).right < columns[1].right), default=0
    )
    rows: list[list[str]] = []
    for index, line in enumerate(lines):
        row = [""] * len(columns)
        for cell in line.cells:
            is_label = cell is line.cells[0] and cell.left < columns[0].right and len(cell.text) > 3
            place = 0 if is_label else column_of(cell, columns)
            row[place] = f"{row[place]} {cell.text}".strip()
        following = lines[index + 1] if index + 1 < len(lines) else None
        if rows and _is_one_row(rows[-1], row, lines[index - 1], line, following, widest):
            rows[-1] = [unwrapped(pair) for pair in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _is_one_row(
    upper: list[str],
    lower: list[str],
    above: _Line,
    line: _Line,
    following: _Line | None,
    widest: float,
) -> bool:
    drop = (line.y - above.y) / line.size
    if drop > 1.9 or any(is_figure(a) and b for a, b in zip(upper[1:], lower[1:], strict=True)):
        return False
    if drop < 0.85 or (not lower[0] and not line.is_data):
        return True  # figures centred on a label of two lines, or a wrapped cell of words
    if upper[0].endswith((":", "：")) or not upper[0]:
        return False
    if not lower[0]:
        return not any(upper[1:])
    if any(upper[1:]) and any(lower[1:]):
        return not line.is_data and lower[0][0].islower()
    if lower[0][0].islower() or _UNFINISHED.search(upper[0]):
        return True
    if any(upper[1:]) or upper[0].count("(") > upper[0].count(")"):
        return not any(upper[1:])
    start, rest = above.cells[0], line.cells[0]
    word = 2 if WIDE.match(rest.text) else len(rest.text.partition(" ")[0]) / 2 + 1
    is_full = start.right + word * line.size > widest and start.right - start.left > 11 * line.size
    is_closed = start.text.endswith(")") and rest.left < start.left + 0.3 * line.size
    return is_full and start.bold == rest.bold and rest.left > start.left - 1 and not is_closed
