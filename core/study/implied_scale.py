"""Some reports say "amounts in millions" once, and then write "sales rose $28,832"."""

import re
from typing import NamedTuple

from core.study.printed import SCALE_NOTE, declared_in, excepted_in, naming_terms

FEWEST_BARE = 10  # amounts with no word of scale, that show a habit
BARE_FOR_EACH_WORDED = 5

_IN_PROSE = re.compile(r"(?<!\| )\$\d[\d,.]*( [mb]illion)?")
_OVER_A_TABLE = re.compile(r"[^\n|]*\s*\|")
_ITEM = re.compile(r"^(?:#+ )?Item \d", re.IGNORECASE | re.MULTILINE)


class ImpliedScale(NamedTuple):
    start: int
    end: int
    scale: float
    excepted: list[frozenset[str]]

    def covers(self, offset: int, label: str) -> bool:
        is_within = self.start <= offset < self.end
        return is_within and not any(named <= naming_terms(label) for named in self.excepted)


def implied_scales(text: str) -> list[ImpliedScale]:
    """From a note over prose to the next note or item, where the prose between has that habit."""
    notes = [note for note in SCALE_NOTE.finditer(text) if declared_in(note[0]).scale]
    ends = [*(note.start() for note in notes[1:]), len(text)]
    found = []
    for note, end in zip(notes, ends, strict=False):
        if _OVER_A_TABLE.match(text, note.end()):
            continue
        end = item.start() if (item := _ITEM.search(text, note.end(), end)) else end
        words = _IN_PROSE.findall(text, note.end(), end)
        bare = words.count("")
        if bare >= max(FEWEST_BARE, BARE_FOR_EACH_WORDED * (len(words) - bare)):
            scale = declared_in(note[0]).scale or 1
            found.append(ImpliedScale(note.end(), end, scale, excepted_in(note[0])))
    return found
