"""Numbers as a table prints them, and the scales and units that its captions declare."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from core.text.figures import find_figures
from core.text.numerals import SCALES, plain
from core.text.tokens import term_set
from core.text.units import CURRENCIES, CURRENCY_SIGNS, UNITS, is_measured, unit_of


class Printed(NamedTuple):
    value: float
    step: float  # the place of its last digit
    unit: str = ""
    is_whole: bool = False  # it names its own scale or unit, as "$1.2 billion" does


class Declared(NamedTuple):
    """What "in millions of euros" or 单位：万元 says. None and "" where it says nothing."""

    scale: float | None = None
    unit: str = ""
    share_scale: float | None = None


_SIGN = "|".join(map(re.escape, CURRENCY_SIGNS))
_PLAIN_CELL = re.compile(
    rf"(?P<before>[-+(]? ?)(?P<sign>{_SIGN})? ?(?P<after>[-+(]?) ?"
    r"(?P<digits>\d{1,3}(?:[, ]\d{3})+|\d*)(?:\.(?P<decimals>\d+))? ?\)? ?(?P<percent>%?) ?\)?",
    re.IGNORECASE,
)
_NOTE_MARKS = re.compile(
    r"(?<=[^\s$(-]) ?(?:\^[\w,()*]+|\((?:\d|[a-z])\)|\[\d+\]|[*†‡]+| ?± ?[\d.]+)"
)
_NOTE = re.compile(r"[(（](?:(?:see )?notes? |附[注註])[^()（）]*[)）]", re.IGNORECASE)
_NUMBERING = re.compile(
    r"^(?:[一二三四五六七八九十]+、|[(（][一二三四五六七八九十\d]+[)）]|\d+[.、](?!\d))?(?:(?:其中"
    r"|[加减減])[:：])?"
)
_BRACKETS = re.compile(r"[(（][^()（）]{1,70}[)）]")
_POWER_OF_TEN = re.compile(r"(-?\d{1,3}(?:\.\d{1,9})?)(?: ?[.×x*] ?10\^|[eE])([-+]?\d\d?)")
_MAY_DECLARE = re.compile(r"[(（]|illion|housand|[单單]位")
_MOVED = re.compile(r"(?:上升|增加|提高|增长|(?P<down>下降|减少|降低))了? ?")
_SCALE = re.compile(
    rf"(?:\bin |\(|^|(?:{_SIGN}|\b(?:dollars|euros))[ ,]*|, )"
    r"(?P<word>thousand|million|billion)s?\b(?! (?:of )?(?:people|customers|users))"
    rf"|(?P<zeros>['’$(]000s?\b(?!,))|(?<![a-z])(?:{_SIGN})[ '’]?(?P<letter>m|mn|bn|k)\b"
    r"|(?:单位 ?[:：]? ?|\(|/ ?|^|人民币|港币)[^\W\d百千万亿]{0,4}?(?P<han>[百千万亿]{1,2})"
    r"(?![分米克瓦])(?=[一-鿿]{0,4}(?:[)\s,，、;；]|$))",
    re.IGNORECASE | re.MULTILINE,
)
_LETTER_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9}
_SHARES_IN = re.compile(r"shares?\b[^.)]{0,50}?\bin (thousand|million)s", re.IGNORECASE)
_BUT_SHARES = re.compile(r"except\b[^.)]{0,30}?(?<!per )(?<!per-)(?<!per common )\bshares?\b", re.I)
SCALE_NOTE = re.compile(
    r"\([^()\n]{0,60}\bin (?:thous|[mb]illi)[^()\n]{0,90}\)|[单單]位 ?[:：].{1,12}"
    r"|(?:amounts|figures) [\w ]{0,30}in \w+s\b[\w ]{0,20}",
    re.IGNORECASE,
)
_EXCEPT = re.compile(r"\b(?:thousand|[mb]illion)s?\b[^.)]{0,30}?\bexcept ([^.)\n]+)", re.IGNORECASE)
_CURRENCY = re.compile(
    "|".join(
        rf"(?<![a-z]){re.escape(spelling)}s?(?![a-z])" if spelling[0].isascii() else spelling
        for spelling in sorted(UNITS, key=len, reverse=True)
        if UNITS[spelling][0] in CURRENCIES and UNITS[spelling][1] == 1 and spelling != "元"
    )
    + r"|(?:(?<=[(:： 百千万亿])|^)元|(?<![a-z])\$",
    re.IGNORECASE,
)
_BRACKETED_UNIT = re.compile(
    r"(?:\((?:in )?|单位 ?[:：] ?)(?:[百万亿]|千(?![克米瓦])){0,2}"  # the 千 of 千克 is no scale
    r"([^()\s][^()\n]{0,24}?)(?:\)|$)",
    re.M,
)


@lru_cache(maxsize=20_000)
def read_cell(text: str) -> Printed | None:
    """The number in a cell, or None if it holds words, a dash or nothing."""
    if power := _POWER_OF_TEN.fullmatch(plain(text)):
        number, scale = Decimal(power[1]), 10.0 ** int(power[2])
        return Printed(float(number) * scale, 10.0 ** int(number.as_tuple().exponent) * scale)
    text = _NOTE_MARKS.sub("", plain(text).strip("* "))
    if match := _PLAIN_CELL.fullmatch(text):
        if not (match["digits"] or match["decimals"]):
            return None
        decimals = match["decimals"] or ""
        value = float(re.sub("[, ]", "", match["digits"]) + "." + (decimals or "0"))
        is_negative = (match["before"] + match["after"]).strip()[:1] in ("-", "(")
        unit = match["percent"] or UNITS.get((match["sign"] or "").lower(), ("",))[0]
        return Printed(-value if is_negative else value, 10.0 ** -len(decimals), unit)
    return _read_with_unit(text) if len(text) < 30 and re.search(r"\d", text) else None


def _read_with_unit(text: str) -> Printed | None:
    moved = _MOVED.match(text)
    rest = text[moved.end() if moved else 0 :].strip("()+ ")
    amounts = find_figures(rest)
    if len(amounts) != 1 or (amount := amounts[0]).low != amount.high or amount.unit == "rank":
        return None
    if amount.start > 0 or len(rest) - amount.end > (not rest.isascii()):
        return None
    amount = amount.as_written
    is_negative = text.startswith("(") or (moved and moved["down"])
    return Printed(-amount.low if is_negative else amount.low, amount.step, amount.unit, True)


@lru_cache(maxsize=20_000)
def declared_in(text: str) -> Declared:
    text = plain(text)
    scale = None
    if match := _SCALE.search(text):
        scale = _LETTER_SCALES.get((match["letter"] or "").lower(), 1e3 if match["zeros"] else 1.0)
        for word in [match["word"].lower()] if match["word"] else match["han"] or "":
            scale *= SCALES[word]
    shares = _SHARES_IN.search(text)
    share_scale = SCALES[shares[1].lower()] if shares else 1.0 if _BUT_SHARES.search(text) else None
    if currency := _CURRENCY.search(text):
        spelling = currency[0].lower()
        unit = unit_of(spelling)[0]
        return Declared(scale or (1.0 if spelling == "元" else None), unit, share_scale)
    for spelled in _BRACKETED_UNIT.findall(text):
        if (known := unit_of(spelled))[0]:
            if is_measured(known[0]):
                return Declared(scale or 1.0, spelled, share_scale)
            return Declared((scale or 1.0) * known[1], known[0], share_scale)
        if spelled in ("股", "人", "户", "个", "家", "shares"):
            return Declared(scale or 1.0, "count", scale or 1.0)
    return Declared(scale, "", share_scale)


def excepted_in(text: str) -> list[frozenset[str]]:
    """The terms of each thing that "in millions, except…" leaves out of the scale."""
    listed = (one for clause in _EXCEPT.findall(text) for one in re.split(",| and ", clause))
    return [named for one in listed if (named := naming_terms(one))]


def naming_terms(text: str) -> frozenset[str]:
    return term_set(text) - term_set("data amounts information count number")


def declared_by_label(label: str) -> Declared:
    """A row says its unit in brackets or with its scale. "Euro notes" are not in euros."""
    return declared_in(label) if _MAY_DECLARE.search(label) else Declared()


def first_declared(nearest_first: list[Declared]) -> Declared:
    return Declared(
        next((one.scale for one in nearest_first if one.scale), None),
        next((one.unit for one in nearest_first if one.unit), ""),
        next((one.share_scale for one in nearest_first if one.share_scale), None),
    )


@lru_cache(maxsize=20_000)
def bare_label(text: str) -> str:
    """A label or header without its numbering, note marks, scale and unit."""

    def unless_declared(brackets: re.Match[str]) -> str:
        is_declared = declared_in(brackets[0]) != Declared() and "$" not in brackets[0][2:]
        return "" if is_declared or "填列" in brackets[0] else brackets[0]

    text = _NOTE.sub("", _NOTE_MARKS.sub("", _NUMBERING.sub("", text)))
    return " ".join(_BRACKETS.sub(unless_declared, text).split()).strip(" *:：/,-–—")
