"""Compares extracted text with gold text, and splits the pages into fitted and held-out sites."""

import html
import re
import unicodedata
import zlib
from collections import Counter
from urllib.parse import urlsplit

from core.text.tokens import CJK
from tools.benchmarks.measure import read_rows

_ADDRESS = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_NOT_TEXT = re.compile(
    rf"!\[[^\]]{{0,1000}}\]{_ADDRESS}|(?<=\]){_ADDRESS}|https?://(?:(?![\"()<>\[\]\\{{|}}])[!-~])+"
    r"|^[ \t>]*[`~]{3}\S*[ \t]*$|^[ \t>#]*\d{1,3}\\?[.)](?=\s)|</?(?:br|su[bp]|u) ?/?>",
    re.MULTILINE,
)
_UNIT = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")


def units(markdown):
    """Words and single CJK characters, without images, addresses, fences or list numbers."""
    text = html.unescape(_NOT_TEXT.sub(" ", markdown))
    return _UNIT.findall(unicodedata.normalize("NFKC", text).casefold())


def runs(words):
    """Every four units in a row. A shorter text is one run."""
    return list(zip(*(words[i:] for i in range(min(4, len(words)))), strict=False))


def f1(found, gold):
    ours, theirs = Counter(runs(units(found))), Counter(runs(units(gold)))
    total = ours.total() + theirs.total()
    return 2 * (ours & theirs).total() / total if total else 1.0


def load_pages(data):
    """Every page, with its `set`, its `site` number and whether that site is `held_out`."""
    pages = []
    for path in sorted((data / "extract").glob("*.jsonl.gz")):
        for page in read_rows(path):
            site = zlib.crc32((urlsplit(page["url"] or "").hostname or page["id"]).encode())
            name = path.name.partition(".")[0]
            pages.append({**page, "set": name, "site": site, "held_out": site % 4 == 0})
    return pages
