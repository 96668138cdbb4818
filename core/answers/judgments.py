"""Answers "Is it capital intensive?" with the figures that decide it, and no verdict."""

import re
from collections.abc import Sequence
from pathlib import Path

from core.answers.figures import figure_answers
from core.answers.wording import without_subject
from core.messages import joined, say, translate
from core.study.study import Study
from core.study.vocabulary import SIGNIFICANT, Name, name_of, vocabulary
from core.text.tokens import fold, is_chinese
from core.types import Answer

_ASKS_FOR_JUDGMENT = re.compile(r"^\W*(?:is|are|was|does|do|has|how)\b|是否|是不是|吗|如何|怎么样")
# What such a question may say besides the quality.
_DEGREE = re.compile(
    r"\b(?:high(?:ly)?|low|very|too|fast|enough|sufficient|adequate|reasonably|healthy|strong|good"
    r"|profile|financials|based on|data|really)\b|是否|是不是|充足|健康|企业|属于|[很太高低强好快]"
)


def _indicators() -> dict[Name, tuple[str, str]]:
    """For each name of a quality, its figures in English and in Chinese."""
    lines = Path(__file__).with_name("indicators.txt").read_text("utf-8").splitlines()
    entries = (line.split(" : ") for line in lines if line and not line.startswith("#"))
    return {name_of(name): (en, zh) for names, en, zh in entries for name in names.split("=")}


_INDICATORS = _indicators()


def judgment_answers(question: str, study: Study, synonyms: Sequence[str]) -> list[Answer]:
    """Only where the question is about the whole business, in the year of the report."""
    if not (study.subject.calendar.is_fiscal and _ASKS_FOR_JUDGMENT.search(fold(question))):
        return []
    asked = " ".join(name_of(_DEGREE.sub(" ", fold(without_subject(question, study)[1]))))
    for name in sorted(_INDICATORS, key=len, reverse=True):
        before, quality, after = f" {asked} ".partition(f" {' '.join(name)} ")
        rest = vocabulary(synonyms).read(f"{before} {after}")
        if quality and not any(term.role in SIGNIFICANT for term in rest):
            wordings = _INDICATORS[name][is_chinese(question)].split("; ")
            found = [figure_answers(one, study, synonyms=synonyms) for one in wordings]
            return _together(question, [answers[0] for answers in found if answers])
    return []


def _together(question: str, figures: Sequence[Answer]) -> list[Answer]:
    if not figures:
        return []
    text = say(
        "Figures to judge by: {figures}", figures=joined([one.text for one in figures], "; ")
    )
    quotes = {(quote.start, quote.end): quote for one in figures for quote in one.quotes}
    whole = {
        "question": question,
        "text": translate(text, "zh") if is_chinese(question) else text,
        "quotes": list(quotes.values()),
        "working": joined([one.working for one in figures if one.working], "; "),
    }
    return [figures[0].model_copy(update=whole)]
