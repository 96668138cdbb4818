"""Reads the public claims, and our own, which are model-labelled.

Our files hold blocks with a blank line between them. In a block, each "> " line is a source,
optionally opened by [its address and date], and each other line is a claim about those sources:
"+" is supported, "-" refuted, "?" insufficient and "=" conflicting. A number in braces after a
claim is how many origins take a side. A "# " line names the topic of the blocks below it, or
for a memo the report that it is about.
"""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from core.types import Document
from tools.benchmarks.measure import read_rows

LABELS = {"+": "supported", "-": "refuted", "?": "insufficient", "=": "conflicting"}
PUBLIC_SETS = ("wice", "averitec", "cfever", "scifact")
FOLDER = Path(__file__).with_name("claim_sets")


class Labelled(NamedTuple):
    claim: str
    label: str
    documents: list
    topic: str = ""
    origins: int | None = None
    rationale: tuple = ()  # the sentences that decide it, where the set marks them


def own_claims(name):
    found, topic = [], ""
    for block in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").split("\n\n"):
        documents = []
        for line in block.strip().splitlines():
            mark, text = line[0], line[2:]
            if mark == "#":
                topic = text
            elif mark == ">":
                url, day, text = re.match(r"(?:\[(\S+)(?: (\S+))?\] )?(.*)", text).groups()
                url = f"https://{url}" if url else ""
                documents.append(Document(url=url, published=day, text=text.replace("¶", "\n\n")))
            else:
                claim, origins = re.fullmatch(r"(.*?)(?: \{(\d)\})?", text).groups()
                found.append(
                    Labelled(claim, LABELS[mark], documents, topic, origins and int(origins))
                )
    return found


def public_claims(data, name, *, held_out):
    """The third of a public set that is held out, or the rest, split by each claim's first page."""
    return [
        Labelled(
            row["claim"],
            row["label"],
            [Document(**one) for one in row["evidence"]],
            rationale=tuple(row.get("rationale", ())),
        )
        for row in read_rows(data / "verify" / f"{name}.jsonl.gz")
        if _is_held_out(row) == held_out
    ]


def _is_held_out(row):
    page = next((one["url"] or one["title"] for one in row["evidence"]), "") or row["id"]
    return int(hashlib.sha256(page.encode()).hexdigest(), 16) % 3 == 0
