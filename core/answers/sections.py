"""Answers "What are the risks?", "What is the outlook?" and "What does it do?" of a report.

Such a question shares no word with its answer, or shares it with half of the report, so the answer
is found by its place, as the overview finds it.
"""

import re
from collections.abc import Sequence
from itertools import islice

from core.answers.report_parts import business, distinct, outlook, risks
from core.answers.statements import Statement
from core.answers.topics import topic_vocabulary
from core.answers.wording import about, without_subject
from core.messages import say, translate
from core.study.passages import Passages, quote_of
from core.study.study import study_of
from core.study.vocabulary import SIGNIFICANT
from core.text.tokens import fold, is_chinese
from core.types import Answer, Document

MOST_RISKS, MOST_FORECASTS = 6, 3

# What a question may say besides the part's name. With any other word it asks for more.
_FRAME = re.compile(
    r"\b(?:main|major|principal|key|top|biggest|fac(?:es?|ing)|lists?|mention\w*|management"
    r"|primarily|mainly|operates?|identif\w+|next|future|20\d\d)\b|主要|最大|面[临对]|存在|提到|管理层|未来|明年|下一年|对"
)
_OUTLOOK_KEYS = ({"guidance"}, {"plans"})


def section_answers(question: str, passages: Passages, synonyms: Sequence[str]) -> list[Answer]:
    """Only for a company's report, and a question that names one of its parts and nothing else."""
    document, study = passages.document, study_of(passages.document)
    if not study.subject.entity:
        return []
    rest = _FRAME.sub(" ", fold(about(without_subject(question, study)[1])))
    keys = {term.key for term in topic_vocabulary(synonyms).read(rest) if term.role in SIGNIFICANT}
    if keys == {"line of business"}:
        return _answer(question, document, "", list(islice(business(passages), 1)))
    if keys == {"risks"}:
        lead_in = say("The first risks that it names")
        return _answer(question, document, lead_in, distinct(risks(passages))[:MOST_RISKS])
    if keys in _OUTLOOK_KEYS:
        forecasts = distinct(outlook(passages, synonyms))[:MOST_FORECASTS]
        return _answer(question, document, say("Outlook"), forecasts)
    return []


def _answer(
    question: str, document: Document, lead_in: str, said: Sequence[Statement]
) -> list[Answer]:
    if not said:
        return []
    text, items = said[0].text, list(said[0].items)
    if len(said) > 1:
        items, in_chinese = [one.text.rstrip(".;。；") for one in said], is_chinese(said[0].text)
        opening = translate(lead_in, "zh" if is_chinese(question) else "en")
        text = opening + ("：" + "；".join(items) if in_chinese else ": " + "; ".join(items))
    quotes = [quote_of(document, one.start, one.end) for one in said]
    return [
        Answer(
            question=question,
            found=True,
            text=text,
            document_id=document.id,
            quotes=quotes,
            items=items,
        )
    ]
