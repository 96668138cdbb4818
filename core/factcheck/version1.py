"""Converts a check or an audit that version 1 stored, so that it keeps the verdicts that it had."""

from typing import Any

from core.factcheck.case import Evidence
from core.grounding.judgement import Odds, stance_of
from core.messages import Message, say
from core.settings.factcheck import Rules


def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
    """Version 1 let an update replace older sources. Those are now marked as set aside."""
    rules, corrections = Rules(**fields.get("rules", {})), fields.get("corrections", {})
    excluded = {id_ for id_, mark in fields.get("marks", {}).items() if mark.get("excluded")}
    for case in fields.get("cases", []):
        sided = []
        for stored in case["candidates"]:
            one = Evidence(**stored)
            judged = stance_of(Odds(one.support, one.refute), one.checks, rules)
            one.stance = corrections.get(one.id, "neutral" if one.judge == "none" else judged)
            is_heard = excluded.isdisjoint(quote.document_id for quote in (one, *one.context))
            if one.stance != "neutral" and is_heard:
                sided.append(one)
        replaced = _replaced(sided)
        for stored in case["candidates"]:
            if stored["id"] in replaced:
                stored["checks"] = [*stored.get("checks", []), _superseded()]
    return fields


def _replaced(sided: list[Evidence]) -> set[str]:
    """Each side that an update, newer than all of that side, spoke against."""
    replaced: set[str] = set()
    for update in sided:
        others = [one for one in sided if one.part == update.part and one.stance != update.stance]
        day = update.published
        if update.is_update and day and all(o.published and o.published < day for o in others):
            replaced.update(one.id for one in others)
    return replaced


def _superseded() -> dict[str, Any]:
    message = say("A newer source updates an older one, so the older one was set aside.")
    assert isinstance(message, Message)
    return {"kind": "superseded", "result": "aside", "message": message.stored()}
