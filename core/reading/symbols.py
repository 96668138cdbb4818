"""The characters that the Symbol and Wingdings fonts show for their codes."""

_UNKNOWN = "\ufffd"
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
    "wingdings2": {
        0x20: " ",
        0x4F: "✗",
        0x50: "✓",
        0x51: "☒",
        0x52: "☑",
        0x53: "☒",
        0x54: "☒",
        0xA3: "☐",
    },
    "wingdings3": {0x20: " ", 0x70: "▲", 0x71: "▼"},
}


def symbol(font: str, code: int) -> str:
    """In a PDF, where a font's name has additions. A mere ornament becomes a bullet."""
    font = "".join(filter(str.isalnum, font.lower()))
    table = next((_FONTS[name] for name in reversed(_FONTS) if name in font), {0x20: " "})
    return table.get(code & 0xFF, "•")


def inserted_symbol(font: str, code: int) -> str:
    """The character that Insert Symbol stored in an Office file."""
    if code > 0xFF and code & 0xFF00 != _PRIVATE:
        return chr(code)
    if table := _table(font):
        return table.get(code & 0xFF, _UNKNOWN)
    return chr(code) if code < _PRIVATE else _UNKNOWN


def is_symbol_font(font: str) -> bool:
    return bool(_table(font))


def in_font(text: str, font: str) -> str:
    """What the text shows as in this font: in Symbol, an m is a µ."""
    if not is_symbol_font(font):
        return text
    return "".join(c if c < " " or c.isspace() else inserted_symbol(font, ord(c)) for c in text)


def _table(font: str) -> dict[int, str] | None:
    return _FONTS.get(font.lower().replace(" ", ""))
