"""The records of a PowerPoint 97-2003 file, and its formatted text. Codes are those of [MS-PPT]."""

import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, Self

from core.reading.runs import Effect, Run, joined_runs
from core.reading.symbols import in_font


class Kind(IntEnum):
    SLIDE_INFO = 0x03EF
    SLIDE_ENTRY = 0x03F3
    SHOW_INFO = 0x03F9
    OBJECT_REFERENCE = 0x0BC1
    PLACEHOLDER = 0x0BC3
    OUTLINE_REFERENCE = 0x0F9E
    TEXT_HEADER = 0x0F9F
    WIDE_TEXT = 0x0FA0
    TEXT_STYLES = 0x0FA1
    NARROW_TEXT = 0x0FA8
    FONT = 0x0FB7
    STRING = 0x0FBA
    MARGINS = 0x0FD9
    SLIDE_LIST = 0x0FF0
    EXTENSIONS = 0x138B
    COMMENT = 0x2EE0
    GROUP = 0xF003
    SHAPE = 0xF004
    PROPERTIES = 0xF00B
    TEXT_BOX = 0xF00D
    PLACE_IN_GROUP = 0xF00F
    PLACE_ON_SLIDE = 0xF010
    MORE_PROPERTIES = 0xF122


_HEADER = struct.Struct("<HHI")
_IS_CONTAINER = 0xF
# The fields that a run's mask may announce, in the order in which they follow it, with their sizes.
_BULLET, _TABS = 0xF, 0x100000
_PARAGRAPH_FIELDS = {
    **dict.fromkeys((_BULLET, 0x80, 0x10, 0x40), 2),
    0x20: 4,
    **dict.fromkeys((0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000, _TABS), 2),
    **dict.fromkeys((0x10000, 0xE0000, 0x200000), 2),
}
_STYLE, _FONT, _HEIGHT = 0xFFFF, 0x10000, 0x80000
_CHARACTER_FIELDS = {
    **dict.fromkeys((_STYLE, _FONT, 0x200000, 0x400000, 0x800000, 0x20000), 2),
    0x40000: 4,
    _HEIGHT: 2,
}
_STRUCK = 0x100
_MASK, _DEPTH = -1, -2  # kept with a run's fields


class Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview
    is_container: bool

    @classmethod
    def at(cls, data: memoryview, offset: int) -> Self:
        flags, kind, length = _HEADER.unpack_from(data, offset)
        is_container = flags & _IS_CONTAINER == _IS_CONTAINER or kind == Kind.EXTENSIONS
        start = offset + _HEADER.size
        return cls(kind, flags >> 4, data[start : start + length], is_container)

    def children(self) -> Iterator[Self]:
        offset = 0
        while self.is_container and offset + _HEADER.size <= len(self.data):
            yield (child := self.at(self.data, offset))
            offset += _HEADER.size + len(child.data)

    def all(self, *kinds: Kind) -> Iterator[Self]:
        """The outermost records of these kinds within this one."""
        for child in self.children():
            yield from [child] if child.kind in kinds else child.all(*kinds)

    def first(self, *kinds: Kind) -> Self | None:
        return next(self.all(*kinds), None)

    def number(self, offset: int = 0, size: int = 4) -> int:
        return int.from_bytes(self.data[offset : offset + size], "little")

    def string(self) -> str:
        return str(self.data, "utf-16-le", "replace").partition("\0")[0]


class Paragraph(NamedTuple):
    text: str
    depth: int
    has_bullet: bool | None  # None leaves it to the kind of placeholder


def paragraphs(records: Sequence[Record], fonts: Sequence[str]) -> Iterator[Paragraph]:
    """Of the records that hold one shape's text."""
    by_kind = {record.kind: record.data for record in records}
    # One character for each UTF-16 unit, as the runs count them.
    wide, narrow = (by_kind.get(kind, b"") for kind in (Kind.WIDE_TEXT, Kind.NARROW_TEXT))
    units = struct.unpack(f"<{len(wide) // 2}H", wide) or tuple(narrow)
    text = "".join(map(chr, units)) + "\r"
    styles = _Styles(by_kind.get(Kind.TEXT_STYLES, memoryview(b"")), len(text))
    settings = styles.runs(_PARAGRAPH_FIELDS, has_depth=True)
    looks = styles.runs(_CHARACTER_FIELDS, has_depth=False)
    runs: list[Run] = []
    for character, setting, look in zip(text, settings, looks, strict=False):
        if character != "\r":
            font = fonts[look[_FONT]] if 0 <= look.get(_FONT, -1) < len(fonts) else ""
            runs.append(Run(in_font(character.replace("\v", "\n"), font), _effect(look)))
            continue
        line = joined_runs(runs).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        has_bullet = bool(setting[_BULLET] & 1) if setting.get(_MASK, 0) & 1 else None
        if line.strip():
            yield Paragraph(line.strip(), min(8, setting.get(_DEPTH, 0)), has_bullet)
        runs = []


def _effect(look: dict[int, int]) -> Effect:
    if look.get(_STYLE, 0) & look.get(_MASK, 0) & _STRUCK:
        return "struck"
    height = look.get(_HEIGHT, 0)
    return "raised" if height > 0 else "lowered" if height < 0 else ""


class _Styles:
    """The runs of paragraphs come first, then those of characters."""

    def __init__(self, data: memoryview, length: int) -> None:
        self._data, self._length, self._offset = data, length, 0

    def runs(self, fields: dict[int, int], *, has_depth: bool) -> list[dict[int, int]]:
        """The fields that hold at each character."""
        held: list[dict[int, int]] = []
        while len(held) < self._length and self._offset < len(self._data):
            count = min(self._take(4), self._length)
            run = {_DEPTH: self._take(2 * has_depth), _MASK: self._take(4)}
            for field, size in fields.items():
                if run[_MASK] & field:
                    run[field] = self._take(size)
                    if field == _TABS:
                        self._take(4 * max(0, run[field]))
            held += [run] * count
        return held + [{}] * (self._length - len(held))

    def _take(self, size: int) -> int:
        self._offset += size
        return int.from_bytes(self._data[self._offset - size : self._offset], "little", signed=True)
