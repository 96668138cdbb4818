"""Answers.

Through `Workbench.summarize`, with no chat model. Only the held-out part is reported: the filings
of companies that were set aside before tuning, and the sources marked so in `questions.txt`, whose
questions and answers are model-labelled. Some of those filings also served to develop the figure
lookups, so the first two rows are not wholly held out. An evidence page counts if it is among the
first five pages that the findings come from. For XQuAD, each question is put to its article, and
again with the paragraph that answers it taken out; every other article is held out.
"""

from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean

from core import Document, Workbench
from core.reading.parse import parse_document
from core.settings import Settings
from tools.benchmarks.measure import at_least, figure, read_rows

TUNED_ON = ("3M", "AMCOR", "BLOCK", "CORNING_2022", "FOOTLOCKER", "JOHNSON", "NETFLIX")
PAGES = 5
XQUAD_QUESTIONS = 30  # for each pair of languages


def parsed(content, name):
    return parse_document(content, name=name, limits=Settings().limits)


@cache
def filing(data, name):
    return parsed((data / "filings" / "pdf" / name).read_bytes(), name)


def filing_rows(data, name, held):
    rows = read_rows(data / "filings" / f"{name}.jsonl.gz")
    return [row for row in rows if row["file"].startswith(TUNED_ON) != held]


def source(data, kind, id_=""):
    if not id_:
        return parsed((data / kind).read_bytes(), Path(kind).name)
    folder = "verify" if kind == "tables" else "extract"
    [row] = [row for row in read_rows(data / folder / f"{kind}.jsonl.gz") if row["id"] == id_]
    if kind == "tables":
        sheet = "\n".join(",".join(f'"{cell}"' for cell in line) for line in row["table"])
        table = parsed(sheet.encode(), "table.csv").text
        return Document(text="\n\n".join([*row["paragraphs"], table]))
    return parsed(row["html"].encode(), "page.html")


def own_questions(data, held):
    """(document, question, expected) from questions.txt."""
    document = None
    for line in Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            _, part, *place = line.split()
            document = source(data, *place) if (part == "held") == held else None
        elif document and "=>" in line:
            yield document, *line.split(" => ")


def is_right(answers, expected):
    if expected == "-":
        return not any(answer.found for answer in answers)
    said = " ".join(answer.text for answer in answers if answer.found).casefold()
    parts = expected.casefold().split(" & ")
    return all(any(way in said for way in part.split("|")) for part in parts)


def xquad_cases(data, held):
    """(question, its article, the paragraph that answers), in English, Chinese and across."""
    for asked, written in (("en_zh", "zh_en"), ("zh_en", "en_zh"), ("zh_en", "zh_en")):
        corpus = {
            r["id"]: r["text"]
            for r in read_rows(data / "rank" / f"xquad_{written}.corpus.jsonl.gz")
        }
        articles = sorted({id_.partition("-")[0] for id_ in corpus})[held::2]
        queries = read_rows(data / "rank" / f"xquad_{asked}.queries.jsonl.gz")
        cases = [(query["query"], next(iter(query["relevant"]))) for query in queries]
        cases = [case for case in cases if case[1].partition("-")[0] in articles]
        for question, id_ in cases[:: len(cases) // XQUAD_QUESTIONS][:XQUAD_QUESTIONS]:
            prefix = id_.partition("-")[0] + "-"
            yield (
                question,
                [text for key, text in corpus.items() if key.startswith(prefix)],
                corpus[id_],
            )


async def pages_of_findings(desk, question, document):
    return [finding.page for finding in (await desk.summarize(question, [document])).findings]


async def evidence_hits(desk, data, held, find):
    hits = []
    for row in filing_rows(data, "questions", held):
        pages = await find(desk, row["question"], filing(data, row["file"]))
        hits.append(bool(set(list(dict.fromkeys(pages))[:PAGES]) & set(row["pages"])))
    return hits


async def evidence_pages(desk, data, held):
    hits = await evidence_hits(desk, data, held, pages_of_findings)
    what = f"filings/questions: an evidence page among the first five, {len(hits)} questions"
    return [at_least(what, fmean(hits), 0.75, style="{:.0%}")]


async def not_found(desk, data, held):
    rows = [row for row in filing_rows(data, "lookups", held) if row["value"] is None]
    runs = [await desk.summarize(row["question"], [filing(data, row["file"])]) for row in rows]
    what = (
        f"filings/lookups that the report does not answer, called not found, {len(rows)} questions"
    )
    return [at_least(what, fmean(is_right(run.answers, "-") for run in runs), 0.9, style="{:.0%}")]


async def own(desk, data, held):
    counts = Counter()
    for document, question, expected in own_questions(data, held):
        answers = (await desk.summarize(question, [document])).answers
        is_found = any(answer.found for answer in answers)
        outcome = "right" if is_right(answers, expected) else "wrong" if is_found else "missed"
        counts[expected != "-", outcome] += 1
    given, absent = (
        sum(n for (has, _), n in counts.items() if has == one) for one in (True, False)
    )
    return [
        figure(what, f"{counts[key]} of {given if key[0] else absent}")
        for what, key in (
            (
                "Reports, papers, sheets and news: the answer holds what was asked for",
                (True, "right"),
            ),
            ("The same, answered with something else", (True, "wrong")),
            ("Those that do not say, called not found", (False, "right")),
        )
    ]


async def xquad(desk, data, held):
    found, missing = [], []
    for question, paragraphs, gold in xquad_cases(data, held):
        whole = await desk.summarize(question, [Document(text="\n\n".join(paragraphs))])
        found.append(any(q.quote in gold for answer in whole.answers for q in answer.quotes))
        rest = Document(text="\n\n".join(one for one in paragraphs if one != gold))
        missing.append(is_right((await desk.summarize(question, [rest])).answers, "-"))
    return [
        _share("XQuAD: the answer is from the right paragraph", found),
        _share("XQuAD without that paragraph, called not found", missing),
    ]


def _share(what, right):
    return figure(what, f"{sum(right)} of {len(right)}")


async def run(data):
    async with Workbench() as desk:
        steps = (evidence_pages, not_found, own, xquad)
        return [row for step in steps for row in await step(desk, data, held=True)]
