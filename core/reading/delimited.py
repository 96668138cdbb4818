"""Splits separated text into numbered rows, lazily."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from core.types import Cell

Record = tuple[int, Sequence[Cell]]
SEPARATORS = (",", "\t", ";", "|")

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_QUOTED = re.compile(r'"((?:[^"]|""){0,32767}+)"(?![^\r\n])')
_SAMPLE_ROWS = 50

csv.field_size_limit(2**31 - 1)  # the file's size is limited already


def split_records(text: str, separator: str) -> Iterator[Record]:
    """The filled rows. A cell in quotation marks may span lines."""
    lines = (match[0] for match in _LINE.finditer(text))
    return filled(enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1))


def split_lines(text: str) -> Iterator[Record]:
    """A single column: each line is one cell, whatever commas it holds."""
    position = number = 0
    while line := _LINE.match(text, position):
        item, number = line[0].strip(), number + 1
        if quoted := _QUOTED.match(text, position):
            item = quoted[1].replace('""', '"')
            line = _LINE.match(text, quoted.end()) or quoted
        position = line.end()
        if item:
            yield number, [item]


def filled(records: Iterable[Record]) -> Iterator[Record]:
    """Without empty rows, and without empty cells at the end of a row."""
    for number, cells in records:
        width = len(cells)
        while width and not str(cells[width - 1]).strip():
            width -= 1
        if width:
            yield number, cells[:width]


def find_separator(text: str) -> str | None:
    """The separator that gives most rows the same number of cells, two or more."""

    def fit(separator: str) -> tuple[float, int]:
        lines = islice((match[0] for match in _LINE.finditer(text[:200_000])), _SAMPLE_ROWS)
        rows = [row for row in csv.reader(lines, delimiter=separator) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
        return (count / len(rows), width) if count > 1 else (0, 0)

    best = max(SEPARATORS, key=fit)
    return best if fit(best)[0] >= 0.6 else None
