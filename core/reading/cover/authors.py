"""Who a document is from: its publisher, or a paper's authors."""

import re

from core.reading.cover.front import REPORT, Front
from core.text.tokens import is_chinese, simplify

_WORD = r"(?:[A-Z\d][\w&.'’-]{0,30}|&)"
_NAME = rf"{_WORD}(?:,? (?:(?:of|for|and|the|de) ){{0,2}}{_WORD}){{0,8}}"
_COMPANY = (
    r"(?i:inc|incorporated|corp|corporation|company|co|ltd|limited|llc|llp|l\.p|plc|ag|se|s\.a"
    r"|n\.v|gmbh|ab|asa|oyj|group|holdings)\.?"
)
_INSTITUTION = (
    r"(?i:ministry|department|bureau|office|agency|administration|authority|commission|council"
    r"|institute|university|bank|foundation|organi[sz]ation|association)"
)
_CHINESE_ORGANISATION = (
    r"[\u3400-\u9fff][\u3400-\u9fff()（）]{1,28}?"
    r"(?:有限公司|有限责任公司|集团公司|(?:统计|管理|总|务)局|委员会|研究院|研究所|人民政府|人民银行|办公厅|协会|大学)"
)
_ORGANISATION = re.compile(
    rf"{_NAME},? {_COMPANY}|{_NAME} {_INSTITUTION}|(?:{_NAME} )?{_INSTITUTION} (?i:of|for) "
    rf"(?:the )?{_NAME}|{_CHINESE_ORGANISATION}"
)
_OPENS_TITLE = re.compile(rf"{_NAME},? {_COMPANY}(?=\W)|(?!关于){_CHINESE_ORGANISATION}")
_LABELLED = re.compile(
    r"(?:(?i:authors?|publisher|(?:prepared|published|written|issued) by):? |By:? |From: "
    r"|(?:作者|(?:编制|发布|发文)(?:单位|机构|机关)|公司名称) ?[:：] ?)(?![a-z\d])([^:：]{2,120}?)"
    r"(?:$|(?:\d{4}年.{0,8})?(?:金额|货币)?单位 ?[:：])"  # a statement's date and unit may follow
)
_HEADLINE = re.compile(rf"({_NAME}?) (?i:reports|announces|posts|delivers)\b")
_ANNOUNCER = re.compile(
    rf"({_NAME}(?: plc)?)(?: \([^()]{{1,60}}\)){{0,3}},? today (?:announced|reported|released)"
)
_ABSTRACT = re.compile(r"\W?(?:abstract\b|摘 ?要)", re.IGNORECASE)
_PERSON = re.compile(r"[^\W\d_a-z][^\W\d]+(?:-\w+)?(?: [A-Z]\.)* [^\W\d_a-z][^\W\d]+(?:[-'’]\w+)?")
_CHINESE_PERSON = re.compile(r"[\u3400-\u9fff]{2,3}")
_AFFILIATION = re.compile(
    rf"@|\b(?:{_INSTITUTION}|{_COMPANY}|research|labs?|laborator\w+|school|college|cent(?:er|re)"
    r"|AI|google|microsoft)\b|大学|学院|研究|公司",
    re.IGNORECASE,
)
_NOTE_MARKS = re.compile(r"\^\S+|\[[\d,]+\]|[∗*†‡§¶\d]+")
_MOST_AUTHOR_LINES = 60
_LONGEST_BYLINE = 600


def is_organisation(line: str) -> bool:
    return bool(_ORGANISATION.fullmatch(simplify(line))) and not REPORT.search(simplify(line))


def find_author(front: Front, title: str) -> str:
    """The surest kind of evidence comes first."""
    labelled = (_LABELLED.match(line.simplified) for line in front.cover)
    stated = [
        line.text[found.start(1) : found.end(1)]
        for line, found in zip(front.cover, labelled, strict=True)
        if found and not line.level
    ]
    candidates = [
        *stated,
        _paper_authors(front, title),
        _announcer(front, title),
        _organisation(front, title),
    ]
    return next(filter(None, candidates), "")


def _paper_authors(front: Front, title: str) -> str:
    """The people between the title and the abstract, without where they work."""
    lines = front.lines[:_MOST_AUTHOR_LINES]
    abstract = next((i for i, line in enumerate(lines) if _ABSTRACT.match(line.text)), 0)
    names: list[str] = []
    for line in lines[:abstract]:
        if line.text not in title and len(line.text) <= _LONGEST_BYLINE:
            byline = (
                line.text[: found.start()] if (found := re.search(r"\S*@", line.text)) else None
            )
            names += _people(line.text if byline is None else byline)
    return "; ".join(dict.fromkeys(names))


def _people(line: str) -> list[str]:
    names: list[str] = []
    for part in re.split(r"[,;，、]| and | & ", _NOTE_MARKS.sub(",", line)):
        if affiliation := _AFFILIATION.search(part):
            # What follows is its address. One pair of words before it is part of its own name.
            before = _run_of_people(part[: affiliation.start()])
            return names + (before if len(before) > 1 else [])
        if _CHINESE_PERSON.fullmatch(part := part.strip()):
            names.append(part)
        else:
            names += _run_of_people(part)
    return names


def _run_of_people(text: str) -> list[str]:
    """The names in a text that holds nothing else."""
    has_other_words = is_chinese(text) or any(map(str.isalpha, _PERSON.sub("", text)))
    return [] if has_other_words else _PERSON.findall(text)


def _announcer(front: Front, title: str) -> str:
    """The company whose press release this is."""
    if announcer := _ANNOUNCER.search(front.text.replace("\n", " ")):
        return re.split(r"\b\d{4}\W* ", announcer[1])[-1]  # after the dateline
    headline = _HEADLINE.match(title)
    is_about_results = headline and REPORT.search(title, headline.end())
    return headline[1] if headline and is_about_results else ""


def _organisation(front: Front, title: str) -> str:
    """A cover in two languages gives the name twice; the one in the text's language is taken."""
    names = [line.text for line in front.cover if not line.in_table and is_organisation(line.text)]
    if opening := _OPENS_TITLE.match(simplify(title)):
        names.insert(0, title[: opening.end()])
    return min(names, key=lambda name: is_chinese(name) != front.is_chinese, default="")
