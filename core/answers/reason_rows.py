"""Answers "Why did it change?" from a table that has a column of reasons, such as 变动原因."""

import re
from collections.abc import Iterator, Sequence

from core.answers.statements import row_in_words
from core.answers.wording import about, wants_reason, without_subject
from core.messages import say, translate
from core.study.passages import quote_of
from core.study.study import Study
from core.study.tables import Line, Table
from core.study.vocabulary import MOVEMENTS, SIGNIFICANT, Vocabulary, vocabulary
from core.text.tokens import fold, is_chinese
from core.types import Answer

MOST_CANDIDATES = 3
_SPARE_WORDS = 2  # of the question, such as "sharply", that the row's label may lack
_SHORTEST_REASON = 4  # letters

_REASON_COLUMN = re.compile(r"\b(?:reasons?|explanations?|comment\w*|drivers?)\b|原因|说明")


def reason_rows(question: str, study: Study, synonyms: Sequence[str]) -> list[Answer]:
    """The rows whose label names what the question is about, the closest first."""
    if not wants_reason(question):
        return []
    words = vocabulary(synonyms)

    def roles(text: str) -> dict[str, str]:
        return {term.key: term.role for term in words.read(text) if term.role in SIGNIFICANT}

    asked, found = roles(about(without_subject(question, study)[1])), []
    for table, row, column in _rows_with_reasons(study.tables):
        label = roles(row.cells[0].text)
        spare = [role for key, role in asked.items() if key not in label]
        is_named = label and label.keys() <= asked.keys() and set(spare) <= {"unknown"}
        if is_named and len(spare) <= _SPARE_WORDS:
            found.append((len(spare), _answer(question, study, table, row, column)))
    return [answer for _, answer in sorted(found, key=lambda pair: pair[0])[:MOST_CANDIDATES]]


def all_reason_rows(study: Study, words: Vocabulary) -> list[Answer]:
    """Of the tables that tell of changes."""

    def tells_of_changes(table: Table) -> bool:
        names = " ".join(cell.text for cell in table.header.cells)
        return any(term.role in MOVEMENTS for term in words.read(names))

    rows = _rows_with_reasons(study.tables)
    return [_answer("", study, *found) for found in rows if tells_of_changes(found[0])]


def _rows_with_reasons(tables: Sequence[Table]) -> Iterator[tuple[Table, Line, int]]:
    for table in tables:
        for column, name in enumerate(table.header.cells):
            if column and _REASON_COLUMN.search(fold(name.text)):
                for row in table.rows:
                    said = "".join(cell.text for cell in row.cells[column : column + 1])
                    if sum(map(str.isalpha, said)) >= _SHORTEST_REASON:
                        yield table, row, column


def _answer(question: str, study: Study, table: Table, row: Line, column: int) -> Answer:
    """The reason, and then the row's figures, which show which way it moved."""
    header, figures = (
        "|".join(
            ["", *(cell.text for n, cell in enumerate(line.cells) if n not in (0, column)), ""]
        )
        for line in (table.header, row)
    )
    text = say("{label}: {amount}", label=row.cells[0].text, amount=row.cells[column].text)
    if said := row_in_words(header, figures):
        text = say("{asked} ({label})", asked=text, label=said)
    text = translate(text, "zh" if is_chinese(row.cells[column].text) else "en")
    quotes = [quote_of(study.document, row.start, row.end)]
    return Answer(
        question=question, found=True, text=text, document_id=study.document.id, quotes=quotes
    )
