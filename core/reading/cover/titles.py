"""A document's title, from the headings and lines on its cover."""

import re

from core.reading.cover.authors import is_organisation
from core.reading.cover.front import REPORT, Front, Line, split_lines
from core.reading.dates import full_dates
from core.text.dates import find_dates
from core.text.tokens import is_chinese, simplify

# A title stands before these.
_SECTION = re.compile(
    r"(?:(?:table of )?contents|abstract|introduction|(?:executive )?summary|overview|background"
    r"|foreword|preface|agenda|目录|摘要|前言|引言|概述|重要提示)$"
    r"|\d\d?(?:\.\d\d?)*\.? (?!\d)|(?:chapter|section|part) [\dIVX]+\b"
    r"|第[一二三四五六七八九十\d]+[章节条]|[一二三四五六七八九十]+、",
    re.IGNORECASE,
)
_STAMP = re.compile(
    r"(?:for immediate release|(?:press|news|media) release|exhibit [\d.]+|confidential|draft"
    r"|(?:page|slide) \d+.*|新闻稿|.{2,20}文件|附件 ?\d*|[\W\d_年月日]+|[(（\[•●▪].*|.*(?:@|://|www\.).*)$",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(?:subject|re|主[题題]) ?[:：] ?(.+)", re.IGNORECASE)  # of a memo
_NOT_A_NAME = re.compile(r"[-•*>{<a-z]|Dear |Hi |.*(?:[.,;。，；！!{}]$|[:：=\t])")
_RUNS_ON = re.compile(
    r"(?:\b(?:of|for|and|the|in|on|to|with|an?|via|from|by)|[:：,&的和与暨])$", re.I
)
_CHINESE_KIND = re.compile(r"(?:报告|公报|公告|通知|意见|办法|规定|规划|方案|白皮书|说明书)$")
_NAMES_ONLY_ITS_KIND = re.compile(
    rf"(?:{REPORT.pattern}|annual|interim|quarter(?:ly)?|half|year|first|second|third|fourth|full"
    r"|financial|consolidated|integrated|sustainability|fiscal|and|FY|[QH]\d|[\W\d]"
    r"|[第一二三四五六七八九〇零半年季度中期全文摘要财务])++",
    re.IGNORECASE,
)
_TITLE_WITHIN = 12  # lines
_LONGEST_PLAIN_TITLE = 120


def find_title(front: Front, stated: str) -> str:
    """A memo's subject, a heading or a report's name; else the stated title, or an opening line."""
    for line in front.cover[:_TITLE_WITHIN]:
        if subject := _SUBJECT.fullmatch(line.text):
            return subject[1]
    lines = []
    for line in front.cover[:_TITLE_WITHIN]:
        if line.in_table or _SECTION.match(line.simplified):
            break
        if _could_be_title(line):
            lines.append(line)
    if headings := [line for line in lines if line.level]:
        largest = min(headings, key=lambda line: line.level)
        return _whole_title(largest, front.cover)
    plain = [line for line in lines[:2] if _is_plain_title(line)]
    if named := [line for line in plain if REPORT.search(line.simplified)]:
        return _whole_title(named[0], front.cover)
    opening, _, rest = front.whole_text[: _LONGEST_PLAIN_TITLE * 2].partition("\n\n")
    stands_alone = plain and split_lines(opening) == plain[:1] and bool(rest)
    return stated or (plain[0].text if stands_alone else "")


def in_full(title: str, publisher: str, period: str) -> str:
    """A title such as Annual Report does not tell one company's or year's from another's."""
    if not _NAMES_ONLY_ITS_KIND.fullmatch(simplify(title)):
        return title
    if period and not find_dates(title):
        title = f"{title} {period}"
    return _join(publisher, title) if publisher else title


def _could_be_title(line: Line) -> bool:
    is_date = len(line.text) < 30 and full_dates(line.text) and not REPORT.search(line.simplified)
    return not (is_date or _STAMP.match(line.simplified) or is_organisation(line.text))


def _is_plain_title(line: Line) -> bool:
    return len(line.text.encode()) <= _LONGEST_PLAIN_TITLE and not _NOT_A_NAME.match(line.text)


def _whole_title(first: Line, cover: list[Line]) -> str:
    """With the lines that it runs on to."""
    title, position = first.text, cover.index(first)
    for line in cover[position + 1 : position + 3]:
        if line.level != first.level or _SECTION.match(line.simplified):
            break
        so_far = simplify(title)
        completes = _NAMES_ONLY_ITS_KIND.fullmatch(line.simplified) and REPORT.search(
            line.simplified
        )
        completes = completes or _CHINESE_KIND.search(line.simplified)
        is_complete = REPORT.search(so_far) or _CHINESE_KIND.search(so_far)
        if not (
            _RUNS_ON.search(so_far) or line.text[0].islower() or (completes and not is_complete)
        ):
            break
        title = _join(title, line.text)
    return title


def _join(first: str, second: str) -> str:
    return first + second if is_chinese(first) and is_chinese(second) else f"{first} {second}"
