"""Hides personal details and keys in text that is about to leave the machine."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from core.messages import Message
from core.settings import Settings

_EDGE, _END = r"(?<![\dA-Za-z])(?<!\d[.,])", r"(?![\dA-Za-z]|[.,]\d)"
_PATTERNS = {
    "key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=]*(?:-----END [A-Z ]{0,30}-----)?"
    r"|(?<![\w-])(?:(?:sk|pk|rk|ak|tvly|xai|pplx|xox[abprs]|glpat)-|(?:gh[pousr]|github_pat|hf|jina"
    r"|[sr]k_live|[sr]k_test)_|AKIA|ASIA|AIza|LTAI)[\w-]{12,}"
    r"|(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+|(?<=Bearer )[\w.~+/=-]{16,}"
    r"|(?<![\w+/.-])(?=[A-Za-z\d+/]{0,40}[A-Z][a-z\d]?[A-Z])[A-Za-z\d+/]{60,}={0,2}",  # base64
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63})*\.[A-Za-z]{2,}",
    "identity": rf"{_EDGE}(?:[1-9]\d{{5}}(?:19|20)\d\d[01]\d[0-3]\d{{4}}[\dXx]"
    rf"|\d{{3}}-\d\d-\d{{4}}|[A-Z][12]\d{{8}}){_END}",
    "card": rf"{_EDGE}[2-6]\d{{3}}(?:\d{{9,15}}|(?:[ -]\d{{4}}){{3}}(?:[ -]\d{{3}})?"
    rf"|[ -]\d{{6}}[ -]\d{{5}}){_END}",
    "phone": rf"{_EDGE}(?:(?:\+?86[ -]?)?1[3-9]\d[ -]?\d{{4}}[ -]?\d{{4}}"
    rf"|\+\d{{1,3}}(?:[ -]?\(?\d\)?){{7,12}}|0\d{{2,3}}[ -]\d{{3,4}}[ -]?\d{{4}}"
    rf"|(?:\(\d{{3}}\) ?|\d{{3}}[.-])\d{{3}}[.-]\d{{4}}){_END}",
}
_DETAIL = re.compile("|".join(f"(?P<{name}>{p})" for name, p in _PATTERNS.items()), re.ASCII)
_ASSIGNED_SECRET = re.compile(
    r"((?:password|passwd|secret|token|(?:api|access|secret)[_ -]?key|密码|密钥)[\"']?"
    r" ?[:=：] ?[\"']?)[!#-&(-~]{6,}|(://[^\s:/@]{1,64}:)[^\s/@]{1,200}(?=@)",
    re.IGNORECASE,
)
_LONGEST_VALUE = 300  # characters of a service's own words in a message
_SHORTEST_SECRET = 6  # shorter ones are placeholders, such as "none", and occur in plain text


def mask(text: str) -> str:
    """Replace each personal detail by its kind, such as [email]."""
    text = _ASSIGNED_SECRET.sub(lambda match: f"{match[1] or match[2]}[key]", text)
    return _DETAIL.sub(_placeholder, text)


def outgoing(text: str, settings: Settings, *, private: bool) -> str:
    """The text as a service may see it under the privacy settings."""
    scope = settings.privacy.mask
    return mask(text) if scope == "everything" or (private and scope == "private") else text


def redact(text: str, secrets: Iterable[str]) -> str:
    """Remove the configured keys, and whatever looks like a key, from a message."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]").replace(quote(secret, safe=""), "[key]")
    return _DETAIL.sub(lambda match: "[key]" if match["key"] else match[0], text)


def redact_message(message: str, secrets: Sequence[str]) -> str:
    """As `redact`, with long values cut short. The message can still be translated."""
    if not isinstance(message, Message):
        return redact(message, secrets)[:_LONGEST_VALUE]
    values = {name: redact_message(value, secrets) for name, value in message.values.items()}
    return Message.of(message.id, values)


def _placeholder(match: re.Match[str]) -> str:
    if match["card"] and not _passes_luhn(match["card"]):
        return match[0]
    return f"[{match.lastgroup}]"


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
