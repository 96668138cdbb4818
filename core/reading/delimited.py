"""Splits separated text into numbered rows, lazily."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.types import Cell

Record = tuple[int, Sequence[Cell]]
SEPARATORS = ("\t", ";", ",", "|")

_LINE = re.compile(r".*+\n|.+")
_QUOTED_LINE = re.compile(r'"((?:[^"]|""){0,32767}+)"(?!.)')
_HINT = re.compile(r'"?sep=.\W*$', re.IGNORECASE)  # a first line that is meant for Excel
_SAMPLE_ROWS = 50

csv.field_size_limit(2**31 - 1)  # the file's size is limited already


def split_records(text: str, separator: str) -> Iterator[Record]:
    """The filled rows. A cell in quotation marks may span lines."""
    return filled(_rows(text, separator))


def split_lines(text: str) -> Iterator[Record]:
    """A single column: each line is one cell, whatever commas it holds."""
    position = number = 0
    while line := _LINE.match(text, position):
        item, number = line[0].strip(), number + 1
        if quoted := _QUOTED_LINE.match(text, position):
            item = quoted[1].replace('""', '"')
            line = _LINE.match(text, quoted.end()) or quoted
        position = line.end()
        if item.strip(",;\t ") and not (number == 1 and _HINT.match(item)):
            yield number, [item]


def filled(records: Iterable[Record]) -> Iterator[Record]:
    return (record for record in records if used_width(record[1]))


def used_width(cells: Sequence[Cell]) -> int:
    """Up to the last cell that holds something."""
    width = len(cells)
    while width and not str(cells[width - 1]).strip():
        width -= 1
    return width


def find_separator(text: str, *, is_expected: bool) -> str | None:
    """The separator that gives most rows one width. Prose has commas too, so unless a table is
    expected, nearly every row must agree and the cells must not read as parts of sentences.
    """
    sample = text[:200_000]

    def fit(separator: str) -> tuple[float, int]:
        rows = list(filter(any, islice(_reader(sample, separator), _SAMPLE_ROWS)))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
        return (count / len(rows), width) if count >= (2 if is_expected else 3) else (0, 0)

    best = max(SEPARATORS, key=fit)
    if is_expected:
        return best if fit(best)[0] >= 0.4 else None
    spaced = len(re.findall(rf"{re.escape(best)}(?:\s|\d{{3}}\b)|^\t|[。.]$", sample, re.MULTILINE))
    return best if fit(best)[0] >= 0.9 and spaced < sample.count(best) / 3 else None


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    lines = (match[0] for match in _LINE.finditer(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str) -> Iterator[Record]:
    for number, cells in enumerate(_reader(text, separator), 1):
        if not (number == 1 and _HINT.match(separator.join(cells))):
            yield number, cells


def check_quotes(text: str, separator: str) -> None:
    """A quotation mark that is never closed would swallow the rows after it."""
    ending = "\nend"
    for number, cells in enumerate(_reader(text + ending, separator), 1):
        if cells and cells[-1].endswith(ending):
            message = say("Row {number} opens a quotation mark and never closes it.", number=number)
            raise SiftdeskError(Cause.BAD_INPUT, message)
