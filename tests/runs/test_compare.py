from pathlib import Path

from core.runs.compare import compare
from core.search.result import Found, Hit
from core.types import Document
from tests.support.library import BATTERY, summary_of


def page(path, text):
    return Document(url=f"https://example.org/{path}", text=text)


def found(**snippets):
    hits = [Hit(id=k, url=k, snippet=text, keyword_score=1) for k, text in snippets.items()]
    return Found(candidates=hits)


def test_the_same_result_has_no_changes():
    assert compare(summary_of(), summary_of()) == []


def test_findings_and_sources_are_new_gone_or_changed():
    earlier = summary_of(
        BATTERY, page("a", "销量为90亿元。Demand is weak."), page("b", "Old news.")
    )
    later = summary_of(BATTERY, page("a", "销量为95亿元。Exports doubled."), page("c", "Fresh."))
    changes = [(c.part, c.change, c.url[-1], c.before, c.after) for c in compare(earlier, later)]
    assert changes == [
        ("result", "changed", "a", "销量为90亿元。", "销量为95亿元。"),
        ("result", "new", "a", "", "Exports doubled."),
        ("result", "new", "c", "", "Fresh."),
        ("result", "gone", "a", "Demand is weak.", ""),
        ("result", "gone", "b", "Old news.", ""),
        ("source", "changed", "a", "", ""),
        ("source", "new", "c", "", ""),
        ("source", "gone", "b", "", ""),
    ]


def test_hits_are_matched_by_address():
    changes = compare(found(a="same", b="old", c="x"), found(a="same", b="更新", d="y"))
    assert [(c.change, c.url) for c in changes] == [("changed", "b"), ("new", "d"), ("gone", "c")]


def test_a_verdict_that_turned_is_named(history):
    earlier = history.import_file(
        (Path(__file__).parents[1] / "library/version1/check.json").read_bytes()
    )
    later = earlier.model_copy(deep=True)
    later.corrections = {evidence.id: "refutes" for evidence in earlier.evidence}
    verdicts = [(c.title, c.before, c.after) for c in compare(earlier, later)]
    assert (earlier.request, "supported", "refuted") in verdicts
