"""The analyst's own Word draft, with a comment on each sentence that is in doubt."""

import io
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from rapidfuzz import fuzz

from core.export.blocks import printable
from core.factcheck.result import Audit
from core.factcheck.verdict import Ruling
from core.messages import Translate, label, say, shortened
from core.report.content import explanation
from core.report.tables import quote_in_words
from core.report.wording import place_of

LEAST_ALIKE = 85  # percent; the draft's text was read without its hidden and deleted parts
LONGEST_QUOTE = 400
QUOTES_A_COMMENT = 2


def has_word_draft(run: Audit) -> bool:
    file = run.plan.file
    return bool(run.plan.draft and file and file.name.lower().endswith(".docx"))


def commented_draft(run: Audit, translate: Translate = str) -> bytes:
    """The same file. Only the runs at the two ends of a commented sentence are split."""
    import docx
    from docx.text.run import Run

    assert run.plan.file
    document = docx.Document(io.BytesIO(run.plan.file.content))
    text, position = _Letters(document.element.body), 0
    for planned, case in zip(run.plan.claims, run.cases, strict=False):
        written = run.plan.draft[slice(*planned.span)] if planned.span else planned.claim
        span = text.find(written, position)
        position = span[1] if span else position
        ruling = run.rule(case)
        if not planned.selected or (ruling.verdict == "supported" and not explanation(ruling)):
            continue
        lines = list(_comment(run, ruling, translate))
        if not span or planned.is_edited:
            lines.insert(0, translate(say("On: {part}", part=planned.claim)))
        ends = text.isolate(*(span or (0, 1)))
        runs = [Run(element, document) for element in ends]
        document.add_comment(runs, printable("\n".join(lines)), "Siftdesk", "SD")
    document.save(file := io.BytesIO())
    return file.getvalue()


def _comment(run: Audit, ruling: Ruling, translate: Translate) -> Iterator[str]:
    verdict = translate(label(ruling.verdict) if ruling.verdict else say("No verdict")).capitalize()
    yield verdict
    if why := explanation(ruling):
        yield translate(why)
    sided = [one for one in ruling.evidence if one.stance != "neutral"]
    sided.sort(key=lambda one: one.stance != "refutes")
    for one in sided[:QUOTES_A_COMMENT]:
        document = run.document(one.document_id)
        source = ", ".join([document.name, *map(translate, place_of(document, one))])
        quote = shortened(quote_in_words(document, one), LONGEST_QUOTE)
        yield translate(say("{source}: “{quote}”", source=source, quote=quote))


class _Letters:
    """A Word body's letters and digits, which read the same whatever the layout and the markup."""

    def __init__(self, body: Any) -> None:
        self._body = body
        self._text = "".join(_letters(node.text) for node in self._nodes())

    def find(self, sentence: str, after: int) -> tuple[int, int] | None:
        """The sentence's letters, looking first past the sentence before it."""
        wanted = _letters(sentence)
        if not wanted:
            return None
        for start in self._text.find(wanted, after), self._text.find(wanted):
            if start >= 0:
                return start, start + len(wanted)
        near = fuzz.partial_ratio_alignment(wanted, self._text, score_cutoff=LEAST_ALIKE)
        return (near.dest_start, near.dest_end) if near else None

    def isolate(self, start: int, end: int) -> tuple[Any, Any]:
        """The first and the last run of these letters, split off from their neighbours."""
        _split(*self._place(start))
        node, offset = self._place(end - 1)
        rest = node.text[offset + 1 :]
        closing = len(rest) - len(rest.lstrip('.!?%)”’"。！？％）'))
        _split(node, offset + 1 + closing)
        return self._place(start)[0].getparent(), self._place(end - 1)[0].getparent()

    def _nodes(self) -> list[Any]:
        return list(self._body.xpath(".//w:r/w:t"))

    def _place(self, letter: int) -> tuple[Any, int]:
        for node in self._nodes():
            if letter < (count := len(_letters(node.text))):
                return node, [n for n, mark in enumerate(node.text) if mark.isalnum()][letter]
            letter -= count
        raise IndexError(letter)


def _letters(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or ""))


def _split(node: Any, offset: int) -> None:
    """Part the node's run in two at this offset of its text. Both keep its formatting."""
    if not 0 < offset < len(node.text):
        return
    run = node.getparent()
    second, position = deepcopy(run), run.index(node)
    twin = second[position]
    node.text, twin.text = node.text[:offset], node.text[offset:]
    for text in node, twin:
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    del run[position + 1 :]
    del second[int(run.rPr is not None) : position]
    run.addnext(second)
