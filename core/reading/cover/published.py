"""The day on which a document says that it was issued."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from core.messages import say
from core.reading.cover.authors import is_organisation
from core.reading.cover.front import REPORT, Front, split_lines
from core.reading.dates import first_date

_LABELLED = re.compile(
    r"(?:^(?:(?:report|issue) )?dated?|(?:^|[,·|] )(?:published|issued|released)(?: on(?:line)?)?"
    r"|(?:publication|release) date|date of (?:issue|publication)"
    r"|(?:^|发布|发文|成文|报告|披露|公告)日期|发布时间) ?[:： ] ?(.{8,30})",
    re.IGNORECASE,
)
_DAY = (
    r"(?:[A-Z][A-Za-z]{2,8}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?(?:st|nd|rd|th)? [A-Za-z]{3,9},? "
    r"\d{4}|\d{4}[-/.]\d\d?[-/.]\d\d?|\w{4}年\w{1,2}月\w{1,3}日)"
)
_ALONE = re.compile(rf"[(（]?(?:[A-Z][a-z]+day,? )?{_DAY}(?:印发|发布)?[)）]?")
# "LAS VEGAS, February 8, 2023 – ", and the stamp in the margin of a preprint.
_DATELINE = re.compile(
    rf"^[A-Z][\w.,;' ]{{2,50}}?(?:, | ?[-–—]+ ?| \()({_DAY})\)? ?(?:[-–—:]|/PRN|\([A-Z ]+\))"
    rf"|\barXiv:\S+ \[\S+\] ({_DAY})",
    re.MULTILINE,
)
_OF_SOMETHING_ELSE = re.compile(
    r"(?:\b(?:ended|ending|of|at|to|on|by|from|until|effective|due)|截至|[:：])$", re.IGNORECASE
)
_CLOSING_CHARACTERS = 200


def find_published(front: Front) -> tuple[date | None, str]:
    """The date and where it was found. The end of the period reported on is no such date."""
    for text, origin in _candidates(front):
        if found := first_date(text):
            return found, origin
    return None, ""


def _candidates(front: Front) -> Iterator[tuple[str, str]]:
    on_cover = say("the cover page")
    cover = [line.simplified for line in front.cover if not line.in_table]
    for line in cover:
        if labelled := _LABELLED.search(line):
            yield labelled[1], on_cover
    if dateline := _DATELINE.search(front.text):
        yield dateline[1] or dateline[2], say("the dateline")
    is_report = any(REPORT.search(line) for line in cover)
    alone = [
        line
        for above, line in zip(["", *cover], cover, strict=False)
        if _ALONE.fullmatch(line) and not _OF_SOMETHING_ELSE.search(above)
    ]
    if len(set(alone)) == 1 and not (is_report and _ends_a_month(alone[0])):
        yield alone[0], on_cover
    closing = split_lines(front.whole_text[-_CLOSING_CHARACTERS:])[-2:]
    if len(closing) == 2 and _ALONE.fullmatch(closing[1].simplified):
        signer = closing[0].text.removesuffix("董事会").removesuffix("董事會")
        if is_organisation(signer):
            yield closing[1].simplified, say("the signature")


def _ends_a_month(text: str) -> bool:
    day = first_date(text)
    return day is not None and (day + timedelta(days=1)).day == 1
