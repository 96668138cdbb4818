"""Numbers as they are spelled: in digits, in English words and in Chinese characters."""

import re
from typing import NamedTuple

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；："}
_PLAIN = _FULL_WIDTH | str.maketrans(
    "萬億兩點個歲噸釐裏裡歐幣圓鎊鐘時週過約將餘於達滿紀號後頃畝攝華國韓臺屆條種層間場項輛隻張戶"
    "顆負為冊縣隊級·￥−–—\u00a0\u202f\u2009",
    "万亿两点个岁吨厘里里欧币元镑钟时周过约将余于达满纪号后顷亩摄华国韩台届条种层间场项辆只张户"
    "颗负为册县队级.¥---   ",
)

SCALES = {
    "hundred": 1e2, "thousand": 1e3, "million": 1e6, "mn": 1e6, "mln": 1e6, "billion": 1e9,
    "bn": 1e9, "bln": 1e9, "trillion": 1e12, "tn": 1e12, "lakh": 1e5, "crore": 1e7, "dozen": 12,
    "百": 1e2, "千": 1e3, "万": 1e4, "亿": 1e8,
}  # fmt: skip
_WORDS = {
    word: value
    for value, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "  # noqa: SIM905
        "fifteen sixteen seventeen eighteen nineteen".split()
    )
} | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70}
_WORDS |= {"eighty": 80, "ninety": 90}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905

HAN_DIGIT = "[零〇一二两三四五六七八九十]"
_HAN_NUMBER = rf"{HAN_DIGIT}[零〇一二两三四五六七八九十百千万亿]{{0,18}}+"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,3}(?: 000){1,4}(?!\d)|\d{1,18}+)(?:\.\d{1,12}+)?+"
_WORD = "(?:" + "|".join(sorted(_WORDS, key=len, reverse=True)) + r")(?![a-z])"
_SCALE = "(?:" + "|".join(scale for scale in SCALES if scale.isascii()) + r")(?![a-z])"
# For use with re.IGNORECASE, on text that has been through `plain`.
NUMBER = (
    rf"(?:{_DIGITS}(?: ?[多余]?[百千万亿]{{1,3}}+(?![米克瓦卡])(?:\d{{1,4}}[千万](?!米))?"
    rf"(?:(?<=万)\d{{3,4}}(?!\d))?| ?[万亿]{{1,2}}+|[ -]?{_SCALE})?+"
    rf"|{_HAN_NUMBER}(?:点[零〇一二三四五六七八九]{{1,6}}+)?(?:[多余]?[万亿]{{1,2}})?"
    rf"|(?:{_WORD}|(?:half )?an?(?= {_SCALE}))"
    rf"(?:[ -]{_SCALE}(?:(?<=hundred) and(?= {_WORD}))?|(?<=ty)[ -]{_WORD}"
    rf"|(?<=and|red|ion) {_WORD}){{0,8}}+)"
)
_PIECE = re.compile(r"([\d.]+)([^\d.]*)")
_SCALE_WORD = re.compile("|".join(SCALES))


class Number(NamedTuple):
    value: float
    step: float  # the place of the last digit written: 100,000 for "3.2 million"
    scale: float = 1


def plain(text: str) -> str:
    """Full-width and Traditional forms of what figures are made of, at the same offsets."""
    return text.translate(_PLAIN)


def read_number(spelled: str) -> Number | None:
    """The value of a match of NUMBER, or None for characters that only look like one."""
    spelled = re.sub("[,多余]", "", spelled.lower())
    if spelled[0].isdecimal():
        return _read_digits(spelled.replace(" ", ""))
    return _read_english(spelled) if spelled[0].isascii() else _read_chinese(spelled)


def _scale(text: str) -> float:
    scale = 1.0
    for word in _SCALE_WORD.findall(text):
        scale *= SCALES[word]
    return scale


def _read_digits(spelled: str) -> Number:
    value, step, scale = 0.0, 1.0, 1.0
    for digits, rest in _PIECE.findall(spelled):  # more than one in 1亿2000万
        scale = _scale(rest)
        value += float(digits) * scale
        step = scale / 10 ** len(digits.partition(".")[2])
    return Number(value, step, scale)


def _read_english(spelled: str) -> Number:
    total = group = 0.0
    words = re.split("[ -]", spelled)
    for word in words:
        if word in _WORDS or word == "half":
            group += _WORDS.get(word, 0.5)
        elif word in ("hundred", "dozen"):
            group = (group or 1) * SCALES[word]
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
    scale = SCALES.get(words[-1], 1)
    return Number(total + group, scale, scale)


def _read_chinese(spelled: str) -> Number | None:
    import cn2an

    if re.search("[一二两三四五六七八九]{2}|^一十$", spelled.partition("点")[0]):
        return None  # 三四个 is "a few", and 九一八 is a name
    body = spelled.rstrip("万亿") if "点" in spelled else spelled
    try:
        value = float(cn2an.cn2an(body, "smart")) * _scale(spelled[len(body) :])
    except (ValueError, KeyError, IndexError):
        return None
    scale = _scale(spelled[len(spelled.rstrip("万亿")) :])
    return Number(value, scale / 10 ** len(body.partition("点")[2]), scale)
