"""The sentences that an analyst reads, kept as an id and its values so that they translate.

As in gettext, a message's id is its English template. The catalogs are in locales/.
"""

import errno
import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Self

Translate = Callable[[str], str]  # `translate`, bound to one language

LOCALES = Path(__file__).with_name("locales")
_TITLED = "{titled}"


class Message(str):
    """The English sentence, which remembers how it was made. String operations forget that."""

    id: str
    values: Mapping[str, str]

    @classmethod
    def of(cls, id_: str, values: Mapping[str, str]) -> Self:
        message = cls(_fill(id_, values))
        message.id, message.values = id_, values
        return message

    def stored(self) -> dict[str, Any]:
        values = {n: v.stored() if isinstance(v, Message) else v for n, v in self.values.items()}
        return {"id": self.id, "values": values}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        try:
            values = {
                name: cls.from_stored(value) if isinstance(value, dict) else storable(value)
                for name, value in stored["values"].items()
            }
            return cls.of(storable(stored["id"]), values)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError("not a stored message") from error


def storable(text: str) -> str:
    """The text with ? for each lone surrogate. JSON and file names can hold one; UTF-8 cannot."""
    if isinstance(text, Message) or text.isascii():
        return text
    return text.encode(errors="replace").decode()


def say(template: str, /, **values: object) -> str:
    """Fill in a literal English template. A value is translated only if it is a message too."""
    texts = {n: storable(v if isinstance(v, Message) else str(v)) for n, v in values.items()}
    return Message.of(template, texts)


def label(declared: str) -> str:
    """A fixed English text that is declared as data, such as a setting's title."""
    return Message.of(declared, {})


def titled(name: str, title: str) -> str:
    """An id, such as a provider's, that programs can compare. Translating it gives its title."""
    return Message.of(_TITLED, {"titled": name, "title": title})


def joined(parts: Iterable[str], separator: str = " ") -> str:
    """As `separator.join`, but the parts can still be translated."""
    values = {f"part{number}": part for number, part in enumerate(parts)}
    return Message.of(separator.join(f"{{{name}}}" for name in values), values)


def shortened(text: str, length: int = 80) -> str:
    """On one line, and no longer than `length` with its ellipsis. A short message stays one."""
    line = " ".join(text.split(maxsplit=length))
    if len(line) > length:
        return line[: length - 1].rstrip() + "…"
    return text if line == text else line


def file_fault(error: OSError) -> str:
    """Why a file could not be used: the usual reasons in words that translate."""
    reasons: dict[int | None, str] = {
        errno.ENOENT: say("it does not exist."),
        errno.EACCES: say("permission was denied."),
        errno.EISDIR: say("it is a folder."),
        errno.ENOTDIR: say("it is not a folder."),
        errno.ENOSPC: say("the disk is full."),
        errno.EROFS: say("the disk is read-only."),
    }
    return reasons.get(error.errno) or error.strerror or str(error)


def to_column(text: str) -> str | bytes:
    """For a database column: a message as JSON bytes, and any other text as it is."""
    return json.dumps(text.stored()).encode() if isinstance(text, Message) else text


def from_column(value: str | bytes) -> str:
    return Message.from_stored(json.loads(value)) if isinstance(value, bytes) else value


def translate(text: str, language: str) -> str:
    """A message in this language. Any other text is the analyst's or a source's, and stays."""
    if not isinstance(text, Message):
        return text
    values = {name: translate(value, language) for name, value in text.values.items()}
    if text.id == _TITLED:
        return values.get("title", text)
    return _fill(catalog(language).get(text.id, text.id), values)


@cache
def catalog(language: str) -> dict[str, str]:
    files = sorted((LOCALES / language).glob("*.json"))
    return {id_: text for file in files for id_, text in json.loads(file.read_bytes()).items()}


def _fill(template: str, values: Mapping[str, str]) -> str:
    """Not `str.format`: a template may come from a run file, and must not reach attributes."""
    if not values:
        return template
    pieces = Formatter().parse(template)
    return "".join(words + (values[name] if name else "") for words, name, _, _ in pieces)
