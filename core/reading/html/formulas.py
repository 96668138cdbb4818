"""Writes raised and lowered text and MathML on one line, so that no figure changes."""

import re
from itertools import islice, pairwise

from lxml.etree import _Element
from lxml.html import HtmlElement

from core.reading.html.style_sheets import StyleSheets
from core.reading.layout.marks import raised
from core.reading.symbols import in_font, is_symbol_font

_RAISED_STYLE = re.compile(
    r"vertical-align\s*:\s*super|position\s*:\s*relative\s*;\s*top\s*:\s*-[.\d]*[1-9]",
    re.IGNORECASE,
)
_FONT_FAMILY = re.compile(r"font-family\s*:[\s'\"]*([\w ]+)", re.IGNORECASE)
_NOTE_MARK = re.compile(r"doc-noteref|footnote-?ref|\bfn-?ref", re.IGNORECASE)
_BRACKETED = re.compile(r"[\[(（【〔].*[\])）】〕]")
_ONE_TERM = re.compile(r"[-−+]?(?:[\d.,]+|[^\W\d_]+)|\([^()]*\)|.")
_LONGEST_MARK = 12
# How each MathML element sets out its children.
_LAYOUTS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
}
_SEPARATORS = {"mtable": "; ", "mtr": " ", "mfenced": ", "}
_UNSEEN = ("annotation", "annotation-xml", "mphantom")
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def write_formulas(root: HtmlElement) -> None:
    """MathML becomes text. The copy that a script drew for the eye goes."""
    for drawn in root.xpath("//span[@class='katex-html'] | //mjx-math | //nobr[@aria-hidden]"):
        if drawn.getparent().find(".//math") is not None:
            drawn.drop_tree()
    for formula in root.xpath("//math[not(ancestor::math)]"):
        _set_text(formula, linear(formula))
    for source in root.xpath("//script[starts-with(@type, 'math/tex')]"):
        source.tag = "span"


def write_symbols(root: HtmlElement) -> None:
    """Word and Outlook write a µ as an m in the Symbol font."""
    for element in root.xpath(
        "//font[@face] | //span[@style][string-length(normalize-space(text())) < 4]"
    ):
        family = _FONT_FAMILY.search(element.get("style", ""))
        font = family[1] if family else element.get("face", "")
        if element.text and is_symbol_font(font):
            element.text = in_font(element.text, font)


def write_marks(root: HtmlElement, sheets: StyleSheets) -> None:
    """10<sup>6</sup> is not 106, and 38 with note 2 is not 382."""
    styled = sheets.elements(_RAISED_STYLE)
    marked = "//sup | //sub | //span[@style{}] | //a[@role or @class] | //font[@style]"
    for mark in root.xpath(marked.format(" or @class" if styled else "")):
        names = f"{mark.get('role', '')} {mark.get('class', '')}"
        is_raised = _RAISED_STYLE.search(mark.get("style", "")) or _NOTE_MARK.search(names)
        if mark.tag in ("sup", "sub") or is_raised or mark in styled:
            _write_mark(mark)


def _write_mark(mark: HtmlElement) -> None:
    text = "".join(mark.text_content().split())
    if not 0 < len(text) <= _LONGEST_MARK or _BRACKETED.fullmatch(text):
        return
    follows_digit = _text_before(mark)[-1:].isdigit()
    if mark.tag == "sub":
        written = f"_{text}" if follows_digit and text[0].isdigit() else text
    elif (mark.tail or "").strip() in ("/", "⁄"):  # a fraction's numerator, as in 3 1/2
        written = " " * follows_digit + text
    elif (
        follows_digit or (mark.tag == "sup" and len(text) == 1) or text.lstrip("-−+")[:1].isdigit()
    ):
        written = raised(text) + " " * (mark.tail or "")[:1].isdigit()
    else:
        return
    _set_text(mark, written)


def _text_before(element: HtmlElement) -> str:
    """The text that stands just before it, looking no further than the elements around it."""
    for node in (element, *islice(element.iterancestors(), 2)):
        previous, parent = node.getprevious(), node.getparent()
        if previous is not None:
            return str(previous.tail or previous.text_content())
        if parent is not None and parent.text:
            return parent.text
    return ""


def linear(formula: _Element) -> str:
    """MathML on one line. From the leaves up, so that depth costs nothing."""
    written: dict[_Element, str] = {}
    for node in reversed(list(formula.iter())):
        parts = [written[child] for child in node if child.tag not in _UNSEEN]
        layout = _LAYOUTS.get(str(node.tag), "")
        if node.get("linethickness") in ("0", "0px", "0em", "0pt"):
            layout = "{} choose {}"
        if layout and layout.count("{}") == len(parts):
            text = layout.format(*map(_grouped, parts))
        else:
            text = (node.text or "").strip() + _joined(parts, _SEPARATORS.get(str(node.tag), ""))
        if node.tag == "msqrt":
            text = f"√{_grouped(text)}"
        written[node] = f"({text})" if node.tag == "mfenced" else text
    return written[formula].translate(_INVISIBLE_OPERATORS)


def _joined(parts: list[str], separator: str) -> str:
    """Two numbers stay apart, and what follows an exponent or a fraction does not join it."""
    pieces = parts[:1]
    for before, part in pairwise(parts):
        is_apart = (before[-1:].isdigit() and part[:1].isdigit()) or (
            part[:1].isalnum() and any(sign in before for sign in "^_/")
        )
        pieces += [separator or " " * is_apart, part]
    return "".join(pieces)


def _grouped(term: str) -> str:
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def _set_text(element: HtmlElement, text: str) -> None:
    del element[:]
    element.text = text
