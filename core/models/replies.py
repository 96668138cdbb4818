"""Turns what a chat model wrote into a validated value."""

import json
import re
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel

Shape = TypeVar("Shape", bound=BaseModel)

_THINKING_END = re.compile(r"</think(?:ing)?>")
_THINKING_START = re.compile(r"<think(?:ing)?>")
_LONGEST_REPAIR = 20_000  # repair is not linear in the length


def without_thinking(text: str) -> str:
    """Drop reasoning, also when only its closing or its opening tag is there."""
    return _THINKING_START.split(_THINKING_END.split(text)[-1])[0].strip()


def parse_reply(text: str, shape: type[Shape]) -> Shape:
    """Raises ValueError unless the text holds a JSON object of this shape."""
    text = without_thinking(text)
    text = text[text.index("{") :]
    try:
        try:
            value = json.JSONDecoder(strict=False).raw_decode(text)[0]
        except ValueError:
            value = json_repair.loads(text[: text.rindex("}", 0, _LONGEST_REPAIR) + 1])
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    # Through bytes, so that a lone surrogate escape cannot reach storage.
    return shape.model_validate_json(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def strict_schema(shape: type[BaseModel]) -> dict[str, Any]:
    """The schema as OpenAI's strict mode wants it: every property required, and no others."""
    schema = shape.model_json_schema()
    for node in [schema, *schema.get("$defs", {}).values()]:
        if properties := node.get("properties"):
            node.update(required=list(properties), additionalProperties=False)
            for field in properties.values():
                field.pop("default", None)
                field.pop("title", None)
    return schema
