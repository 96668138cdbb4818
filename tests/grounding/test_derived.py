import pytest
from simpleeval import InvalidExpression

from core.grounding.derived import evaluate, with_derived
from core.grounding.quantities import pair_quantities


def lacks_a_figure(statement, quote):
    return any(one.is_missing for one in pair_quantities(statement, quote))


@pytest.mark.parametrize(
    ("statement", "quote", "working"),
    [
        ("Sales grew 25%.", "Sales went from 80 to 100 units.", "(100 - 80) / 80 * 100 = 25"),
        ("Sales fell 20%.", "Sales were 80, down from 100.", "(100 - 80) / 100 * 100 = 20"),
        ("利率提高了0.5个百分点。", "利率从4%调整到4.5%。", "4.5 - 4 = 0.5"),
        ("他去世时44岁。", "他生于1950年6月1日，1995年3月2日去世。", "1995 - 1950 - 1 = 44"),
        ("Building took 6 years.", "Work began in 2010 and ended in 2016.", "2016 - 2010 = 6"),
        (
            "The strike lasted 10 days.",
            "It began on 25 February 2024 and ended on 6 March 2024.",
            'days("2024-03-06") - days("2024-02-25") = 10',
        ),
        ("30% of staff are remote.", "Of 200 staff, 60 are remote.", "60 / 200 * 100 = 30"),
    ],
)
def test_a_derived_value_is_computed_from_the_quote_with_its_working(statement, quote, working):
    extended, shown = with_derived(statement, quote)
    assert shown == working
    assert not lacks_a_figure(statement, extended) and lacks_a_figure(statement, quote)


def test_a_wrong_derived_value_still_disagrees():
    extended, working = with_derived("Sales grew 40%.", "Sales went from 80 to 100 units.")
    assert working.endswith("= 25")
    assert lacks_a_figure("Sales grew 40%.", extended)


def test_a_quoted_figure_needs_no_working():
    quote = "Sales grew 25%, from 80 to 100 units."
    assert with_derived("Sales grew 25%.", quote) == (quote, "")


@pytest.mark.parametrize("expression", ["open('x')", "x + 1", "().__class__", "9 ** 9 ** 9"])
def test_the_evaluator_does_arithmetic_alone(expression):
    with pytest.raises(InvalidExpression):
        evaluate(expression)
