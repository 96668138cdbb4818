"""The brief with no chat model, and each finding's key points: the sources' own sentences."""

import math
import re
from collections.abc import Sequence

import numpy as np

from core.ranking.answerability import Question
from core.ranking.fusion import take_turns
from core.ranking.keywords import term_counts
from core.ranking.ranker import Ranker
from core.ranking.request import names_a_subject, subject_terms
from core.summary.packing import one_line
from core.summary.result import BriefSentence, Finding
from core.text.sentences import split_sentences
from core.text.tokens import count_tokens, terms

BRIEF_SENTENCES = 7
_CONSIDERED = 12  # findings
_NOVELTY = 0.35  # what a sentence loses for saying the same as one already chosen
_CROWDING = 0.03  # and for each chosen one from its source, or on its question
_SAME_POINT = 0.95
_SHORTEST_BRIEF = 4  # with fewer findings than this, one may give several sentences
_WORTH_SAYING = 0.6  # of the best sentence's score
_SHORTEST = 8  # tokens
_LEANS_BACK = re.compile(
    r"(?:It|Its|They|Their|This|These|That|Those|He|She|His|Her|Such|But|However|Also|Instead)\b"
    r"|[这该其它他她]|此外|但|然而|因此|同时"
)
_POINTS_AWAY = re.compile(
    r"\b(?:below|above)\W*$|\bthe following\b|\bthis (?:article|guide|post|page)\b|```|如下|本文"
    # A study's aim repeats the question and does not answer it.
    r"|^(?i:objectives?|aims?|purpose|methods?|design)\b|^To \w+ (?:whether|the)\b|旨在|^目的"
    r"|\b[Ww]e (?:also )?(?:studied|assessed|examined|investigated|aimed|sought|evaluated)\b"
)
# Not a fragment after a code block, a line of code, a question or a lead-in.
_WHOLE = re.compile(
    r"(?![a-z]+\b|>>>|#).*(?:[.!…。！；][\"'”’」)）*]*(?:\[\d+\])*|[\u4e00-\u9fff])|[A-Z].{60,}\w"
)
_BULLET = re.compile(r"^(?:[-*+•>]|\d{1,3}[.)])\s+")


def describe(finding: Finding, request: str, parts: Sequence[str]) -> Finding:
    """Fill in the key points and the parts of the request that the finding meets."""
    whole, text = Question(request), f"{finding.details} {finding.quote} {finding.text}"
    points = _statements(finding)
    best = sorted(points, key=whole.share_in, reverse=True)[:2]
    aspects = [
        part for part in parts if part == finding.question or Question(part).share_in(text) >= 0.6
    ]
    if not aspects:
        shared = set(subject_terms(request)) & term_counts(text).keys()
        aspects = _words_among(request, shared)
    key_points = [point for point in points if point in best]
    return finding.model_copy(update={"key_points": key_points, "covers_aspects": aspects})


def _words_among(request: str, shared: set[str]) -> list[str]:
    """The request's own words for the shared terms. Chinese bigrams are joined up again."""
    matched = [set(terms(request[i : i + 2])[-1:]) & shared for i in range(len(request))]
    is_pair = [
        not request[i].isascii() and any(len(t) == 2 for t in matched[i])
        for i in range(len(request))
    ]
    chinese = "".join(
        c if is_pair[i] or (i and is_pair[i - 1]) else " " for i, c in enumerate(request)
    )
    latin = [w for w in re.findall(r"[A-Za-z][\w'-]*", request, re.ASCII) if set(terms(w)) & shared]
    return list(dict.fromkeys([*chinese.split(), *latin]))


def _statements(finding: Finding) -> list[str]:
    """The quote's sentences that can stand alone; one that leans on the last is joined to it."""
    found: list[str] = []
    for sentence in split_sentences(finding.quote):
        text = _BULLET.sub("", one_line(finding.quote[sentence.start : sentence.end]))
        if sentence.kind != "prose":
            continue
        if found and (_LEANS_BACK.match(text) or _is_open(found[-1])) and len(found[-1]) < 300:
            found[-1] += (" " if found[-1][-1].isascii() else "") + text
        else:
            found.append(text)
    return [text for text in found if count_tokens(text) >= _SHORTEST and _WHOLE.fullmatch(text)]


def _is_open(sentence: str) -> bool:
    return sentence[-1] in ":：；" or sentence.count("“") > sentence.count("”")


def _table_rows(finding: Finding, request: str) -> list[str]:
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
    return one_line(f"{finding.header.partition(chr(10))[0]} {finding.quote}")


async def extract_brief(findings: Sequence[Finding], ranker: Ranker) -> list[BriefSentence]:
    """Maximal marginal relevance (Carbonell and Goldstein, 1998) over the findings' sentences."""
    if not findings:
        return []
    considered = take_turns(findings, lambda finding: finding.question)[:_CONSIDERED]
    options = [
        (finding, text)
        for finding in considered
        for text in _statements(finding) or _table_rows(finding, ranker.questions[0])
    ] or [(finding, as_quoted(finding)) for finding in considered]
    worth, alike = await _worth(options, ranker), await _likeness(options, ranker)
    same_finding, same_source, same_part = (
        (keys := np.array([getattr(finding, name) for finding, _ in options]))[:, None] == keys
        for name in ("id", "document_id", "question")
    )
    # Each question of the request is held to its own best answer, so that none goes unanswered.
    relative = worth / np.maximum((same_part * worth).max(axis=1), 1e-9)
    gain = np.where(relative >= _WORTH_SAYING, (worth + relative) / 2, -np.inf)
    most_from_one = math.ceil(_SHORTEST_BRIEF / len(findings))
    chosen: list[int] = []
    while len(chosen) < BRIEF_SENTENCES and np.isfinite(gain).any():
        repeats = _NOVELTY * alike[:, chosen].max(axis=1, initial=0)
        crowding = _CROWDING * (1 * same_source[:, chosen] + same_part[:, chosen]).sum(axis=1)
        chosen.append(int(np.argmax(gain - repeats - crowding)))
        gain[same_finding[:, chosen].sum(axis=1) >= most_from_one] = -np.inf
        gain[alike[chosen[-1]] >= _SAME_POINT] = gain[chosen[-1]] = -np.inf
    # Question by question, the source of the best answer leads, and its sentences keep their order.
    asked = {part: number for number, part in enumerate(ranker.parts)}

    def place(row: int) -> tuple[int, ...]:
        finding = options[row][0]
        source = int((same_part & same_source)[row, chosen].argmax())
        return asked.get(finding.question, 0), source, finding.start, row

    chosen = sorted(chosen, key=place)
    return [BriefSentence(text=options[r][1], finding_ids=[options[r][0].id]) for r in chosen]


async def _worth(options: Sequence[tuple[Finding, str]], ranker: Ranker) -> np.ndarray:
    """Half the finding's score and half the sentence's own; less if it reads badly alone."""
    worth = np.array([finding.final_score for finding, _ in options])
    if names_a_subject(ranker.questions[0]):
        glance = await ranker.glance([text for _, text in options])
        scores = await ranker.examine(glance, range(len(options)))
        worth = (worth + np.array([score.final_score for score in scores])) / 2
    dangles = [bool(_LEANS_BACK.match(text) or _POINTS_AWAY.search(text)) for _, text in options]
    return np.where(dangles, worth * 0.65, worth)


async def _likeness(options: Sequence[tuple[Finding, str]], ranker: Ranker) -> np.ndarray:
    texts = [text for _, text in options]
    if (vectors := await ranker.embed(texts)) is not None:
        return np.asarray(np.einsum("ad,bd->ab", vectors, vectors))
    sets = [term_counts(text).keys() for text in texts]
    return np.array([[len(a & b) / max(1, min(len(a), len(b))) for b in sets] for a in sets])
