"""The pieces of a text that can be read alone: sentences with what they lean on, lists and rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from core.grounding.denials import frame
from core.text.sentences import Sentence, one_line, split_sentences
from core.text.tokens import count_tokens, fold

SHORTEST = 6  # tokens
MOST_SENTENCES = 3
MOST_ITEMS = 12
LONGEST_LEAD_IN = 80  # characters, for one without a colon

_LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|That|Those|He|She|His|Her|But|However|Instead|Together|Therefore|Thus"
    r"|As a result|(?:\w+,? ){0,2}(?:[Tt]hese|[Ss]uch(?! as))"
    r"|The (?:(?:in|de)crease|decline|change|improvement)s? (?:was|were|\w+ly|resulted|reflect\w*)"
    r"|(?:\w+ ){0,2}[Tt]his(?! (?:paper|work|study|report|year|quarter|month|week)))\b"
    r"|[这這该該其它他她]|但|然而|因此|对此|對此"
)
# Not a fragment after a code block, a line of code, a question, a caption or a lead-in.
_WHOLE = re.compile(
    r"(?![a-z]+\b|>>>|#).*[.!…。！；][\"'”’」)）*]*(?:\[\d+\])*|[A-Z].{60,}\w(?<!; and)(?<!; or);?"
    r"|(?:.{4,}，.{10,}|\w{2,12}：.+)[\u4e00-\u9fff]"
)
_POINTS_AWAY = re.compile(
    r"\b(?:below|above)\W*$|\bthe following\b|^(?:see|refer to)\b|\b(?:see|in) (?:note|item) \d"
    r"|\bfor (?:a |more |further |additional )+(?:discussion|information|detail)"
    r"|如下|下[表图列]|详见|详[述载]于|载于|请参[阅见]"
)
_BULLET = re.compile(r"(?:[-*+]\s|[•●▪◦·]|\(?\d{1,2}[.)]\s|[（(]\d{1,2}[）)]|\d{1,2}、)\s*")
_MARKER = re.compile(rf"^(?:{_BULLET.pattern}|>\s|#+\s)")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class Statement(NamedTuple):
    start: int
    end: int
    text: str  # on one line, without Markdown's markers
    kind: Literal["prose", "list", "row"] = "prose"
    items: tuple[str, ...] = ()  # of a list

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


def statements(text: str, start: int, end: int) -> list[Statement]:
    """Each sentence of the span, joined to the earlier ones that it needs and what it opens."""
    sentences = sentences_in(text, start, end)
    prose = [one for one in sentences if one.kind == "prose"]
    said = [as_said(text, one) for one in prose]
    # Out of its context, a rumour that the page goes on to deny would read as the page's word.
    asserted = [framing.voice == "asserted" for framing in frame(said)]
    found = {}
    for row in range(len(prose)):
        first = last = row
        while first and (_LEANS_BACK.match(said[first]) or _is_open(said[first - 1])):
            if row - first + 1 == MOST_SENTENCES or not _adjoin(
                text, *prose[first - 1 : first + 1]
            ):
                break
            first -= 1
        while _is_open(_join(said[first : last + 1])) and last - first + 1 < MOST_SENTENCES:
            if last + 1 == len(prose) or not _adjoin(text, *prose[last : last + 2]):
                break
            last += 1
        whole = _join(said[first : last + 1])
        stands = all(asserted[first : last + 1]) and not _LEANS_BACK.match(whole)
        if stands and count_tokens(whole) >= SHORTEST and _is_sentence(whole):
            found[first, last] = Statement(prose[first].start, prose[last].end, whole)
    return list(found.values())


def lists(text: str, start: int, end: int, longest: int) -> Iterator[Statement]:
    """Each list in the span, after what introduces it, and cut to about `longest` characters."""
    sentences = sentences_in(text, start, end)
    blocks: dict[int, list[Sentence]] = {}
    for sentence in sentences:
        blocks.setdefault(sentence.block, []).append(sentence)
    ordered = list(blocks.values())

    def is_item(block: Sequence[Sentence]) -> bool:
        return block[0].kind == "prose" and bool(_BULLET.match(text, block[0].start))

    for row, lead_in in enumerate(ordered):
        whole = list(takewhile(is_item, ordered[row + 1 : row + 2 + MOST_ITEMS]))
        if not whole and lead_in[-1].kind == "heading":
            whole = _bare_lines(text, ordered[row + 1 : row + 3 + MOST_ITEMS])
        items = [one for one in whole[:MOST_ITEMS] if one[0].end - lead_in[-1].start <= longest]
        if len(items) > 1 and not is_item(lead_in) and _introduces(text, lead_in):
            named = [as_said(text, item[0]).rstrip(".;,:。；，：") for item in items]
            yield _listed(text, lead_in[-1], items[-1][0].end, named + ["…"] * (items != whole))


def first_columns(text: str, start: int, end: int, longest: int) -> Iterator[tuple[str, Statement]]:
    """Each table in the span as the list of what its rows are about, with that column's name."""
    sentences = sentences_in(text, start, end + longest)  # a table may run on past the span
    for at, (caption, header, rule) in enumerate(
        zip(sentences, sentences[1:], sentences[2:], strict=False)
    ):
        is_table = header.kind == "row" and not text[rule.start : rule.end].strip("|-: ")
        if not is_table or caption.kind == "row" or header.start >= end:
            continue
        whole = list(takewhile(lambda one: _is_entry(text, one), sentences[at + 3 :]))
        rows = [one for one in whole[:MOST_ITEMS] if one.end - caption.start <= longest]
        if len(rows) > 1:
            name, *named = (_cells(text[one.start : one.end])[0] for one in [header, *rows])
            yield name, _listed(text, caption, rows[-1].end, named + ["…"] * (rows != whole))


def points_away(statement: Statement) -> bool:
    """Whether it only says where to look, as "The main risks are set out in Item 1A" does."""
    return statement.kind == "prose" and bool(_POINTS_AWAY.search(fold(statement.text)))


def row_in_words(header: str, row: str) -> str:
    """A table's row with each value after its column's name."""
    cells = zip(_cells(header.partition("\n")[0]), _cells(row), strict=False)
    return "; ".join(f"{name}: {value}" if name else value for name, value in cells if value)


def in_words(text: str) -> str:
    """The text on one line, with the rows of its tables in words."""
    parts: list[str] = []
    for is_table, group in groupby(text.splitlines(), lambda line: line.startswith("|")):
        lines = list(group)
        if is_table and len(lines) > 2 and not lines[1].strip("|-: "):
            lines = [f"{row_in_words(lines[0], row)}." for row in lines[2:]]
        parts += lines
    return one_line(" ".join(parts))


def joined_statements(text: str, first: Statement, second: Statement) -> Statement:
    """Two neighbours as one. They may overlap."""
    said = [as_said(text, one) for one in sentences_in(text, first.start, second.end)]
    return Statement(first.start, second.end, _join(said))


def _is_sentence(said: str) -> bool:
    """A headline may pass for one, but has capitals throughout and no full stop."""
    words = said.split()
    is_headline = said[-1].isalpha() and 2 * sum(word[0].isupper() for word in words) > len(words)
    return bool(_WHOLE.fullmatch(said)) and not (is_headline and said.isascii())


def _bare_lines(text: str, blocks: Sequence[list[Sentence]]) -> list[list[Sentence]]:
    """The lines of a section that has nothing else, such as names, each as an item."""
    section = list(takewhile(lambda block: block[0].kind != "heading", blocks))
    lines = [one for block in section for one in block]
    are_bare = all(
        one.kind == "prose" and not _WHOLE.fullmatch(as_said(text, one)) for one in lines
    )
    has_lead_in = any(_is_open(as_said(text, one)) for one in lines)
    return section if are_bare and not has_lead_in and len(section) <= MOST_ITEMS else []


def sentences_in(text: str, start: int, end: int) -> list[Sentence]:
    own = split_sentences(text[start:end])
    return [one._replace(start=start + one.start, end=start + one.end) for one in own]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(row)[1:-1]]


def _is_entry(text: str, row: Sentence) -> bool:
    """A row that names something, unlike a remark beneath the table, which ends in a full stop."""
    cells = _cells(text[row.start : row.end]) if row.kind == "row" else []
    return bool(cells and cells[0]) and not any(cell.endswith("。") for cell in cells)


def _listed(text: str, lead_in: Sentence, end: int, items: Sequence[str]) -> Statement:
    opening = as_said(text, lead_in).rstrip(".:。：")
    colon, separator = (": ", "; ") if opening[-1:].isascii() else ("：", "；")
    return Statement(lead_in.start, end, opening + colon + separator.join(items), "list", (*items,))


def _introduces(text: str, block: Sequence[Sentence]) -> bool:
    """A heading, a colon or a short line of its own. Footnotes follow any old paragraph."""
    last, said = block[-1], as_said(text, block[-1])
    is_short = len(block) == 1 and len(said) <= LONGEST_LEAD_IN
    return last.kind in ("prose", "heading") and (is_short or said.endswith((":", "：")))


def as_said(text: str, sentence: Sentence) -> str:
    """On one line, without a bullet or a heading's mark."""
    return _MARKER.sub("", one_line(text[sentence.start : sentence.end]))


def _adjoin(text: str, first: Sentence, second: Sentence) -> bool:
    return not text[first.end : second.start].strip()


def _join(sentences: Sequence[str]) -> str:
    return "".join(one + " " * one[-1:].isascii() for one in sentences).strip()


def _is_open(sentence: str) -> bool:
    return sentence.endswith((":", "：", "；")) or sentence.count("“") > sentence.count("”")
