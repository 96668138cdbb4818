import pytest

from core.answers.figures import figure_answers
from core.study.study import study_of
from core.types import Document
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
        ("What about Lyon in November?", SHEET, 84),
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


def report(*sections):
    cover = "# Harbour Works, Inc.\n\nFor the fiscal year ended June 30, 2024"
    return Document(text="\n\n".join([cover, *sections]))


def table(title, *rows):
    head = f"## {title}\n\n| (In millions) | 2024 | 2023 |\n| --- | --- | --- |\n"
    return head + "\n".join(f"| {row} |" for row in rows)


YEARS_DOWN = "| Year | Output |\n| --- | --- |\n| 2024 | 14 |\n| 2025 | 21 |"
YEARS_ACROSS = "| | 2024 | 2025 |\n| --- | --- | --- |\n| Output | 14 | 21 |"


@pytest.mark.parametrize(
    ("above", "rows"),
    [
        ("四台机组于2024年3月安装完成，2025年共发电2100万千瓦时。", YEARS_DOWN),
        ("The turbines were installed in the first quarter of 2024.", YEARS_DOWN),
        ("The turbines were installed in March 2024.", YEARS_ACROSS),
    ],
)
def test_a_date_in_a_sentence_above_a_table_is_not_the_tables(above, rows):
    answer = answers("What was output in 2024?", Document(text=f"{above}\n\n{rows}"))[0]
    assert (answer.value, answer.period) == (14, "2024")


@pytest.mark.parametrize("above", ["## First quarter", "The table shows each first quarter."])
def test_a_caption_still_says_what_part_of_each_year_is_meant(above):
    document = Document(text=f"{above}\n\n{YEARS_DOWN}")
    assert answers("What was output in Q1 2024?", document)[0].value == 14


def test_a_total_with_no_label_closes_the_heading_over_its_sections():
    document = report(
        table("Long-lived assets by region", "Europe | $30 | $20", "Total | 30 | 20"),
        table(
            "Consolidated Balance Sheets",
            "ASSETS | |",
            "Current assets | |",
            "Cash | $10 | $5",
            "Total current assets | 10 | 5",
            "Goodwill | 80 | 70",
            "| $90 | $75",
        ),
    )
    assert answers("Total assets", document)[0].value == 90e6


def test_a_row_that_calls_itself_a_segments_is_not_the_groups():
    document = report(
        table("Dredging", "Segment operating income margin | 27.9% | 30.0%"),
        table(
            "Consolidated Statements of Income", "Sales | $200 | $9", "Operating income | 40 | 2"
        ),
    )
    assert answers("Operating margin", document)[0].value == 20
    assert answers("Dredging operating margin", document)[0].value == 27.9


@pytest.mark.parametrize(
    "label",
    [
        "Net income",
        "Net income including noncontrolling interest",
        "Net income, including income attributable to redeemable and noncontrolling interests",
    ],
)
def test_net_income_is_the_whole_groups_with_the_shareholders_part_beside_it(label):
    document = report(
        table(
            "Consolidated Statements of Income",
            f"{label} | $125 | $90",
            "Net income attributable to noncontrolling interests | 5 | 4",
            "Net income attributable to shareholders | 120 | 86",
        )
    )
    answer = answers("Net income", document)[0]
    assert answer.value == 125e6
    assert "attributable to shareholders, fiscal 2024: $120 million" in answer.text
    assert answers("Net income attributable to shareholders", document)[0].value == 120e6


def test_a_headings_number_is_not_a_figure():
    assert not answers("营业收入是多少？", report("## 3 收入", "本年度概无产生收入。"))


def test_accounts_with_no_line_for_revenue_do_not_give_it():
    statement = table("Consolidated Statements of Income", "Grant revenue | $5 | $4")
    assert answers("What was revenue?", report(statement)) == []


def test_a_share_is_not_taken_of_a_longer_period():
    document = Document(
        text="\n\n".join(
            [
                "# Quarterly report, Q2 2024",
                table("SECOND QUARTER", "Sales | $100 | $90", "Net earnings | 20 | 9"),
                table("SIX MONTHS", "Sales | $250 | $200", "Net earnings | 25 | 20"),
            ]
        )
    )
    assert [
        one.value for one in answers("net earnings as a percent of sales in Q2 2024", document)
    ] == [20]


def test_a_share_can_be_asked_to_have_risen_in_a_period():
    question = "Did net income as a percent of sales increase in 2024 compared to 2023?"
    answer = answers(question)[0]
    assert (answer.value, answer.unit) == (pytest.approx(9.6 + 4), "pp")
