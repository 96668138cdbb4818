"""What a page says about itself: title, date, author and kind."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from html import unescape
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from core.messages import say, storable
from core.reading.dates import first_date

_DATE_TAGS = """article:published_time og:published_time citation_publication_date citation_date
    datepublished dc.date.issued dcterms.issued pubdate publishdate publish_date publish-date
    firstpublishedtime parsely-pub-date sailthru.date og:release_date dc.date dcterms.created date
    """.split()  # noqa: SIM905
_AUTHOR_TAGS = ("dc.creator", "author", "article:author", "byl", "parsely-author")
_THREAD_TYPE = re.compile(r"Discussion|QAPage|Discourse|Discuz|vBulletin|phpBB")
_THREAD_ADDRESS = re.compile(
    r"^https?://[^/]*(?:forum|bbs|tieba|discuss|community|answers)"
    r"|/(?:forums?|bbs|(?:show|view)?(?:thread|topic)s?|questions?|discussions?|comments|t)[/.?-]\w",
    re.IGNORECASE,
)
_THREAD_TITLE = re.compile(r"[-_|–] ?[^-_|]{0,20}(?:论坛|論壇|社区|贴吧|问答|\bForums?\b)")
_SITE_SUFFIX = re.compile(r"\s[-–—|·»]\s|\s?[_|｜]\s?|(?<=[^\x00-\x7f])--?(?=[^\x00-\x7f])")
_BYLINE = re.compile(
    r"^(?:By|BY|Written by):? ([A-Z][\w.'’-]+(?:,? (?:and )?[A-Z][\w.'’-]+){1,5})"
    r"|作者\s?[:：|/]\s?([^\W\d]{2,12})(?![\w:：])"
)
_WECHAT_TIME = re.compile(r"var ct ?= ?[\"'](\d{10})[\"']")
_CHINA = timezone(timedelta(hours=8))


class Metadata:
    """Made before the tree is cleared of scripts."""

    def __init__(self, root: HtmlElement, url: str) -> None:
        self._root, self._url = root, url
        self._tags: defaultdict[str, list[str]] = defaultdict(list)
        for tag in root.iter("meta"):
            name = tag.get("property") or tag.get("name") or tag.get("itemprop")
            if name and (content := _tidy(tag.get("content", ""))):
                self._tags[name.lower()].append(content)
        self._records = list(islice(_structured_data(root), 100))
        self._account = _tidy(root.xpath("string(id('js_name'))"))  # WeChat's
        self._sent = self._account and _WECHAT_TIME.search(root.text_content())
        types = [str(record.get("@type")) for record in self._records]
        types += [*self._tags["og:type"], *self._tags["generator"], *root.xpath("//@itemtype")]
        declared = " ".join(types)
        self._tab = _tidy(root.findtext(".//title") or "")
        self.is_thread = bool(
            _THREAD_TYPE.search(declared)
            or _THREAD_ADDRESS.search(url)
            or _THREAD_TITLE.search(self._tab)
        )
        self.is_article = bool(re.search(r"[Aa]rticle|BlogPosting", declared))
        self.is_for_subscribers = "locked" in self._tags["article:content_tier"] or any(
            str(record.get("isAccessibleForFree")).lower() == "false" for record in self._records
        )
        self.title = self._title()

    def published(self, lines: Sequence[str]) -> tuple[date | None, str]:
        """The date and where it was found. `lines` are the short ones that open the text."""
        for text, origin in self._dates(lines):
            if found := first_date(text[:200]):
                return found, origin
        return None, ""

    def author(self, lines: Sequence[str]) -> str:
        candidates = [
            [self._account],
            self._tags["citation_author"],
            *(self._names(record.get("author")) for record in self._records),
            *(self._tags[name] for name in _AUTHOR_TAGS),
            *([match[1] or match[2]] for line in lines if (match := _BYLINE.search(line))),
        ]
        for names in candidates:
            if names := [name for name in dict.fromkeys(names) if name and "://" not in name]:
                return "; ".join(names)[:300]
        return ""

    def _names(self, authors: object) -> list[str]:
        """An author is a name, a record, or a reference to a record."""
        names = []
        for author in _listed(authors)[:50]:
            if isinstance(author, dict):
                known = (r for r in self._records if r.get("@id", "") == author.get("@id"))
                author = author.get("name") or next(known, {}).get("name")
            names.append(_tidy(unescape(author)) if isinstance(author, str) else "")
        return names

    def _title(self) -> str:
        """The page's own headline, without the site's name."""
        stated = [*self._tags["citation_title"], *self._tags["og:title"], self._tab]
        headings = [_tidy(heading.text_content()).rstrip("¶") for heading in self._root.iter("h1")]
        full = next(filter(None, [*stated, *headings]), "")
        longest = max(_SITE_SUFFIX.split(full), key=len)
        opening = [h for h in headings if len(h) > len(longest) / 3 and full.startswith(h)]
        within = [h for h in headings if len(h) >= len(longest) and h in full]
        if best := max(within or opening, key=len, default=""):
            return best
        return full[: full.index(longest) + len(longest)] if full == self._tab else full

    def _dates(self, lines: Sequence[str]) -> Iterator[tuple[str, str]]:
        for record in self._records:
            yield str(record.get("datePublished")), say("structured data")
        for name in _DATE_TAGS:
            yield " ".join(self._tags[name]), say("meta tag {name}", name=name)
        if self._sent:
            yield str(datetime.fromtimestamp(int(self._sent[1]), _CHINA)), say("structured data")
        for element in self._root.xpath("//*[@itemprop='datePublished'] | //time[@pubdate]"):
            yield element.get("datetime") or element.text_content(), say("structured data")
        for line in lines:
            yield line, say("the line by the headline")
        for stamp in self._root.xpath("(//article//time/@datetime)[1]"):
            yield stamp, say("time element")
        path = re.sub(r"/((?:19|20)\d\d)[/-]?(\d\d)[/-]?(\d\d)(?=/)", r"/\1-\2-\3", self._url)
        yield path.partition("?")[0], say("the address")


def _structured_data(root: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):  # broken JSON says nothing about the page
            for record in _listed(json.loads(script.text or "", strict=False)):
                if isinstance(record, dict):
                    nested = [*_listed(record.get("@graph")), record.get("mainEntity")]
                    yield from (item for item in (record, *nested) if isinstance(item, dict))


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _tidy(text: str) -> str:
    """On one line, and free of the lone surrogates that JSON can spell."""
    return storable(" ".join(text[:2000].split())[:500])
