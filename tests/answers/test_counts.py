import pytest

from core.answers.asking import figures_for
from core.study.study import study_of
from core.types import Document

BENEFITS = "In millions of dollars\n\n| | 2024 |\n|---|---|\n| Employee benefits | 388 |\n\n"
STATEMENTS = """# Annual Report 2024

### Income statement

Of the subsidiaries that guarantee our notes, in millions of dollars

| | 2024 |
|---|---|
| Net income | 90 |

### Consolidated Statements of Operations

In millions of dollars

| | 2024 |
|---|---|
| Net income (loss) | 120 |
"""


def value(question, text):
    found = figures_for(question, study_of(Document(text=text)), ())
    return found[0].value if found else None


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Each of our 5,700 full- and part-time employees in 44 countries matters.", 5700),
        (
            "We had about 3,200 employees around the globe, with 1,500 employees in production.",
            3200,
        ),
        ("Loans go to firms with fewer than 300 employees around the country.", None),
        ("We had 4,600 full-time and 1,800 part-time employees at home.", None),
        ("We trained 40 new employees around the globe.", None),
    ],
)
def test_a_count_is_the_number_before_its_noun_and_never_money(text, count):
    assert value("How many employees does the company have?", BENEFITS + text) == count


def test_a_narrower_question_is_not_given_the_whole_count():
    assert value("How many employees left?", "We had 3,200 employees around the globe.") is None


def test_the_consolidated_statement_goes_before_that_of_a_part():
    assert value("Net income", STATEMENTS) == 120e6
