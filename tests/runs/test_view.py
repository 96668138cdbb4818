from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Document, SiftdeskError
from core.errors import Cause
from core.runs.unsaved import KEPT_RUNS
from core.runs.view import difference, merged
from tests.support.interfaces import FACT, REQUEST
from tests.support.isolation import NO_MODELS

SOURCE = Document(title="scan_0042", text=FACT)


@pytest.fixture(params=[True, False], ids=["stored", "history off"])
def desk(request, make_desk):
    return make_desk(privacy={"keep_history": request.param}, **NO_MODELS)


async def test_each_change_touches_only_its_own_fields(desk):
    run = await desk.summarize(REQUEST, [SOURCE])
    finding = run.findings[0].id
    await desk.mark(run.id, finding, note="核对")
    await desk.tune(run.id, controls={"weights": {"keyword_score": 0.9}})
    await desk.mark(run.id, finding, pinned=True)
    await desk.tune(run.id, controls={"top_n": 3})
    stored = desk.history.load(run.id)
    assert (stored.marks[finding].note, stored.marks[finding].pinned) == ("核对", True)
    assert (stored.controls.weights.keyword_score, stored.controls.top_n) == (0.9, 3)


async def test_a_stale_copy_saves_only_what_was_assigned_on_it(desk):
    stale = await desk.summarize(REQUEST, [SOURCE])
    await desk.mark(stale.id, stale.findings[0].id, note="From the other tab")
    stale.controls.top_n = 2
    await desk.rewrite_brief(stale)
    stored = desk.history.load(stale.id)
    assert [mark.note for mark in stored.marks.values()] == ["From the other tab"]
    assert stored.controls.top_n == 2


async def test_pinning_and_excluding_lift_each_other(desk):
    run = await desk.summarize(REQUEST, [SOURCE])
    finding = run.findings[0].id
    await desk.mark(run.id, finding, pinned=True)
    await desk.mark(run.id, finding, excluded=True)
    assert (desk.history.load(run.id).findings, desk.history.pins()) == ([], [])
    await desk.mark(run.id, finding, pinned=True)
    assert [one.id for one in desk.history.load(run.id).findings] == [finding]


@pytest.mark.parametrize(
    "changes", [{"controls": {"top_n": -1}}, {"rules": {}}, {"marks": {"a": {"colour": "red"}}}]
)
async def test_a_bad_change_is_refused_and_spoils_nothing(desk, changes):
    run = await desk.summarize(REQUEST, [SOURCE])
    with pytest.raises(SiftdeskError) as refusal:
        await desk.tune(run.id, **changes)
    assert refusal.value.kind is Cause.BAD_INPUT
    assert desk.history.load(run.id).findings == run.findings


async def test_a_source_is_cited_as_the_analyst_corrected_it(desk):
    run = await desk.summarize(REQUEST, [SOURCE])
    await desk.describe(run.id, SOURCE.id, title="Tide tables", published=date(2024, 3, 1))
    await desk.describe(run.id, SOURCE.id, author="Harbour office")
    for shown in desk.history.load(run.id), await desk.retry(run):
        source = shown.document(SOURCE.id)
        assert (source.author, source.published) == ("Harbour office", date(2024, 3, 1))
        assert shown.rows()[0]["title"] == "Tide tables"


async def test_a_deleted_run_stays_deleted(desk):
    run = await desk.summarize(REQUEST, [SOURCE])
    await desk.history.delete(run.id)
    for act in desk.rewrite_brief(run), desk.retry(run), desk.mark(run.id, "a", note="late"):
        with pytest.raises(SiftdeskError, match="deleted"):
            await act
    assert desk.history.find() == []


async def test_with_history_off_a_run_that_the_caller_holds_can_always_be_retried(make_desk):
    desk = make_desk(privacy={"keep_history": False}, **NO_MODELS)
    first = await desk.summarize(REQUEST, [SOURCE])
    for _ in range(KEPT_RUNS):
        await desk.read([SOURCE])
    assert (await desk.retry(first)).brief == first.brief


NAMES = st.sampled_from("abc")
VIEWS = st.dictionaries(NAMES, st.dictionaries(NAMES, st.integers() | st.lists(st.booleans())))


@given(VIEWS, VIEWS)
def test_the_difference_of_two_views_turns_one_into_the_other(before, after):
    patched = merged(before, difference(before, after))
    kept = {
        name: {key: value for key, value in fields.items() if value is not None}
        for name, fields in patched.items()
        if fields is not None
    }
    assert kept == after
