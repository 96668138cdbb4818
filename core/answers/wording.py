"""A question without the words that only ask, or that are true of the whole document."""

import re

from core.ranking.request import names_a_subject, questions_of, subject
from core.study.study import Study
from core.study.vocabulary import name_of
from core.text.tokens import count_tokens, fold, is_chinese, term_set, terms

LONGEST_TOPIC = 6  # tokens of a title that names a subject, unlike a headline
_WORDS_WITH_PRONOUN = 2
SHORTEST_NAME = 3  # characters of a Chinese company's name that stand for all of it

_WORD = re.compile(r"[A-Za-z\d][A-Za-z\d&]*")
_WANTS_REASON = re.compile(
    r"\bwhy\b|\b(?:dr[io]ve[sn]?|drivers?|cause[sd]?|reasons?)\b|为什么|为何|原因"
)
_YES_OR_NO = re.compile(r"(?:is|are|do|does|did|can|could|should|will) (?!you\b)")
_ASKS_FOR_KIND = re.compile(
    r"\bhow (?:high|tall|long|old|far|large|big|fast|often)\b|谁|什么时[候间]|何时|哪.?[年家个]"
)
_FRAMING = re.compile(
    r"\b(?:any|the authors?|the status of|under ?way|perform(?=\W*$))\b"
    r"|作者|[这该此本]项|可以找到|有?多[大高长久远]"
)
_AUTHORS = re.compile(r"\bthe authors\b(?!['’]| of)|^作者(?!是|有)")  # who speak as "we"
_WHAT_IT_DOES = re.compile(
    r"^\W*[Ww]hat (?:does|do|business is) (?:it|they|the company|\0) (?:do|in)\W*$"
    r"|^(?:这家|该)?(?:公司|\0)是?(?:[做干]|从事)什么(?:的|业务)?\W*$"
)
_PRONOUN = re.compile(r"\b(?:it|they|them)\b|它们?")
_MARK = "\0"  # where the document's own name stood


def about(question: str) -> str:
    """The question without the words that only ask, if it has others."""
    rest = fold(question)
    for asking in (_WANTS_REASON, _ASKS_FOR_KIND, _FRAMING):
        rest = asking.sub(" ", rest)
    rest = subject(rest)
    return rest if names_a_subject(question) and terms(rest) else question


def wants_reason(question: str) -> bool:
    """A question such as "Can it cause a rash?" asks whether, and not why."""
    folded = fold(question)
    return bool(_WANTS_REASON.search(folded)) and ("why" in folded or not _YES_OR_NO.match(folded))


def with_subject(question: str, request: str, study: Study) -> str:
    """The question with the document's title for its "it", if the request has no other subject."""
    title, first = study.document.title, next(iter(questions_of(request)), request)
    is_topic = 0 < count_tokens(title) <= LONGEST_TOPIC and "." not in title
    if study.subject.entity or not is_topic or term_set(title) & term_set(question):
        return question
    is_meant = term_set(title) & term_set(request) or _stands_alone(first)
    return _PRONOUN.sub(lambda _: title, question, count=1) if is_meant else question


def _stands_alone(question: str) -> bool:
    """Whether it has a pronoun, and too few other words for one of them to be what that means."""
    return bool(_PRONOUN.search(question)) and len(terms(subject(question))) <= _WORDS_WITH_PRONOUN


def without_subject(asked: str, study: Study) -> tuple[str, str]:
    """The question as the models read it, and as keywords, less the document's entity and year."""
    about = study.subject
    bare = asked
    for name in filter(is_chinese, map("".join, about.aliases)):
        openings = (name[:length] for length in range(len(name), SHORTEST_NAME - 1, -1))
        bare = bare.replace(next((one for one in openings if one in bare), _MARK), _MARK)
    bare = _WORD.sub(lambda word: _MARK if _is_entity(word[0], study) else word[0], bare)
    bare = re.sub(rf"{_MARK}(?:[\s&]*{_MARK})*", _MARK, bare)
    if about.entity and _WHAT_IT_DOES.match(bare):
        bare = "主营业务是什么？" if is_chinese(asked) else "What is the line of business?"
    keywords = bare.replace(_MARK, " ")
    if about.period and about.calendar.is_fiscal:
        keywords = re.sub(rf"(?:fiscal (?:year )?)?{about.period.year}(?:年度?)?", " ", keywords)
    if not names_a_subject(keywords):
        return asked, asked
    bare = re.sub(rf"{_MARK}['’](?!s)", f"{_MARK}'s", bare)
    bare = _AUTHORS.sub("我们" if is_chinese(asked) else "we", bare)
    return bare.replace(_MARK, "公司" if is_chinese(asked) else "the company"), keywords


def _is_entity(word: str, study: Study) -> bool:
    """The entity's name, or a short form such as JnJ, which keeps some of its letters in order."""
    lower, entity, name = word.lower(), study.subject.entity.lower(), name_of(word)
    if word.islower() or not name:
        return False
    if study.subject.names.issuperset(name):
        return True
    letters = iter(entity)
    is_short_form = lower[0] == entity[:1] and all(letter in letters for letter in lower)
    return is_short_form and len(word) > 1 and word not in study.document.text and " " in entity
