"""Hides personal details and keys in text that is about to leave the machine."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from core.messages import Message
from core.net.amounts import is_amount_or_period
from core.net.phones import find_phones
from core.settings import Settings

# Full-width forms and typographic marks as ASCII, at the same offsets.
_FOLDED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\u2009\u202f‐‑‒–’", "    ----'"
)
_EDGE, _END = r"(?<![\dA-Za-z])(?<!\d\.)", r"(?![\dA-Za-z]|\.\d)"
_MONTH_AND_DAY = r"(?:0[1-9]|1[0-2])[ -]?(?:0[1-9]|[12]\d|3[01])"
_RANDOM_RUN = (
    r"(?=[\w-]{0,60}?(?:(?=[a-z]{0,11}[A-Z\d])[A-Za-z\d]{12}|[a-z]{20}))"  # no word has one
)
_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=]*(?:-----END [A-Z ]{0,30}-----)?"
    r"|(?<![\w-])(?:(?:sk|pk|rk|ak|tvly|xai|pplx|xox[abprs]|glpat)-|(?:gh[pousr]|github_pat|hf|jina"
    rf"|[sr]k_live|[sr]k_test)_|AIza|LTAI){_RANDOM_RUN}[\w-]{{12,}}"
    r"|(?<![\w-])(?:AKIA|ASIA(?=[A-Z]{0,15}\d))[A-Z\d]{16}(?![\w-])"
    r"|(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+|(?<=Bearer )[\w.~+/=-]{16,}"
    r"|(?<![\w+/.-])(?=[A-Za-z\d+/]{0,40}[A-Z][a-z\d]?[A-Z])[A-Za-z\d+/]{60,}={0,2}",  # base64
    re.ASCII,
)
_EMAIL = re.compile(
    r"(?<![\w.+-])\w[\w.+'%-]{0,63}@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63})*\.[A-Za-z]{2,}",
    re.ASCII,
)
_IDENTITY = re.compile(
    rf"{_EDGE}(?:[1-8]\d\d ?\d{{3}}[ -]?(?:19|20)\d\d[ -]?{_MONTH_AND_DAY}[ -]?\d{{3}} ?[\dXx]"
    rf"|[1-8]\d{{5}}[ -]?\d\d{_MONTH_AND_DAY}[ -]?\d{{3}}"  # mainland, before 1999
    r"|[A-Z]{1,2} ?\d{6} ?\([\dA]\)"  # Hong Kong
    r"|[157]\d{6}\(\d\)"  # Macau
    r"|[A-Z][12]\d{8}"  # Taiwan
    rf"|\d{{3}}-\d\d-\d{{4}}){_END}",  # United States
    re.ASCII,
)
# A lookahead, so that a run of groups that fails the check does not hide a card inside it.
_CARD = re.compile(
    rf"{_EDGE}(?=((?:4\d|5[1-5]|2[2-7]|35|6\d)\d\d(?:[ -]?\d{{4}}){{3}})"
    rf"((?:[ -]\d{{3}}|\d{{1,3}})?){_END}"
    rf"|(3[04678]\d\d[ -]?\d{{6}}[ -]?\d{{4,5}}){_END})",
    re.ASCII,
)
_ASSIGNED_SECRET = re.compile(
    r"((?:password|passwd|secret|token|(?:api|access|secret)[_ -]?key|密码|密钥)[\"']?"
    r" ?[:=：] ?[\"']?)[!#-&(-~]{6,}|(://[^\s:/@]{1,64}:)[^\s/@]{1,200}(?=@)",
    re.IGNORECASE,
)
_LONGEST_VALUE = 300  # characters of a service's own words in a message
_SHORTEST_SECRET = 6  # shorter ones are placeholders, such as "none", and occur in plain text


def mask(text: str) -> str:
    """Replace each personal detail by its kind, such as [email]. Amounts and periods stay."""
    text = _ASSIGNED_SECRET.sub(lambda match: f"{match[1] or match[2]}[key]", text)
    for kind, find in _FINDERS.items():
        folded = text.translate(_FOLDED)
        pieces, position = [], 0
        for start, end in find(folded):
            is_number = kind not in ("key", "email")
            if start >= position and not (is_number and is_amount_or_period(folded, start, end)):
                pieces += [text[position:start], f"[{kind}]"]
                position = end
        text = "".join(pieces) + text[position:]
    return text


def outgoing(text: str, settings: Settings, *, private: bool) -> str:
    """The text as a service may see it under the privacy settings."""
    scope = settings.privacy.mask
    return mask(text) if scope == "everything" or (private and scope == "private") else text


def redact(text: str, secrets: Iterable[str]) -> str:
    """Remove the configured keys, and whatever looks like a key, from a message."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]").replace(quote(secret, safe=""), "[key]")
    return _KEY.sub("[key]", text)


def redact_message(message: str, secrets: Sequence[str]) -> str:
    """As `redact`, with long values cut short. The message can still be translated."""
    if not isinstance(message, Message):
        return redact(message, secrets)[:_LONGEST_VALUE]
    values = {name: redact_message(value, secrets) for name, value in message.values.items()}
    return Message.of(message.id, values)


def _spans(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in pattern.finditer(text))


def _find_cards(text: str) -> Iterator[tuple[int, int]]:
    for match in _CARD.finditer(text):
        sixteen, more, shorter = match.groups("")
        # After a space, three more digits may be the end of the number or the security code.
        numbers = [shorter or sixteen + more] + ([] if more.isdigit() else [sixteen])
        if number := next(filter(_passes_luhn, numbers), ""):
            yield match.start(), match.start() + len(number)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


# In this order: an address or a card may hold what looks like a phone number.
_FINDERS: dict[str, Callable[[str], Iterator[tuple[int, int]]]] = {
    "key": partial(_spans, _KEY),
    "email": partial(_spans, _EMAIL),
    "identity": partial(_spans, _IDENTITY),
    "card": _find_cards,
    "phone": find_phones,
}
