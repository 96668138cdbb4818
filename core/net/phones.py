"""Finds phone numbers. libphonenumber says what is one; how it is written says what may be one."""

import re
from collections.abc import Iterator
from functools import lru_cache

REGIONS = ("CN", "US", "HK", "TW", "GB", "SG", "JP", "DE", "FR", "AU")  # tried without a +
FEWEST_DIGITS, MOST_DIGITS = 7, 17
MOST_GROUPS = 7
_LABEL_CHARACTERS = 24

# Digits with what may stand between them in one number, or between several.
_RUN = re.compile(r"(?<![\dA-Za-z])(?<!\d\.)[+(]{0,2}\d+(?:[ ().-]{1,3}\d+)*+(?![A-Za-z]{2})")
_GROUP = re.compile(r"[+(]{0,2}\d+")
_DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+(?![\d.])")
_NORTH_AMERICAN = re.compile(r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}")
# Ways of writing that no amount has, or that are all but certainly a phone number's.
_SHAPES = {
    re.compile(r"(?:(?:00)?86[ -]?)?1\d\d[ -]?\d{4}[ -]?\d{4}"): ("CN",),
    re.compile(r"(?:1 )?\(?\d{3}\)?[ -]\d{3}[ -]\d{4}"): ("US",),
    re.compile(r"\(?0[1-9](?:[ ()-]*\d){5,7}[ -]?\d{3}"): ("CN", "TW", "GB", "JP", "DE", "AU"),
    re.compile(r"00[1-9][\d ()-]*\d{3}"): ("CN",),  # any country's, dialled from abroad
    re.compile(r"0\d(?:[ .]\d\d){4}"): ("FR",),
}
_LABEL = re.compile(
    r"(?:\b(?:tel|telephone|phone|mobile|cell|fax|call|whatsapp)(?: (?:no|number|me|us))?"
    r"(?: (?:is|at|on))?|(?:电话|電話|手机|手機|传真|傳真|座机|致电|致電)(?:号码?|號碼?)?[是为為]?)"
    r"\W{0,3}$",
    re.IGNORECASE,
)


def find_phones(text: str) -> Iterator[tuple[int, int]]:
    """The spans of phone numbers, in text whose full-width forms have been folded."""
    for run in _RUN.finditer(text):
        if len(run[0]) < FEWEST_DIGITS:
            continue
        groups = [group.span() for group in _GROUP.finditer(text, *run.span())]
        end = 0
        for index, (start, group_end) in enumerate(groups):
            joint = text[start - 1] if index else ""
            is_part = joint == "." or (joint == "-" and group_end - start < FEWEST_DIGITS)
            if start < end or is_part:  # of a decimal or a date
                continue
            is_labelled = bool(_LABEL.search(text[max(0, start - _LABEL_CHARACTERS) : start]))
            for _, last in reversed(groups[index : index + MOST_GROUPS]):  # the longest first
                first = start + (text[start] == "(" and ")" not in text[start:last])
                is_fraction = re.match(r"\.\d", text[last : last + 2])
                if not is_fraction and _is_phone(text[first:last], is_labelled):
                    yield first, (end := last)
                    break


@lru_cache(maxsize=4096)
def _is_phone(written: str, is_labelled: bool) -> bool:
    digits = sum(map(str.isdigit, written))
    if not FEWEST_DIGITS <= digits <= MOST_DIGITS or _DECIMAL.search(written):
        return False
    if _NORTH_AMERICAN.fullmatch(written):
        return True
    if is_labelled or written.lstrip("(").startswith("+"):
        return any(_is_valid(written, region) for region in REGIONS)
    shaped = (regions for shape, regions in _SHAPES.items() if shape.fullmatch(written))
    return any(_is_valid(written, region) for regions in shaped for region in regions)


def _is_valid(written: str, region: str) -> bool:
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written, region))
    except phonenumbers.NumberParseException:
        return False
