"""Says which field was refused and why, by its label and in words that can be translated."""

from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from core.messages import joined, label, say


class Fault(NamedTuple):
    name: str  # as in files and code: chat.timeout
    label: str  # as on the page: Chat model › Timeout
    reason: str


def first_fault(error: ValidationError, model: type[BaseModel]) -> Fault:
    first = error.errors()[0]
    path = [part for part in first["loc"] if isinstance(part, str)]
    return Fault(".".join(path), joined(_labels(path, model), " › "), _reason(first))


def _labels(path: list[str], kind: Any) -> list[str]:
    """A name that is no field, as of an analyst's own provider, stays as it was typed."""
    labels = []
    for name in path:
        if field := getattr(kind, "model_fields", {}).get(name):
            labels.append(label(field.title) if field.title else name)
            kind = field.annotation
        else:
            labels.append(name)
            kind = next(reversed(get_args(kind)), None)  # the values of a dict
    return labels


def _reason(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if error["type"] == "value_error":
        return next(iter(context["error"].args), "")
    limit = next(iter(context.values()), "")
    limit = f"{limit:g}" if isinstance(limit, float) else limit
    reasons = {
        "greater_than": say("It must be more than {limit}.", limit=limit),
        "greater_than_equal": say("It must be at least {limit}.", limit=limit),
        "less_than": say("It must be less than {limit}.", limit=limit),
        "less_than_equal": say("It must be at most {limit}.", limit=limit),
        "too_short": say("It must not be empty."),
        "string_too_long": say("It may have at most {limit} characters.", limit=limit),
        "extra_forbidden": say("Nothing has this name. Check its spelling."),
        "literal_error": say(
            "It must be one of: {choices}.", choices=str(limit).replace(" or ", ", ")
        ),
    }
    wanted_kinds = {
        "int": say("It must be a whole number."),
        "float": say("It must be a number."),
        "finite": say("It must be a number."),
        "bool": say("It must be true or false."),
        "date": say("It must be a date, such as 2026-03-01."),
        "string": say("It must be text."),
        "list": say("It must be a list."),
    }
    return (
        reasons.get(error["type"])
        or wanted_kinds.get(error["type"].partition("_")[0])
        or say("It is the wrong kind of value.")
    )
