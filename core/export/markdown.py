"""The report as Markdown, in which source text cannot become markup, maths or an image."""

import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from core.export.blocks import Block, Span

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)")
_LIST_OR_RULE = re.compile(r"^( *\d*)((?<=\d)[.)](?!\S)|(?<!\d)[-+=])", re.MULTILINE)
_LISTED = ("item", "reference", "footnote")
_PREFIXES = {
    "title": "# ",
    "heading": "## ",
    "claim": "### ",
    "entry": "#### ",
    "quote": "> ",
    "item": "- ",
    "reference": "- ",
}


def to_markdown(blocks: Iterable[Block]) -> str:
    pieces, previous = [], ""
    for block in blocks:
        text = _LIST_OR_RULE.sub(r"\1\\\2", "".join(map(_inline, block.spans)))
        if text := "\n".join(table_lines(block.table)) or text:
            gap = "\n" if block.style == previous and previous in _LISTED else "\n\n"
            prefix = _PREFIXES.get(block.style, "") + (block.number and f"{block.number}. ")
            pieces.append(
                gap + prefix + text.replace("\n", "\n" if block.style == "table" else "  \n> ")
            )
            previous = block.style
    return "".join(pieces).lstrip() + "\n"


def table_lines(table: Iterable[Sequence[str]]) -> Iterator[str]:
    for position, row in enumerate(table):
        yield f"| {' | '.join('<br>'.join(_escape(cell).splitlines()) for cell in row)} |"
        if not position:
            yield "|---" * len(row) + "|"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _inline(span: Span) -> str:
    if span.link.startswith("#"):
        return span.text
    # A closing "!" would turn the link that follows it into an image.
    text = re.sub(r"!\Z", r"\\!", _escape(span.text))
    return f"[{text}]({quote(span.link, safe=':/?#@!&+,;=%')})" if span.link else text
