"""The characters that the Symbol and Wingdings fonts show for their private codes."""

_FIRST = 0x20
_SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    + "‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
    + " " * 33
    + "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
)
_TICKS = {
    "wingdings2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
    "wingdings": {0x6F: "☐", 0x78: "☒", 0xA8: "☐", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
}


def symbol(font: str, code: int) -> str:
    """`code` may be in the private range from U+F000. A mere ornament becomes a bullet."""
    font, code = "".join(filter(str.isalnum, font.lower())), code & 0xFF
    if "symbol" in font:
        return _SYMBOL[code - _FIRST : code - _FIRST + 1]
    ticks = next((ticks for name, ticks in _TICKS.items() if name in font), {})
    return " " if code == _FIRST else ticks.get(code, "•")
