import pytest

from core.errors import SiftdeskError
from core.library.ratings import Presets, Ratings
from core.settings.scoring import Controls
from tests.support.library import summary_of


def test_thumbs_can_be_changed_and_taken_back(history, services):
    history.save(run := summary_of())
    ratings, (first, second) = Ratings(services), run.candidates
    ratings.opened(run, first)
    for item, useful in [(first, True), (first, False), (second, True), (second, None)]:
        ratings.rate(run, item, useful)
    history.save(run)
    assert ratings.thumbs(run.id) == {first.id: False}
    assert [(rating.label, rating.opened) for rating in ratings.all()] == [(first.text, True)]


def test_a_signal_counts_as_missing_only_if_the_whole_run_lacks_it(history, services):
    history.save(run := summary_of())
    run.candidates[1].rerank_score = None
    Ratings(services).rate(run, run.candidates[1], False)
    [rating] = Ratings(services).all()
    assert (rating.signals.rerank_score, rating.signals.rag_similarity) == (0, None)


def test_a_run_outside_the_history_cannot_be_rated(services):
    run = summary_of()
    with pytest.raises(SiftdeskError, match="in the history"):
        Ratings(services).rate(run, run.candidates[0], True)


def test_a_preset_carries_weights_and_thresholds_only(services):
    presets = Presets(services)
    presets.save("严格", Controls())
    presets.save(" 严格 ", Controls(thresholds={"final_score": 0.7}, top_n=3))
    applied = presets.all()["严格"].applied_to(Controls(top_n=9))
    assert (applied.thresholds.final_score, applied.top_n) == (0.7, 9)
    presets.delete("严格")
    assert presets.all() == {}
