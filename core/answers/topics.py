"""The vocabulary of measures, joined with the names of a report's parts and subjects."""

from collections.abc import Sequence
from pathlib import Path

from core.study.vocabulary import Vocabulary, vocabulary

_LINES = Path(__file__).with_name("topics.txt").read_text("utf-8").splitlines()
_TOPICS = [line for line in _LINES if line and not line.startswith("#")]


def topic_vocabulary(synonyms: Sequence[str]) -> Vocabulary:
    return vocabulary([*_TOPICS, *synonyms])
