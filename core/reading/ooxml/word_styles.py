"""A Word file's styles, and the numbers that it gives to headings and list items."""

import re
from collections import defaultdict

from core.reading.numerals import spelled
from core.reading.ooxml.package import Element, attribute, integer, is_true

_HEADING = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_BODY_LEVEL = 9


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {attribute(one, "styleId"): one for one in styles.iterfind("style")}
        self._lineages: dict[str | None, list[Element]] = {}

    def lineage(self, style_id: str | None) -> list[Element]:
        """The style, then each that it is based on."""
        if style_id not in self._lineages:
            found: list[Element] = []
            style = self._styles.get(style_id) if style_id else None
            while style is not None and style not in found:
                found.append(style)
                style = self._styles.get(attribute(style.find("basedOn")) or "")
            self._lineages[style_id] = found
        return self._lineages[style_id]

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        """All that may set its properties, the strongest first."""
        return [paragraph, *self.lineage(attribute(paragraph.find("pPr/pStyle")))]


def inherited(sources: list[Element], path: str) -> Element | None:
    return next((found for one in sources if (found := one.find(path)) is not None), None)


def is_set(switch: Element | None) -> bool:
    return switch is not None and is_true(attribute(switch) or "1")


def heading_level(sources: list[Element]) -> int:
    """From 1, or 0 for body text."""
    for source in sources:
        if (outline := source.find("pPr/outlineLvl")) is not None:
            return (integer(outline) + 1) % (_BODY_LEVEL + 1)
        if named := _HEADING.fullmatch(attribute(source.find("name")) or ""):
            return int(named[1] or 1)
    return 0


class Numbering:
    """Counts as Word does. Ask for each paragraph once, in order."""

    def __init__(self, numbering: Element) -> None:
        self._lists = {attribute(one, "numId"): one for one in numbering.iterfind("num")}
        self._schemes = {
            attribute(one, "abstractNumId"): one for one in numbering.iterfind("abstractNum")
        }
        self._linked = {attribute(s.find("styleLink")): s for s in self._schemes.values()}
        self._counters: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        self._restarted: set[Element] = set()

    def marker(self, sources: list[Element]) -> tuple[int, str]:
        """The paragraph's depth in its list, and its number or "-". Outside a list, no marker."""
        own = self._lists.get(attribute(inherited(sources, "pPr/numPr/numId")) or "")
        scheme = (
            self._schemes.get(attribute(own.find("abstractNumId"))) if own is not None else None
        )
        if own is None or scheme is None:
            return 0, ""
        if style := attribute(scheme.find("numStyleLink")):
            scheme = self._linked.get(style, scheme)
        definitions = [*scheme.iterfind("lvl"), *own.iterfind("lvlOverride/lvl")]
        levels = {integer(level, "ilvl"): level for level in definitions}
        depth = _depth(sources, levels)
        if depth not in levels:
            return 0, ""
        counters = self._counters[scheme]
        self._restart(own, counters, depth)
        for upper in levels:
            if upper < depth:
                counters.setdefault(upper, integer(levels[upper].find("start")))
            elif upper > depth and integer(levels[upper].find("lvlRestart"), default=upper) > depth:
                counters.pop(upper, None)
        counters[depth] = counters.get(depth, integer(levels[depth].find("start")) - 1) + 1
        return depth, _label(levels, counters, depth)

    def _restart(self, own: Element, counters: dict[int, int], depth: int) -> None:
        """Lists of one scheme count on from each other, unless one names its own start."""
        for override in own.iterfind("lvlOverride"):
            start = override.find("startOverride")
            is_due = integer(override, "ilvl") == depth and override not in self._restarted
            if start is not None and is_due:
                self._restarted.add(override)
                counters[depth] = integer(start) - 1


def _depth(sources: list[Element], levels: dict[int, Element]) -> int:
    by_style = {attribute(level.find("pStyle")): depth for depth, level in levels.items()}
    for source in sources:
        if (given := source.find("pPr/numPr/ilvl")) is not None:
            return integer(given)
        if (style := attribute(source, "styleId")) and style in by_style:
            return by_style[style]
    return 0


def _label(levels: dict[int, Element], counters: dict[int, int], depth: int) -> str:
    level = levels[depth]
    if attribute(level.find("numFmt")) == "bullet":
        return "-"

    def number(match: re.Match[str]) -> str:
        upper = int(match[1]) - 1
        is_decimal = is_set(level.find("isLgl")) or upper not in levels
        style = "" if is_decimal else attribute(levels[upper].find("numFmt"))
        return spelled(counters.get(upper, 1), style or "")

    return re.sub(r"%(\d)", number, attribute(level.find("lvlText")) or "").strip()
