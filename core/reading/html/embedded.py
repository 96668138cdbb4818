"""An article that a page carries as data for its scripts, and shows only in part or not at all."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape, unescape

from lxml.html import HtmlElement

from core.text.tokens import fold

_ASSIGNMENT = re.compile(r"\s*(?:window\.|var )\w*(?:STATE|DATA)\w*\s*=\s*(?=\{)", re.IGNORECASE)
_BODY_KEY = re.compile(
    r"(?:article|post|story|full|rich)?_?(?:body|content|text|html|paragraphs)_?(?:html|elements)?",
    re.IGNORECASE,
)
_TITLE_KEYS = ("headline", "title", "name")
_PART_KEYS = ("rendered", "html", "content", "text")
_MARKUP = re.compile(r"</?(?:p|div|br|h[1-6]|li|a|b|strong|em|span|table)\b")
_SHORTEST_ARTICLE = 200  # bytes


def embedded_article(root: HtmlElement, title: str) -> str:
    """As HTML. Only a record under the page's own title counts, so no other story is taken."""
    bodies = [
        _as_html(value)
        for record in _records(root)
        if _is_the_article(record, title)
        for key, value in record.items()
        if _BODY_KEY.fullmatch(key)
    ]
    longest = max(bodies, key=len, default="")
    return longest if len(longest.encode(errors="replace")) >= _SHORTEST_ARTICLE else ""


def _records(root: HtmlElement) -> Iterator[dict[str, object]]:
    pending: list[object] = []
    for script in root.iter("script"):
        code = (script.text or "").strip()
        assignment = _ASSIGNMENT.match(code)
        if assignment or "json" in script.get("type", ""):
            start = assignment.end() if assignment else 0
            with suppress(ValueError, RecursionError):  # broken JSON says nothing about the page
                pending.append(json.JSONDecoder(strict=False).raw_decode(code, start)[0])
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            yield value
            pending += value.values()
        elif isinstance(value, list):
            pending += value


def _is_the_article(record: dict[str, object], title: str) -> bool:
    if "articleBody" in record and not record.keys() & _TITLE_KEYS:
        return True
    for key in _TITLE_KEYS:
        stated = _part(record[key]) if key in record else ""
        if len(title) / 2 < len(stated) < len(title) * 2:
            own, page = fold(unescape(stated)), fold(title)
            if own in page or page in own:
                return True
    return False


def _as_html(body: object) -> str:
    """A body is a text, or a list of paragraphs."""
    html = []
    for text in map(_part, body if isinstance(body, list) else [body]):
        if _MARKUP.search(text):
            html.append(f"<div>{text}</div>")
        else:
            html += [
                f"<p>{escape(unescape(line))}</p>" for line in text.splitlines() if line.strip()
            ]
    return "".join(html)


def _part(value: object) -> str:
    if isinstance(value, dict):
        value = next((value[key] for key in _PART_KEYS if key in value), "")
    return value if isinstance(value, str) else ""
