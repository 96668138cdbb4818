"""Plain words for the names of columns."""

from core.messages import label, say
from core.settings.scoring import SIGNALS, Weights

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


def column_title(name: str) -> str:
    return _TITLES.get(name) or label(name.replace("_", " ").capitalize())
