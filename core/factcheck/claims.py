"""Cuts drafts into claims, and compound claims into parts that can each stand alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.errors import Cause, SiftdeskError
from core.factcheck.context import Context
from core.messages import say
from core.settings.general import Limits
from core.text.dates import find_dates
from core.text.sentences import split_sentences
from core.text.tokens import count_tokens, is_chinese

_VERB = (
    r"(?:also |now |later |then )?(?:is|are|was|were|has|have|had|will|[a-z]{2,}[^e\W]ed"
    r"|won|lost|sold|bought|grew|rose|fell|made|became|began|took|built|led|left|paid|spent|held"
    r"|said|wrote|employs|owns|runs|makes|operates|sells|holds|produces|lies|serves|remains)\b"
)
_ENGLISH_SUBJECT = re.compile(
    rf"(?:(?:In|On|By) [^,]{{4,20}}, )?([^,;]{{2,60}}?)(?:,[^,]+,)? {_VERB}"
)
_CHINESE_SUBJECT = re.compile(
    r"(?:[\d年月日]{2,11}，)?([^，。；\d在于於]{2,16}?)"
    r"(?:成立|创[立办建]|創[立辦建]|出生|位于|位於|宣布|发布|發布|总部|總部|去年|今年|[于於在是为為已将將曾\d])"
)
_ENGLISH_JOINT = re.compile(
    rf",? (?:and|but) (?={_VERB}|(?:it|he|she|they|its) )|(, (?:and|but|while) |; )"
)
_CHINESE_JOINT = re.compile("，(?:[并並](?![非不未没無无])且?|而且|且|同[时時]|[还還])")
_PRONOUN = re.compile(
    r"^(?:(?:it|he|she|they)(?= )(?! (?:is|was) \w+ (?:that|to) )|[他她它](?![们們]))",
    re.IGNORECASE,
)
_REPORTED = re.compile(
    r"\b(?:that|who|which|if|because|said|says)\b|表示|认为|認為|如果|因[为為]|[“\"「]"
)
# A line of a letter's head, a question, or words that lead in to a list.
_NO_CLAIM = re.compile(
    r"^(?:memo|to|from|cc|date|subject|re|备忘录|收件人|发件人|抄送|日期|主题) ?[:：]"
    r"|(?:\bmemo|备忘录)$|[?？]\W{0,3}$|[:：]$",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"^(?:[-*+•>]|\d{1,3}[.)、])\s+|\*\*|__| ?\[\d{1,3}\]|\]\([^()\s]*\)|\[(?=[^\[\]]*\]\()"
)
_MOST_PARTS = 8
_LABEL_WORDS = 2
_SHORTEST = 3  # tokens


class DraftClaim(NamedTuple):
    claim: str
    span: tuple[int, int]
    is_checkable: bool
    context: str  # whom and when the draft is about


def checked_claim(claim: str, limits: Limits) -> str:
    if len(claim) > limits.claim_characters:
        message = say(
            "The claim is over the limit of {limit} characters. Check it as a draft.",
            limit=limits.claim_characters,
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
    if not re.search(r"\w", claim):
        raise SiftdeskError(Cause.BAD_INPUT, say("There is no claim here to check."))
    return " ".join(claim.split())


def split_draft(draft: str) -> Iterator[DraftClaim]:
    """A claim for each sentence, as written. Header lines and questions are not checkable."""
    context = Context()
    for sentence in split_sentences(draft):
        text = " ".join(_MARKUP.sub("", draft[sentence.start : sentence.end]).split())
        is_statement = sentence.kind == "prose" and not _NO_CLAIM.search(text)
        if is_statement or sentence.kind == "heading":
            context = context.after(text.lstrip("# "), is_heading=not is_statement)
        if sentence.kind in ("prose", "row") and re.search(r"\w", text):
            is_checkable = is_statement and not _is_label(text)
            yield DraftClaim(text, (sentence.start, sentence.end), is_checkable, context.of(text))


def _is_label(text: str) -> bool:
    """A word or two with no figure and no full stop, such as a title or a sender's name."""
    words = len(text) / 3 if is_chinese(text) else len(text.split())  # Chinese has no spaces
    return words <= _LABEL_WORDS and all(c.isalpha() or c == " " for c in text)


def split_claim(claim: str) -> list[str]:
    """Its sentences, each cut again where two verbs share a subject."""
    sentences = [claim[one.start : one.end] for one in split_sentences(claim)]
    if any(count_tokens(sentence) <= _SHORTEST for sentence in sentences):
        return [claim]
    parts = [part for sentence in sentences for part in _split_sentence(sentence)]
    return parts if len(parts) <= _MOST_PARTS else [claim]


def subject_of(sentence: str) -> str:
    match = (_CHINESE_SUBJECT if is_chinese(sentence) else _ENGLISH_SUBJECT).match(sentence)
    return match[1] if match and not _PRONOUN.match(f"{match[1]} ") else ""


def _split_sentence(sentence: str) -> list[str]:
    subject = subject_of(sentence)
    joint = (_CHINESE_JOINT if is_chinese(sentence) else _ENGLISH_JOINT).search(sentence)
    if not subject or not joint or _REPORTED.search(sentence, 0, joint.start()):
        return [sentence]
    first, rest = sentence[: joint.start()], sentence[joint.end() :]
    if pronoun := _PRONOUN.match(rest):
        rest = subject + rest[pronoun.end() :]
    elif is_chinese(sentence):
        rest = subject + rest
    elif re.match(_VERB, rest):
        rest = f"{subject} {rest}"
    # A date that opens the sentence holds for all of it.
    dates = find_dates(first)
    if dates and dates[0].start < first.find(subject) and not find_dates(rest):
        rest = first[: first.find(subject)] + rest
    if not (subject_of(first) and subject_of(rest) and count_tokens(rest) > _SHORTEST):
        return [sentence]
    return [first, *_split_sentence(rest)]
