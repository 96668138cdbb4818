"""Makes one hit of repeats, and remembers who found each."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from rapidfuzz import fuzz

from core.search.result import Hit
from core.text.duplicates import overlaps, shingles
from core.text.tokens import fold, terms
from core.types import digest

SAME_TEXT = 0.9  # the share of the shorter snippet that the other holds
SAME_TITLE = 70  # keeps apart the pages of a site that gives them all one description
EXCERPT_GAP = 40  # characters; a snippet this much shorter may lack some of the figures
SHORTEST_COPY = 8  # shingles; a shorter text may match by chance

_TRACKING = re.compile(
    r"utm_\w+|(?:g|d|fb|y|ms|tt|tw)cl(?:k)?id|[gw]braid|srsltid|mc_[ce]id|_ga|_gl|_hs\w+|igshid"
    r"|spm|spm_id_from|scm|vd_source|share_\w+|ref_src|ref_url|wfr|isappinstalled|ocid|cmpid|smid",
    re.IGNORECASE,
)
_MOBILE_LABELS = {"www", "m", "mobile", "wap", "3g", "amp"}
_DECISIVE = re.compile(r"\d+(?:[.,]\d+)*|\b(?:not?|never)\b|n['’]t\b|[不未没无非]")


def identity(hit: Hit) -> str:
    """Equal for addresses that differ only in tracking, scheme, mobile host or fragment."""
    try:
        parts = urlsplit(hit.url)
        labels, port = (parts.hostname or "").split("."), parts.port
    except ValueError:
        return digest(hit.url)
    if not parts.hostname:
        return digest(hit.url, hit.title, hit.snippet)
    host = [label for label in labels[:-2] if label not in _MOBILE_LABELS] + labels[-2:]
    fields = sorted(
        field
        for field in parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
        if not _TRACKING.fullmatch(field[0])
    )
    path = unquote(parts.path, errors="backslashreplace").rstrip("/")
    view = parts.fragment if parts.fragment.startswith(("/", "!")) else ""  # a page of an app
    port = None if port in (80, 443) else port
    # With its type, so that a custom source's private text never joins a public hit.
    return digest(hit.source_type, host, port, path, fields, view)


def merge_repeats(hits: Iterable[Hit]) -> list[Hit]:
    """One hit for each id, in the order of first sight."""
    merged: dict[str, Hit] = {}
    for hit in hits:
        merged[hit.id] = _join(merged[hit.id], hit) if hit.id in merged else hit
    return list(merged.values())


def merge_copies(hits: Sequence[Hit]) -> list[Hit]:
    """One hit for each text that the web has at several addresses."""
    texts = [shingles(hit.snippet if hit.source_type == "web" else "") for hit in hits]
    texts = [text if len(text) >= SHORTEST_COPY else frozenset() for text in texts]
    merged = dict(enumerate(hits))
    for earlier, later, _ in overlaps(texts, SAME_TEXT):
        if earlier in merged and later in merged and _say_the_same(hits[earlier], hits[later]):
            joined = _join(merged[earlier], copy := merged.pop(later))
            # The text stays with the address that it came from.
            update = {"snippet": hits[earlier].snippet, "also_at": [*joined.also_at, copy.url]}
            merged[earlier] = joined.model_copy(update=update)
    return list(merged.values())


def _say_the_same(one: Hit, other: Hit) -> bool:
    """Reports written to a template differ only in a figure or a "not", and are not copies."""
    pair = sorted((one, other), key=lambda hit: len(hit.snippet))
    fewer, more = (set(_DECISIVE.findall(fold(f"{hit.title} {hit.snippet}"))) for hit in pair)
    is_excerpt = len(pair[1].snippet) - len(pair[0].snippet) > EXCERPT_GAP
    titles = (" ".join(terms(hit.title)) for hit in pair)
    agree = fewer <= more if is_excerpt else fewer == more
    return agree and fuzz.token_set_ratio(*titles) >= SAME_TITLE


def _join(first: Hit, second: Hit) -> Hit:
    return first.model_copy(
        update={
            # Of two spellings of one address, the shorter has less tracking and no mobile host.
            "url": min(first.url, second.url, key=_clutter) if first.id == second.id else first.url,
            "title": first.title if first.snippet and first.title else second.title or first.title,
            "snippet": max(first.snippet, second.snippet, key=len),
            "published": first.published or second.published,
            "author": first.author or second.author,
            "metadata": second.metadata | first.metadata,
            "providers": list(dict.fromkeys(first.providers + second.providers)),
        }
    )


def _clutter(url: str) -> tuple[bool, int]:
    return not url.startswith("https"), len(url.replace("//www.", "//"))
