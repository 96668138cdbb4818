"""What a request asks about, apart from the words that only ask."""

import re
from collections.abc import Sequence

from core.errors import Cause, SiftdeskError
from core.messages import say, storable
from core.settings.general import Limits
from core.text.sentences import one_line, split_sentences
from core.text.tokens import HAN, fold, terms

MOST_PARTS = 6
MOST_SECTIONS = 20
_ITEM = "- "

_ASKING = re.compile(
    r"\b(?:please|summari[sz]e|sum up|tl;?dr|(?:give|tell|show) (?:me|us)|explain|describe"
    r"|(?:write )?an? (?:short |brief |quick )?(?:summary|overview|brief)|^summary|^overview"
    r"|briefly|in (?:english|chinese)|how (?:many|much)|^list|^extract|^outline"
    r"|(?:key|main|important) (?:points?|findings?|ideas?|takeaways?|facts?|arguments?)"
    r"|(?:this|these|the(?: following)?) (?:page|article|document|text|file|source|pdf|link)s?"
    r"(?: says?)?)\b"
    r"|请问|请(?=[帮你给总概介说列分简用])|帮我|帮忙|告诉我|总结|概括|概述|归纳|摘要|简述|简要|介绍|列出|提炼|一下"
    r"|用[中英]文|[这该此本][篇些个份几]{0,2}(?:文章|网页|页面|文档|文件|材料|资料|链接|报告|论文|新闻|[年季财]报)|本文|全文"
    r"|(?:主要|核心|关键)(?:内容|观点|信息|要点)|要点|[讲说]了?些?什么|为什么|什么|哪些|哪个|哪里|怎么样"
    r"|怎么|怎样|如何|多少|是否|有没有"
)
# Nouns that name the material and not a subject, when they are all that is left.
_MATERIAL = frozenset(
    terms(
        "all everything content report paper news point filing story annual "
        "内容 报告 论文 新闻 重点"
    )
)
_QUESTION = re.compile(
    r"\?|^\W*(?:wh(?:at|o|om|ose|en|ere|ich|y)|how)\b|什么|哪|怎[么样]|如何|多少|多[久大长高远]|是否|谁|吗"
)
_NAME = re.compile(r"(?<=[^A-Za-z])[A-Z][A-Za-z\d-]+(?: [A-Z][A-Za-z\d-]+)*")
_CHINESE_TOPIC = re.compile(
    rf"(?!请|如何|怎|什么|为什么|哪)[{HAN}]{{2,8}}?(?=[的是在有花为对从\d]|[今去明]年|如何|怎|什么|哪|多少)"
)
_NO_SUBJECT = re.compile(
    r"\b(?:it|its|they|their|them)\b|^(?:[它其该这对有是能会在哪怎]|他们|需要|如何|为什么|多少|.{2,3}(?:如何|怎|多少))"
)
_NEXT_QUESTION = re.compile(
    r"(?:;|,? and|,) (?=(?:what|how|why|when|where|who|which)\b)|[，,](?:以及|另外|还有|并且)",
    re.IGNORECASE,
)
_CHINESE_CLAUSE = re.compile(rf"(?<=[{HAN}])[，,]")

_ORDER = re.compile(
    r"(?:please )?(?:explain|describe|list) (?!why\W*$|your\b)|请?(?:列出|说明)", re.IGNORECASE
)
_BARE_WHY = re.compile(
    r"(?:why(?: \w+ (?:it|that|this|they)(?: \w+)?)?"
    r"|为什么|为何|原因(?:是什么|有哪些))\W*$",
    re.IGNORECASE,
)
_QUESTION_WORDS = re.compile(r"^\W*(?:wh\w+|how(?: much| many)?)\b|\band\W*$|[?？,，]", re.I)
_ASIDE = re.compile(r"\s?\((?:in|formerly|also|as shown|from|using) [^()]*\)")
_AFTER_LEAD_IN = re.compile(r"[:：](?= ?(?:wh(?:at|o|en|ere|ich|y)|how)\b)", re.IGNORECASE)
# Other openings, such as "In Canada," or "If we leave out tax,", are part of what is asked.
_HOW_TO_ANSWER = re.compile(
    r"(?:by )?(?:using|bas(?:ed|ing)|considering|according|looking|relying|referring|drawing)\b"
    r".*, (?=(?:wh(?:at|o|en|ere|ich|y)|how)\b)",
    re.IGNORECASE,
)
_LEANS_ON_THE_REST = re.compile(
    r"\b(?:it|they|them|this|that|he|she)\W*$|\b(?:is|does|did|can) it\b|^[它这那]"
)


def check_request(request: str, limits: Limits, *, may_be_empty: bool = False) -> str:
    if len(request) > limits.request_characters:
        message = say(
            "The request is over the limit of {limit} characters.", limit=limits.request_characters
        )
        raise SiftdeskError(Cause.TOO_LARGE, message)
    if not (request.strip() or may_be_empty):
        raise SiftdeskError(Cause.BAD_INPUT, say("Type a request or a question first."))
    return storable(request.strip())


def subject(request: str) -> str:
    """The request, folded, without words such as "summarize" or 请总结."""
    return _ASKING.sub(" ", fold(request))


def subject_terms(request: str) -> list[str]:
    return terms(subject(request)) or terms(request)


def names_a_subject(request: str) -> bool:
    """False for a request such as "Summarize this page", which any passage may serve."""
    return bool(set(terms(subject(request))) - _MATERIAL)


def is_question(text: str) -> bool:
    return bool(_QUESTION.search(fold(text)))


def split_questions(request: str) -> list[str]:
    """The questions inside a request of several parts; otherwise none.

    In a request that is a list, each item is a question, however it is worded.
    """
    lines = request.splitlines()
    if len(lines) > 1 and all(line.startswith(_ITEM) for line in lines):
        return [line.removeprefix(_ITEM) for line in lines]
    pieces = [
        piece.strip(" ,，;；")
        for sentence in split_sentences(request)
        for part in _NEXT_QUESTION.split(request[sentence.start : sentence.end])
        for piece in _chinese_questions(part)
    ]
    asked = [
        piece
        for piece in pieces
        if _asks(piece) and (terms(subject(piece)) or _BARE_WHY.match(piece))
    ]
    return asked[:MOST_PARTS] if len(pieces) > 1 else []


def _chinese_questions(text: str) -> list[str]:
    """Chinese joins questions with a bare comma, so one ends wherever a clause has asked."""
    pieces = [""]
    for clause in _CHINESE_CLAUSE.split(text):
        if is_question(pieces[-1]):
            pieces.append(clause)
        else:
            pieces[-1] += "，" * bool(pieces[-1]) + clause
    return pieces


def as_outline(questions: Sequence[str]) -> str:
    """A request in which each of these questions is answered by itself."""
    items = list(dict.fromkeys(filter(None, (" ".join(one.split()) for one in questions))))
    if not 0 < len(items) <= MOST_SECTIONS:
        message = say("An outline has from 1 to {limit} questions.", limit=MOST_SECTIONS)
        raise SiftdeskError(Cause.BAD_INPUT, message)
    return "\n".join(_ITEM + item for item in items) if len(items) > 1 else items[0]


def questions_of(request: str) -> list[str]:
    """What needs an answer each: the request's questions, or else the whole of it."""
    parts = list(dict.fromkeys(split_questions(request)))
    return parts if len(parts) > 1 else [request] * names_a_subject(request)


def split_instructions(question: str) -> tuple[str, str]:
    """What is asked, and the rest: how to answer it, where to look, what to assume."""
    bare = _ASIDE.sub("", question)
    pieces = [
        piece.strip()
        for sentence in split_sentences(bare)
        for piece in _AFTER_LEAD_IN.split(bare[sentence.start : sentence.end])
    ]
    asked = next((piece for piece in reversed(pieces) if _asks(piece)), "")
    if not names_a_subject(asked) or (_LEANS_ON_THE_REST.search(asked) and len(pieces) > 1):
        return question, ""
    rest = [*(piece for piece in pieces if piece != asked), *_ASIDE.findall(question)]
    if opening := _HOW_TO_ANSWER.match(asked):
        asked, rest = asked[opening.end() :], [opening[0], *rest]
    return asked, " ".join(rest)


def _asks(sentence: str) -> bool:
    return is_question(sentence) or bool(_ORDER.match(sentence))


def in_context(question: str, request: str) -> str:
    """A question that leans on the request for its subject, with that subject in front."""
    if _BARE_WHY.match(question) and (before := request.partition(question)[0]):
        about = one_line(subject(_QUESTION_WORDS.sub(" ", before)))
        return f"{question.rstrip('?？')} {about}?"
    sentences = (request[one.start : one.end] for one in split_sentences(request))
    # The second half of a sentence leans on the first half, and not on an earlier question.
    scope = next((one for one in sentences if one.find(question) > len(_ITEM)), request)
    topic = _NAME.search(scope) or _CHINESE_TOPIC.match(scope)
    leans = _NO_SUBJECT.search(question) and not _NAME.search(question)
    question += "?" * (question[-1:].isalnum() and question != request and is_question(question))
    return f"{topic[0]} {question}" if topic and leans and topic[0] not in question else question
