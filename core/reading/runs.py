"""Joins runs of formatted text so that no figure changes: 10^6, ~~85~~ 60, −4.5%, 50 µg."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

Effect = Literal["", "raised", "lowered", "struck"]

_READS_THE_SAME = re.compile(r"st|nd|rd|th|TM|SM|[®™©°º*†‡]+|\[.*\]")


class Run(NamedTuple):
    text: str
    effect: Effect = ""


def joined_runs(runs: Iterable[Run]) -> str:
    pieces: list[str] = []
    previous: Effect = ""
    for effect, same in groupby((run for run in runs if run.text), key=lambda run: run.effect):
        text = "".join(run.text for run in same)
        last = pieces[-1][-1] if pieces else ""
        if previous in ("raised", "lowered") and last.isdigit() and text[0].isdigit():
            pieces.append(" ")
        pieces.append(_marked(text, effect, follows_digit=last.isdigit()))
        previous = effect
    return "".join(pieces)


def _marked(text: str, effect: Effect, *, follows_digit: bool) -> str:
    words = text.strip()
    if effect == "struck" and words:
        return text.replace(words, f"~~{words}~~")
    if effect == "raised" and words and not _READS_THE_SAME.fullmatch(words):
        return text.replace(words, f"^{words}")
    return f"_{text}" if effect == "lowered" and follows_digit else text
