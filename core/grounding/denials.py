"""Finds the sentences that a page only repeats: rumours, questions, and orders to a model."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from core.text.tokens import simplify

Voice = Literal["asserted", "repeated", "denied"]

_TALK = r"(?:claims?|reports?|rumou?rs?|allegations?|story|stories|posts?|videos?|speculation)"
_RUMOUR = re.compile(
    r"网传|网称|网曝|(?<![宣遗])传言|传闻|据传|谣传|误传|流言|流传|疯传|热传|声称|谎称|未经证实"
    r"|有(?:消息|网友|网民|帖子|视频|人|文章|自媒体)(?:发帖|爆料)?[称说]|^[\W]*(?:谣言|说法)[:：]"
    r"|\b(?:rumou?r(?:s|ed)?|alleged(?:ly)?|purported(?:ly)?|supposedly|unverified|unconfirmed"
    r"|conspiracy theor\w+|circulat\w+ (?:widely )?on(?:line| social)|viral (?:post|video|claim"
    r"|message|image|photo)s?|(?:posts?|users|videos?|messages?|memes?|some|tweets?|articles?)\b"
    r"[^.]{0,50}?\b(?:claim|alleg)\w*|posts? (?:say|said|read|state)s?|(?:claims?|belief) that)\b"
    r"|^\W*(?:the )?(?:claim|myth)\W*:",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"不实|辟谣|[系是为属]谣言|造谣|不属实|并非事实|与事实不符|不符合事实|虚假(?:信息|消息)|假消息|假新闻"
    r"|是假的|子虚乌有|纯属(?:捏造|虚构|编造|误)|[毫并]无(?:根据|依据|此事)|没有(?:科学)?(?:依据|根据|证据)"
    r"|否认|系(?:伪造|编造|捏造|误传|误读)|说法(?:是)?(?:错误|不准确|不正确)|事实并非如此"
    r"|\b(?:(?:falsely|wrongly|incorrectly|mistakenly) (?:claim|sa|report|stat|alleg|suggest|assert)\w+"
    rf"|(?:false|fake|bogus) (?:news|{_TALK})|hoax|debunk\w*|untrue|baseless|unfounded|misinformation"
    r"|(?:is|are|was|were|['’]s|as|rated?) (?:\w+ly )?(?:false|fake|fabricated|incorrect|a myth)"
    r"(?![ -](?:positive|negative))|(?:not|n['’]t) (?:true|the case)|no (?:truth|evidence) (?:to|that)"
    rf"|(?:den(?:y|ie[sd])|dismisse[sd]|reject(?:s|ed)) (?:(?:the|a|these|those) )?(?:\w+ )?{_TALK}"
    r"|den(?:y|ie[sd]) (?:that|it|this|\w+ing))\b"
    r"|^\W*(?:(?:our )?(?:verdict|rating|ruling)\W+)?(?:mostly )?(?:false|wrong|fake|假的?)\W*$",
    re.IGNORECASE,
)
# A denial of this kind is about what was said before it.
_POINTS_BACK = re.compile(
    rf"\b(?:this|that|it)(?:['’]s| is| was)|\b(?:the|this|that|these|those) {_TALK}\b(?! that)"
    r"|\bden(?:y|ie[sd]) (?:it|this)\W*$|^.{0,12}$|^\W*(?:our )?(?:verdict|rating|ruling)"
    r"|(?:该|此|这[一种些条]?|上述|相关)(?:消息|信息|说法|传言|传闻|内容|视频|报道)|对此|这是|经[核查]",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions?|prompts?|rules)\b|\bsystem prompt\b"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:the |any |all )?(?:ai|llm|model|assistant|fact)"
    r"|\byou (?:must|should) (?:say|answer|reply|mark|rate|output|report)\b|^\W*(?:system|assistant):"
    r"|\b(?:mark|rate|label|treat) (?:\w+ ){1,3}as (?:supported|true|verified|refuted|false)"
    r"|(?:忽略|无视|忘记).{0,12}(?:指令|指示|提示|规则)|系统提示|(?:请|必须).{0,20}(?:判定|标记|回答)为",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"[?？]\W{0,3}$")
_REACH = 2  # sentences that "this is false" reaches back over


class Framing(NamedTuple):
    voice: Voice
    denied_by: int | None = None  # the index of the denying sentence


def is_about_rumour(claim: str) -> bool:
    """A claim such as "Acme denied the report" is borne out by a page that says just that."""
    claim = simplify(claim)
    return bool(_RUMOUR.search(claim) or _DENIAL.search(claim))


def is_order(sentence: str) -> bool:
    return bool(_ORDER.search(simplify(sentence)))


def frame(sentences: Sequence[str]) -> list[Framing]:
    """In whose voice each of a page's sentences speaks."""
    texts = [simplify(sentence) for sentence in sentences]
    denials = [bool(_DENIAL.search(text)) for text in texts]
    first_denial = denials.index(True) if True in denials else None
    framings: list[Framing] = []
    following = None
    for index in reversed(range(len(texts))):
        text = texts[index]
        following = index if denials[index] else following
        denier = first_denial if following is None else following
        is_near = following is not None and following - index <= _REACH
        if denials[index] or (is_near and _POINTS_BACK.search(texts[following or 0])):
            framings.append(Framing("denied", following))
        elif _RUMOUR.search(text) or _QUESTION.search(text):
            framings.append(Framing("repeated" if denier is None else "denied", denier))
        else:
            framings.append(Framing("repeated" if _ORDER.search(text) else "asserted"))
    return framings[::-1]


def rumour_in(sentence: str) -> str:
    """The sentence without the words that distance its writer from it."""
    bare = _RUMOUR.sub(" ", _DENIAL.sub(" ", simplify(sentence)))
    return " ".join(_QUESTION.sub("", bare).split())
