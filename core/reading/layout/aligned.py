"""Tables that have no grid: their rows and columns are told from how the text lines up."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from core.reading.layout.cells import cells_of, is_amount, is_figure, is_year
from core.reading.layout.columns import Column, column_of, find_columns, name_columns
from core.reading.layout.spans import WIDE, Rule, Span, Table, by_baseline, merged, unwrapped

_ROW_GAP = 4.2  # ems between baselines, past which a table has ended
_HEADER_GAP = 2.8
_MOST_LABEL_LINES = 6  # in a row, with no figure beside them
_MOST_HEADER_LINES = 9
_LONGEST_SECTION = 90  # characters
_LARGER = 1.1
_SHORT_CELL = 16  # ems
_CHINESE_UNIT = re.compile(r"[(（]?(?:金额|金額)?[单單]位[:：]")
_NOTE_MARK = re.compile(r"\(\d\)")
_UNFINISHED = re.compile(
    r"(?:[,、，–—/&及与與和或的之-]|\b(?:and|or|of|to|for|in|on|from|the|by|at|with))$"
)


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
    words = sum(not is_figure(cell.text) for cell in cells[1:])
    if words and all(_NOTE_MARK.fullmatch(amount) for amount in amounts):
        return False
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
    is_headed = any(line.is_data for line in lines[end : end + 4])
    return end if rows >= 3 and widths[1] < _SHORT_CELL and not is_headed else start


def _is_under(cell: Span, heads: list[Span]) -> bool:
    touched = [head for head in heads if _overlap(cell, head)]
    return len(touched) == 1 or (not touched and cell.right < heads[-1].right)


def _body_end(lines: list[_Line], start: int) -> int:
    """One past the last line of the rows that begin at `start`."""
    end, body = start + 1, [lines[start].cells]
    for index in range(start + 1, len(lines)):
        line = lines[index]
        drop = (line.y - lines[index - 1].y) / line.size
        if drop > _ROW_GAP or index - end >= _MOST_LABEL_LINES:
            break
        if line.is_data:
            if not _fits(line.cells, body[-1]):
                break
            body.append(line.cells)
            end = index + 1
        elif line.size > _LARGER * max(cell.size for cell in body[-1]) and line.cells[
            0
        ].text.endswith((":", ".")):
            break
        elif _is_section(line, lines[index + 1 : index + 2], body[-4:]):
            continue
        elif _is_heading_columns(line.cells, body[-4:]):
            break
        elif index == end and drop < 1.5 and _goes_on(line.cells, body[-1]):
            end = index + 1
        elif _is_prose(line.cells[0], body[-4:]):
            break
    return end


def _fits(cells: list[Span], above: list[Span]) -> bool:
    """Whether most of the row's figures keep to the columns of the row above."""
    figures = [cell for cell in cells[1:] if is_figure(cell.text)]
    across = sum(sum(_overlap(cell, other) for other in above[1:]) > 1 for cell in figures)
    return across * 2 < len(figures)


def _overlap(one: Span, other: Span) -> bool:
    return one.left < other.right and other.left < one.right


def _is_section(line: _Line, following: list[_Line], above: list[list[Span]]) -> bool:
    """Whether one short phrase, wherever it is set, stands between rows of the same columns."""
    first = line.cells[0]
    if len(line.cells) > 1 or not following or not following[0].is_data or is_year(first.text):
        return False
    ends = [cell.right for row in above for cell in row[1:]]
    below = following[0].cells[1:]
    is_same = all(any(abs(cell.right - end) < line.size for end in ends) for cell in below)
    is_phrase = len(first.text) < _LONGEST_SECTION and not first.text.endswith((".", "。"))
    is_caption = first.text.endswith((":", "：")) and first.right > min(ends)
    is_close = following[0].y - line.y < _HEADER_GAP * line.size
    return is_same and len(below) > 1 and is_phrase and is_close and not is_caption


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
        and not any(_overlap(cell, word) for word in worded)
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
    if is_wordy:  # its header is the first row, with the lines that it wraps onto
        depth = next(
            i for i, line in enumerate(body) if i and line.cells[0].left < columns[0].right
        )
        spanning = [line for line in above[-1:] if body[0].y - line.y < 1.6 * line.size]
        heads = [line for line in spanning if _role(line, columns) == "head"] + body[:depth]
        sections: list[_Line] = []
        is_headed = all(c.right - c.left < _SHORT_CELL * 1.5 * c.size for c in body[0].cells)
        heads, body = (heads, body[depth:]) if is_headed else ([], body)
    else:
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
    heads: list[_Line] = []
    sections: list[_Line] = []
    below = first_row
    for index in reversed(range(len(above))):
        line, role = above[index], _role(above[index], columns)
        over = above[index - 1] if index else None
        is_under_head = over is not None and _role(over, columns) == "head"
        if below.y - line.y > (_HEADER_GAP if heads else _ROW_GAP) * line.size or line.is_data:
            break
        if role == "title" and heads and _is_stacked(line, below):
            role = "head"
        if role == "head" and len(heads) < _MOST_HEADER_LINES:
            heads.append(line)
        elif (
            not heads
            and len(sections) < _MOST_LABEL_LINES
            and (
                role == "label"
                or (role == "title" and is_under_head and line.cells[0].text[0] != "(")
            )
        ):
            sections.append(line)
        elif role == "title" and is_under_head and over and len(over.cells) > 1 and not heads:
            heads.append(line)  # a unit, under the names of the columns
        elif role == "label" and below.y - line.y < 0.8 * line.size:
            heads.append(line)  # the corner, centred between two lines of the header
        elif not (
            role == "label" and is_under_head and over and below.y - over.y < 2.6 * line.size
        ):
            break
        below = line
    if not heads:  # then the lines above are a caption, but for one that opens the first row
        is_wrapped = first_row.cells[0].text[0].islower()
        sections = [s for s in sections[:1] if is_wrapped or _is_unfinished(s) or s is above[0]]
    return heads[::-1], sections[::-1]


def _is_stacked(line: _Line, below: _Line) -> bool:
    """Whether a lone phrase is the first line of one of the headings under it."""
    phrase = line.cells[0]
    under = [cell for cell in below.cells if _overlap(cell, phrase)]
    return len(under) == 1 < len(below.cells) and below.y - line.y < 1.4 * line.size


def _role(line: _Line, columns: list[Column]) -> Literal["head", "label", "title", "prose"]:
    """What a line above the first figures is, by where it stands."""
    left, values, right = columns[0].left, columns[1], columns[-1].right
    first, size = line.cells[0], line.size
    is_at_left = first.left < left + 3 * size
    if len(line.cells) > 1:
        is_long = first.right > values.right and first.right - first.left > _SHORT_CELL * size
        return "prose" if is_at_left and is_long else "head"
    is_sentence = len(first.text) > _LONGEST_SECTION or first.text.endswith((".", "。"))
    if first.right < values.right and (is_at_left or first.middle < values.left - 4 * size):
        return "prose" if is_sentence and first.right > values.left else "label"
    if is_sentence or _CHINESE_UNIT.match(first.text):
        return "prose"
    if is_at_left and first.text.endswith(":"):
        return "label" if first.right < values.right + 6 * size else "prose"
    is_centred = abs(first.middle - (left + right) / 2) < 2 * size and first.left < values.left
    return "title" if is_centred or is_at_left else "head"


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
        cells = _cut_at_columns(line, columns)
        for cell in cells:
            is_label = cell is cells[0] and cell.left < columns[0].right and len(cell.text) > 3
            is_label |= (
                len(cells) == 1 and not line.is_data and _is_set_apart(index, lines, columns[0])
            )
            place = 0 if is_label else column_of(cell, columns)
            row[place] = f"{row[place]} {cell.text}".strip()
        following = lines[index + 1] if index + 1 < len(lines) else None
        if rows and _is_one_row(rows[-1], row, lines[index - 1], line, following, widest):
            rows[-1] = [unwrapped(pair) for pair in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _cut_at_columns(line: _Line, columns: list[Column]) -> list[Span]:
    """The cells, with a figure parted from a label that nearly touches it."""
    first = line.cells[0]
    parts = [span for span in line.spans if span.right <= first.right]
    is_in_column = (
        any(abs(parts[-1].right - c.right) < 0.5 * line.size for c in columns[1:])
        if parts
        else False
    )
    if line.is_data and len(parts) > 1 and is_in_column and is_figure(parts[-1].text):
        return [merged(parts[:-1]), parts[-1], *line.cells[1:]]
    return line.cells


def _is_set_apart(index: int, lines: list[_Line], labels: Column) -> bool:
    """Whether a lone phrase is a section's title, and not the wrapped end of a cell above."""
    cell = lines[index].cells[0]
    above = [c for c in lines[index - 1].cells if c.left > labels.right] if index else []
    is_under = any(
        abs(other.right - cell.right) < 1 if is_figure(other.text) else _overlap(other, cell)
        for other in above
    )
    return not is_under and not is_figure(cell.text) and not cell.text[0].islower()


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
    if (lower[0][0].islower() and " " in upper[0]) or _UNFINISHED.search(upper[0]):
        return True
    if any(upper[1:]) or upper[0].count("(") > upper[0].count(")"):
        return not any(upper[1:])
    start, rest = above.cells[0], line.cells[0]
    word = 2 if WIDE.match(rest.text) else len(rest.text.partition(" ")[0]) / 2 + 1
    is_full = start.right + word * line.size > widest and start.right - start.left > 11 * line.size
    is_closed = start.text.endswith(")") or start.right > widest + line.size
    return is_full and start.bold == rest.bold and rest.left > start.left - 1 and not is_closed
