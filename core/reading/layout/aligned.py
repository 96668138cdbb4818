"""Tables that have no grid: where they begin and end is told from how the text lines up."""

from collections.abc import Sequence

from core.reading.layout.cells import is_amount, is_figure, is_year
from core.reading.layout.columns import find_columns, name_columns
from core.reading.layout.heads import header_above, header_within
from core.reading.layout.lines import (
    HEADER_GAP,
    LARGER,
    LONGEST_SECTION,
    MOST_LABEL_LINES,
    ROW_GAP,
    SHORT_CELL,
    Line,
    is_unfinished,
    line_of,
    overlap,
)
from core.reading.layout.rows import rows_of
from core.reading.layout.spans import Rule, Span, Table, by_baseline

_LINES_IN_A_PAIR = 3  # on average; with more, they are paragraphs with headings at their side
_LONGEST_BREAK = 10  # lines of labels between two parts of one table


def aligned_tables(spans: Sequence[Span], rules: Sequence[Rule]) -> list[Table]:
    """The tables among the spans of one column of a page. `rules` are the horizontal ones."""
    lines = [line_of(line) for line in by_baseline(spans)]
    tables: list[Table] = []
    above: list[Line] = []  # the last table's body, and what was above it
    body: list[Line] = []
    free = index = 0  # lines before `free` belong to a table
    while index < len(lines):
        end = _body_end(lines, index) if lines[index].is_data else _wordy_end(lines, index)
        if end > index and tables and _resumes(body, lines[free:index], lines[index]):
            body = body + lines[free:end]
            tables[-1] = _table(above, body, rules) or tables[-1]
        elif end > index and (table := _table(lines[free:index], lines[index:end], rules)):
            above, body = lines[free:index], lines[index:end]
            tables.append(table)
        else:
            index += 1
            continue
        free = index = end
    return tables


def _resumes(body: list[Line], between: list[Line], row: Line) -> bool:
    """Whether the same columns go on after labels that are long or many, with no new header."""
    if not (body[0].is_data and row.is_data) or len(between) > _LONGEST_BREAK:
        return False
    ends = [cell.right for line in body if line.is_data for cell in line.cells[1:]]
    is_same = all(any(abs(cell.right - end) < row.size for end in ends) for cell in row.cells[1:])
    left = min(line.cells[0].left for line in body)
    is_labels = all(
        len(line.cells) == 1
        and line.cells[0].left < left + 6 * line.size
        and not (line.cells[0].text.endswith((":", "：")) and line.cells[0].right > min(ends))
        and line.size <= LARGER * row.size
        for line in between
    )
    return is_same and is_labels and len(row.cells) > 2


def _table(above: list[Line], body: list[Line], rules: Sequence[Rule]) -> Table | None:
    is_wordy = not body[0].is_data
    full = [line.cells for line in body if line.is_data or (is_wordy and len(line.cells) > 1)]
    columns = find_columns(full)
    if len(columns) < 2:
        return None
    if is_wordy:
        heads, body = header_within(above, body, columns)
    else:
        heads, sections = header_above(above, body[0], columns, rules)
        body = sections + body
    if len(full) < 2 and not (heads and len(full[0]) > 2):
        return None
    header, columns = name_columns([line.spans for line in heads], columns, rules, full)
    spans = [span for line in heads + body for span in line.spans]
    return Table(header, rows_of(body, columns), spans)


def _wordy_end(lines: list[Line], start: int) -> int:
    """Where a table of words ends: three or more rows whose cells begin under each other."""
    first, end, rows = lines[start].cells, start, 0
    fewest = min(len(first), 3)
    if fewest < 2 or any(is_figure(cell.text) for cell in first[1:]):
        return start
    if any("@" in cell.text for line in lines[start : start + 4] for cell in line.cells[:1]):
        return start  # a paper's authors, side by side
    for index in range(start, len(lines)):
        line = lines[index]
        if index > start and line.y - lines[index - 1].y > ROW_GAP * line.size:
            break
        if line.is_data:
            return start  # those were the lines of a header
        under = [_is_under(cell, first) for cell in line.cells]
        if not all(under) or (len(under) == 1 and line.y - lines[end - 1].y > 1.5 * line.size):
            break
        if fewest == 2 and line.cells[0].left < first[0].right and not _is_pair(line, first):
            break
        rows += len(under) >= fewest and line.cells[0].left < first[0].right
        end = index + 1
    widths = sorted((cell.right - cell.left) / cell.size for cell in first)
    is_headed = any(line.is_data for line in lines[end : end + 4])
    is_terse = widths[1] < SHORT_CELL if fewest > 2 else end - start <= _LINES_IN_A_PAIR * rows
    return end if rows >= 3 and is_terse and not is_headed else start


def _is_pair(line: Line, first: list[Span]) -> bool:
    """Whether it is a term and its meaning, and no numbered clause or two lists side by side."""
    term, meaning, size = line.cells[0], line.cells[-1], line.size
    is_short = min(cell.right - cell.left for cell in line.cells) < SHORT_CELL * size
    is_named = sum(map(str.isalpha, term.text)) > 1 and not term.text.rstrip(".)")[-1:].isdigit()
    is_read_across = 0 <= meaning.order - term.order <= len(line.spans) + _LINES_IN_A_PAIR
    return is_short and is_named and is_read_across and abs(term.left - first[0].left) < 2 * size


def _is_under(cell: Span, heads: list[Span]) -> bool:
    touched = [head for head in heads if overlap(cell, head)]
    return len(touched) == 1 or (not touched and cell.right < heads[-1].right)


def _body_end(lines: list[Line], start: int) -> int:
    """One past the last line of the rows that begin at `start`."""
    end, body = start + 1, [lines[start].cells]
    for index in range(start + 1, len(lines)):
        line = lines[index]
        drop = (line.y - lines[index - 1].y) / line.size
        if drop > ROW_GAP or index - end >= MOST_LABEL_LINES:
            break
        if line.is_data:
            if not _fits(line.cells, body[-1]):
                break
            body.append(line.cells)
            end = index + 1
        elif _is_caption(line, body[-1]):
            break
        elif index == end and drop < 1.7 and _is_note(line, body[-1]):
            end = index + 1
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
    across = sum(sum(overlap(cell, other) for other in above[1:]) > 1 for cell in figures)
    return across * 2 < len(figures)


def _is_note(line: Line, row: list[Span]) -> bool:
    """Whether it is a word or two flush under one of the row's figures, such as their unit."""
    note = line.cells[0]
    is_short = len(line.cells) == 1 and note.right - note.left < SHORT_CELL / 2 * note.size
    is_flush = any(abs(note.right - cell.right) < note.size / 2 for cell in row[1:])
    return is_short and is_flush and not note.bold and not is_year(note.text)


def _is_caption(line: Line, row: list[Span]) -> bool:
    """Whether it is a sentence in larger type than the row's."""
    is_larger = line.size > LARGER * max(cell.size for cell in row)
    text = line.cells[0].text
    return is_larger and len(text) > LONGEST_SECTION / 3 and text.endswith((":", "."))


def _is_section(line: Line, following: list[Line], above: list[list[Span]]) -> bool:
    """Whether one short phrase, wherever it is set, stands between rows of the same columns."""
    first = line.cells[0]
    if len(line.cells) > 1 or not following or not following[0].is_data or is_year(first.text):
        return False
    ends = [cell.right for row in above for cell in row[1:]]
    below = following[0].cells[1:]
    is_same = all(any(abs(cell.right - end) < line.size for end in ends) for cell in below)
    is_phrase = len(first.text) < LONGEST_SECTION and not first.text.endswith((".", "。"))
    is_caption = first.text.endswith((":", "：")) and first.right > min(ends)
    is_close = following[0].y - line.y < HEADER_GAP * line.size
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
        and not any(overlap(cell, word) for word in worded)
    ]
    is_bold = all(cell.bold for cell in cells) and not all(row[0].bold for row in above)
    return len(heads) > 1 or any(is_bold or c is cells[0] or is_year(c.text) for c in heads)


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
    return first.text[0].islower() or is_unfinished(row[0].text)
