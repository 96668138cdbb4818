"""The view: the fields of a run that analysts change.

A job gives the view its starting values. Analysts' changes are kept apart from them, as a JSON
merge patch (RFC 7396), so each change touches only the fields that it names.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import ValidationError

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.settings.faults import first_fault
from core.types import VIEW, Run

Changes = Mapping[str, Any]


@cache
def view_fields(kind: type[Run]) -> set[str]:
    return {name for name, field in kind.model_fields.items() if VIEW in field.metadata}


def view_of(run: Run) -> dict[str, Any]:
    return run.model_dump(mode="json", round_trip=True, include=view_fields(type(run)))


def merged(earlier: Changes, later: Changes) -> dict[str, Any]:
    """One patch that does what both do. None, which removes a field, is kept."""
    result = dict(earlier)
    for name, value in later.items():
        old = result.get(name)
        is_nested = isinstance(value, Mapping) and isinstance(old, Mapping)
        result[name] = merged(old or {}, value) if is_nested else value
    return result


def difference(before: Changes, after: Changes) -> dict[str, Any]:
    """The patch that turns one view into another."""
    changes: dict[str, Any] = dict.fromkeys(before.keys() - after.keys())
    for name, value in after.items():
        old = before.get(name)
        if value != old:
            is_nested = isinstance(value, Mapping) and isinstance(old, Mapping)
            changes[name] = difference(old or {}, value) if is_nested else value
    return changes


def checked(kind: type[Run], view: Changes) -> Run:
    """An otherwise empty run with this view. Raises if a field is unknown or out of bounds."""
    if unknown := view.keys() - view_fields(kind):
        message = say("This kind of run has nothing named {name} to change.", name=min(unknown))
        raise SiftdeskError(Cause.BAD_INPUT, message)
    try:
        return kind.model_validate(_without_removed(view))
    except ValidationError as error:
        name, _, reason = first_fault(error, kind)
        message = say("{name} cannot be changed to that: {reason}", name=name, reason=reason)
        raise SiftdeskError(Cause.BAD_INPUT, message) from None


def apply(run: Run, view: Changes) -> None:
    """Give the run this view, in place."""
    shown = checked(type(run), view)
    for name in view_fields(type(run)):
        setattr(run, name, getattr(shown, name))
    run.saved_view = view_of(run)
    _correct_sources(run)


def _without_removed(view: Changes) -> dict[str, Any]:
    return {
        name: _without_removed(value) if isinstance(value, Mapping) else value
        for name, value in view.items()
        if value is not None
    }


def _correct_sources(run: Run) -> None:
    """Cite each source as the analyst corrected it."""
    if not run.details:
        return
    run.documents = [
        run.details[document.id].applied_to(document) if document.id in run.details else document
        for document in run.documents
    ]
    corrected = {document.id: document for document in run.documents if document.id in run.details}
    for quote in run.quotes():
        if document := corrected.get(quote.document_id):
            for name, value in (("title", document.name), ("published", document.published)):
                if name in type(quote).model_fields:
                    setattr(quote, name, value)
