"""From a passage to the finding that quotes it, and back."""

from core.study.passages import Passage, quote_of
from core.summary.result import Finding
from core.text.chunks import Chunk
from core.text.sentences import Sentence
from core.types import Document, Scores, digest


def finding_of(passage: Passage, scores: Scores, sentences: tuple[Sentence, ...] = ()) -> Finding:
    """Quote the passage's body, or only these neighbouring sentences of it."""
    document, sentences = passage.document, sentences or passage.body or passage.chunk.sentences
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


def quoted_passage(finding: Finding, document: Document) -> Passage:
    """An earlier finding as a passage, to be scored against another request."""
    span = Sentence(finding.start, finding.end, "prose", 0)
    return Passage(document, Chunk((span,), finding.details, finding.header, 0))
