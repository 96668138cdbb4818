"""Finds addresses in text as people paste it."""

import re

from core.net.guard import is_loopback, literal_address
from core.net.suffixes import public_suffixes
from core.text.tokens import CJK

_HOST = r"(?:[a-z\d-]{1,63}\.){1,9}[a-z\d-]{1,63}|localhost"
# An address inside another, as in an archive's or a redirect's, follows / or =.
_NEXT = (
    r"[,;和与及或]{0,3}(?<![=/])https?://"
    r"|[,;](?:www\.|(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,9}(?:[/,;\s]|$))"
)
_NARROW = rf"(?!{_NEXT})(?:[^\W{CJK}]|[-.~!$&'*+,;=:@/?#%]|\([^()\s]{{0,200}}\)|\[\w{{0,50}}\])"
_WIDE = rf"(?:{_NARROW}|(?!{_NEXT})[{CJK}·])"
# Chinese straight after a Latin word is the sentence going on, except in an encyclopedia's title.
_PATH = rf"/(?:wiki|item)/{_WIDE}*+|[/?#](?:{_NARROW})*+(?:(?<=[/=_#+-]){_WIDE}*+)?"
_URL = re.compile(
    r"\[[^\[\]\n]{0,300}\](?=\(https?://)"  # a Markdown label is not an address of its own
    rf"|(?P<full>https?://(?:[\w.%:-]{{1,200}}@)?(?:\[[\da-f:.]{{2,45}}\]|[a-z\d_.-]++|[\w.-]++)"
    rf"(?::\d{{1,5}})?(?:{_PATH})?)"
    rf"|(?<![a-z\d@./\\_-])(?P<host>{_HOST})(?![a-z\d@_-])(?P<rest>(?::\d{{2,5}})?(?:{_PATH})?)",
    re.IGNORECASE,
)
# Top-level domains that, with no path or www, are far more often the end of a file's name.
_FILE_ENDINGS = frozenset({"md", "py", "sh", "rs", "zip", "mov", "pl", "ps", "so", "cc", "java"})
# What copying an address out of a file, a mail or a chat leaves around it.
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060"
_WRAPPERS = ("<>", '""', "''", "“”")
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)


def find_urls(text: str) -> list[str]:
    """Each address once, in order, with a scheme."""
    found = (
        with_scheme(match[0].rstrip(".,;:!?'*"))
        for match in _URL.finditer(text)
        if match["full"] or (match["host"] and _is_host(match["host"], len(match["rest"]) > 1))
    )
    return list(dict.fromkeys(found))


def with_scheme(address: str) -> str:
    """Assume https, or http for a numeric or local host. Another scheme is left to be refused."""
    address = address.strip().strip(_INVISIBLE).strip()
    if address[:1] + address[-1:] in _WRAPPERS:
        address = address[1:-1].strip()
    if _SCHEME.match(address):
        return address
    address = address.removeprefix("//")
    host = re.split(r"[:/?#]", address, maxsplit=1)[0]
    return f"{'http' if literal_address(host) or is_loopback(host) else 'https'}://{address}"


def _is_host(host: str, has_path: bool) -> bool:
    if host.lower() == "localhost" or (host.count(".") == 3 and literal_address(host)):
        return has_path
    parts = public_suffixes()(host.lower())
    if not (parts.domain and parts.suffix):
        return False
    ending = host.rpartition(".")[2]
    # "the end.It was" lacks a space, and is no address.
    is_doubtful = ending in _FILE_ENDINGS or ending.istitle()
    return has_path or parts.subdomain == "www" or not is_doubtful
