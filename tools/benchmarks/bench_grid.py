"""The grid.

Ten annual reports are asked ten questions, with no chat model. Six are scored against
model-labelled answers, figures within 0.1%. They are no longer held out; while they were, 43 of 60
cells were right and 9 wrong. Times are CPU times with the models loaded. The baseline asks each
report one question from cold, and counts that ten times.
"""

import math
import time

import psutil

from core import Workbench
from core.study.study import study_of
from core.text.figures import find_figures
from tools.benchmarks.measure import figure

SCORED = [
    "Revenue",
    "Diluted EPS",
    "How much was spent on capex?",
    "Operating cash flow",
    "How many employees does the company have?",
    "Where is the company headquartered?",
]
OTHERS = ["Net income", "Total assets", "Operating margin", "What does the company sell?"]
RIGHT = {
    "3M_2022": (34229e6, 10.18, 1749e6, 5591e6, "92,000", "St. Paul"),
    "CORNING_2022": (14189e6, 1.54, 1604e6, 2615e6, "57,500", "Corning, New York"),
    "GENERALMILLS_2022": (18992.8e6, 4.42, 568.7e6, 3316.1e6, "32,500", "Minneapolis"),
    "VERIZON_2022": (136835e6, 5.06, 23087e6, 37141e6, "117,100", "New York"),
    "MGMRESORTS_2022": (13127.485e6, 3.49, 765.067e6, 1756.462e6, "46,000", "Las Vegas"),
    "WALMART_2020": (523964e6, 5.19, 10705e6, 25255e6, "2.2 million", "Bentonville"),
    "KRAFTHEINZ_2019": (24977e6, 1.58, 768e6, 3552e6, "37,000", "Pittsburgh"),
    "ACTIVISIONBLIZZARD_2019": (6489e6, 1.95, 116e6, 1831e6, "9,200", "Santa Monica"),
    "BLOCK_2020": (9497.578e6, 0.44, 138.402e6, 381.603e6, "5,477", "San Francisco"),
    "JOHNSON_JOHNSON_2022": (94943e6, 6.73, 4009e6, 21194e6, "152,700", "New Brunswick"),
}


async def run(data):
    files = [data / f"filings/pdf/{name}_10K.pdf" for name in RIGHT]
    questions, first = [*SCORED, *OTHERS], []
    async with Workbench(privacy={"keep_history": False}) as desk:
        await desk.rank("Load the models", ["now"])

        def note(event):
            if event.finding and not first:
                first.append(_cpu_seconds() - started)

        started = _cpu_seconds()
        grid = await desk.compare(questions, files, on_event=note)
        whole = _cpu_seconds() - started
    study_of.cache_clear()
    started = _cpu_seconds()
    async with Workbench(privacy={"keep_history": False}) as desk:
        for question, file in zip(questions, files, strict=True):
            await desk.compare([question], [file])
    singly = len(questions) * (_cpu_seconds() - started)
    lines = list(zip(grid.lines(SCORED), RIGHT.values(), strict=True))
    return [
        _scored("Cells of the first five reports", lines[:5]),
        _scored("Cells of the other five", lines[5:]),
        figure("Ten by ten", f"{whole:.0f} s", f"{singly:.0f} s", "a third", 3 * whole <= singly),
        figure("Its first cell", f"{first[0]:.1f} s"),
    ]


def _scored(what, lines):
    cells = [pair for line, right in lines for pair in zip(line.entries, right, strict=True)]
    found = [is_right(entry.answer, right) for entry, right in cells if entry.answer.found]
    right, wrong = sum(found), found.count(False)
    is_met = right >= 0.85 * len(cells) and wrong <= 1
    result = f"{right} of {len(cells)} right, {wrong} wrong"
    return figure(what, result, "", "85%, at most 1 wrong", is_met)


def is_right(answer, right):
    if isinstance(right, str):
        # A cell with a value shows that alone, whatever else its sentence says.
        values = [amount.low for amount in find_figures(right)]
        return right in answer.text if answer.value is None else answer.value in values
    return math.isclose(abs(answer.value or 0), right, rel_tol=0.001)


def _cpu_seconds():
    ended = psutil.Process().cpu_times()
    living = [child.cpu_times() for child in psutil.Process().children(recursive=True)]
    workers = ended.children_user + ended.children_system + sum(t.user + t.system for t in living)
    return time.process_time() + workers
