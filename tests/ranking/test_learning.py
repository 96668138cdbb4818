import numpy as np
import pytest

from core.errors import SiftdeskError
from core.ranking.learning import Example, learn
from core.settings.scoring import SIGNALS, Controls
from core.types import Scores


def trusting(signal):
    weights = {name: float(name == signal) for name in SIGNALS}
    return Controls(weights=weights, thresholds={"final_score": 0.5}, top_n=7)


def ratings(judge, seed=0, count=50, signals=SIGNALS):
    random = np.random.default_rng(seed)
    rows = [Scores(**{name: random.random() for name in signals}) for _ in range(count)]
    return [Example(row, bool(judge(row, random))) for row in rows]


def by_rerank(row, _):
    return row.rerank_score >= 0.5


def test_a_poor_preset_is_mended():
    lesson = learn(ratings(by_rerank), trusting("keyword_score"))
    assert lesson.is_better
    assert lesson.before.f1 < 0.7 and lesson.after.f1 > 0.9
    assert lesson.controls.weights.rerank_score > 0.7
    assert lesson.controls.thresholds.final_score == pytest.approx(0.5, abs=0.06)
    assert lesson.controls.top_n == 7


def test_nothing_is_offered_to_controls_that_are_right():
    lesson = learn(ratings(by_rerank), trusting("rerank_score"))
    assert lesson.before.f1 > 0.98
    assert not lesson.is_better


def test_random_thumbs_are_seldom_taken_for_a_gain():
    lessons = [
        learn(ratings(lambda _, random: random.random() < 0.5, seed), trusting("rerank_score"))
        for seed in range(20)
    ]
    assert sum(lesson.is_better for lesson in lessons) <= 3


def test_runs_that_lacked_a_signal_are_learnt_from_too():
    examples = ratings(by_rerank, signals=["keyword_score", "rerank_score"]) + ratings(by_rerank, 1)
    assert learn(examples, trusting("keyword_score")).after.f1 > 0.9


def test_a_signal_that_no_rating_has_keeps_its_default_weight():
    lesson = learn(ratings(by_rerank, signals=["keyword_score", "rerank_score"]), Controls())
    defaults = dict(Controls().weights)
    share = defaults["rag_similarity"] / sum(defaults.values())
    assert lesson.controls.weights.rag_similarity == pytest.approx(share, abs=0.01)


def test_opened_sources_move_the_fit_but_are_not_tested_on():
    thumbs = ratings(by_rerank)
    opened = [Example(Scores(**dict.fromkeys(SIGNALS, 0.3)), None)] * 40
    plain, moved = learn(thumbs, Controls()), learn(thumbs + opened, Controls())
    assert moved.controls.thresholds.final_score < plain.controls.thresholds.final_score
    assert (moved.thumbs, moved.before) == (50, plain.before)


@pytest.mark.parametrize("count", [0, 30])
def test_too_few_of_either_thumb_is_explained(count):
    with pytest.raises(SiftdeskError, match=f"You have {count} and 0"):
        learn(ratings(lambda *_: True, count=count), Controls())
