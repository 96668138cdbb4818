"""Joins runs of formatted text so that no figure changes: 10^6, ~~85~~ 60, −4.5%, 50 µg."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

Effect = Literal["", "raised", "lowered", "struck"]

UNKNOWN = "\ufffd"
_PRIVATE = 0xF000  # Office stores a symbol font's characters from here on
_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
    **dict(enumerate("‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼", 0x60)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵", 0xA0)),
    **dict(enumerate("ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xC0)),
    0xF1: "〉",
    0xF2: "∫",
}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {
        **dict.fromkeys((0x6C, 0x6E, 0x75, 0x76, 0x77, 0x9F, 0xA7, 0xD8), "•"),
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐"),
        **dict(enumerate("←→↑↓", 0xDF)),
        **dict(enumerate("←→↑↓", 0xE7)),
        **dict(enumerate("✗✓☒☑", 0xFB)),
        0x20: " ",
        0x28: "☎",
        0x2A: "✉",
        0x4A: "☺",
        0x4C: "☹",
        0x78: "☒",
    },
    "wingdings 2": {0x20: " ", 0x4F: "✗", 0x50: "✓", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
    "wingdings 3": {0x20: " ", 0x70: "▲", 0x71: "▼"},
}
_READS_THE_SAME = re.compile(r"st|nd|rd|th|TM|SM|[®™©°º*†‡]+|\[.*\]")


class Run(NamedTuple):
    text: str
    effect: Effect = ""


def symbol(font: str, code: int) -> str:
    """The character that Insert Symbol stored."""
    if code > 0xFF and code & 0xFF00 != _PRIVATE:
        return chr(code)
    table = _FONTS.get(font.lower())
    if table is None:
        return chr(code) if code < _PRIVATE else UNKNOWN
    return table.get(code & 0xFF, UNKNOWN)


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def in_font(text: str, font: str) -> str:
    """What the text shows as in this font: in Symbol, an m is a µ."""
    if not is_symbol_font(font):
        return text
    return "".join(c if c <= " " else symbol(font, ord(c)) for c in text)


def joined_runs(runs: Iterable[Run]) -> str:
    pieces: list[str] = []
    previous: Effect = ""
    for effect, same in groupby((run for run in runs if run.text), key=lambda run: run.effect):
        text = "".join(run.text for run in same)
        last = pieces[-1][-1] if pieces else ""
        if previous in ("raised", "lowered") and last.isdigit() and text[0].isdigit():
            pieces.append(" ")
        pieces.append(_marked(text, effect, follows_digit=last.isdigit()))
        previous = effect
    return "".join(pieces)


def _marked(text: str, effect: Effect, *, follows_digit: bool) -> str:
    words = text.strip()
    if effect == "struck" and words:
        return text.replace(words, f"~~{words}~~")
    if effect == "raised" and words and not _READS_THE_SAME.fullmatch(words):
        return text.replace(words, f"^{words}")
    return f"_{text}" if effect == "lowered" and follows_digit else text
