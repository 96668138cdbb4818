"""Puts one question to one document: its figures first, then its sentences."""

import asyncio

from core.answers.figures import figure_answers
from core.answers.finder import Finder
from core.answers.text import TextAnswers
from core.messages import say
from core.progress import Reporter
from core.ranking.encoders import Encoders
from core.services import Services
from core.study.study import study_of
from core.types import Answer, Document

SHORTLIST = 8  # passages; fewer than a summary's, since only the answer is wanted
POOL = 24


async def ask_document(
    question: str, document: Document, services: Services, report: Reporter
) -> list[Answer]:
    """The candidates, best first. Where the document does not say, one answer that is not found."""
    settings, study = services.settings, study_of(document)
    synonyms = settings.search.synonyms
    figures = await asyncio.to_thread(figure_answers, question, study, synonyms=synonyms)
    if figures:
        return figures
    documents = [await asyncio.to_thread(study.passages, settings)]
    finder = Finder(question, Encoders(services, report), settings, report)
    scored = await finder.best(documents, SHORTLIST, pool=POOL)
    longest = settings.limits.citation_characters
    found = await TextAnswers(finder, documents, longest, figures is not None).best(scored)
    missing = Answer(question=question, text=say("Not found"), document_id=document.id)
    return [candidate.answer(question) for candidate in found] or [missing]
