"""Where a text has a section on just what is asked, its first sentence tends to say it."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from core.answers.query import Query
from core.answers.statements import Statement, points_away, statements
from core.answers.wording import wants_reason
from core.text.tokens import fold

MOST_SECTIONS = 3
_LONGEST_HEADING = 60  # characters
_PASSAGES_READ = 4  # of a section, which may open with a table
_SENTENCES_READ = 3
_NUMBERING = re.compile(r"^(?:(?:item|note) )?[\d.()一二三四五六七八九十、 -]+(?:[a-c]\.)?")


def openings(query: Query) -> list[tuple[int, Statement]]:
    """Each with its passage's row, in the document's order."""
    is_wanted = query.words_can_match and not wants_reason(query.asked)
    return list(islice(_openings(query), MOST_SECTIONS)) if is_wanted else []


def _openings(query: Query) -> Iterator[tuple[int, Statement]]:
    passages = query.passages
    for heading, section in groupby(passages, lambda passage: passage.chunk.heading):
        name = _NUMBERING.sub("", fold(heading))
        if len(name) > _LONGEST_HEADING or not query.is_named_by(name):
            continue
        first, *more = islice(section, _PASSAGES_READ)
        said = statements(passages.document.text, first.chunk.start, [first, *more][-1].chunk.end)
        said = [one for one in said if not points_away(one)][:_SENTENCES_READ]
        for opening in ([one for one in said if query.coverage(one.text)] or said)[:1]:
            yield passages.row_at(opening.start), opening
