"""From a passage to the finding that quotes it."""

from core.study.passages import Passage, quote_of
from core.summary.result import Finding
from core.types import Scores, digest


def finding_of(passage: Passage, scores: Scores) -> Finding:
    """Quote the passage's body."""
    document, sentences = passage.document, passage.body or passage.chunk.sentences
    quote = quote_of(document, sentences[0].start, sentences[-1].end)
    return Finding(
        id=digest(document.id, quote.start, quote.end),
        url=document.url,
        title=document.name,
        text=quote.quote,
        header=passage.header_above(sentences[0]),
        details=passage.chunk.heading,
        snippet_only=document.fidelity == "snippet",
        **dict(quote),
        **dict(scores),
    )
