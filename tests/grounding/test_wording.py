import pytest

from core.grounding.opposites import opposite
from core.grounding.wording import exchanges, missing_names, restates


@pytest.mark.parametrize(
    ("statement", "source", "missing"),
    [
        ("The plant is in Leeds.", "The plant is in York.", ["Leeds"]),
        ("Exports to China rose in March 2024.", "Chinese orders rose on 2024-03-05.", []),
        ("The CEO quit.", "The chief executive quit.", []),
        ("H5N1 was found.", "检出H7N9病毒。", ["h5n1"]),
        ("2023年，东晟科技扭亏为盈。", "华岳科技扭亏为盈。", ["东晟科技"]),
        ("这家公司扭亏为盈。", "华岳科技扭亏为盈。", []),
    ],
)
def test_a_name_that_the_source_lacks_is_reported(statement, source, missing):
    assert missing_names(statement, source) == missing


@pytest.mark.parametrize(
    ("statement", "contrary"),
    [
        ("Higher rates reduced lending.", "Higher rates enhanced lending."),
        ("The drug does not work.", "The drug does work."),
        ("出口同比增长。", "出口同比下降。"),
        ("The bridge is red.", None),
    ],
)
def test_the_opposite_reverses_a_direction_or_drops_a_negation(statement, contrary):
    assert opposite(statement) == contrary


def test_a_restatement_keeps_the_order_and_the_sign():
    sentence = "Kenya narrowly beat Ghana on Sunday."
    assert restates("Kenya beat Ghana.", sentence)
    assert not restates("Ghana beat Kenya.", sentence)
    assert not restates("Kenya won.", "Kenya never won.")


def test_a_changed_word_is_set_beside_the_original_in_a_short_phrase():
    quote = "蔡明是著名的香港女歌手，在温哥华出生。"
    assert exchanges("香港女舞者在温哥华出生。", quote) == [
        ("香港女歌手在温哥华出", "香港女舞者在温哥华出")
    ]
