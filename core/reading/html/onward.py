"""Where a page sends its reader: to the page that replaced it, or to its own next page."""

import re
from itertools import islice

from lxml.html import HtmlElement

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.reading.markdown import web_links
from core.types import Gap

_REFRESH = re.compile(r"\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_LONGEST_DELAY = 15  # seconds; a later refresh ends a session or reloads the news
_NEXT = re.compile(r"\W*(?:next(?: page)?|下一?[页頁]|[后後]一?[页頁])\W*|[›»>→]", re.IGNORECASE)
_PAGE_COUNT = re.compile(
    r"\bpage (\d{1,4}) of (\d{1,4})\b|第 ?(\d{1,4}) ?[页頁]? ?[/，,] ?共? ?(\d{1,4}) ?[页頁]",
    re.IGNORECASE,
)
_PAGER_PIECES, _LONGEST_PAGER = 60, 200
_AFTER_A_SLUG = re.compile(r"(.*/[^/]*\w-\w[^/]*)/(\d\d?)")  # /wool-sale/2
# The part of an address that numbers a page. A bare number after a slash may be a story's.
_PAGE_NUMBER = re.compile(
    r"[?&](?:page|paged|pg|pn|page_?(?:no|num|index)|start)=\d+|[/_-]page[/_-]?\d+"
    r"|_\d\d?(?=\.s?html?$)",
    re.IGNORECASE,
)


class Moved(SiftdeskError):
    """The page only sends its reader on to `target`."""

    def __init__(self, target: str) -> None:
        message = say("The page only forwards to {url}. Read that address instead.", url=target)
        super().__init__(Cause.EMPTY, message)
        self.target = target


class LaterPages(Gap, frozen=True):
    """The text goes on at `url`, which is empty if the page's own address is unknown."""

    url: str = ""


def refresh_target(root: HtmlElement, base: str) -> str:
    """Where a meta refresh soon leads. One inside <noscript> only leads to a complaint."""
    for tag in root.xpath("//meta[@http-equiv and not(ancestor::noscript)]"):
        refresh = _REFRESH.match(tag.get("content", ""))
        if tag.get("http-equiv").lower() == "refresh" and refresh:
            target = _absolute(refresh[2], base) or refresh[2].strip()
            if int(refresh[1]) <= _LONGEST_DELAY and target != base:
                return target
    return ""


def later_pages(root: HtmlElement, base: str) -> LaterPages | None:
    """A link called "Next" often leads to another story, so the address or a count must agree."""
    for link in root.xpath("//a[@href] | //link[@href and @rel='next']"):
        label = " ".join(link.text_content().split())
        if "next" not in link.get("rel", "").split() and not _NEXT.fullmatch(label):
            continue
        target = _absolute(link.get("href"), base)
        if target == base.partition("#")[0] and base:
            continue
        if _is_counted(link) or _numbers_this_page(target or link.get("href"), base):
            message = say("The text goes on for more pages, which were not read.")
            return LaterPages(kind=Cause.PARTIAL, message=message, url=target)
    return None


def _is_counted(link: HtmlElement) -> bool:
    """Whether "Page 1 of 2" stands by the link."""
    for box in islice(link.iterancestors(), 3):
        beside = " ".join(" ".join(islice(box.itertext(), _PAGER_PIECES)).split())
        if count := _PAGE_COUNT.search(beside[:_LONGEST_PAGER]):
            number, total = (int(group) for group in count.groups() if group)
            return number < total
    return False


def _numbers_this_page(target: str, url: str) -> bool:
    """Whether the target is this address with a page's number. A saved page has no address."""
    target, url = (address.partition("#")[0].rstrip("/") for address in (target, url))
    if _PAGE_NUMBER.search(target):
        return not url or _without_number(target) == _without_number(url)
    numbered = _AFTER_A_SLUG.fullmatch(target)
    return bool(numbered and url in (numbered[1], f"{numbered[1]}/{int(numbered[2]) - 1}"))


def _without_number(address: str) -> str:
    return re.sub(r"\W+|index|s?html?$", "", _PAGE_NUMBER.sub("", address))


def _absolute(target: str, base: str) -> str:
    return next((link.url for link in web_links([(target, "")], base)), "")
