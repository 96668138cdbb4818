"""Turns the loosely typed fields of providers' replies into hits."""

import html
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta

from core.messages import storable
from core.reading.dates import first_date
from core.search.query import shorten
from core.search.result import Hit

LONGEST_TITLE = 300
LONGEST_SNIPPET = 1500

_INLINE_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|sub|sup|italic|bold|mark)\b[^<>]{0,200}>")
_BLOCK_TAG = re.compile(r"</?(?:p|br|h[1-6]|title|sec)\b[^<>]{0,200}>")
_DAYS = {"minute": 0, "hour": 0, "day": 1, "week": 7, "month": 30, "year": 365}
_DAYS |= {"分钟": 0, "小时": 0, "天": 1, "周": 7, "个月": 30, "年": 365}
_UNIX_TIME = re.compile(r"1[0-9]{9}(?:[0-9]{3}|\.[0-9]+)?")
_AGO = re.compile(rf"(\d{{1,3}}) ?({'|'.join(_DAYS)})(?:s? ago|前)")


def hit(
    url: object,
    title: object,
    snippet: object = None,
    published: object = None,
    author: object = None,
    metadata: Mapping[str, object] | None = None,
) -> Hit:
    """Any field may be None, and a date may be spelled in any usual way."""
    return Hit(
        url=plain(url).strip(),
        title=shorten(plain(title), LONGEST_TITLE),
        snippet=shorten(plain(snippet), LONGEST_SNIPPET),
        published=_date(plain(published).strip()[:60]),
        author=shorten(plain(author), LONGEST_TITLE),
        metadata={name: text for name, value in (metadata or {}).items() if (text := plain(value))},
    )


def plain(value: object) -> str:
    return "" if value is None else storable(str(value))


def without_markup(value: object) -> str:
    """For services that send HTML, escaped or not. A lone < in a formula stays."""
    return _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", html.unescape(plain(value))))


def _date(text: str) -> date | None:
    if ago := _AGO.fullmatch(text):
        return date.today() - timedelta(int(ago[1]) * _DAYS[ago[2]])
    if _UNIX_TIME.fullmatch(text):
        text = str(datetime.fromtimestamp(int(text[:10]), UTC))
    return first_date(text)
