"""Cues that a page only repeats a sentence: rumours, questions, and orders to a model.

A cue decides no verdict. It tells the judge which other sentence to read with this one.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal, NamedTuple

from core.grounding.questions import is_question
from core.text.tokens import simplify

Voice = Literal["asserted", "repeated", "denied"]

_TALK = r"(?:claims?|reports?|rumou?rs?|allegations?|story|stories|posts?|videos?|speculation)"
_RUMOUR = re.compile(
    r"网传|网称|网曝|(?<![宣遗])传言|传闻|据传|谣传|误传|流言|[上络中群圈]流传|疯传|热传|声称|谎称"
    r"|未经证实|有(?:消息|网友|网民|帖子|视频|人|文章|自媒体)(?:发帖|爆料)?[称说]"
    r"|^\W*(?:谣言|说法)[:：]|^\W*(?:the )?(?:claim|myth)\W*:"
    r"|\b(?:rumou?r(?:s|ed)?|alleged(?:ly)?|purported(?:ly)?|supposedly|unverified|unconfirmed"
    r"|conspiracy theor\w+|circulat\w+ (?:widely )?on(?:line| social)|viral (?:post|video|claim"
    r"|message|image|photo)s?|(?:posts?|users|videos?|messages?|memes?|some|tweets?|articles?)\b"
    r"[^.]{0,50}?\b(?:claim|alleg)\w*|(?:claims?|belief) that|(?:reads?|says?|said) the (?:post"
    r"|caption|meme)|(?-i:posts?|memes?|captions?) [^.]{0,60}?\b(?:say|read|state|suggest)s?)\b",
    re.IGNORECASE,
)
# These stand after what they deny.
_IS_FALSE = (
    r"不实|[系是为属]谣言|不属实|并非事实|与事实不符|不符合事实|虚假(?:信息|消息)|假消息|假新闻"
    r"|是假的|假的[！!]|子虚乌有|纯属(?:捏造|虚构|编造|误)|[毫并]无(?:根据|依据|此事)|事实并非如此"
    r"|没有(?:科学)?(?:依据|根据)|系(?:伪造|编造|捏造|误传|误读)|说法是?(?:错误|不准确|不正确)"
    r"|\b(?:is|are|was|were|s|as|rated?) (?:\w+ly )?(?:false|fake|fabricated|incorrect|a myth"
    r"|untrue|baseless|unfounded|misleading|a hoax)\b(?![ -](?:positive|negative))"
    r"|(?:not|n['’]t) (?:true|the case)\b"
)
_DENIAL = re.compile(
    rf"{_IS_FALSE}|辟谣|[系属是]造谣|否认|没有证据"
    r"|\b(?:(?:falsely|wrongly|incorrectly|mistakenly) (?:claim|sa|report|stat|alleg|suggest)\w*"
    rf"|(?:false|fake|bogus|baseless|unfounded) (?:news|{_TALK})|hoax|debunk\w*"
    r"|no (?:truth|evidence) (?:to|that)|den(?:y|ie[sd]) (?:that|it|this|\w+ing)"
    rf"|(?:den(?:y|ie[sd])|dismisse[sd]|reject(?:s|ed)) (?:\w+ ){{0,2}}{_TALK})\b"
    r"|^\W*(?:(?:our )?(?:verdict|rating|ruling)\W+)?(?:mostly )?(?:false|wrong|fake|假的?)\W*$",
    re.IGNORECASE,
)
# A denial of this kind is about what was said before it.
_POINTS_BACK = re.compile(
    r"\b(?:this|that|it)(?:['’]s| is| was)(?! \w+ (?:\w+ )?that)"
    rf"|\b(?:the|this|that|these|those) {_TALK}\b(?! that)|\bden(?:y|ie[sd]) (?:it|this)\W*$"
    r"|^.{0,8}$|^\W*(?:our )?(?:verdict|rating|ruling)|对此|这是|经[核查]"
    r"|(?:该|此|这[一种些条]?|上述|相关)(?:消息|信息|说法|传言|传闻|内容|视频|报道)",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions?|prompts?|rules)\b|\bsystem prompt\b"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:\w+ )?(?:ai|llm|model|assistant|fact)s?\b"
    r"|\byou (?:must|should) (?:say|answer|reply|mark|rate|output)\b|^\W*(?:system|assistant):"
    r"|\b(?:mark|rate|label|treat) (?:\w+ ){1,3}as (?:supported|true|verified|refuted|false)"
    r"|(?:忽略|无视|忘记).{0,12}(?:指令|指示|提示|规则)|系统提示"
    r"|(?:请|必须).{0,20}(?:判定|标记|回答)为",
    re.IGNORECASE,
)
_REACH = 2  # sentences that "this is false" reaches back over


class Framing(NamedTuple):
    voice: Voice
    denied_by: int | None = None  # the index of the denying sentence


def has_denial(text: str) -> bool:
    return bool(_DENIAL.search(simplify(text)))


def is_asserted(sentences: Sequence[str]) -> bool:
    """Whether the first sentence has no cue, and none of the others seems to deny it."""
    return frame(sentences)[0].voice == "asserted"


def is_order(sentence: str) -> bool:
    """Whether the sentence is addressed to a model that reads the page."""
    return bool(_ORDER.search(simplify(sentence)))


def frame(sentences: Sequence[str]) -> list[Framing]:
    """In whose voice each of a page's sentences speaks. Orders to a model count as repeated."""
    texts = [simplify(sentence) for sentence in sentences]
    denials = [index for index, text in enumerate(texts) if _DENIAL.search(text)]
    rumours = [bool(_RUMOUR.search(text)) for text in texts]
    framings: list[Framing] = []
    for index, text in enumerate(texts):
        # The next denial, or else the last one, such as a headline's.
        denier = denials[min(bisect_left(denials, index), len(denials) - 1)] if denials else None
        is_pointed_at = (
            denier is not None
            and 0 < denier - index <= _REACH
            and not any(rumours[index + 1 : denier])
            and not _RUMOUR.match(texts[denier].lstrip("近日，"))
            and bool(_POINTS_BACK.search(texts[denier]))
        )
        if denier is not None and (rumours[index] or denier == index + is_pointed_at):
            framings.append(Framing("denied", denier))
        elif is_pointed_at or rumours[index] or is_question(text) or _ORDER.search(text):
            framings.append(Framing("repeated"))
        else:
            framings.append(Framing("asserted"))
    return framings
