"""Speed on long reports.

Five annual reports of 124 to 198 pages, through `Workbench` with the models loaded, an empty cache
and no chat model. The unit is pypdfium2's time for the same file's plain text. The memo has ten
figures, half of them wrong, and four sentences with none. The other baseline is what one would
otherwise build: that plain text, then the same embedding model on every passage, timed on 100 of
them and scaled up.
"""

import os
import tempfile
import time
from statistics import median

import pypdfium2

from core import Workbench
from core.progress import Reporter
from core.study.study import study_of
from tools.benchmarks.measure import against, at_least

REPORTS = {
    "3M_2018_10K": "3M",
    "CORNING_2021_10K": "Corning",
    "VERIZON_2022_10K": "Verizon",
    "ACTIVISIONBLIZZARD_2019_10K": "Activision Blizzard",
    "MGMRESORTS_2018_10K": "MGM Resorts",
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

    def row(what, step, goal):
        seconds, plain = ([one[name] for one in runs] for name in (step, "plain"))
        return against(what, seconds, plain, "Plain text", goal)

    embedding = f"Embedding every passage, {median(one['embedding'] for one in runs):.0f} s"
    lead = median(one["embedding"] / one["first"] for one in runs)
    return [
        row("The first question, reading included", "first", 5),
        at_least("Its speed", lead, 5, embedding, "{:.1f} times"),
        row("The next question, for a figure", "figure", 1),
        row("The next question, for a reason", "reason", 1),
        row("A memo of 14 sentences, reading included", "memo", 8),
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
