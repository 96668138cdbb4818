"""Upgrades a run of format version 1, from a database or a run file, as it is read."""

import re
from collections.abc import Iterator
from functools import cache
from string import Formatter
from typing import Any

from core.factcheck import version1 as checks
from core.messages import Message, catalog, label, say, titled
from core.search.catalog import TYPE_TITLES
from core.settings.providers import Providers
from core.types import digest

Fields = dict[str, Any]

LONGEST_MESSAGE = 2000  # anything longer was not made from a template
_SENTENCE_FIELDS = ("message", "reason", "reasons", "refusal")
_STEPS = ("Embedding model", "Reranker", "Sub-questions", "History", "Brief", "Relations")
_SEARCH_CHOICES = ("ask_model", "local_fallback")


def upgrade(fields: Fields) -> tuple[Fields, Fields]:
    """The spec, which version 1 did not store, and the result."""
    result = {name: _with_messages(value, name) for name, value in fields.items()}
    urls, options = result.pop("urls", []), dict(result.pop("options", {}))
    read = [o for o in fields.get("outcomes", []) if o["stage"] == "read" and o.get("document_id")]
    result["read_from"] = {o["source"]: o["document_id"] for o in read if "://" in o["source"]}
    spec: Fields = {"kind": fields["kind"], "request": fields.get("request", "")}
    if fields["kind"] in ("search", "research"):
        spec |= {name: options.pop(name) for name in _SEARCH_CHOICES if name in options}
        spec["options"] = {name: value for name, value in options.items() if value is not None}
    elif "plan" in fields or fields["kind"] == "check":
        result = checks.upgrade(result)
        is_given = options.get("given", False)
        spec |= {"searches": not is_given, "mode": options.get("mode")}
        spec["sources"] = list(_sources(fields, urls)) if is_given else []
        spec |= {"plan": result["plan"]} if "plan" in result else {}
    else:
        spec |= {**options, "sources": list(_sources(fields, urls))}
        result |= options
    if result.get("questions") and result.get("sentences"):
        _file_under_questions(result)
    return spec, result


def _file_under_questions(summary: Fields) -> None:
    """A quoted brief went question by question, and named those that no finding met."""
    findings = summary.get("candidates", [])
    asked = {finding["id"]: finding.get("question", "") for finding in findings}
    for sentence in summary["sentences"]:
        if sentence.get("quoted", True):
            sentence["heading"] = asked.get(next(iter(sentence["finding_ids"]), ""), "")
    met = {aspect for finding in findings for aspect in finding.get("covers_aspects", [])}
    summary["answer_candidates"] = [
        {"answer": {"question": question, "text": say("Not found in the sources.")}}
        for question in summary["questions"]
        if question not in met
    ]


def _sources(fields: Fields, urls: list[str]) -> Iterator[object]:
    """The addresses, then the texts of the files, and the files that could not be read."""
    yield from urls
    outcomes = fields.get("outcomes", [])
    fetched = {outcome.get("document_id") for outcome in outcomes if outcome["source"] in urls}
    for document in fields.get("documents", []):
        if digest(document.get("url", ""), document["text"]) not in fetched:
            yield document
    failed = {o["source"] for o in outcomes if (o["stage"], o["state"]) == ("read", "failed")}
    for problem in fields.get("problems", []):
        if problem["source"] in failed.difference(urls):
            yield {"name": problem["source"], "gap": _with_messages(problem, "")}


def _with_messages(value: Any, name: str) -> Any:
    """Version 1 stored sentences in English. Each is matched back to its template."""
    if isinstance(value, dict) and name != "metadata":
        return {key: _with_messages(inner, key) for key, inner in value.items()}
    if isinstance(value, list) and name != "documents":
        return [_with_messages(item, name) for item in value]
    if isinstance(value, str) and name == "source":
        return _source(value)
    return _message(value) if isinstance(value, str) and name in _SENTENCE_FIELDS else value


def _source(name: str) -> str:
    """What a problem or an outcome is about: a provider's id, a step of ours, or else a source."""
    if name in TYPE_TITLES:
        return titled(name, TYPE_TITLES[name])
    if field := Providers.model_fields.get(name):
        return titled(name, label(field.title or name))
    if name.startswith("Passages: "):
        return _message(name)
    return label(name) if name in _STEPS else name


def _message(text: str) -> str:
    if text in catalog("zh"):
        return Message.of(text, {})
    for template, pattern in _patterns() if len(text) <= LONGEST_MESSAGE else ():
        if all(words in text for words, *_ in Formatter().parse(template)) and (
            match := pattern.fullmatch(text)
        ):
            # Only a reason is a sentence of ours. Other values are names, which stay as typed.
            values = {
                name: _message(value) if name in ("reason", "why", "first", "then") else value
                for name, value in match.groupdict().items()
            }
            return Message.of(template, values)
    return text


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """Each template that has values and words of its own, the most specific first."""
    found = []
    for template in catalog("zh"):
        pieces = [(words, name) for words, name, _, _ in Formatter().parse(template)]
        names = [name for _, name in pieces if name]
        fixed = "".join(words for words, _ in pieces)
        if names and len(set(names)) == len(names) and any(map(str.isalpha, fixed)):
            pattern = "".join(re.escape(w) + (f"(?P<{n}>.*?)" if n else "") for w, n in pieces)
            found.append((len(fixed), template, re.compile(pattern, re.DOTALL)))
    return [(template, pattern) for _, template, pattern in sorted(found, key=lambda f: -f[0])]
