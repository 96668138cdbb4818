import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.ranking.fusion import select, shares, signal_table
from core.settings.scoring import SIGNALS, Controls, Weights
from core.types import Mark, Scored

SCORE = st.integers(0, 1000).map(lambda n: n / 1000)
ITEMS = st.lists(st.tuples(SCORE, SCORE, SCORE | st.none(), SCORE), max_size=20).map(
    lambda rows: [
        Scored(id=str(i), **dict(zip(SIGNALS, row, strict=True))) for i, row in enumerate(rows)
    ]
)


def flat(id_, score, url=""):
    return Scored(id=id_, url=url, **dict.fromkeys(SIGNALS, score))


def kept(items, marks=None, **controls):
    return [item.id for item in select(items, Controls(**controls), marks or {}).kept]


def test_a_missing_signal_hands_its_weight_to_the_others():
    weights = Weights(keyword_score=0.1, rag_similarity=0.3, rerank_score=0.6, answerability=0)
    table = signal_table([Scored(id="a", keyword_score=1, rag_similarity=0.5)])
    assert shares(table, weights)[0] == pytest.approx([0.25, 0.375, 0, 0])


def test_an_item_that_missed_the_short_list_ranks_below_all_on_it():
    missed = Scored(id="missed", keyword_score=1, rag_similarity=1)
    assert kept([missed, flat("listed", 0.1)], thresholds={"final_score": 0}) == [
        "listed",
        "missed",
    ]


@given(ITEMS, SCORE)
def test_the_threshold_acts_on_the_score_that_is_shown(items, least):
    selection = select(items, Controls(thresholds={"final_score": least}), {})
    shown = [item.final_score for item in selection.kept]
    assert shown == sorted(shown, reverse=True)
    assert all(least <= score <= 1 for score in shown)
    assert all(item.final_score < least for item, _ in selection.dropped)
    assert len(selection.kept) + len(selection.dropped) == len(items)


def test_each_dropped_item_has_its_reason_and_a_pin_overrides_the_sliders():
    items = [flat("a", 0.9), flat("b", 0.8), flat("c", 0.7), flat("d", 0.2), flat("e", 0.1)]
    marks = {"a": Mark(excluded=True), "e": Mark(pinned=True)}
    selection = select(items, Controls(top_n=1, thresholds={"final_score": 0.5}), marks)
    assert [item.id for item in selection.kept] == ["b", "e"]
    reasons = [(item.id, reason) for item, reason in selection.dropped]
    assert reasons == [("a", "excluded"), ("c", "top_n"), ("d", "final_score")]


def test_thresholds_are_relaxed_on_wikipedia_but_not_on_a_look_alike():
    items = [
        flat("wiki", 0.45, "https://zh.wikipedia.org/a"),
        flat("no", 0.45, "https://notwikipedia.org"),
    ]
    assert kept(items, thresholds={"final_score": 0.5}) == ["wiki"]


def test_each_question_of_a_request_keeps_its_share_of_the_top_n():
    class Answer(Scored):
        group = property(lambda self: self.id[0])

    scores = {"a1": 0.9, "a2": 0.8, "a3": 0.7, "b1": 0.5, "b2": 0.4}
    items = [Answer(id=id_, keyword_score=score) for id_, score in scores.items()]
    assert kept(items, top_n=3) == ["a1", "a2", "b1"]
