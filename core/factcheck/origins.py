"""Groups sources that are not independent: by publisher, by copied text and by credit lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from ipaddress import ip_address
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import SplitResult, parse_qs, urlsplit

from core.factcheck.case import Origin
from core.factcheck.credits import credits_in, outlet
from core.messages import say
from core.ranking.fusion import on_sites
from core.text.duplicates import shingles
from core.text.tokens import fold, is_chinese
from core.types import Document

if TYPE_CHECKING:
    from tldextract import TLDExtract

COPIED = 0.6  # the share of the shorter text that must recur in the other

_REPOSITORIES = """arxiv.org biorxiv.org medrxiv.org ssrn.com doi.org ncbi.nlm.nih.gov europepmc.org
    openalex.org semanticscholar.org researchgate.net zenodo.org osf.io cnki.net""".split()  # noqa: SIM905
_ACCOUNT_IN_PATH = ("x.com", "twitter.com", "medium.com", "github.com", "weibo.com", "t.me")
_ACCOUNT_IN_HOST = ("substack.com", "wordpress.com")
_PLATFORMS = """mp.weixin.qq.com zhihu.com baijiahao.baidu.com toutiao.com youtube.com bilibili.com
    facebook.com linkedin.com reddit.com xueqiu.com csdn.net""".split()  # noqa: SIM905
_AUTHOR_BREAK = re.compile(r"[,;，；、&]| and | et al\.?")


class _Tie(NamedTuple):
    """Documents that share a key are one origin."""

    key: str
    name: str
    reason: str


def group_origins(documents: Sequence[Document], quoted: Mapping[str, str]) -> list[Origin]:
    """`quoted` holds the passages in use by document id; "Reuters reported" counts only there."""
    leader = list(range(len(documents)))
    reasons: list[tuple[int, str]] = []

    def find(index: int) -> int:
        while leader[index] != index:
            index = leader[index]
        return index

    def merge(earlier: int, later: int, why: str) -> None:
        first, second = sorted((find(earlier), find(later)))
        if first != second:
            leader[second] = first
            one, other = documents[later], documents[earlier]
            if not one.url or one.url != other.url:
                message = say(
                    "{one} goes with {other}: {why}", one=_label(one), other=_label(other), why=why
                )
                reasons.append((later, message))

    ties = [list(_ties(document, quoted.get(document.id, ""))) for document in documents]
    holders: dict[str, tuple[int, _Tie]] = {}
    for index, own in enumerate(ties):
        for tie in own:
            earlier, first = holders.setdefault(tie.key, (index, tie))
            merge(earlier, index, tie.reason if tie is not own[-1] else first.reason)
    for earlier, later in combinations(range(len(documents)), 2):
        ours, theirs = _shingles(documents[earlier].text), _shingles(documents[later].text)
        share = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
        if share >= COPIED:
            why = say("{share}% of the text is the same.", share=round(share * 100))
            merge(earlier, later, why)

    origins: dict[int, Origin] = {}
    for index, document in enumerate(documents):
        origin = Origin(name=ties[index][0].name, document_ids=[])
        origins.setdefault(find(index), origin).document_ids.append(document.id)
    for index, reason in reasons:
        origins[find(index)].reasons.append(reason)
    return list(origins.values())


def _label(document: Document) -> str:
    return document.url or document.name


@lru_cache(maxsize=256)  # the claims of one draft are checked against the same documents
def _shingles(text: str) -> frozenset[int]:
    # Two reports of one fact share its names and figures, which take more characters than words.
    return shingles(text, 7 if is_chinese(text) else 5)


def _ties(document: Document, quoted: str) -> Iterator[_Tie]:
    """Credits come first, since they name the origin best. The publisher is last."""
    for name in credits_in(document, quoted):
        yield _Tie(outlet(name), name, say("both go back to {name}.", name=name))
    try:
        address = urlsplit(document.url)
    except ValueError:
        address = urlsplit("")
    if address.scheme in ("http", "https") and address.hostname:
        yield from _publisher(document, address, address.hostname.rstrip("."))
    else:
        yield _Tie(document.url or document.id, document.name, say("they are the same file."))


def _publisher(document: Document, address: SplitResult, host: str) -> Iterator[_Tie]:
    if on_sites(document.url, _REPOSITORIES):
        for author in filter(None, map(str.strip, _AUTHOR_BREAK.split(document.author))):
            if " " in author or is_chinese(author):  # a surname or initials alone say too little
                key = " ".join(sorted(re.findall(r"\w+", fold(author))))
                yield _Tie(key, author, say("both have the author {name}.", name=author))
        paper = re.sub(r"^/(?:abs|pdf|html)/|(?:v\d+)?(?:\.pdf)?/?$", "", address.path)
        yield _Tie(_domain(host) + paper, document.name, say("they are the same paper."))
    elif account := _account(document, address, host):
        reason = say("both come from the account {name}.", name=account)
        yield _Tie(outlet(account), account, reason)
    else:
        domain = _domain(host)
        yield _Tie(outlet(domain), domain, say("both are published on {name}.", name=domain))


def _account(document: Document, address: SplitResult, host: str) -> str:
    """Empty off platforms, and where the account is unknown: such pages go by their domain."""
    if on_sites(document.url, _ACCOUNT_IN_HOST):
        return host
    if on_sites(document.url, _ACCOUNT_IN_PATH):
        return address.path.strip("/").removeprefix("u/").partition("/")[0].lstrip("@")
    if on_sites(document.url, _PLATFORMS):
        return document.author or parse_qs(address.query).get("__biz", [""])[0]
    return ""


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)


def _domain(host: str) -> str:
    try:
        return str(ip_address(host))
    except ValueError:
        return _suffixes()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])
