import pytest

from core.study.vocabulary import SIGNIFICANT, vocabulary


def keys(text, synonyms=()):
    return {term.key for term in vocabulary(synonyms).read(text) if term.role in SIGNIFICANT}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("capex", "Purchases of property, plant & equipment"),
        ("營收", "Total net sales"),
        ("归母净利润", "归属于上市公司股东的净利润"),
        ("diluted EPS", "Net earnings (loss) per share — diluted"),
    ],
)
def test_two_wordings_of_a_measure_have_the_same_terms(one, other):
    assert keys(one) == keys(other)


def test_a_narrower_measure_has_other_terms():
    assert keys("revenue") != keys("cost of revenue") != keys("deferred revenue")


def test_a_question_is_expanded_with_other_names_and_with_a_formulas_inputs():
    names = vocabulary().expand("What was the gross margin?")
    assert {"毛利率", "gross profit", "net sales"} <= set(names)
    assert "gross margin" not in names


def test_the_synonyms_setting_extends_a_known_term_or_makes_a_new_one():
    synonyms = ["billings = revenue", "EV = electric vehicle"]
    assert keys("billings", synonyms) == keys("net sales", synonyms)
    assert keys("EVs and EV", synonyms) >= keys("electric vehicles", synonyms)


def test_every_formula_is_made_of_known_measures():
    known = vocabulary()
    inputs = [name for formula in known.formulas.values() for name in formula.inputs]
    assert [name for name in inputs if any(t.role == "unknown" for t in known.read(name))] == []
