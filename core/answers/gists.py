"""The least of a report's passage that the reranker can judge it by. Its time goes by the token."""

from collections.abc import Callable

from core.study.passages import Passage
from core.text.sentences import Sentence, one_line
from core.text.tokens import count_tokens

MOST_TOKENS = 56  # of a sentence
HEADING_CHARACTERS = 50
CELLS_READ = 2  # of a row: its label and its first value


def gist(passage: Passage, coverage: Callable[[str], float]) -> str:
    """The sentence or the row that holds most of the question."""
    lines = [_line(passage, one) for one in passage.body or passage.chunk.sentences]
    return under_heading(passage, max(lines, key=coverage))


def under_heading(passage: Passage, text: str) -> str:
    """The text's opening, after the heading that may name its subject."""
    heading, tokens = passage.chunk.heading[:HEADING_CHARACTERS].rstrip(":："), count_tokens(text)
    opening = text[: len(text) * MOST_TOKENS // max(tokens, 1)]
    return f"{heading}: {opening}" if heading else opening


def _line(passage: Passage, sentence: Sentence) -> str:
    text = one_line(passage.slice(sentence))
    if sentence.kind != "row":
        return text
    return ": ".join([cell.strip() for cell in text.split("|") if cell.strip(" -:")][:CELLS_READ])
