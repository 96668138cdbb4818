"""The rows of a table with no grid, from its printed lines."""

from core.reading.layout.cells import is_figure
from core.reading.layout.columns import Column, column_of
from core.reading.layout.lines import LONGEST_SECTION, Line, is_unfinished, overlap
from core.reading.layout.spans import WIDE, Span, merged, unwrapped

_WRAPPED_DROP = 1.9  # ems between the lines of one row, at most
_CENTRED_DROP = 0.85  # less than a line
_NARROWEST_WRAP = 11  # ems
_DEEPEST_INDENT = 2.5  # ems
_GUTTER = 9  # ems before the figures, within which a label may wrap


def rows_of(lines: list[Line], columns: list[Column]) -> list[list[str]]:
    """A row for each line, but that the lines of a wrapped row are put together."""
    ends = [line.cells[0].right for line in lines if line.cells[0].right < columns[1].right]
    margin = max([*ends, columns[1].left - _GUTTER * lines[0].size]) if lines else 0
    rows: list[list[str]] = []
    hanging = [_hangs(*lines[index : index + 3]) for index in range(len(lines) - 1)]
    for above, line, hangs, is_start in zip(
        [None, *lines], lines, [False, *hanging], [*hanging, False], strict=False
    ):
        row = _row(line, above, columns)
        if above and (hangs or (not is_start and _is_one_row(rows[-1], row, above, line, margin))):
            rows[-1] = [unwrapped(pair) for pair in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return rows


def _hangs(above: Line, line: Line, below: Line | None = None) -> bool:
    """Whether the line alone is indented under a long label, and so is the rest of it."""
    start, rest = above.cells[0], line.cells[0]
    if len(above.cells) > 1 or not line.is_data or line.y - above.y > _WRAPPED_DROP * line.size:
        return False
    is_indented = 0.3 < (rest.left - start.left) / rest.size < _DEEPEST_INDENT
    is_alone = below is not None and below.cells[0].left < rest.left - 1
    is_long = start.right - start.left > _NARROWEST_WRAP * rest.size
    is_alike = (start.bold, start.text.isupper()) == (rest.bold, rest.text.isupper())
    return is_indented and is_alone and is_long and is_alike and bool(WIDE.match(rest.text))


def _row(line: Line, above: Line | None, columns: list[Column]) -> list[str]:
    cells = _cut_at_columns(line, columns)
    first = cells[0]
    has_label = first.left < columns[0].right and len(first.text) > 3
    has_label |= len(cells) == 1 and _is_section(first, above, columns[0])
    row = [""] * len(columns)
    for cell in cells:
        place = 0 if has_label and cell is first else column_of(cell, columns)
        row[place] = f"{row[place]} {cell.text}".strip()
    return row


def _cut_at_columns(line: Line, columns: list[Column]) -> list[Span]:
    """The cells, with a figure parted from a label that nearly touches it."""
    parts = [span for span in line.spans if span.right <= line.cells[0].right]
    if line.is_data and len(parts) > 1 and is_figure(parts[-1].text):
        offsets = (abs(parts[-1].right - column.right) for column in columns[1:])
        if min(offsets) < line.size / 2:
            return [merged(parts[:-1]), parts[-1], *line.cells[1:]]
    return line.cells


def _is_section(phrase: Span, above: Line | None, labels: Column) -> bool:
    """Whether a lone phrase is a section's title, and not the wrapped end of a cell above."""
    is_under = above and any(
        abs(cell.right - phrase.right) < 1 if is_figure(cell.text) else overlap(cell, phrase)
        for cell in above.cells
        if cell.left > labels.right
    )
    return not is_under and not is_figure(phrase.text) and not phrase.text[0].islower()


def _is_one_row(upper: list[str], lower: list[str], above: Line, line: Line, margin: float) -> bool:
    drop = (line.y - above.y) / line.size
    is_taken = any(is_figure(a) and b for a, b in zip(upper[1:], lower[1:], strict=True))
    if drop > _WRAPPED_DROP or is_taken:
        return False
    if drop < _CENTRED_DROP or (not lower[0] and not line.is_data):
        return True  # figures centred on a label of two lines, or a wrapped cell of words
    if upper[0].endswith((":", "：")) or not upper[0]:
        return False
    if not lower[0]:
        return not any(map(is_figure, upper[1:]))
    if len(upper[0]) > LONGEST_SECTION and upper[0].endswith(".") and lower[0][0].isupper():
        return False  # a label that is a whole sentence
    is_open = sum(map(upper[0].count, "(（「")) > sum(map(upper[0].count, ")）」"))
    if any(upper[1:]) and any(lower[1:]):
        is_indented = line.cells[0].left > above.cells[0].left + line.size / 3
        is_wrapped = line.is_data != above.is_data and is_indented
        return is_wrapped or (not line.is_data and (is_open or lower[0][0].islower()))
    if (lower[0][0].islower() and " " in upper[0]) or is_unfinished(upper[0]):
        return True
    if is_open and not line.is_data:
        return True
    return not any(upper[1:]) and (is_open or _is_wrapped(above.cells[0], line.cells[0], margin))


def _is_wrapped(start: Span, rest: Span, margin: float) -> bool:
    """Whether the first word of `rest` had no room after `start`, which is set like it."""
    word = 2 if WIDE.match(rest.text) else len(rest.text.partition(" ")[0]) / 2 + 1
    is_full = margin - word * rest.size < start.right < margin + rest.size
    is_long = start.right - start.left > _NARROWEST_WRAP * rest.size
    is_alike = (start.bold, start.text.isupper()) == (rest.bold, rest.text.isupper())
    is_closed = start.text.endswith(")")
    return is_full and is_long and is_alike and rest.left > start.left - 1 and not is_closed
