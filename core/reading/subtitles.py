"""SRT, WebVTT and ASS subtitles as running speech, without cue numbers and times."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from core.types import Document

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^ *({_TIME}) *--> *({_TIME}).*\n?", re.MULTILINE)
_OPENING = re.compile(rf"\s*(?:WEBVTT|\[Script Info\]|(?:\d+\s+)?{_TIME} *-->)")
_DIALOGUE = re.compile(
    rf"^Dialogue:[^,\n]*,({_TIME}),({_TIME}),(?:[^,\n]*,){{6}}(.*)", re.MULTILINE
)
_VOICE = re.compile(r"<v[.\w-]* ([^<>\n]{1,80})>")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>\n]{0,200}>|<\d[\d:.]+>|\{\\[^{}\n]{0,300}\}")
_SENTENCE_END = re.compile(r"[.!?。！？…♪\])）][\"”’]?$")
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_PAUSE = 2.0  # seconds of silence that end a paragraph


class _Cue(NamedTuple):
    start: float
    end: float
    text: str


def is_subtitles(text: str) -> bool:
    return bool(_OPENING.match(text[:200]))


def read_subtitles(text: str) -> Document:
    pieces: list[str] = []
    speaker, shown, last_end = "", [""], 0.0
    for cue in _cues(text):
        lines = _lines(cue.text)
        pause = cue.start - last_end
        # Automatic captions roll: each cue opens with the last line of the one before.
        for voice, line in lines[bool(lines) and lines[0][1] == shown[-1] and pause < 0.1 :]:
            is_turn = voice not in ("", speaker)
            if pieces:
                pieces.append("\n\n" if is_turn else _joint(pieces[-1], line, pause))
            pieces.append(f"{voice}: {line}" if is_turn else line)
            speaker, pause = voice or speaker, 0
        shown, last_end = [line for _, line in lines] or shown, cue.end
    return Document(text="".join(pieces), format="subtitles")


def _cues(text: str) -> Iterator[_Cue]:
    for start, end, words in _DIALOGUE.findall(text):
        yield _Cue(_seconds(start), _seconds(end), re.sub(r"\\[Nnh]", "\n", words))
    _, *parts = _TIMING.split(text)
    for index in range(0, len(parts), 3):
        start, end, rest = parts[index : index + 3]
        # After an empty line come notes, and the name of the next cue.
        words, gap, _ = f"\n{rest}".partition("\n\n")
        if not gap and index + 3 < len(parts):
            words = re.sub(r"\n\d+ *\n$", "", words)
        yield _Cue(_seconds(start), _seconds(end), words)


def _lines(text: str) -> list[tuple[str, str]]:
    """Each line, after the name of its speaker if it has one."""
    pairs = ((_VOICE.search(line), _MARKUP.sub("", line).split()) for line in text.split("\n"))
    return [
        (voice[1] if voice else "", unescape(" ".join(words))) for voice, words in pairs if words
    ]


def _joint(before: str, line: str, pause: float) -> str:
    is_wide = _WIDE.match(before[-1]) or _WIDE.match(line)
    if pause >= _PAUSE and (is_wide or _SENTENCE_END.search(before)):
        return "\n\n"  # Chinese subtitles have no full stops
    return "" if is_wide else " "


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
