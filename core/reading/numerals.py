"""The number of a heading or a list item, in letters or in Roman or Chinese numerals."""

from collections.abc import Iterator

_ROMAN = {
    1000: "m",
    900: "cm",
    500: "d",
    400: "cd",
    100: "c",
    90: "xc",
    50: "l",
    40: "xl",
    10: "x",
    9: "ix",
    5: "v",
    4: "iv",
    1: "i",
}
_LARGEST_SPELLED = 3999
_SEQUENCES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}


def spelled(number: int, style: str) -> str:
    """`style` is Word's name for the numerals, such as lowerRoman."""
    if style == "none":
        return ""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style.endswith(("Roman", "Letter")):
        rounds, letter = divmod(number - 1, 26)
        text = (
            "".join(_roman(number)) if "Roman" in style else chr(ord("a") + letter) * (rounds + 1)
        )
        return text.upper() if style.startswith("upper") else text
    if style.startswith(("chinese", "taiwanese", "japaneseCounting", "ideographDigital")):
        from cn2an import an2cn

        return str(an2cn(number, "up" if "Legal" in style else "low"))
    return _SEQUENCES.get(style, "")[number - 1 : number] or str(number).zfill(
        2 if style == "decimalZero" else 1
    )


def _roman(number: int) -> Iterator[str]:
    for value, letters in _ROMAN.items():
        times, number = divmod(number, value)
        yield letters * times
