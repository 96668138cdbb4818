"""The one notion of negation, for Chinese and English."""

import re

from core.text.tokens import simplify

# Without one of these, the sentence is still a sentence, and says the opposite.
_PLAIN = re.compile(
    r"(?<=can)not\b| (?:not|never|no longer|no)(?= )(?! only)"
    r"|n['’]t\b|没(?=有)|并未|尚未|不(?=[是会能属具])"
)
_ANY = re.compile(
    rf"{_PLAIN.pattern}|\b(?:no(?!\.)|not(?! only)|never|neither|nor|none|without|unable"
    r"|fail(?:s|ed)? to)\b"
    r"|[没未](?![来])|无(?![论线数锡人])|并非|不(?![仅但断少同久过到足管论低超])",
    re.IGNORECASE,
)


def is_negated(text: str) -> bool:
    return bool(_ANY.search(simplify(text)))


def affirmed(text: str) -> str | None:
    """The text without its first negation, if it has one that can simply be left out."""
    changed, count = _PLAIN.subn("", text, count=1)
    return changed if count else None
