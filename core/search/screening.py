"""Drops adverts, empty hits and what the filters exclude. Providers are not trusted to."""

import re

from core.errors import SiftdeskError
from core.messages import say
from core.net.guard import page_url
from core.ranking.fusion import on_sites
from core.search.result import Filters, Hit
from core.text.tokens import HAN, fold, is_chinese

_ADVERT_SITES = ("doubleclick.net", "googleadservices.com", "googlesyndication.com")
_ADVERT_URL = re.compile(
    r"https?://(?:\w+\.)?(?:(?:bing|google)\.com/(?:aclick|aclk|pagead/)|duckduckgo\.com/y\.js"
    r"|baidu\.com/baidu\.php|sogou\.com/bill_cpc|(?:search\.)?yahoo\.com/(?:cbclk|rdclks))"
)
# A label set off from the title, so that an article about advertising stays.
_LABEL = r"(?:Ad|Sponsored|Advertisement|广告|廣告|推广|推廣|赞助)"
_ADVERT_LABEL = re.compile(
    rf"^{_LABEL} ?[·•|｜]|[·•] ?{_LABEL}$|^[\[【(（]{_LABEL}[\]】)）]|[\[【]{_LABEL}[\]】]$"
)


def is_web_address(url: str) -> bool:
    try:
        return bool(page_url(url))
    except SiftdeskError:
        return False


def objection(hit: Hit, filters: Filters) -> str:
    """Why the hit is left out, or an empty string."""
    if not (hit.title or hit.snippet):
        return say("It has no title and no text.")
    if hit.source_type == "web" and (reason := _web_objection(hit, filters)):
        return reason
    if (day := hit.published) and not (filters.since or day) <= day <= (filters.until or day):
        return say("Its date, {date}, is outside the range.", date=day)
    text = f"{hit.title} {hit.snippet}"
    has_chinese = re.search(f"[{HAN}]", text)
    if (filters.language == "zh" and not has_chinese) or (
        filters.language == "en" and is_chinese(text)
    ):
        return say("It is in another language.")
    labels = {fold(name): fold(value) for name, value in hit.metadata.items()}
    for name, values in filters.metadata.items():
        if fold(name) in labels and labels[fold(name)] not in map(fold, values):
            return say("Its {name} is not {value}.", name=name, value=" / ".join(values))
    return ""


def _web_objection(hit: Hit, filters: Filters) -> str:
    if not is_web_address(hit.url):
        return say("It has no web address.")
    is_labelled = _ADVERT_LABEL.search(hit.title) or _ADVERT_LABEL.match(hit.snippet)
    if is_labelled or _ADVERT_URL.match(hit.url) or on_sites(hit.url, _ADVERT_SITES):
        return say("It is an advert.")
    if on_sites(hit.url, filters.exclude_sites):
        return say("Its site is excluded.")
    if filters.include_sites and not on_sites(hit.url, filters.include_sites):
        return say("Its site is not among those to search.")
    return ""
