import pytest

from core.answers.figures import figure_answers
from core.study.study import study_of
from tests.support.reports import ANNUAL, QUARTERLY, SHEET


def answers(question, document=ANNUAL, **options):
    return figure_answers(question, study_of(document), **options)


def test_a_figure_comes_with_its_period_unit_page_and_row():
    answer = answers("What was diluted EPS in FY24?")[0]
    assert answer.text == "Earnings per share · Diluted, fiscal 2024: $4.55 (p. 3)"
    assert (answer.value, answer.unit, answer.period) == (4.55, "USD", "fiscal 2024")
    assert [(q.quote, q.page) for q in answer.quotes] == [
        ("| Diluted | $4.55 | $(1.54) | $2.66 |", 3)
    ]


@pytest.mark.parametrize(
    ("question", "document", "value"),
    [
        ("revenue", ANNUAL, 1250e6),
        ("Dredging revenue in 2023", ANNUAL, 380e6),
        ("What were sales in Asia?", ANNUAL, 500e6),
        ("inventories at June 30, 2023", ANNUAL, 240e6),
        (
            "What is FY2024 capex (in USD millions)? Answer using the cash flow statement.",
            ANNUAL,
            80e6,
        ),
        ("How much did net sales change from 2022 to 2024?", ANNUAL, 150e6),
        ("What was revenue growth in 2024?", ANNUAL, 25),
        ("gross margin in 2023", ANNUAL, 35),
        ("average net sales from 2022 to 2024", ANNUAL, 3350e6 / 3),
        ("net income attributable to shareholders", ANNUAL, 120e6),
        ("Considering only the balance sheet, what were total assets?", ANNUAL, 2000e6),
        ("ROE", ANNUAL, 20),
        ("What share of sales came from Europe?", ANNUAL, 60),
        ("What is the ratio of total assets to equity?", ANNUAL, 2000 / 650),
        ("the sum of cash and inventories", ANNUAL, 480e6),
        ("Which region had the lowest sales?", ANNUAL, 500e6),
        ("Which year had the lowest net income?", ANNUAL, -40e6),
        ("How many employees does Harbour Works have?", ANNUAL, 3150),
        ("海港工程2024年的经营现金流是多少？", ANNUAL, 190e6),
        ("上年同期营收是多少？", QUARTERLY, 1e8),
        ("期末货币资金", QUARTERLY, 41_005_000),
        ("母公司期末货币资金", QUARTERLY, 231_800),
        ("What were total assets?", QUARTERLY, 2.99e8),
        ("Rainfall in Lyon in November?", SHEET, 84),
        ("Which city is lowest?", SHEET, 8),
        ("total rainfall in October", SHEET, 258),
        ("北京10月的降雨量是多少？", SHEET, 22),
    ],
)
def test_the_value_that_was_asked_for(question, document, value):
    assert answers(question, document)[0].value == pytest.approx(value)


def test_a_computed_figure_shows_its_working_and_cites_every_input():
    (answer, *_) = answers("free cash flow in 2024")
    assert answer.working == (
        "Net cash provided by operating activities $190.0 million − "
        "Purchases of property and equipment $80.0 million"
    )
    assert len(answer.quotes) == 2


def test_a_trend_lists_the_years_in_order():
    text = answers("What is the trend in net sales?")[0].text
    assert text.index("$1,100.0") < text.index("$1,000.0") < text.index("$1,250.0")


def test_the_answer_is_in_the_questions_language():
    assert (
        answers("2023年营收是多少？")[0].text
        == "营收（Net sales），2023财年：1,000.0百万美元（第3页）"
    )


def test_a_sheets_figure_is_shown_in_the_sheets_unit():
    assert answers("Rainfall in Lyon in November?", SHEET)[0].text.endswith("2023-11: 84 mm")


def test_the_synonyms_setting_is_used():
    assert answers("takings in 2024", synonyms=["takings = revenue"])[0].value == 1250e6


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("What was revenue in Mongolia in 2024?", ANNUAL),
        ("What was operating income in 2004?", ANNUAL),
        ("What was revenue in Q2 2024?", ANNUAL),
        ("What was the sum of revenue from 2019 to 2021?", ANNUAL),
        ("What was Acme's revenue?", ANNUAL),
        ("2024年营业收入是多少？", QUARTERLY),
        ("期末应收票据是多少？", QUARTERLY),
        ("Rainfall in Paris in November?", SHEET),
    ],
)
def test_a_figure_that_is_not_given_is_not_answered_with_another(question, document):
    assert answers(question, document) == []


@pytest.mark.parametrize(
    "question",
    [
        "Why did revenue rise?",
        "Who are the main customers?",
        "What are the risks?",
        "What are the main components of revenue?",
        "分红政策是什么？",
        "营收增长的原因是什么？",
        "",
    ],
)
def test_a_question_for_words_is_left_to_the_passages(question):
    assert answers(question) is None
