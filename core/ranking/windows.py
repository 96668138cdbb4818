"""What the reranker reads of a text: a window of it, and the sentence most likely to answer."""

from core.ranking.answerability import Question
from core.ranking.keywords import keyword_scores
from core.text.chunks import split_chunks
from core.text.sentences import split_sentences
from core.text.tokens import count_tokens

PASSAGE = 140  # tokens, by our estimate; a text this short is read once
RERANK_WINDOW = 440  # tokens, which leaves room for the question
KEY_SHARE = 1 / 3


def sentences_of(text: str) -> list[str]:
    return [text[one.start : one.end] for one in split_sentences(text) if one.kind != "heading"]


def weighted_windows(question: str, text: str, closest: str) -> dict[str, float]:
    """The parts that the reranker reads, each with its share of the text's score.

    One sentence that answers is easily lost in a long text or in another language, so the likeliest
    is also read alone. That is `closest` if it is given, or else the best by keywords.
    """
    if not closest and count_tokens(text[:1000]) <= PASSAGE:
        return {text: 1}
    chunks, asked = split_chunks(text, RERANK_WINDOW, RERANK_WINDOW), Question(question)
    windows = [text[chunk.start : chunk.end] for chunk in chunks] or [text]
    window = max(windows, key=lambda window: (closest in window, asked.share_in(window)))
    key = closest or _best_by_keywords(question, sentences_of(window))
    return {window: 1} if key in ("", window) else {window: 1 - KEY_SHARE, key: KEY_SHARE}


def _best_by_keywords(question: str, sentences: list[str]) -> str:
    scores = keyword_scores([question], sentences)[:, 0]
    return sentences[scores.argmax()] if scores.any() else ""
