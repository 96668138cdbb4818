"""Reads our own claims, which are invented and model-labelled.

A file holds blocks with a blank line between them. In a block, each "> " line is a source,
optionally opened by [its address and date], and each other line is a claim about those sources:
"+" is supported, "-" refuted, "?" insufficient and "=" conflicting. A number in braces after a
claim is how many origins take a side. A "# " line names the topic of the blocks below it.
"""

import re
from pathlib import Path
from typing import NamedTuple

from core.types import Document

LABELS = {"+": "supported", "-": "refuted", "?": "insufficient", "=": "conflicting"}
FOLDER = Path(__file__).with_name("claim_sets")


class Labelled(NamedTuple):
    claim: str
    label: str
    documents: list
    topic: str = ""
    origins: int | None = None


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


def public_claims(rows):
    """The rows of a public set, without their rationales."""
    return [
        Labelled(row["claim"], row["label"], [Document(**one) for one in row["evidence"]])
        for row in rows
    ]
