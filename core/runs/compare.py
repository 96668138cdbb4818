"""What is new, gone or changed between a run and its re-run."""

from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from core.library.entries import results
from core.messages import joined, label
from core.types import Quote, Run

ALIKE = 60  # percent: from here on, two quotes of one source are versions of each other


class Change(NamedTuple):
    change: Literal["changed", "new", "gone"]
    part: Literal["conclusion", "result", "source"]
    title: str
    url: str
    before: str
    after: str


class _Item(NamedTuple):
    place: str  # the address, or the name of an upload
    title: str
    url: str
    text: str


def compare(earlier: Run, later: Run) -> list[Change]:
    """The conclusions, then the results under each run's own controls, then the sources."""
    old, new = _conclusions(earlier), _conclusions(later)
    changes = [
        Change("changed", "conclusion", claim, "", old[claim], new[claim])
        for claim in new
        if old.get(claim, new[claim]) != new[claim]
    ]
    # A hit is its address, whatever its snippet says; a quote is its words.
    alike = ALIKE if earlier.quotes() or later.quotes() else 0
    changes += _changes("result", _results(earlier), _results(later), alike)
    sources = _changes("source", _sources(earlier), _sources(later), 0)
    return changes + [change._replace(before="", after="") for change in sources]


def _conclusions(run: Run) -> dict[str, str]:
    """Each claim's verdict, and under "" the run's own prose."""
    rows = [row for row in run.rows() if "verdict" in row]
    return {"": joined(run.prose(), "\n")} | {
        str(row["claim"]): label(str(row["verdict"] or "")) for row in rows
    }


def _results(run: Run) -> list[_Item]:
    documents = {document.id: document for document in run.documents}
    items = []
    for item in results(run):
        if isinstance(item, Quote):
            source = documents[item.document_id]
            items.append(_Item(source.url or source.title, source.name, source.url, item.quote))
        else:
            snippet = getattr(item, "snippet", "")
            items.append(_Item(item.url or item.title, item.title, item.url, snippet))
    return items


def _sources(run: Run) -> list[_Item]:
    return [_Item(d.url or d.title, d.name, d.url, d.id) for d in run.documents]


def _changes(
    part: Literal["result", "source"], old: list[_Item], new: list[_Item], alike: int
) -> list[Change]:
    same = {(item.place, item.text) for item in old} & {(item.place, item.text) for item in new}
    unmatched: dict[str, list[_Item]] = {}
    for item in dict.fromkeys(old):
        if (item.place, item.text) not in same:
            unmatched.setdefault(item.place, []).append(item)
    changes = []
    for item in dict.fromkeys(new):
        if (item.place, item.text) not in same:
            versions = unmatched.get(item.place, [])
            texts = [version.text for version in versions]
            if best := process.extractOne(item.text, texts, scorer=fuzz.ratio, score_cutoff=alike):
                before = versions.pop(best[2]).text
                changes.append(Change("changed", part, item.title, item.url, before, item.text))
            else:
                changes.append(Change("new", part, item.title, item.url, "", item.text))
    gone = [item for items in unmatched.values() for item in items]
    changes.sort(key=lambda change: change.change)
    return changes + [Change("gone", part, item.title, item.url, item.text, "") for item in gone]
