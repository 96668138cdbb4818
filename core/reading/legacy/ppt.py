"""PowerPoint 97-2003: each slide's title, text and tables, then its notes and comments."""

import struct
from collections.abc import Iterator

from olefile import OleFileIO

from core.reading.archives import expands_too_far
from core.reading.files import encrypted
from core.reading.grids import AS_ABOVE, AS_LEFT, cell_text, table_text
from core.reading.legacy.ppt_records import Kind, Paragraph, Record, paragraphs
from core.reading.paragraph_blocks import Block, grouped, paragraph_block
from core.reading.parts import Unread, comment
from core.types import Document

POWERPOINT_STREAM = "PowerPoint Document"

_ENCRYPTED = 0xF3D1C4DF
_SLIDES, _NOTES = 0, 2  # instances of a list of slides
_HIDDEN_SLIDE = 0x4
_TITLES, _BODIES, _SPEAKER_NOTES = (0, 6), (1, 7, 8), 2  # kinds of text
_FURNITURE = (7, 8, 10)  # the placeholders of the date, the slide's number and the header
_FIELD = "*"  # stands for a number, a date or the footer
_FOOTER = 2
_PICTURE, _TABLE, _SWITCHES = 0x0104, 0x039F, 0x03BF  # a shape's properties
_HIDDEN_SHAPE = 0x20002
_UNITS_A_CM = 576 / 2.54
_MOST_CELLS = 10_000


def read_ppt(file: OleFileIO) -> Document:
    deck = _Deck(file)
    blocks = [
        block for number, slide in enumerate(deck.slides, 1) for block in deck.slide(number, *slide)
    ]
    text = "\n\n".join(filter(None, [*blocks, *dict.fromkeys(deck.footers)]))
    return Document(text=text, format="ppt", gaps=deck.unread.gaps())


def _current_records(file: OleFileIO) -> tuple[Record, dict[int, Record]]:
    """The document, and each slide by its id. Quick saves leave older copies in the file."""
    token, edit = struct.unpack_from("<12xII", file.openstream("Current User").read())
    if token == _ENCRYPTED:
        raise encrypted()
    stream = memoryview(file.openstream(POWERPOINT_STREAM).read())
    document = Record.at(stream, edit).number(16)
    records: dict[int, Record] = {}
    while edit:
        earlier, directory = struct.unpack_from("<8xII", Record.at(stream, edit).data)
        words = (word for (word,) in struct.iter_unpack("<I", Record.at(stream, directory).data))
        for word in words:
            count, first = divmod(word, 1 << 20)
            for number, offset in zip(range(first, first + count), words, strict=False):
                records.setdefault(number, Record.at(stream, offset))
        edit = earlier if earlier < edit else 0
    return records[document], records


class _Deck:
    def __init__(self, file: OleFileIO) -> None:
        self._document, self._records = _current_records(file)
        self._fonts = [font.string() for font in self._document.all(Kind.FONT)]
        self._notes = {entry.number(12): entry for entry, _ in self._listed(_NOTES)}
        self._outline: list[list[Record]] = []  # the placeholders' texts, which are kept apart
        self.slides = self._listed(_SLIDES)
        self.footers = list(_footers(self._document))
        self.unread = Unread()

    def _listed(self, instance: int) -> list[tuple[Record, list[list[Record]]]]:
        entries: list[tuple[Record, list[list[Record]]]] = []
        lists = (one for one in self._document.all(Kind.SLIDE_LIST) if one.instance == instance)
        for record in (record for one in lists for record in one.children()):
            if record.kind == Kind.SLIDE_ENTRY:
                entries.append((record, []))
            elif record.kind == Kind.TEXT_HEADER:
                entries[-1][1].append([record])
            elif entries[-1][1]:
                entries[-1][1][-1].append(record)
        return entries

    def slide(self, number: int, entry: Record, outline: list[list[Record]]) -> Iterator[str]:
        slide = self._records[entry.number()]
        if any(info.number(10, 2) & _HIDDEN_SLIDE for info in slide.all(Kind.SHOW_INFO)):
            self.unread.hidden_slides.append(number)
            return
        self._outline, self.unread.slide = outline, number
        self.footers += _footers(slide)
        blocks = [block for group in slide.all(Kind.GROUP) for block in self._group(group)]
        yield from grouped(sorted(blocks, key=lambda block: not block.mark))  # the title first
        for info in slide.all(Kind.SLIDE_INFO):
            if notes := self._notes.get(info.number(16)):
                for kind, lines in map(self._text, self._records[notes.number()].all(Kind.SHAPE)):
                    yield from (f"> {line.text}" for line in lines if kind == _SPEAKER_NOTES)
        for remark in slide.all(Kind.COMMENT):
            strings = {one.instance: one.string() for one in remark.all(Kind.STRING)}
            yield comment(strings.get(1, ""), strings.get(0, ""))

    def _group(self, group: Record) -> Iterator[Block]:
        own, *members = group.all(Kind.GROUP, Kind.SHAPE)
        if _is_hidden(own):
            return
        if _properties(own).get(_TABLE, 0) & 1:
            yield Block(self._table(members))
            return
        for member in members:
            if member.kind == Kind.GROUP:
                yield from self._group(member)
            elif not _is_hidden(member):
                yield from self._shape(member)

    def _shape(self, shape: Record) -> Iterator[Block]:
        if shape.first(Kind.OBJECT_REFERENCE):
            self.unread.objects += 1
        elif _PICTURE in _properties(shape):
            left, top, right, bottom = _place(shape)
            self.unread.add_picture((right - left) / _UNITS_A_CM, (bottom - top) / _UNITS_A_CM)
        if any(one.number(4, 1) in _FURNITURE for one in shape.all(Kind.PLACEHOLDER)):
            return
        kind, lines = self._text(shape)
        if kind in _TITLES:
            yield paragraph_block(" ".join(line.text for line in lines), level=2)
            return
        for text, depth, has_bullet in lines:
            is_item = kind in _BODIES if has_bullet is None else has_bullet
            yield paragraph_block(text, depth=depth, marker="-" * is_item)

    def _text(self, shape: Record) -> tuple[int | None, list[Paragraph]]:
        """Its kind, and its paragraphs."""
        records = [record for box in shape.all(Kind.TEXT_BOX) for record in box.children()]
        if reference := shape.first(Kind.OUTLINE_REFERENCE):
            records = self._outline[reference.number()]
        kind = next((one.number() for one in records if one.kind == Kind.TEXT_HEADER), None)
        return kind, [line for line in paragraphs(records, self._fonts) if line.text != _FIELD]

    def _table(self, shapes: list[Record]) -> str:
        """A table is a group of boxes, and of lines, which have no area."""
        places = ((_place(shape), shape) for shape in shapes)
        cells = [(at, shape) for at, shape in places if at[0] < at[2] and at[1] < at[3]]
        lefts, tops = (sorted({at[side] for at, _ in cells}) for side in (0, 1))
        if len(lefts) * len(tops) > _MOST_CELLS:
            raise expands_too_far()
        grid = [[""] * len(lefts) for _ in tops]
        for (left, top, right, bottom), shape in reversed(cells):
            text = cell_text(line.text for line in self._text(shape)[1])
            for row in (n for n, y in enumerate(tops) if top <= y < bottom - 1):
                for column in (n for n, x in enumerate(lefts) if left <= x < right - 1):
                    covered = AS_LEFT if tops[row] == top else AS_ABOVE
                    grid[row][column] = (
                        text if (lefts[column], tops[row]) == (left, top) else covered
                    )
        return table_text(grid)


def _properties(shape: Record) -> dict[int, int]:
    tables = shape.all(Kind.PROPERTIES, Kind.MORE_PROPERTIES)
    pairs = (
        pair for one in tables for pair in struct.iter_unpack("<HI", one.data[: 6 * one.instance])
    )
    return {code & 0x3FFF: value for code, value in pairs}


def _is_hidden(shape: Record) -> bool:
    return _properties(shape).get(_SWITCHES, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE


def _place(shape: Record) -> tuple[int, ...]:
    """Left, top, right and bottom."""
    if anchor := shape.first(Kind.PLACE_IN_GROUP):
        return struct.unpack_from("<4i", anchor.data)
    if not (anchor := shape.first(Kind.PLACE_ON_SLIDE)):
        return 0, 0, 0, 0
    top, left, right, bottom = struct.unpack_from(
        "<4h" if len(anchor.data) == 8 else "<4i", anchor.data
    )
    return left, top, right, bottom


def _footers(owner: Record) -> Iterator[str]:
    strings = (one for margins in owner.all(Kind.MARGINS) for one in margins.all(Kind.STRING))
    return (one.string() for one in strings if one.instance == _FOOTER)
