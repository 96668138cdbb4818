"""A source's sentences as the judge reads them: under their title, with what replies to them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from core.grounding.denials import frame
from core.grounding.questions import asserted_by, is_question
from core.settings import Settings
from core.study.passages import Passage, quote_of
from core.study.study import Study
from core.study.vocabulary import vocabulary
from core.text.tokens import simplify, terms
from core.types import Document, Quote

MOST_PASSAGES = 40  # of one document, whose sentences are looked at
OTHER_NAME_WEIGHT = 0.3  # of a term that the vocabulary adds to a statement's own
LONGEST_TITLE = 300
NEAR = 4000  # characters; further off, a source is likely to be on another matter


@dataclass(eq=False)
class Line:
    """One sentence or table row."""

    document: Document
    start: int
    end: int
    text: str  # what models read: Simplified, and for a row under its table's header
    terms: frozenset[str]
    is_row: bool = False
    reply: "Line | None" = None  # the sentence that answers this one, or may deny it

    @property
    def title(self) -> str:
        return simplify(self.document.title[:LONGEST_TITLE])

    def quote(self) -> Quote:
        return quote_of(self.document, self.start, self.end)


def lines_on(statement: str, studies: Sequence[Study], settings: Settings) -> list[Line]:
    """The sentences of the passages that best match the statement's keywords, in order."""
    other_names = " ".join(vocabulary(settings.search.synonyms).expand(statement))
    weights = dict.fromkeys(terms(other_names), OTHER_NAME_WEIGHT)
    weights |= dict.fromkeys(terms(statement), 1.0)
    found: list[Line] = []
    for study in studies:
        passages = study.passages(settings)
        rows = np.argsort(-passages.index.scores(weights), kind="stable")[:MOST_PASSAGES]
        lines = {line.start: line for row in sorted(rows) for line in _lines(passages[row])}
        found += lines.values()
    _link_replies(found)
    return found


def with_replies(lines: Sequence[Line]) -> list[Line]:
    return list(dict.fromkeys(one for line in lines for one in (line, line.reply) if one))


def text_of(lines: Sequence[Line]) -> str:
    """The lines under their title, which often names their subject."""
    pieces = []
    for title, under_it in groupby(lines, key=lambda line: line.title):
        pieces += [_as_heading(title), *(line.text for line in under_it)]
    return " ".join(filter(None, pieces))


def premise_of(lines: Sequence[Line]) -> str:
    """The same for the entailment model, to which a question says only what its answer makes it."""
    pieces = []
    for title, group in groupby(lines, key=lambda line: line.title):
        under_it = list(group)
        opening = simplify(under_it[0].document.text[:LONGEST_TITLE])
        pieces.append(asserted_by(_as_heading(title), opening))
        pieces += [asserted_by(one.text, one.reply.text if one.reply else "") for one in under_it]
    return " ".join(filter(None, pieces))


def _as_heading(title: str) -> str:
    return f"{title}:" if title and not is_question(title) else title


def best_first(lines: Sequence[Line], scores: Sequence[float]) -> list[Line]:
    return [lines[index] for index in np.argsort(-np.array(scores), kind="stable")]


def by_keywords(statement: str, lines: Sequence[Line]) -> list[Line]:
    """A term that is on every line tells little about which line is meant."""
    wanted = frozenset(terms(statement))
    shared = [line.terms & wanted for line in lines]
    counts = Counter(term for some in shared for term in some)
    scores = [math.fsum(math.log(1 + len(lines) / counts[t]) for t in some) for some in shared]
    return best_first(lines, scores)


def _lines(passage: Passage) -> Iterator[Line]:
    for sentence in passage.chunk.sentences:
        text = _spoken(passage.slice(sentence))
        if not terms(text):
            continue
        if header := passage.header_above(sentence).partition("\n")[0]:
            text = f"{_spoken(header)}\n{text}"
        found, is_row = frozenset(terms(text)), sentence.kind == "row"
        yield Line(passage.document, sentence.start, sentence.end, text, found, is_row)


def _spoken(text: str) -> str:
    return simplify(" ".join(text.split()))


def _link_replies(lines: list[Line]) -> None:
    """Read alone, a rumour that the page goes on to deny would pass for the page's own word."""
    framings = frame([line.text for line in lines])
    for index, (line, framing) in enumerate(zip(lines, framings, strict=True)):
        replying = index + 1 if is_question(line.text) else framing.denied_by
        if replying is not None and index != replying < len(lines):
            is_near = abs(lines[replying].start - line.start) < NEAR
            line.reply = lines[replying] if is_near else None
