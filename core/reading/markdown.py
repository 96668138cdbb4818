"""The pieces of Markdown that every format's reader writes the same way."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from urllib.parse import urljoin

from core.types import Link

_TARGET = r"\(\s?<?((?:[^()\s<>]|\([^()\s]{0,200}\))*+)>?(?: \"[^\"\n]{0,300}\")?\s?\)"
_CODE = r"(^ {0,3}(`{3,}+|~{3,}+)[^`\n]*\n(?s:.*?)(?:^ {0,3}\2|\Z)|`[^`\n]{1,300}`)"
_IMAGE = re.compile(rf"{_CODE}|!\[([^\[\]]{{0,1000}})\]{_TARGET}", re.MULTILINE)
_LABEL = r"\[((?:[^\[\]]|\[[^\[\]]{0,50}\]){0,1000}+)\]"
_LINK = re.compile(rf"{_CODE}|{_LABEL}(?=\([^()]{{0,300}}[/.#]){_TARGET}", re.MULTILINE)
LONGEST_REPEAT = 120  # characters of a merged cell that are written again in the cells it covers


def unlinked(markdown: str, base: str) -> tuple[str, tuple[Link, ...], tuple[Link, ...]]:
    """The text without images and link targets, then its links and its images."""
    links: list[tuple[str, str]] = []
    images: list[tuple[str, str]] = []

    def take(match: re.Match[str], found: list[tuple[str, str]], keep_label: bool) -> str:
        if match[1]:
            return match[1]
        found.append((match[4], match[3]))
        return match[3] if keep_label else ""

    text = _IMAGE.sub(lambda match: take(match, images, keep_label=False), markdown)
    text = _LINK.sub(lambda match: take(match, links, keep_label=True), text)
    return text, web_links(links, base), web_links(images, base)


def web_links(found: Iterable[tuple[str, str]], base: str) -> tuple[Link, ...]:
    """Each http(s) target once, made absolute, with its first label."""
    labels: dict[str, str] = {}
    for target, label in found:
        with suppress(ValueError):  # a malformed target is no link
            url = urljoin(base, target.strip()) if target.strip()[:1] not in "#" else ""
            if url.startswith(("http://", "https://")) and not labels.get(url):
                labels[url] = " ".join(label.split())[:300]
    return tuple(Link(url=url, label=label) for url, label in labels.items())


def pipe_table(rows: Iterable[Sequence[str]]) -> str:
    """The first filled row is the header. Empty rows are left out."""
    filled = (row for row in rows if any(map(str.strip, row)))
    return pipe_rows(header, filled) if (header := next(filled, None)) else ""


def pipe_rows(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (
        "| " + " | ".join([" ".join(cell.split()).replace("|", r"\|") for cell in row]) + " |"
        for row in chain([header, ["---"] * len(header)], rows)
    )
    return "\n".join(lines)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`{3,}", code))])
    return f"{fence}{language}\n{code}\n{fence}"
