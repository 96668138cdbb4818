"""What the words alone say about a statement and a quote."""

import re

from core.text.tokens import HAN, count_tokens, fold, is_chinese, simplify, terms

_NEGATION = re.compile(
    r"\b(?:no(?!\.)|not(?! only)|never|neither|nor|none|cannot|without|fail(?:s|ed)? to|unable)\b"
    r"|n['’]t\b|[没未](?![来])|无(?![论线数锡人])|并非|不(?![仅但断少同久过到足管论低超])",
    re.IGNORECASE,
)
_INTENTION = re.compile(
    r"\b(?:plan(?:s|ned|ning)? to|(?:expected|set|due|likely|projected|forecast|scheduled) to"
    r"|(?:aim|hope|intend|seek|want|expect|threaten)(?:s|d|ed|ing)? to|propos(?:es?|ed|al) to"
    r"|in talks|considering|will|would|could|might|if)\b"
    r"|计划(?![的中])|(?<![模虚])拟|预计|有望|或将|将于|将在|即将|考虑|打算|力争|提议|如果",
    re.IGNORECASE,
)
_FUTURE = re.compile(
    r"\b(?:may|can|plan\w*|expect\w*|propos\w+|forecast\w*)\b|将(?![军领近])|可能|目标"
)
_SCOPE_END = re.compile(r"[，。；;]|[,.]\s|$")
_CLAUSE_BREAK = re.compile(r"[，；]|[,;]\s")
_NAME = re.compile(r"(?<![\w.'’-])[A-Z][\w.&-]*(?: [A-Z][\w.&-]*)*", re.ASCII)
_CODE_NAME = re.compile(r"(?<![a-z\d])[a-z]{1,12}-?\d[a-z\d]*")
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_CAPITAL = re.compile(r"\b[A-Z]")
_HAN = re.compile(f"[{HAN}]")
_PREFIX = 4  # letters that China and Chinese, or Russia and Russian, have in common


def same_language(statement: str, quote: str) -> bool:
    return is_chinese(statement) == is_chinese(quote)


def coverage(statement: str, quote: str) -> float:
    """The share of the statement's terms that occur in the quote."""
    wanted = set(terms(statement))
    return len(wanted.intersection(terms(quote))) / max(1, len(wanted))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(simplify(text)))


def restates(statement: str, sentence: str) -> bool:
    """Whether all the statement's words are in the sentence, in order and under the same sign."""
    words = iter(_WORD.findall(fold(sentence)))
    in_order = all(word in words for word in _WORD.findall(fold(statement)))
    return in_order and is_negated(statement) == is_negated(sentence)


def clauses(statement: str) -> list[str]:
    """The clauses that are long enough to judge alone; none if there is only one."""
    found: list[str] = []
    for piece in _CLAUSE_BREAK.split(statement):
        if found and (count_tokens(found[-1]) < 6 or count_tokens(piece) < 4):
            found[-1] += (", " if piece.isascii() else "，") + piece
        else:
            found.append(piece)
    return found if len(found) > 1 else []


def looks_ahead(statement: str) -> bool:
    statement = simplify(statement)
    return bool(_INTENTION.search(statement) or _FUTURE.search(statement))


def only_intended(statement: str, quote: str) -> bool:
    """Whether the statement gives as done what the quote gives as a plan, a forecast or an "if"."""
    statement, quote = simplify(statement), simplify(quote)
    if looks_ahead(statement):
        return False
    scopes, rest, position = [], [], 0
    while (cue := _INTENTION.search(quote, position)) and (
        end := _SCOPE_END.search(quote, cue.end())
    ):
        rest.append(quote[position : cue.start()])
        scopes.append(quote[cue.end() : end.start()])
        position = end.start()
    elsewhere = " ".join([*rest, quote[position:]])
    if not same_language(statement, quote):
        return sum(map(len, scopes)) > len(quote) / 3
    wanted = set(terms(statement))
    only_there = wanted.intersection(terms(" ".join(scopes))).difference(terms(elsewhere))
    return len(only_there) > len(wanted) / 5


def missing_names(statement: str, source: str) -> list[str]:
    """Capitalised names, and codes such as H5N1, that the source has in no form."""
    folded = fold(source)
    compact = re.sub(r"[\s-]", "", folded)
    missing = [c for c in _CODE_NAME.findall(fold(statement)) if c.replace("-", "") not in compact]
    if is_chinese(source) or _HAN.search(statement):
        return [code for code in missing if not re.fullmatch(r"(?:q|h|fy|usd|rmb)\d+", code)]
    words = {word[:_PREFIX] for word in re.findall(r"\w+", folded.replace(".", ""))}
    initials = "".join(_CAPITAL.findall(source)).lower()
    for match in _NAME.finditer(statement):
        parts = re.findall(r"\w+", match[0].lower().replace(".", ""))
        if match.start() == 0 and match[0].istitle():
            parts = parts[1:] if len(parts) == 1 or not terms(parts[0]) else parts
        forms = [part[:_PREFIX] for part in parts] + ["".join(part[0] for part in parts)]
        abbreviated = any(part in initials for part in parts) or len(match[0]) < 2
        if parts and not abbreviated and not words.intersection(forms):
            missing.append(match[0].rstrip("."))
    return missing
