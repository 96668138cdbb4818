"""The public suffix list, from the copy that tldextract ships. It is never fetched."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import TLDExtract


@cache
def public_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)


def is_same_site(first: str, second: str) -> bool:
    """Whether two addresses are under one registered domain."""
    names = map(public_suffixes(), (first, second))
    return len({(name.domain, name.suffix) for name in names}) == 1
