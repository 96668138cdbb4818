"""What a finding says, in the source's own sentences, and which part of the request it meets."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.grounding.denials import frame
from core.ranking.answerability import Question
from core.ranking.request import subject_terms
from core.summary.packing import one_line
from core.summary.result import Finding
from core.text.sentences import split_sentences
from core.text.tokens import HAN, count_tokens, fold, term_set, terms

_SHORTEST = 8  # tokens
LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|This|These|That|Those|He|She|His|Her|Such|But|However|Also|Instead)\b"
    r"|[这该其它他她]|此外|但|然而|因此|同时"
)
# Not a fragment after a code block, a line of code, a question or a lead-in.
_WHOLE = re.compile(
    r"(?![a-z]+\b|>>>|#).*(?:[.!…。！；][\"'”’」)）*]*(?:\[\d+\])*|[\u4e00-\u9fff])|[A-Z].{60,}\w"
)
_BULLET = re.compile(r"^(?:[-*+•>]|\d{1,3}[.)])\s+")


def describe(finding: Finding, request: str, parts: Sequence[str]) -> Finding:
    """Fill in the key points and the parts of the request that the finding meets."""
    whole, text = Question(request), f"{finding.details} {finding.quote} {finding.text}"
    points = statements(finding)
    best = sorted(points, key=whole.share_in, reverse=True)[:2]
    aspects = [
        part for part in parts if part == finding.question or Question(part).share_in(text) >= 0.6
    ]
    if not aspects:
        shared = set(subject_terms(request)) & term_set(text)
        aspects = _words_among(request, shared)
    key_points = [point for point in points if point in best]
    return finding.model_copy(update={"key_points": key_points, "covers_aspects": aspects})


def _words_among(request: str, shared: set[str]) -> list[str]:
    """The request's own words for the shared terms. Chinese bigrams are joined up again."""
    shown = [" "] * len(request)
    for term, start, end in _term_spans(request):
        if term in shared:
            shown[start:end] = request[start:end]
    return list(dict.fromkeys("".join(shown).split()))


@lru_cache(maxsize=16)
def _term_spans(request: str) -> list[tuple[str, int, int]]:
    words = [
        (term, *w.span()) for w in re.finditer(r"\w+", request, re.ASCII) for term in terms(w[0])
    ]
    return words + [(fold(m[1]), *m.span(1)) for m in re.finditer(f"(?=([{HAN}]{{2}}))", request)]


def statements(finding: Finding) -> list[str]:
    """The quote's sentences that can stand alone; one that leans on the last is joined to it."""
    found: list[str] = []
    for sentence in split_sentences(finding.quote):
        text = _BULLET.sub("", one_line(finding.quote[sentence.start : sentence.end]))
        if sentence.kind != "prose":
            continue
        if found and (LEANS_BACK.match(text) or _is_open(found[-1])) and len(found[-1]) < 300:
            found[-1] += (" " if found[-1][-1].isascii() else "") + text
        else:
            found.append(text)
    # Out of its context, a rumour that the page goes on to deny would read as the page's word.
    asserted = (t for t, own in zip(found, frame(found), strict=True) if own.voice == "asserted")
    return [text for text in asserted if count_tokens(text) >= _SHORTEST and _WHOLE.fullmatch(text)]


def _is_open(sentence: str) -> bool:
    return sentence[-1] in ":：；" or sentence.count("“") > sentence.count("”")


def table_row(finding: Finding, request: str) -> list[str]:
    """The row that best fits the request, with each value after its column's name."""
    lines = [line for line in f"{finding.header}\n{finding.quote}".splitlines() if line[:1] == "|"]
    if len(lines) < 3 or lines[1].strip("|-: "):
        return []
    best = max(lines[2:], key=Question(request).share_in)
    names, values = (re.split(r"(?<!\\)\|", line)[1:-1] for line in (lines[0], best))
    cells = zip(map(str.strip, names), map(str.strip, values), strict=False)
    return ["; ".join(f"{name}: {value}" if name else value for name, value in cells if value)]


def as_quoted(finding: Finding) -> str:
    """The whole quote on one line, beneath its table's column names."""
    columns = finding.header.partition("\n")[0]
    return one_line(f"{columns} {finding.quote}")
