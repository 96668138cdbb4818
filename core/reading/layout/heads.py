"""Which of the lines above a table's figures are its header."""

import re
from collections.abc import Sequence
from typing import Literal

from core.reading.layout.cells import is_unit_note
from core.reading.layout.columns import Column
from core.reading.layout.lines import (
    HEADER_GAP,
    LARGER,
    LONGEST_SECTION,
    MOST_LABEL_LINES,
    ROW_GAP,
    SHORT_CELL,
    Line,
    is_unfinished,
    overlap,
)
from core.reading.layout.spans import Rule, Span

_MOST_HEADER_LINES = 9
_WIDE_LABELS = 10  # ems; the middle of such a table is far from that of its figures
_WRAPPED_DROP = 1.8  # ems between the lines of one heading, at most
_CHINESE_UNIT = re.compile(r"[(（]?(?:金额|金額)?[单單]位[:：]")


def header_above(
    above: list[Line], first_row: Line, columns: list[Column], rules: Sequence[Rule]
) -> tuple[list[Line], list[Line]]:
    """The lines that name the columns, and the section rows between them and the first figures."""
    heads: list[Line] = []
    sections: list[Line] = []
    below = first_row
    for index in reversed(range(len(above))):
        line, role = above[index], _role(above[index], columns)
        over = above[index - 1] if index and _role(above[index - 1], columns) == "head" else None
        drop = (below.y - line.y) / line.size
        is_heading = line.size > LARGER * first_row.size and line.cells[-1].right < columns[1].left
        if drop > (HEADER_GAP if heads else ROW_GAP) or line.is_data or (heads and is_heading):
            break
        if heads and _is_title(line, below, columns, rules):
            break
        if below is first_row and _opens(line, first_row, columns):
            role = "label"
        is_head = role == "head" or (role == "title" and heads and _is_stacked(line, below))
        is_title = role == "title" and over is not None and not heads
        is_unit = is_title and line.cells[0].text.startswith("(")
        is_section = (role == "label" and not heads) or (is_title and not is_unit)
        is_corner = role == "label" and drop < 0.8  # centred between two lines of the header
        is_aside = role == "label" and over and below.y - over.y < 2.6 * line.size
        if is_section and len(sections) < MOST_LABEL_LINES:
            sections.append(line)
        elif (is_head or is_unit or is_corner) and len(heads) < _MOST_HEADER_LINES:
            heads.append(line)
        elif not is_aside:
            break
        below = line
    if not heads and sections:  # then they are a caption, unless the last opens the rows
        last = sections[0]
        is_wrapped = first_row.cells[0].text[0].islower() or is_unfinished(last.cells[0].text)
        sections = [last] if is_wrapped or last is above[0] else []
    return heads[::-1], sections[::-1]


def header_within(
    above: list[Line], lines: list[Line], columns: list[Column]
) -> tuple[list[Line], list[Line]]:
    """The header and the rows of a table of words. The header is the first row, if it is short."""
    if any(cell.right - cell.left > 1.5 * SHORT_CELL * cell.size for cell in lines[0].cells):
        return [], lines
    if len(columns) == 2 and not (lines[0].cells[-1].bold and not lines[-1].cells[-1].bold):
        return [], lines  # terms and their meanings
    labelled = (i for i, line in enumerate(lines) if i and line.cells[0].left < columns[0].right)
    depth = next(labelled, 1)
    close = [line for line in above[-1:] if lines[0].y - line.y < 1.6 * line.size]
    return [line for line in close if _role(line, columns) == "head"] + lines[:depth], lines[depth:]


def _is_title(line: Line, below: Line, columns: list[Column], rules: Sequence[Rule]) -> bool:
    """Whether it is centred over the labels and figures together, with no rule of its own."""
    left, phrase, size = columns[0].left, line.cells[0], line.size
    if len(line.cells) > 1 or columns[1].left - left < _WIDE_LABELS * size:
        return False
    if len(below.cells) > 1 and any(_is_flush(phrase, cell) for cell in below.cells):
        return False
    under = (rule for rule in rules if line.y < rule.at < below.y and rule.start > left + size)
    is_centred = abs(phrase.middle - (left + columns[-1].right) / 2) < size
    return is_centred and not any(rule.covers(phrase.middle) for rule in under)


def _opens(line: Line, row: Line, columns: list[Column]) -> bool:
    """Whether it holds the label of a row whose figures stand on the next line."""
    has_label = line.cells[0].left < columns[0].right < row.cells[0].left
    is_close = row.y - line.y < _WRAPPED_DROP * line.size
    return has_label and is_close and 1 < len(line.cells) <= len(row.cells) / 2


def _is_stacked(line: Line, below: Line) -> bool:
    """Whether a lone phrase is the first line of one of the headings under it."""
    phrase = line.cells[0]
    under = [cell for cell in below.cells if overlap(cell, phrase)]
    if len(under) != 1:
        return False
    if _is_flush(phrase, under[0]) and not is_unit_note(under[0].text):
        return below.y - line.y < _WRAPPED_DROP * line.size
    return len(below.cells) > 1 and below.y - line.y < 1.4 * line.size


def _is_flush(upper: Span, lower: Span) -> bool:
    """Whether they are set as two lines of one heading are."""
    offsets = (upper.right - lower.right, upper.middle - lower.middle, upper.left - lower.left)
    is_narrow = upper.right - upper.left < 2 * (lower.right - lower.left)
    return min(map(abs, offsets)) < 1 and upper.bold == lower.bold and is_narrow


def _role(line: Line, columns: list[Column]) -> Literal["head", "label", "title", "prose"]:
    """What a line above the first figures is, by where it stands."""
    left, values, right = columns[0].left, columns[1], columns[-1].right
    first, size = line.cells[0], line.size
    is_at_left = first.left < left + 3 * size
    if len(line.cells) > 1:
        is_long = first.right > values.right and first.right - first.left > SHORT_CELL * size
        return "prose" if is_at_left and is_long else "head"
    is_sentence = len(first.text) > LONGEST_SECTION or first.text.endswith((".", "。"))
    if first.right < values.right and (is_at_left or first.middle < values.left - 4 * size):
        return "prose" if is_sentence and first.right > values.left else "label"
    if is_sentence or _CHINESE_UNIT.match(first.text):
        return "prose"
    if is_at_left and first.text.endswith(":"):
        return "label" if first.right < values.right + 6 * size else "prose"
    is_centred = abs(first.middle - (left + right) / 2) < 2 * size and first.left < values.left
    is_centred |= first.left < values.left - 4 * size and first.right < right - 3 * size
    return "title" if is_centred or is_at_left else "head"
