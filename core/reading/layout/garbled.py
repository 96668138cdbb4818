"""Tells text from the nonsense that a font with a wrong or missing mapping gives."""

import re

_SHORTEST = 20  # characters, under which nothing can be told
_MEANINGLESS = "\x01\x03-\x08\x0b\x0c\x0e-\x1f\x80-\x9f\ue000-\uefff\uf100-\uf8ff\ufffd"
_ANY_MEANINGLESS = re.compile(f"[{_MEANINGLESS}]")
_INSIDE_WORDS = re.compile(rf"(?<=[\w{_MEANINGLESS}])[{_MEANINGLESS}]")
_HAN = re.compile("[\u3400-\u9fff]")
_ACCENTED = re.compile("[À-ÖØ-öø-ÿ]")
_PLAUSIBLE = re.compile(r"\W{0,2}(?:[^\W\d_]{2,}(?:['’/-][^\W\d_]+)*|\d[\d,./:-]*|[AIa])\W{0,3}")
_FIRST_COMMON, _LAST_COMMON = b"\xa4\x40", b"\xc6\x7e"  # the 5,401 frequent characters of Big5


def is_garbled(text: str, unmapped: float = 0) -> bool:
    """`unmapped` is the share of the characters for which the font gives no Unicode."""
    if len(text) < _SHORTEST:
        return False
    # Formulas have such characters too, for large brackets, but those stand alone.
    if odd := _ANY_MEANINGLESS.findall(text):
        inside = _INSIDE_WORDS.findall(text)
        if len(odd) > len(text) * 0.2 or (len(set(inside)) > 2 and len(inside) > len(text) * 0.015):
            return True
    if unmapped > 0.2:
        words = text.split()
        plausible = sum(len(word) for word in words if _PLAUSIBLE.fullmatch(word))
        return plausible < 0.7 * sum(map(len, words))
    if text.isascii():
        return False
    han = _HAN.findall(text)
    if len(han) >= _SHORTEST:
        sample = han[:: len(han) // 60 + 1]
        return sum(map(_is_common, sample)) < len(sample) * 0.6
    return len(_ACCENTED.findall(text)) > len(text) * 0.35


def _is_common(character: str) -> bool:
    """Whether it is in everyday use in Simplified or Traditional Chinese."""
    simplified, traditional = (character.encode(code, "ignore") for code in ("gb2312", "big5"))
    return b"\xb0" <= simplified < b"\xd8" or _FIRST_COMMON <= traditional <= _LAST_COMMON
