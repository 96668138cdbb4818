"""Figures asked for.

Through `Workbench.summarize`, with no chat model. An answer is right if its value is within 0.5%,
sign aside, and wrong if it has another value; an answer in words is neither. Our own questions
(`lookups.tsv`) are model-labelled, in both languages, and were written after the rules. The other
two sets are not held out: faults that they showed were mended.
"""

import csv
from collections import Counter
from functools import cache
from pathlib import Path

from core import Workbench
from core.reading.parse import parse_document
from tools.benchmarks.measure import figure, read_rows

OWN = Path(__file__).with_name("lookups.tsv")


async def run(data):
    with OWN.open(encoding="utf-8") as file:
        own = [
            {"file": name, "question": question, "value": float(value) if value else None}
            for name, value, question in csv.reader(file, delimiter="\t")
        ]
    memos = read_rows(data / "filings/memos.jsonl.gz")
    sets = {
        "Own questions": (own, 0.75),
        "filings/lookups": (read_rows(data / "filings/lookups.jsonl.gz"), 0.9),
        "Memo lookups": ([{**memo, **one} for memo in memos for one in memo["lookups"]], 0.75),
    }
    async with Workbench(privacy={"keep_history": False}) as desk:

        @cache
        def report(name):
            content = (data / "filings/pdf" / name).read_bytes()
            return parse_document(content, name=name, limits=desk.settings.limits)

        rows = []
        for name, (cases, goal) in sets.items():
            counts = Counter()
            for case in cases:
                summary = await desk.summarize(case["question"], [report(case["file"])])
                counts[_outcome(summary.answers[0], case["value"])] += 1
            absent = sum(case["value"] is None for case in cases)
            given = len(cases) - absent
            rows += [
                _share(f"{name}: right value", counts["right"], given, least=goal),
                _share(f"{name}: wrong value", counts["wrong"], given, most=0.03),
                _share(f"{name}: not given, and not found", counts["not found"], absent, least=0.9),
            ]
        return rows


def _outcome(answer, value):
    if value is None:
        return "" if answer.found else "not found"
    if answer.value is None:
        return ""
    return "right" if abs(abs(answer.value) - abs(value)) <= 0.005 * abs(value) else "wrong"


def _share(what, count, total, *, least=0, most=1):
    goal = f"{least:.0%}" if least else f"at most {most:.0%}"
    return figure(what, f"{count} of {total}", "", goal, least * total <= count <= most * total)
