"""The elements that a page's own style sheets hide, strike out or raise."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml.html import HtmlElement

_AT_RULES_AND_COMMENTS = re.compile(
    r"@[^{};]{1,300}\{(?:[^{}]++|\{[^{}]*+\})*+\}|@[^{};]{1,300};|/\*.{0,2000}?\*/", re.S
)
_NAME = re.compile(r"[.#][\w-]+")
_SELECTOR = re.compile(r"(?:[.#][\w-]++[\s>]++)*+(?:span)?[.#][\w-]+")  # such as .price .old


class StyleSheets:
    def __init__(self, root: HtmlElement) -> None:
        self._root = root
        sheets = "".join(root.xpath("//style[not(@media or ancestor::noscript)]/text()"))
        self._rules = [
            rule.partition("{") for rule in _AT_RULES_AND_COMMENTS.sub("", sheets).split("}")
        ]
        self._mentions = Counter(_NAME.findall(sheets))

    def elements(self, style: re.Pattern[str]) -> set[HtmlElement]:
        """Those with this style by a class or an id that no other rule mentions."""
        ancestors = {
            names[-1]: set(names[:-1])
            for names in self._selectors(style)
            if self._mentions[names[-1]] == 1
        }
        named = self._root.xpath("//body//*[@class or @id]") if ancestors else ()
        return {
            element
            for element in named
            for name in _names(element) & ancestors.keys()
            if not ancestors[name].difference(*map(_names, element.iterancestors()))
        }

    def _selectors(self, style: re.Pattern[str]) -> Iterator[list[str]]:
        for selectors, _, declarations in self._rules:
            if style.search(declarations):
                simple = filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
                yield from map(_NAME.findall, simple)


def _names(element: HtmlElement) -> set[str]:
    return {f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}
