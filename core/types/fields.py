"""Identities, and the kinds of field that every stored value uses."""

import hashlib
import uuid
from typing import Annotated, Any

from pydantic import (
    PlainSerializer,
    SerializationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
)

from core.messages import Message, storable


def digest(*parts: object) -> str:
    """A short, stable identity for the given values."""
    joined = "\0".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(joined, digest_size=12).hexdigest()


def content_hash(content: bytes) -> str:
    """The key under which an upload or a text is stored."""
    return hashlib.sha256(content).hexdigest()


def new_id() -> str:
    return uuid.uuid4().hex[:12]


VIEW = object()  # marks a field of a run that analysts change, and that is stored apart


def _read_text(value: object, as_string: ValidatorFunctionWrapHandler) -> str:
    if isinstance(value, dict):
        return Message.from_stored(value)
    return value if isinstance(value, Message) else storable(as_string(value))


def _write_text(text: str, info: SerializationInfo) -> Any:
    # Cleaned on the way out too, since a run's fields are assigned as its job goes.
    return text.stored() if info.round_trip and isinstance(text, Message) else storable(text)


# A string that may be a message. Storage keeps its id and values; plain JSON has the English.
Text = Annotated[
    str,
    WrapValidator(_read_text),
    PlainSerializer(_write_text, when_used="json"),
    WithJsonSchema({"type": "string"}),
]
