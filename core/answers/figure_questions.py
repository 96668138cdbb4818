"""What a question asks to be done with figures, apart from the instructions around it."""

import re
from typing import Literal, NamedTuple

from core.text.sentences import split_sentences

Operation = Literal["", "highest", "lowest", "trend", "average", "sum", "ratio", "difference"]

_WANTS_WORDS = re.compile(
    r"\b(?:why|who|whom|whose|explain|describe|discuss|summari[sz]e|what (?:drove|caused|drives"
    r"|causes)"
    r"|reasons?|drivers?|(?:say|said|tell me) about|how (?:to|(?:do|does|is|are|will|can"
    r"|should)\b(?!.*\b(?:compare|trend))))\b"
    r"|为什么|为何|原因|谁|哪些|有什么|解释|描述|总结|介绍",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\b(?:what|which|how (?:much|many)|by how|calculate|compute)\b|[?？]|多少|哪", re.IGNORECASE
)
# An opening clause about where to look or how to answer.
_PREAMBLE = re.compile(
    r"^.{0,120}\b(?:statements?|sheet|information|data|question|report)\b.{0,80}?[,:] (?=what|how"
    r"|which)"
    r"|^.{0,60}问题?[:：]",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"(?:^|(?<=[,，]))\W*(?:assum\w+|as an?|you are|imagine|answer|respond|for (?:my|our|a"
    r"|the) \w+ "
    r"|I(?:'m| am)|we are|作为|假设|请?(?:用|以)\w{1,8}(?:回答|为单位|表示)|保留|并?请?(?:注明"
    r"|给出|标明))[^,，?？]*"
    r"|\b(?:bas(?:ed|ing)(?: \w+){0,3} on|according to|using|relying on|referencing|by (?:using"
    r"|referring)"
    r"|as (?:shown|reported|stated|presented) in|per the|round(?:ed)? (?:\w+ ){0,2}to"
    r"|(?:and )?cite)\b[^,?]*"
    r"|\b(?:in|on|from) (?:the|this|its) (?:\w+ ){0,3}(?:statements?|sheet|report|filing|10-[KQ]"
    r"|table"
    r"|document|paper|file)\b(?: of (?:income|operations|cash flows?|financial position))?"
    r"|(?:根据|依据|按照)[^,，?？]*[,，]|(?:这份|该|本)?(?:报告|年报|季报|财报|表格|报表|文件"
    r"|表)[中里]的?",
    re.IGNORECASE,
)
# The first that fits decides.
_OPERATIONS: dict[Operation, str] = {
    "highest": r"\b(?:highest|largest|biggest|greatest|most|max(?:imum)?|top|peak\w*|fastest)\b"
    r"|最[高大多快]值?|峰值",
    "lowest": r"\b(?:lowest|smallest|least|fewest|min(?:imum)?|slowest)\b|最[低小少慢]值?",
    "trend": r"\b(?:trend\w*|over time|(?:over|in|for) the (?:last|past) \w+ years|each year"
    r"|by (?:year|month|quarter)|history|evolved?)\b"
    r"|趋势|走势|(?:最?近|过去)[两三四五几\d]年来?|历年|各年",
    "average": r"\b(?:average|mean)\b|平均值?|均值",
    "ratio": r"\bratio of\b|\b(?:divided by|relative to)\b|除以|比值",
    "difference": r"\b(?:difference|gap)(?: between| in)?\b|\bminus\b|相差|差额|差距|差值",
    "sum": r"\b(?:sum|combined|together|altogether|in total|plus|cumulative)\b"
    r"|之和|总和|一共|总共|累计|加起来",
}
_SHARE_FIRST = re.compile(
    r"\bwhat (?:percent(?:age)?|share|proportion|fraction|%) of (?P<whole>.+?) "
    r"(?:was|were|is|are|did|does|came|comes|went)\b(?P<part>.+)",
    re.IGNORECASE,
)
_SHARE_OF = re.compile(r"(?:['’]s?|\bthe) share of\b", re.IGNORECASE)
_HOW_MUCH_MORE = re.compile(
    r"\bhow much (?:more|less|higher|lower|larger|smaller|bigger)\b(?P<one>.+)\bthan\b(?P<other>.+)"
    r"|(?P<first>.+)比(?P<second>.+)[多少高低](?:出|了)?多少",
    re.IGNORECASE,
)
_YEAR_BEFORE_CHINESE = re.compile(r"(?<![\d.])(20[0-4]\d)(?=[^\W\da-zA-Z年财至到和与及万亿元个])")
_RANGE_OF_YEARS = re.compile(r"\b(20\d\d) ?[-–~] ?(?=20\d\d)")


class Request(NamedTuple):
    words: str  # the question without instructions
    operation: Operation = ""
    operands: str = ""  # the words without those that name the operation


def read_request(question: str) -> Request | None:
    """None for a question that wants an explanation, a person or a list."""
    sentences = [question[one.start : one.end] for one in split_sentences(question)]
    asking = [one for one in sentences if _ASKS.search(one)] or sentences
    if not asking or _WANTS_WORDS.search(asking[0]):
        return None
    words = _INSTRUCTION.sub(" ", _PREAMBLE.sub("", asking[0]))
    words = _RANGE_OF_YEARS.sub(r"\1 to ", _YEAR_BEFORE_CHINESE.sub(r"\1年", words))
    words = _SHARE_FIRST.sub(r"\g<part> as a share of \g<whole>", words)
    words = _SHARE_OF.sub(" as a share of", words) if " as a " not in words else words
    for operation, pattern in _OPERATIONS.items():
        # "A plus B" must still have a break between its two sides.
        operands, count = re.subn(pattern, " , ", words, flags=re.IGNORECASE)
        if count:
            return Request(words, operation, operands)
    if more := _HOW_MUCH_MORE.search(words):
        sides = [side for side in more.groups() if side]
        return Request(words, "difference", " and ".join(sides))
    return Request(words)
