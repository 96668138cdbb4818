"""Finds addresses in text as people paste it."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from core.net.guard import is_loopback, literal_address
from core.text.tokens import CJK

if TYPE_CHECKING:
    from tldextract import ExtractResult

_STOP = r"\s<>\"`\\|，。；、！？“”‘’《》【】「」『』…"
_PORT = r"(?::\d{1,5})?"
_URL = re.compile(
    r"\[[^\[\]\n]{0,300}\](?=\(https?://)"  # a Markdown label is not an address of its own
    rf"|(?P<scheme>https?://)(?P<host>[^{_STOP}/?#,;()（）]+)(?P<path>[/?#](?:(?![,;]+(?:https?://|www\.)"
    rf"|[,;]+(?:[a-z\d-]{{1,63}}\.){{1,5}}[a-z]{{2,9}}/)[^{_STOP}])*)?"
    rf"|(?<![a-z\d@./\\_-])(?P<bare>(?:(?:[a-z\d-]{{1,63}}\.){{1,9}}[a-z\d-]{{1,63}}|localhost){_PORT})"
    rf"(?![a-z\d@_-])(?P<rest>[/?](?:(?![,;]+(?:https?://|(?:[a-z\d-]{{1,63}}\.){{1,5}}[a-z]{{2,9}}))"
    rf"[^{_STOP}])*)?",
    re.IGNORECASE,
)
_PROSE_AFTER_HOST = re.compile(rf"(?<=[a-z\d])[{CJK}：].*", re.IGNORECASE)
# Chinese inside a path follows a separator, as in /wiki/长江; straight after a word it is prose.
_PROSE_AFTER_PATH = re.compile(
    rf"(?:\.(?:s?html?|php|aspx?|jsp|pdf|docx?|xlsx?|pptx?|txt|md)|(?<=[/=_-])[a-z]*\d{{3,40}})"
    rf"(?=[{CJK}：（])",
    re.IGNORECASE,
)
_CLOSERS = {")": "(", "]": "[", "}": "{", "）": "（"}
# Top-level domains that, with no path or www, are far more often the end of a file's name.
_FILE_ENDINGS = frozenset({"md", "py", "sh", "rs", "zip", "mov", "pl", "ps", "so", "cc", "java"})
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)


def find_urls(text: str) -> list[str]:
    """Each address once, in order, with a scheme."""
    found = []
    position = 0
    while match := _URL.search(text, position):
        position = match.end()
        if match["scheme"]:
            host = _PROSE_AFTER_HOST.sub("", match["host"])
            url = match["scheme"].lower() + host
            url += _path(match["path"] or "") if host == match["host"] else ""
        elif match["bare"] and _is_host(match["bare"], has_path=bool(match["rest"])):
            url = match["bare"] + _path(match["rest"] or "")
        else:
            continue
        position = match.start() + len(url)
        found.append(with_scheme(url.rstrip(".,;:!?'*：")))
    return list(dict.fromkeys(url for url in found if not url.endswith("://")))


def with_scheme(address: str) -> str:
    """Assume https, or http for a numeric or local host. Another scheme is left to be refused."""
    address = address.strip()
    if _SCHEME.match(address):
        return address
    address = address.removeprefix("//")
    host = re.split(r"[:/?#]", address, maxsplit=1)[0]
    return f"{'http' if literal_address(host) or is_loopback(host) else 'https'}://{address}"


def _path(path: str) -> str:
    """Up to where the surrounding prose resumes."""
    if ending := _PROSE_AFTER_PATH.search(path):
        path = path[: ending.end()]
    depth = dict.fromkeys(_CLOSERS.values(), 0)
    for index, character in enumerate(path):
        if character in depth:
            depth[character] += 1
        elif opener := _CLOSERS.get(character):
            if not depth[opener]:
                return path[:index]
            depth[opener] -= 1
    return path


def _is_host(candidate: str, has_path: bool) -> bool:
    host, _, port = candidate.partition(":")
    if host.lower() == "localhost" or (host.count(".") == 3 and literal_address(host)):
        return bool(port or has_path)
    parts = _domains()(host.lower())
    if not (parts.domain and parts.suffix):
        return False
    ending = host.rpartition(".")[2]
    # "the end.It was" lacks a space, and is no address.
    is_doubtful = ending in _FILE_ENDINGS or ending.istitle()
    return has_path or parts.subdomain == "www" or not is_doubtful


@cache
def _domains() -> Callable[[str], "ExtractResult"]:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)
