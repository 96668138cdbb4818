"""Speed on long reports.

Each report is summarized through `Workbench` with the models loaded, an empty cache and no chat
model. The unit is the time that pypdfium2 takes for the same file's plain text, measured just
before. The next question is a figure, then a reason. The memo has ten figures, half of them wrong,
and four sentences with none. The baseline is what one would otherwise build: that plain text, then
the same embedding model on every passage, timed on 100 of them and scaled up. Cells give the median
and the range.
"""

import os
import tempfile
import time
from statistics import median

import pypdfium2

from core import Workbench
from core.progress import Reporter
from core.study.study import study_of
from tools.benchmarks.measure import figure

REPORTS = {
    "3M_2018_10K": "3M",
    "CORNING_2021_10K": "Corning",
    "VERIZON_2022_10K": "Verizon",
}
QUESTIONS = ("What was net income?", "What were total assets?", "Why did operating costs change?")
MEMO_MEASURES = ("Revenue", "Net income", "Total assets", "Diluted EPS", "Operating cash flow")
MEMO_WORDS = (
    "{name} faces strong competition in its markets.",
    "{name} is exposed to changes in interest rates.",
    "{name} pays a dividend to its shareholders.",
    "{name} sponsors pension plans for its employees.",
)
EMBEDDED = 100


async def run(data):
    async with Workbench() as desk:
        await desk.summarize("What is it?", [data / "field/real/bert.pdf"])
        await desk.check("It is a model.", evidence=[data / "field/real/bert.pdf"])
    runs = [
        await timed_report(data / f"filings/pdf/{file}.pdf", name) for file, name in REPORTS.items()
    ]

    def row(what, step, goal, unit="plain"):
        ratios = [one[step] / one[unit] for one in runs]
        seconds = f"{median(one[step] for one in runs):.1f} s"
        cell = f"{median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f}), {seconds}"
        baseline = f"{median(one[unit] for one in runs):.1f} s"
        met = median(ratios) <= goal if unit == "plain" else median(ratios) >= goal
        return figure(what, cell, baseline, f"{goal} times", met)

    return [
        row("The first question, reading included", "first", 5),
        row("The next question, for a figure", "figure", 1),
        row("The next question, for a reason", "reason", 1),
        row("A memo of 14 sentences, reading included", "memo", 8),
        row("Embedding every passage, against the first question", "embedding", 5, "first"),
    ]


async def timed_report(file, name):
    times = {}

    async def timed(step, work):
        started = time.perf_counter()
        result = await work
        times[step] = time.perf_counter() - started
        return result

    await timed("plain", plain_text(file))
    with tempfile.TemporaryDirectory() as home:
        os.environ["SIFTDESK_HOME"] = home
        async with Workbench() as desk:
            for step, question in zip(("first", "figure", "reason"), QUESTIONS, strict=True):
                summary = await timed(step, desk.summarize(question, [file]))
            passages = [p.text for p in study_of(summary.documents[0]).passages(desk.settings)]
            embedder = await desk.services.models.embedder(Reporter())
            await timed(
                "embedding",
                embedder.uncached.embed(passages[:: len(passages) // EMBEDDED][:EMBEDDED]),
            )
            times["embedding"] = times["plain"] + times["embedding"] * len(passages) / EMBEDDED
            memo = await memo_on(desk, file, name)
    study_of.cache_clear()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SIFTDESK_HOME"] = home
        async with Workbench() as desk:
            await timed("memo", desk.audit(desk.plan(memo), evidence=[file]))
    return times


async def plain_text(file):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(file)]


async def memo_on(desk, file, name):
    """Five right figures, five wrong ones, and four sentences with none."""
    sentences = [sentence.format(name=name) for sentence in MEMO_WORDS]
    for answer in (await desk.compare(MEMO_MEASURES, [file])).answers:
        value = answer.value or 1
        for factor in 1, 1.2:
            amount = (
                f"{value * factor / 1e6:,.0f} million" if value > 1e6 else f"{value * factor:.2f}"
            )
            sentences.append(f"{answer.question} was ${amount}.")
    return " ".join(sentences)
