"""Tests the connection to a model with one tiny call."""

from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.models.shelf import Models
from core.progress import Reporter


class Ready(BaseModel):
    ready: bool


async def load(section: str, models: Models, report: Reporter) -> None:
    """Download and load the section's local models."""
    if section == "embedding":
        await models.embedder(report)
    elif section == "rerank":
        await models.reranker(report)
    elif section == "entailment":
        await models.entailer(report, "English")
        await models.entailer(report)


async def probe(section: str, models: Models) -> str:
    """What worked, for "chat", "embedding", "rerank" or "entailment". Raises the real cause."""
    report = Reporter()
    await load(section, models, report)
    if problems := report.ledger.problems:
        raise SiftdeskError(problems[0].kind, problems[0].message)
    if section == "chat" and models.chat:
        instructions = 'Answer in json: {"ready": true}'
        await models.chat.ask(instructions, "Ready?", Ready, report.ledger.usage, 50, fresh=True)
    elif section == "embedding" and (embedder := await models.embedder(report)):
        await embedder.uncached.embed(["test"])
    elif section == "rerank" and (reranker := await models.reranker(report)):
        await reranker.score("test", ["test"])
    elif section == "entailment" and (entailer := await models.entailer(report)):
        await entailer.logits([("test", "test")])
    else:
        message = say("This model is switched off, or its address or name is missing.")
        raise SiftdeskError(Cause.BAD_SETTINGS, message)
    return say("The model answered as expected.")
