"""How a brief is laid out, on the page and in reports alike."""

from collections.abc import Sequence

from core.summary.result import Finding, Summary


def subheadings(summary: Summary, findings: Sequence[Finding]) -> list[str]:
    """For each sentence that still stands, the question whose answer starts there, or nothing.

    Only a quoted brief goes question by question. A model's follows its own argument.
    """
    cited = summary.cited(findings)
    if not all(sentence.quoted for sentence, _ in cited):
        return [""] * len(cited)
    questions = [_titled(findings[numbers[0] - 1].question) for _, numbers in cited]
    return [now * (now != before) for before, now in zip(["", *questions], questions, strict=False)]


def _titled(question: str) -> str:
    """It may be the second half of a sentence. A name such as iPhone keeps its case."""
    first, space, rest = question.partition(" ")
    return (first.capitalize() if first.islower() else first) + space + rest
