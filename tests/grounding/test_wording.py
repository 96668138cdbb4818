import pytest

from core.grounding.opposites import opposite
from core.grounding.wording import missing_names
from core.text.tokens import is_english


@pytest.mark.parametrize(
    ("statement", "source", "missing"),
    [
        ("The plant is in Leeds.", "The plant is in York.", ["Leeds"]),
        ("Exports to China rose in March 2024.", "Chinese orders rose on 2024-03-05.", []),
        ("The plant is in Québec.", "The plant is in Quebec.", []),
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Revenue rose 5%.", True),
        ("The plant in São Paulo was closed.", True),
        ("Le chiffre d'affaires a augmenté de 5 %.", False),
        ("Het bedrijf heeft vorig jaar veel meer winst gemaakt dan werd verwacht. " * 3, False),
        ("Acme 收入增长。", False),
        ("2024", False),
    ],
)
def test_only_english_goes_to_the_english_model(text, expected):
    assert is_english(text) is expected
