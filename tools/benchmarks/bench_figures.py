"""Figures: lookups and checks.

The figure code alone, with no model and no judge, on every third company in alphabetical order and
every third table of `verify/tables`. A lookup is right within 0.5%, sign aside. A claim is
supported when all of its figures agree and its words add nothing. Of the memo's 14 sentences, 3
have no figure to check. "Own wordings" are model-written and model-labelled
(`figure_wordings.tsv`). Times are CPU time.

These cases are no longer held out, since the faults that they showed were mended. While they were,
lookups had 28 of 30 right and 2 wrong, and 15 of 20 right and 2 wrong in own wordings; 2 of 243
verdicts were wrong. Expect that of other reports.
"""

import csv
import time
from collections import Counter
from functools import cache
from html import escape
from pathlib import Path
from statistics import median

from core.answers.figures import figure_answers
from core.grounding.figures import check_figures
from core.reading.parse import parse_document
from core.settings.general import Limits
from core.study.study import study_of
from tools.benchmarks.measure import MS, at_most, figure, read_rows

HELD_OUT = ("AMAZON", "CORNING", "GENERALMILLS", "MGM", "PEGBIO")
WORDINGS = Path(__file__).with_name("figure_wordings.tsv")


async def run(data):
    seconds_a_page = []

    @cache
    def study(name):
        content = (data / "filings/pdf" / name).read_bytes()
        found = study_of(parse_document(content, name=name, limits=Limits()))
        started = time.process_time()
        found.measures()
        seconds_a_page.append((time.process_time() - started) / len(found.document.page_starts))
        return found

    def held_out(name):
        rows = read_rows(data / f"filings/{name}.jsonl.gz")
        return [(study(row["file"]), row) for row in rows if row["file"].startswith(HELD_OUT)]

    memos, lookups = held_out("memos"), held_out("lookups")
    tables = read_rows(data / "verify/tables.jsonl.gz")[2::3]
    own = [(study(row["file"]), row) for row in _wordings()]
    rows = [
        *_lookups("filings/lookups", lookups, 0.9),
        *_lookups("memo lookups", [(s, row) for s, memo in memos for row in memo["lookups"]], 0.75),
        *_lookups("own wordings", [(s, row) for s, row in own if "question" in row], 0.75),
        *_claims("filings/claims", held_out("claims"), 0.85),
        *_claims("verify/tables", [(_page(t), row) for t in tables for row in t["claims"]], 0.85),
        *_claims("memo", [(s, row) for s, memo in memos for row in memo["memo"]], 0.75),
        *_claims("own wordings", [(s, row) for s, row in own if "claim" in row], 0.75),
    ]
    again = []
    for found, row in lookups:
        started = time.process_time()
        figure_answers(row["question"], found)
        again.append(time.process_time() - started)
    return [
        *rows,
        at_most(
            "Studying a report, for 190 pages", 190 * median(seconds_a_page), 0.4, style="{:.2f} s"
        ),
        figure("A lookup in a report that has been studied", MS.format(1000 * median(again))),
    ]


def _wordings():
    with WORDINGS.open(encoding="utf-8") as file:
        for name, gold, text in csv.reader(file, delimiter="\t"):
            if gold in ("supported", "refuted"):
                yield {"file": name, "claim": text, "label": gold}
            else:
                yield {"file": name, "question": text, "value": float(gold) if gold else None}


def _page(table):
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in table["table"])
    page = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in table["paragraphs"])
    page += f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
    html = f"<html><body><article>{page}</article></body></html>"
    return study_of(parse_document(html.encode(), name="table.html", limits=Limits()))


def _lookups(name, cases, goal):
    counts = Counter()
    for study, case in cases:
        answers = figure_answers(case["question"], study)
        if case["value"] is None:
            counts["not found" if answers == [] else "missed"] += 1
        elif answers:
            gap = abs(abs(answers[0].value or 0) - abs(case["value"]))
            counts["right" if gap <= 0.005 * abs(case["value"]) else "wrong"] += 1
    given = sum(case["value"] is not None for _, case in cases)
    yield _share(f"{name}: right value", counts["right"], given, least=goal)
    yield _share(f"{name}: wrong value", counts["wrong"], given, most=0.03)
    yield _share(
        f"{name}: not given, and called not found",
        counts["not found"],
        len(cases) - given,
        least=0.9,
    )


def _claims(name, cases, goal):
    counts = Counter()
    for study, case in cases:
        report = check_figures(case["claim"], study)
        counts[case["label"], "refuted" if report.disagrees else "supported" * report.proves] += 1
    labels = Counter(case["label"] for _, case in cases)
    wrong = counts["supported", "refuted"] + counts["refuted", "supported"]
    for label, kind in (("supported", "true"), ("refuted", "false")):
        yield _share(
            f"{name}: {kind} claims {label}", counts[label, label], labels[label], least=goal
        )
    yield _share(f"{name}: wrong verdicts", wrong, len(cases), most=0.02)


def _share(what, count, total, *, least=0, most=1):
    goal = f"{least:.0%}" if least else f"at most {most:.0%}"
    return figure(what, f"{count} of {total}", "", goal, least * total <= count <= most * total)
