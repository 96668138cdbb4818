"""The parts of a report that mention everything and say nothing, unless one asks for them."""

import re
from typing import NamedTuple

from core.study.passages import Passage
from core.text.tokens import fold


class Boilerplate(NamedTuple):
    name: re.Pattern[str]  # as a heading or a question would call it
    wording: re.Pattern[str]  # what gives it away under any heading


def _kind(name: str, wording: str) -> Boilerplate:
    return Boilerplate(re.compile(name), re.compile(wording, re.MULTILINE))


_KINDS = (
    _kind(
        r"\bcontents\b|\bindex to\b|目\s*录",
        r"^\| (?:item|note|part) \d+[a-c]?\.? \|.*\| \d{1,3} \|$|^\|.*\| (?:\w+ )?page \|$"
        r"|(?:\. ?){6}\s*\d+$",
    ),
    _kind(
        r"\bexhibits?\b|备查文件",
        r"incorporated (?:herein )?by reference|filed (?:herewith|as exhibit)|\bxbrl\b",
    ),
    _kind(
        r"\bsign(?:atures?|ed)\b|\bcertifi(?:cations?|ed)\b|power of attorney|签[字名署]",
        r"/s/|\bduly (?:caused|authorized)|certifying officer|\bcertify that\b|\bcheck mark\b"
        r"|exact name of registrant",
    ),
    _kind(
        r"forward.looking|cautionary|safe harbou?r|disclaimer|前瞻性|重要提示|免责声明",
        r"forward.looking statements?|differ materially|前瞻性陈述|虚假记载|不存在虚假",
    ),
    _kind(
        r"\bauditor|accounting firm|audit (?:opinion|matter|report)|审计(?:报告|意见|师)|核数师",
        r"\bwe (?:have |also )*audited\b|\bour audits?\b|in our opinion|我们审计了|我们的审计",
    ),
    _kind(
        r"accounting (?:standard|pronouncement|guidance)|会计准则|报告准则",
        r"\b(?:fasb|iasb)\W* issued\b|early adoption",
    ),
    _kind(
        r"^\W*(?:references|bibliography)\W*$|参考文献", r"\barxiv preprint\b|\bin proceedings of\b"
    ),
)


def is_boilerplate(passage: Passage, question: str = "") -> bool:
    heading, text, asked = fold(passage.chunk.heading), fold(passage.text), fold(question)
    found = [kind for kind in _KINDS if kind.name.search(heading) or kind.wording.search(text)]
    return bool(found) and not any(kind.name.search(asked) for kind in found)
