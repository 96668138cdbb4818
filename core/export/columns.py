"""Plain words for the names of columns, and for the codes in them."""

from collections.abc import Iterable

from core.messages import Translate, label, say
from core.settings.scoring import SIGNALS, Weights
from core.types import Cell, Row

# The cells that every row of one claim repeats, beside the claim itself.
RULING = ("verdict", "status", "confidence", "origins", "reason")

_TITLES = {
    "number": say("No."),
    "text": say("Statement"),
    "url": say("Address"),
    "final_score": say("Score"),
    "header": say("Table header"),
    "ocr": say("Read by OCR"),
    "covers_aspects": say("Covers"),
    "extract_method": say("Method"),
    **{signal: label(Weights.model_fields[signal].title or signal) for signal in SIGNALS},
}

# Columns whose few values are English words, which programs compare and analysts read.
CODED = ("extract_method", "source_type", "fidelity", "format")


def translated_rows(rows: Iterable[Row], translate: Translate) -> list[Row]:
    """With every message and code in the reader's language, and the sources' text as it is."""

    def in_words(name: str, cell: Cell) -> Cell:
        if not isinstance(cell, str):
            return cell
        return translate(label(cell) if name in CODED else cell)

    return [{name: in_words(name, cell) for name, cell in row.items()} for row in rows]


def column_title(name: str) -> str:
    return _TITLES.get(name) or label(name.replace("_", " ").capitalize())
