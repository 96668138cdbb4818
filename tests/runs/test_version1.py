"""A data folder that the first release wrote, with what that release showed of each run."""

import json
import re
import shutil
from pathlib import Path

import pytest

from core import Workbench
from core.export import export
from core.messages import translate
from core.runs.runfile import run_file
from core.runs.version1 import upgrade
from core.settings import layers
from tests.support.isolation import NO_MODELS

FOLDER = Path(__file__).parents[1] / "library" / "version1" / "every_kind"
SHOWN = json.loads((FOLDER / "shown.json").read_bytes())
SUMMARY = next(id_ for id_, shown in SHOWN.items() if shown["kind"] == "summarize")


@pytest.fixture
async def desk(home):
    shutil.copytree(FOLDER, home)
    async with Workbench(**NO_MODELS) as desk:
        yield desk


def shown(run):
    return {
        "kind": run.kind,
        "shown": [item.id for item in run.shown()],
        "verdicts": [run.rule(case).verdict for case in getattr(run, "cases", [])],
        "quotes": len(run.quotes()),
        "problems": [problem.message for problem in run.problems],
        "notes": {id_: mark.note for id_, mark in run.marks.items() if mark.note},
    }


def test_every_run_shows_what_it_showed_and_so_does_its_new_run_file(desk):
    for run_id, expected in SHOWN.items():
        run = desk.history.load(run_id)
        assert shown(run) == expected
        assert shown(desk.history.import_file(run_file(run))) == expected
        assert all(export(run, format) for format in ("json", "xlsx", "md", "docx"))


def test_settings_ratings_presets_pins_and_collections_are_kept(desk):
    assert layers.load().settings.scoring.top_n == 12
    assert [rating.useful for rating in desk.ratings.all()] == [True]
    assert desk.presets.all()["Tides"].weights.keyword_score == 0.5
    assert [pin.run_id for pin in desk.history.pins()] == [SUMMARY]
    assert len(desk.collections.members(desk.collections.named("Coast"))) == 2


def test_stored_english_reads_in_chinese(desk):
    for problem in desk.history.load(SUMMARY).problems:
        assert translate(problem.message, "zh") != problem.message


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Reranker", "The PDF holds only pictures of its pages. Run it through OCR first."),
        ("wikipedia", "The connection to 维基 failed: All connection attempts failed"),
        ("knowledge", "Pages with no text, being blank or scanned: 3."),
    ],
)
def test_what_only_the_release_said_reads_in_chinese_too(source, message):
    problem = {"source": source, "kind": "empty", "message": message}
    _, result = upgrade({"kind": "search", "problems": [problem]})
    [upgraded] = result["problems"]
    assert upgraded == problem
    line = translate(upgraded["source"], "zh") + translate(upgraded["message"], "zh")
    assert not re.search("[a-z]", line)


async def test_an_old_run_can_be_marked_and_retried(desk):
    old = desk.history.load(SUMMARY)
    await desk.mark(old.id, old.findings[0].id, pinned=False)
    again = await desk.retry(old)
    assert {document.id for document in again.documents} == {one.id for one in old.documents}
    assert {problem.source for problem in again.problems} == {p.source for p in old.problems}
    assert shown(desk.history.load(SUMMARY))["notes"] == SHOWN[SUMMARY]["notes"]
    assert again.controls.weights.keyword_score == 0.5
