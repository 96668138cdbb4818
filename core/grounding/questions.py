"""What a page asserts by a question and its answer, as in a headline or a list of FAQs.

An entailment model reads "Did the mayor resign?" as if the mayor had, whatever follows.
"""

import re

from core.text.tokens import is_chinese

# Its groups are the question without the words that make it one.
_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should) (.+?)()\W*\?\W*"
    r"|(.+?)(?:是否|是不是|(?=吗\W*[?？]\W*$))(.*?)吗?\W*[?？]\W*",
    re.IGNORECASE,
)
_ANSWER = re.compile(
    r"\W*(?:(?P<yes>yes|是的?|对|会|能|有)|no|不[是对会能]?|否|没有)\s*(?:[.,:;!。，！]|$)",
    re.IGNORECASE,
)


def is_question(sentence: str) -> bool:
    return sentence.rstrip("\"'”’)） ").endswith(("?", "？"))


def asserted_by(sentence: str, reply: str) -> str:
    """A yes-or-no question as its reply settles it, or nothing. Other sentences are kept."""
    if not (asked := is_question(sentence) and _YES_OR_NO.fullmatch(sentence)):
        return sentence
    if not (answer := _ANSWER.match(reply)):
        return ""
    matter = "".join(filter(None, asked.groups()))
    if is_chinese(matter):
        return f"{matter}。" if answer["yes"] else f"“{matter}”的说法不属实。"
    return f"{matter}." if answer["yes"] else f"It is not true that {matter}."
