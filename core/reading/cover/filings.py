"""The cover of a filing with the US Securities and Exchange Commission, which has a fixed form."""

import re
from datetime import date

from core.messages import say
from core.reading.cover.authors import is_organisation
from core.reading.cover.front import Front, Identity
from core.reading.cover.periods import fiscal_quarter, fiscal_year
from core.reading.dates import first_date, full_dates

_KINDS = {
    "10-K": "Annual Report",
    "20-F": "Annual Report",
    "40-F": "Annual Report",
    "10-Q": "Quarterly Report",
    "8-K": "Current Report",
}
_FORM = re.compile(
    r"(?s:SECURITIES\s+AND\s+EXCHANGE\s+COMMISSION.{0,200}?)"
    r"\b(?i:form)\s+(\d\d?[-‑–][A-Z]|[SF]-\d\d?)(/A)?\b"
)
_REGISTRANT = re.compile(r"([^\n]{2,200}?)\s*\(?Exact name of (?:the )?registrant", re.IGNORECASE)
_FILE_NUMBER = re.compile(r".*file (?:number|no\b)\W*[\d-]+\W*", re.IGNORECASE)
_PERIOD_END = re.compile(
    r"for\s+the\s[\w\s-]{4,30}?\sended:?\s(.{6,30})", re.IGNORECASE | re.DOTALL
)
_REPORT_DATE = re.compile(r"date of report.{0,100}", re.IGNORECASE | re.DOTALL)
_SIGNATURE = re.compile(r"duly\s+caused\s+this\s+(?:annual\s+)?[Rr]eport\s.{0,500}", re.DOTALL)
_DATED = re.compile(r"(?:[A-Z][a-z]+\s\d\d?,|\d\d?\s[A-Z][a-z]+)\s+\d{4}")
_FORM_WITHIN = 1500  # characters from the start; further on, it is another document's exhibit


def read_filing(front: Front) -> Identity | None:
    """None for any other document."""
    form = _FORM.search(front.text[:_FORM_WITHIN])
    if not form:
        return None
    number = re.sub("[‑–]", "-", form[1])
    registrant = _as_in_prose(_registrant(front), front.whole_text)
    period = _period(number, front)
    published, origin = _signed(front.whole_text), say("the signature")
    if not published and (stated := _REPORT_DATE.search(front.text)):
        published, origin = first_date(stated[0]), say("the cover page")
    name = f"Form {number}{form[2] or ''}"
    words = [registrant, _KINDS.get(number, name), period or str(published or "")]
    title = " ".join(filter(None, words)) + (f" ({name})" if number in _KINDS else "")
    return Identity(title, registrant, period, published, origin if published else "")


def _signed(text: str) -> date | None:
    """Exhibits with dates of their own follow the signature, so its date must stand close."""
    signature = _SIGNATURE.search(text)
    dated = signature and _DATED.search(signature[0])
    return first_date(" ".join(dated[0].split())) if dated else None


def _registrant(front: Front) -> str:
    if named := _REGISTRANT.search(front.text):
        return _FILE_NUMBER.sub("", named[1])
    lines = (_FILE_NUMBER.sub("", line.text) for line in front.cover)
    return next((line for line in lines if is_organisation(line) and "EXCHANGE" not in line), "")


def _as_in_prose(name: str, text: str) -> str:
    """A cover prints the name in capitals, and small capitals break its words up.

    The report's own sentences show how it is written.
    """
    if not name.isupper():
        return name
    spellings = re.finditer(r"\s?".join(map(re.escape, "".join(name.split()))), text, re.IGNORECASE)
    usual = (found[0] for found in spellings if not found[0].isupper() and not found[0].islower())
    return " ".join(next(usual, name).split())


def _period(form: str, front: Front) -> str:
    stated = _PERIOD_END.search(front.text)
    ends = full_dates(" ".join(stated[1].split())) if stated else []
    if ends and form == "10-Q":
        return fiscal_quarter(ends[0], front.whole_text)
    if ends and _KINDS.get(form) == "Annual Report":
        return str(fiscal_year(ends[0], front.whole_text))
    return ""
