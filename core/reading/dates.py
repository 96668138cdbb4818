"""Publication dates."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(rf"(?<![a-z\d]){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?{_DAY}",
        rf"{_NAME} {_DAY},? {_YEAR}",
        rf"{_YEAR} {_NAME} {_DAY}",
        rf"{_DAY}[ -]{_NAME},?[ -]{_YEAR}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
    )
]


def first_date(text: str) -> date | None:
    """The first full date that is not after today. 01/02/2024 is ambiguous, and is passed over."""
    matches = (match for spelling in _SPELLINGS for match in spelling.finditer(text))
    for match in sorted(matches, key=lambda match: match.start()):
        parts = match.groupdict()
        month = int(parts.get("month") or _MONTHS.index(parts["name"].lower()) + 1)
        with suppress(ValueError):  # such as 2024-13-45
            if (found := date(int(parts["year"]), month, int(parts["day"]))) <= date.today():
                return found
    return None
