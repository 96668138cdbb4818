"""What an OpenDocument file's styles do to its text, and how they number its lists."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from core.reading.numerals import spelled
from core.reading.ooxml.package import Element, attribute, integer
from core.reading.runs import Effect
from core.reading.symbols import is_symbol_font

_NUMERALS = {
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "一": "chineseCounting",
    "壹": "chineseLegal",
    "甲": "ideographTraditional",
    "①": "decimalEnclosedCircle",
    "": "none",
}


class Look(NamedTuple):
    """How a run of text is set."""

    is_hidden: bool = False
    is_struck: bool = False
    script: Effect = ""
    font: str = ""

    @property
    def effect(self) -> Effect:
        return "struck" if self.is_struck else self.script

    @property
    def is_plain(self) -> bool:
        return not (self.is_hidden or self.effect or is_symbol_font(self.font))


PLAIN = Look()


class Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        """Of two styles with one name, the later root's holds."""
        self._styles: dict[tuple[str, str], Element] = {}
        self.outline: Element | None = None  # numbers the headings
        for style in (one for root in roots for one in root.iterfind("*/*")):
            kind = attribute(style, "family") or tag(style)
            self._styles[kind, attribute(style, "name") or ""] = style
            if kind == "outline-style":
                self.outline = style
        self.look = cache(self._look)

    def get(self, kind: str, name: str | None) -> Element | None:
        """`kind` is a style's family, or else its tag."""
        return self._styles.get((kind, name or ""))

    def lineage(self, kind: str, name: str | None) -> list[Element]:
        """The style, then each that it is based on."""
        found: list[Element] = []
        while (style := self.get(kind, name)) is not None and style not in found:
            found.append(style)
            name = attribute(style, "parent-style-name")
        return found

    def inherited(self, kind: str, name: str | None, key: str, part: str = ".") -> str | None:
        """An attribute of the style, or of its child `part`, such as text-properties."""
        path = part if part == "." else f"{{*}}{part}"
        values = (attribute(style.find(path), key) for style in self.lineage(kind, name))
        return next((value for value in values if value is not None), None)

    def title(self, name: str | None) -> str:
        """The name under which the user knows a paragraph's style."""
        names = (attribute(style, "name") or "" for style in self.lineage("paragraph", name))
        own = (name for name in names if not re.fullmatch(r"P\d+", name))  # P1 is a local change
        return next(own, "").replace("_20_", " ")

    def _look(self, kind: str, name: str | None, around: Look) -> Look:
        def value(key: str) -> str | None:
            return self.inherited(kind, name, key, "text-properties")

        look = around
        if display := value("display"):
            look = look._replace(is_hidden=display == "none")
        if line := value("text-line-through-style"):
            look = look._replace(is_struck=line != "none")
        if position := value("text-position"):
            look = look._replace(script=_script(position.split()[0]))
        if font := value("font-name") or value("font-family"):
            face = attribute(self.get("font-face", font), "font-family")
            look = look._replace(font=(face or font).strip("'"))
        return look


def _script(height: str) -> Effect:
    if height == "sub" or height.startswith("-"):
        return "lowered"
    return "raised" if height.strip("0.%") else ""


def tag(element: Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


class Counter:
    """The numbers of one list, or of the headings. Ask for each item once, in order."""

    def __init__(self, style: Element | None) -> None:
        levels = () if style is None else style
        self._levels = {integer(level, "level") - 1: level for level in levels}
        self._numbers: dict[int, int] = {}

    def marker(self, depth: int, start: str | None = None) -> str:
        level = self._levels.get(depth)
        if level is None or tag(level) not in ("list-level-style-number", "outline-level-style"):
            return "-"
        self._numbers = {upper: n for upper, n in self._numbers.items() if upper <= depth}
        following = self._numbers.get(depth, integer(level, "start-value", 1) - 1) + 1
        self._numbers[depth] = int(start) if start else following
        if not attribute(level, "num-format"):
            return ""
        first = max(0, depth + 1 - integer(level, "display-levels", 1))
        label = ".".join(filter(None, self._spelled(range(first, depth + 1))))
        before, after = (attribute(level, key) or "" for key in ("num-prefix", "num-suffix"))
        return f"{before}{label}{after}".strip()

    def _spelled(self, depths: range) -> Iterator[str]:
        for depth in depths:
            level = self._levels.get(depth)
            number = self._numbers.setdefault(depth, integer(level, "start-value", 1))
            yield spelled(number, _NUMERALS.get((attribute(level, "num-format") or "")[:1], ""))
