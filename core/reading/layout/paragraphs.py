"""Joins printed pages into one Markdown text of paragraphs, headings and tables."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from core.reading.layout.blocks import Block
from core.reading.layout.cells import is_unit_note
from core.reading.layout.spans import WIDE, Page, Span, Table, usual_size

_ITEM = re.compile(
    r"[•●▪◦■·□√☐☒–*-]\s|[•●▪◦■]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]\s|\[\w{1,2}\]\s"
    r"|[（(]?[一二三四五六七八九十\d]{1,2}[、）]"
)
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)）」』]?$")
_CHINESE_STOP = re.compile("[，。；]")
_COMPOUND = re.compile(r"\b[a-z]{1,30}-[a-z]{1,30}")
_LARGER = 1.18  # times the body's size
_LONGEST_HEADING = 120
_PARAGRAPH = "\n\n"


def reflow(pages: Sequence[list[Block]]) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset at which each page begins. Sentences and tables run across pages."""
    numbered = [(number, block) for number, page in enumerate(pages) for block in page]
    lines = [block for _, block in numbered if isinstance(block, Span)]
    cells = [span for _, block in numbered if isinstance(block, Table) for span in block.spans]
    body = usual_size([Page(lines), Page(cells)])
    starts: list[int] = []
    length = 0
    pieces = _pieces(numbered, body)
    for (number, _), piece in zip(numbered, pieces, strict=True):
        starts += [length] * (number + 1 - len(starts))
        length += len(piece)
    return "".join(pieces), (*starts, *[length] * (len(pages) - len(starts)))


def _pieces(numbered: list[tuple[int, Block]], body: float) -> list[str]:
    """Each block's text, with what joins it to the next."""
    blocks = [block for _, block in numbered]
    lines = [block for block in blocks if isinstance(block, Span)]
    steps = [b.y - a.y for a, b in pairwise(lines) if body == a.size == b.size and b.y > a.y + 1]
    pitch = median_low(sorted(steps)[: len(steps) // 2 + 1] or [body])
    compounds = {
        word for line in lines if "-" in line.text for word in _COMPOUND.findall(line.text)
    }
    joints = [_joint(numbered, index, pitch, body) for index in range(len(blocks))]
    pieces = []
    for index, (block, joint) in enumerate(zip(blocks, joints, strict=True)):
        before = joints[index - 1] if index else _PARAGRAPH
        if isinstance(block, Table):
            text = _pipe_rows(block, is_continued=before == "\n")
        else:
            text = block.text
            if text.startswith("|"):  # as in a formula; it would begin a table
                text = "\\" + text
            if before == _PARAGRAPH:
                text = _heading_mark(blocks, joints, index, body) + text
            if joint == " " and isinstance(below := blocks[index + 1], Span):
                text, joint = _run_on(text, below.text, compounds)
        pieces.append(text + joint)
    return pieces


def _pipe_rows(table: Table, *, is_continued: bool) -> str:
    head = [] if is_continued else [table.header, ["---"] * len(table.header)]
    rows = ([cell.replace("|", r"\|") for cell in row] for row in (*head, *table.rows))
    return "\n".join("|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in rows)


def _heading_mark(blocks: list[Block], joints: list[str], start: int, body: float) -> str:
    """The hashes for a paragraph that is short, and large or bold."""
    end = start
    while joints[end] == " " and end < start + 3:
        end += 1
    lines = [line for line in blocks[start : end + 1] if isinstance(line, Span)]
    text = " ".join(line.text for line in lines)
    if not 1 < len(text) < _LONGEST_HEADING or joints[end] == " " or is_unit_note(text):
        return ""
    if not any(map(str.isalpha, text)) or text.endswith(("。", "，", "；")):
        return ""
    if lines[0].size > body * _LARGER:
        return "## "
    return "### " if all(line.bold for line in lines) and lines[0].size > body * 0.85 else ""


def _joint(numbered: list[tuple[int, Block]], index: int, pitch: float, body: float) -> str:
    """What follows a block: a space if it was wrapped, a new line, or a new paragraph."""
    if index + 1 == len(numbered):
        return ""
    (page, line), (next_page, below) = numbered[index : index + 2]
    if isinstance(line, Table) and isinstance(below, Table):
        return "\n" if next_page == page + 1 and _is_continued(line, below) else _PARAGRAPH
    if isinstance(line, Table) or isinstance(below, Table):
        return _PARAGRAPH
    drop, has_ended = below.y - line.y, bool(_SENTENCE_END.search(line.text[-2:]))
    if abs(line.size - below.size) > line.size * 0.12:
        return _PARAGRAPH
    is_chinese = bool(WIDE.match(line.text[-1]) or WIDE.match(below.text))
    is_apart = drop > max(pitch, line.size * 1.2) * 1.3 and next_page == page
    if is_apart and (has_ended or drop > line.size * (3 if is_chinese else 0)):
        return _PARAGRAPH
    nearby = (block for _, block in numbered[max(0, index - 4) : index + 5])
    column = [o for o in nearby if isinstance(o, Span) and abs(o.left - line.left) < 4 * line.size]
    is_full = _is_full(line, below, column)
    is_prose = is_full and bool(_CHINESE_STOP.search(line.text + below.text))
    if line.size > body * _LARGER and drop > 0 and not is_prose:
        is_cut = is_apart or line.text.endswith("。") or is_unit_note(below.text)
        return _PARAGRAPH if is_cut else " "  # a heading on two lines
    if line.bold != below.bold and not (is_full and not has_ended):
        return _PARAGRAPH
    is_item = _ITEM.match(below.text) and (not is_full or has_ended or _is_listed(line, below))
    if is_item or (line.text[-1].isdigit() and below.text[-1].isdigit() and not is_full):
        return _PARAGRAPH if line.bold or is_apart else "\n"
    is_indented = below.left > line.left + line.size or drop < 0
    if is_full and not (has_ended and is_indented):
        return " "
    if not has_ended and not is_apart and below.text[0].islower() and " " in line.text:
        return " "
    return _PARAGRAPH if has_ended or drop < 0 or line.bold or is_apart else "\n"


def _is_listed(line: Span, below: Span) -> bool:
    """Whether what looks like an item's number is one, and no citation that a line begins with."""
    return below.text[0] not in "([" or line.text.endswith((";", "；", "; and", "; or"))


def _is_full(line: Span, below: Span, column: list[Span]) -> bool:
    """Whether the line broke because the next word had no room."""
    room = max(other.right for other in column) - line.right
    word = 3 if WIDE.match(below.text) else len(below.text.partition(" ")[0]) * 0.6 + 1.5
    width = (line.right - line.left) / line.size
    # The longest row of a list is full too, but its neighbours end elsewhere.
    is_flush = sum(abs(other.right - line.right) < line.size * 4.5 for other in column) >= 4
    is_flush |= sum(abs(other.right - line.right) < line.size * 2 for other in column) >= 3
    is_long = width > (20 if WIDE.match(line.text[-1]) and "，" in line.text else 28)
    return room < word * line.size and (is_long or (width > 10 and is_flush))


def _is_continued(table: Table, following: Table) -> bool:
    """Whether the table that opens a page goes on from the one that closed the last."""
    is_same = not any(following.header) or following.header == table.header
    return is_same and len(following.header) == len(table.header) and bool(following.rows)


def _run_on(text: str, below: str, compounds: set[str]) -> tuple[str, str]:
    """A wrapped line, and what joins it to the next: Chinese and split words take no space."""
    if text[-1] in "–—/" and text[-2:-1].strip():
        return text, ""
    if text[-1] != "-":
        return text, "" if WIDE.match(text[-1]) or WIDE.match(below) else " "
    if (head := re.search(r"([a-z]+)-$", text[-32:])) and (tail := re.match("[a-z]+", below)):
        return (text if f"{head[1]}-{tail[0]}" in compounds else text[:-1]), ""
    return text, "" if text[-2:-1].isalnum() else " "
