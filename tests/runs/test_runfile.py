import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import Cause, SiftdeskError
from core.runs.runfile import read_run_file, run_file
from core.settings.general import Limits
from tests.support.library import summary_of

VERSION_1 = Path(__file__).parents[1] / "library" / "version1"
FILES = [path.read_bytes() for path in sorted(VERSION_1.glob("*.json"))]


def edited(change):
    content = json.loads(run_file(summary_of()))
    change(content)
    return json.dumps(content).encode()


def test_a_run_travels_whole_and_never_overwrites_another(history):
    run = summary_of(title="周报")
    assert history.import_file(run_file(run)) == history.load(run.id)
    assert run_file(history.load(run.id)) == run_file(run)
    again = history.import_file(run_file(run))
    assert again.id != run.id
    assert len(history.find("周报")) == 2


def test_version_1_files_still_import(history):
    runs = {run.kind: run for run in map(history.import_file, FILES)}
    assert runs["summarize"].brief == "Pack prices fell to $115 a kilowatt-hour. [1]"
    assert runs["check"].verdict == "supported"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_still_imports(history, encoding):
    run = summary_of()
    assert run_file(history.import_file(run_file(run).decode().encode(encoding))) == run_file(run)


def test_a_file_made_while_the_job_ran_says_it_was_interrupted(history):
    assert history.import_file(run_file(summary_of(state="running"))).state == "interrupted"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "damaged"),
        (b"%PDF-1.7 \xff", "not a run file"),
        (b"[" * 100_000, "damaged"),
        (summary_of().model_dump_json().encode(), "not a run file"),
        (run_file(summary_of())[:-20], "cut short"),
        (edited(lambda c: c.update(version=3, run="a new shape")), "newer Siftdesk"),
        (edited(lambda c: c["run"].update(kind="unheard of")), "damaged"),
        (edited(lambda c: c["run"].update(id="../up")), "damaged"),
        (edited(lambda c: c["run"].update(seconds=float("nan"))), "damaged"),
        (edited(lambda c: c["run"]["candidates"][0].update(quote="Prices rose.")), "1 of its"),
        (edited(lambda c: c["run"]["candidates"][1].update(start=-13)), "1 of its"),
        (edited(lambda c: c["run"]["candidates"][0].update(url="https://b.example")), "1 of its"),
        (run_file(summary_of()).replace(b"$115", b"$999"), "2 of its"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_with_the_reason(history, content, reason):
    with pytest.raises(SiftdeskError, match=reason):
        history.import_file(content)
    assert history.find() == []


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(SiftdeskError) as refusal:
        read_run_file(b" " * 2000, Limits(upload_mb=0.001))
    assert refusal.value.kind is Cause.TOO_LARGE


def places(node):
    """Every (container, key) in a JSON value."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


ODD = [None, True, -1, 10**30, 1e308, "", "\0", "\ud800", "inf", "0001-01-01T00:00", [], {}, [[]]]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(FILES), st.randoms(use_true_random=False), st.sampled_from(ODD) | st.text())
def test_any_edit_is_either_refused_or_gives_a_run_that_reopens(history, file, random, value):
    content = json.loads(file)
    node, key = random.choice(list(places(content)))
    if random.random() < 0.2:
        del node[key]
    else:
        node[key] = value
    run = None
    with suppress(SiftdeskError):
        run = history.import_file(json.dumps(content).encode())
    if run:
        stored = history.load(run.id)
        assert stored.prose() == run.prose()
        for quote in stored.quotes():
            assert stored.document(quote.document_id).text[quote.start : quote.end] == quote.quote
