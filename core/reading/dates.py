"""Publication dates."""

import re
from datetime import date

from core.text.dates import find_dates

# Stamps that programs write, and the same date as prose spells it.
_STAMPS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"(?<!\w)((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d)", r"\1-\2-\3"),  # 20240305
        (r"\b(\d{4}) ?[-/.] ?(\d\d?) ?[-/.] ?(?=\d)", r"\1-\2-"),  # 2024. 3. 5
        (r"\b(\d{4}) ([A-Z][a-z]{2,8}) (\d\d?)\b(?!,? \d{4})", r"\3 \2 \1"),  # 2024 Mar 5
        (r"\b(\d\d?)-([A-Za-z]{3,9})-(\d{4})\b", r"\1 \2 \3"),  # 5-Mar-2024
    )
]
_YEAR = re.compile(r"(?:19|20)\d\d|[〇○零九].{1,2}年")


def full_dates(text: str) -> list[date]:
    """The dates that state their day, month and year. 01/02/2024 is ambiguous, and is left out."""
    for stamp, spelling in _STAMPS:
        text = stamp.sub(spelling, text)
    return [
        found.days[0]
        for found in find_dates(text)
        if found.day and found.days and not found.ambiguous
        if _YEAR.search(text, found.start, found.end)
    ]


def first_date(text: str) -> date | None:
    """The first full date that is not after today."""
    return next((found for found in full_dates(text) if found <= date.today()), None)
