"""Answers about a paper as a whole: its aim, method, data, results, limitations or conclusion.

Such a question shares no word with its answer, so the answer is found by its place: under the
label or heading that names it, or in the sentence of the abstract that plays its part.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from core.study.passages import quote_of
from core.text.sentences import one_line, split_sentences
from core.types import Answer, Document

OPENING_CHARACTERS = 8000  # a paper's abstract begins within these
PART_CHARACTERS = 3000  # of an abstract or a section, as far as it is read
SHORTEST_SENTENCE = 8  # characters
MOST_CANDIDATES = 4

Span = tuple[int, int]


class Part(NamedTuple):
    asked_by: re.Pattern[str]  # a question's word for it
    headed: re.Pattern[str]  # a heading or label over it
    told_by: re.Pattern[str]  # the authors' words in a sentence that gives it
    is_in_abstract: bool = True


def _part(asked_by: str, headed: str, told_by: str, **options: bool) -> Part:
    asked, heading, told = (re.compile(one, re.IGNORECASE) for one in (asked_by, headed, told_by))
    return Part(asked, heading, told, **options)


_WE = r"\b(?:we|(?:this|the present) (?:paper|study|work|article|review))(?: \w+ly| here| have)? "
_PARTS = (
    _part(
        r"aims?|goals?|purpose|objectives?|questions?|propos\w+|contributions?|目的|目标|提出|贡献",
        r"aims?|objectives?|purpose|目的",
        rf"{_WE}(?:propos|introduc|present|investigat|examin|stud|aim|sought|seek|report|describ"
        r"|explor|assess|evaluat)|\b(?:aim|purpose|objective|goal) (?:of (?:this|our)|was|is)\b"
        r"|\b(?:here|in this \w+)\b.{0,40}\bwe\b|本文|本研究|旨在",
    ),
    _part(
        r"methods?|methodology|approach|design|方法",
        r"(?:materials and |research design and )?methods?|methodology|(?:study )?design|方法",
        rf"{_WE}(?:us|conduct|perform|analy[sz]|appl|train|develop|measur|compar)"
        r"|\b(?:using|based (?:solely )?on|designed to|by means of)\b|采用|利用|基于|运用",
    ),
    _part(
        r"data|datasets?|participants|samples?|subjects|size|数据集?|对象|样本量?",
        r"(?:training )?data(?:sets?| sources)?|participants|patients|subjects"
        r"|(?:study )?population|数据(?:集|来源)?|(?:研究)?对象",
        r"\d(?: [\w-]+){0,3} (?:participants|patients|subjects|adults|children|women|men|cases"
        r"|individuals|respondents|firms|studies)\b|\bdata (?:from|on)\b"
        r"|\d+ ?[名例份家]|数据来[自源]",
    ),
    _part(
        r"results?|findings?|find|found|结果|发现",
        r"(?:main |principal )?(?:results|findings)|结果",
        rf"{_WE}(?:found|find|observ)|\b(?:results|findings|data) (?:show|indicat|suggest"
        r"|demonstrat|reveal)|\b(?:achieves|obtains|outperforms)\b|结果[表显]|研究发现",
    ),
    _part(
        r"limitations?|局限性?|不足",
        r"(?:study |strengths and )?limitations|(?:研究)?局限性?|不足",
        r"\blimitations? (?:of|to) (?:this|our|the present)\b"
        r"|\b(?:this|our) (?:study|work|analysis) (?:\w+ ){1,4}limitations\b"
        r"|本(?:文|研究).{0,8}(?:局限|不足)",
        is_in_abstract=False,
    ),
    _part(
        r"conclusions?|concludes?|结论",
        r"conclusions?|interpretation|结论",
        rf"{_WE}conclud|\b(?:in conclusion|taken together)\b|综上",
    ),
)
# All that a question may say besides the part's name. With any other word it asks for more.
_PLAIN_WORDS = re.compile(
    r"\b(?:what|which|is|are|was|were|do|does|did|the|its|a|of|or|and|in|this|main|key|used?|studied"
    r"|study|paper|article|work|research|authors?)\b"
    r"|[这该本]篇?|研究|论文|文章|作者|主要|[采使]用|什么|哪些|(?<!目)的|[是了有或和文]|\W",
    re.IGNORECASE,
)
_ABSTRACT = re.compile(r"^[#*\s]*(?:abstract\b|摘\s*要)[\s*.:：—-]*", re.IGNORECASE | re.MULTILINE)
# An abstract first tells what was known, until its authors begin to speak of themselves.
_OWN_VOICE = re.compile(
    r"\b(?:we|our|this (?:paper|study|work|article))\b|本文|本研究", re.IGNORECASE
)
_LINE_BREAK = re.compile(r"(?<=[^\n|])\n(?=[^\n|#*-])")  # inside a paragraph
# A heading, or a label that runs into its paragraph, as "Methods:" and "RESULTS" do.
_LABEL = re.compile(
    r"^#+ [\d.一二三四五六七八九、 ]*(?P<heading>[^\n]+)"
    r"|(?:^|(?<=[.。；] )|(?<=[。；：]))\**(?P<label>[A-Z][A-Za-z ]{2,30}(?=\**:)"
    r"|[A-Z]{6}[A-Z, ]{0,34}(?= [A-Z\d])|[一-鿿]{2,4}(?=\**：))[*:： ]*",
    re.MULTILINE,
)


def paper_answers(question: str, document: Document) -> list[Answer] | None:
    """The candidates, best first. None unless the question is of this kind, and put to a paper."""
    words = _PLAIN_WORDS.sub(" ", question).split()
    part = next((p for p in _PARTS if words and all(map(p.asked_by.fullmatch, words))), None)
    if not part or not (opening := _ABSTRACT.search(document.text, 0, OPENING_CHARACTERS)):
        return None
    spans = list(dict.fromkeys(_spans(part, document.text, opening.end())))[:MOST_CANDIDATES]
    return [
        Answer(
            question=question,
            found=True,
            text=one_line(document.text[start:end]),
            document_id=document.id,
            quotes=[quote_of(document, start, end)],
        )
        for start, end in spans
    ]


def abstract_parts(text: str) -> tuple[list[Span], ...] | None:
    """A paper's question, method and results, as its abstract gives them. None with no abstract."""
    opening = _ABSTRACT.search(text, 0, OPENING_CHARACTERS)
    if not opening or not (abstract := _sentences(text, opening.end())):
        return None
    aims, methods, _, results, *_ = (
        [span for span in _spans(part, text, opening.end()) if span in abstract[1:]]
        for part in _PARTS
    )
    method = (methods or aims)[:1]
    results = [span for span in dict.fromkeys(results) if span not in method]
    return abstract[:1], method, results or [s for s in abstract[1:][-1:] if s not in method]


def _spans(part: Part, text: str, abstract_start: int) -> Iterator[Span]:
    abstract = _sentences(text, abstract_start)
    labels = [one for one in _LABEL.finditer(text) if _is_named(part, one)]
    for label in labels:
        if abstract and label.start() < abstract[-1][1]:
            yield from _sentences(text, label.end())[:2]
    if part.is_in_abstract:
        own = next((n for n, (a, b) in enumerate(abstract) if _OWN_VOICE.search(text, a, b)), 0)
        yield from (one for one in abstract[own:] if part.told_by.search(text, *one))
    for label in labels:
        if label["heading"]:
            yield from _sentences(text, label.end())[:2]
    if not part.is_in_abstract:
        for told in islice(part.told_by.finditer(text), MOST_CANDIDATES):
            near = _sentences(text, text.rfind("\n\n", 0, told.start()) + 1)
            places = (n for n, (start, end) in enumerate(near) if start <= told.start() < end)
            yield from (_with_next(near, place) for place in places)


def _is_named(part: Part, label: re.Match[str]) -> bool:
    """Of several names the first counts, since "Methods and results" opens with the method."""
    name = (label["heading"] or label["label"]).strip()
    first = re.split(r"(?i),| and |与|和", name)[0]
    return bool(part.headed.fullmatch(name) or part.headed.fullmatch(first))


def _sentences(text: str, start: int) -> list[Span]:
    """The prose from here to the next heading, without the labels that run into it."""
    piece = _LINE_BREAK.sub(" ", text[start : start + PART_CHARACTERS].partition("\n#")[0])
    whole = split_sentences(piece)[: -1 if len(piece) == PART_CHARACTERS else None]
    spans = []
    for one in whole:
        label = _LABEL.match(piece, one.start, one.end)
        first = label.end() if label else one.start
        if one.kind == "prose" and one.end - first >= SHORTEST_SENTENCE:
            spans.append((start + first, start + one.end))
    return spans


def _with_next(sentences: list[Span], place: int) -> Span:
    """The sentence that speaks of limitations often only announces them."""
    return sentences[place][0], sentences[min(place + 1, len(sentences) - 1)][1]
