import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.grounding.figures import check_figures
from core.study.study import study_of
from core.types import Document
from tests.support.reports import ANNUAL, QUARTERLY, SHEET


def check(statement, document=ANNUAL, **options):
    return check_figures(statement, study_of(document), **options)


@pytest.mark.parametrize(
    ("statement", "document"),
    [
        ("Harbour Works's revenue was $1.25 billion in fiscal 2024.", ANNUAL),
        ("Sales rose 25% to $1,250 million, up from $1 billion a year earlier.", ANNUAL),
        ("The company lost $40 million in 2023.", ANNUAL),
        ("Cost of sales grew 15.4% in 2024.", ANNUAL),
        ("Gross margin widened to 40% from 35%.", ANNUAL),
        ("R&D was 5% of revenue in 2024.", ANNUAL),
        ("Free cash flow came to $110 million.", ANNUAL),
        ("Dredging sales were $400 million in 2024.", ANNUAL),
        ("Revenue and net income were $1.25 billion and $120 million, respectively.", ANNUAL),
        ("Inventories increased in 2024.", ANNUAL),
        ("Net sales were $250 million higher than a year earlier.", ANNUAL),
        ("Net sales were $1.25 billion, 25% more than in 2023.", ANNUAL),
        ("Gross margin improved sharply, to 40%.", ANNUAL),
        ("一季度归母净亏损同比改善。", QUARTERLY),
        ("Net sales were $1.0 billion and $1.25 billion in 2023 and 2024.", ANNUAL),
        ("Net sales of $1.25 billion increased 25% on the prior year.", ANNUAL),
        ("Net sales increased by $250 million, or 25%.", ANNUAL),
        ("The company grew net sales 25% to $1.25 billion.", ANNUAL),
        ("2024财年营收12.5亿美元，同比增长25%。", ANNUAL),
        ("一季度归母净亏损465万元，亏损较上年同期收窄。", QUARTERLY),
        ("期末存货0.12亿元，较年初增长10%。", QUARTERLY),
        ("ROE为-2.3%，同比上升5.7个百分点。", QUARTERLY),
        ("Rainfall in Lyon was 8.4 cm in November 2023.", SHEET),
    ],
)
def test_a_true_statement_is_proved(statement, document):
    assert check(statement, document).proves


@pytest.mark.parametrize(
    ("statement", "document", "said"),
    [
        ("Inventories were $240 million in 2024.", ANNUAL, "the one for end of fiscal 2023"),
        ("Inventories were $210 million in 2024.", ANNUAL, "the one for “Cash and cash"),
        ("Inventories were $270 billion in 2024.", ANNUAL, "$270.0 million (p. 4)"),
        ("Net sales fell 25% in 2024.", ANNUAL, "+25.0%"),
        ("Gross margin worsened by 5 percentage points in 2024.", ANNUAL, "+5.0"),
        ("Net sales doubled in 2024.", ANNUAL, "+25.0%"),
        ("R&D accounted for 8% of revenue in 2024.", ANNUAL, "5.0%"),
        ("Net sales fell to $1.25 billion in 2024.", ANNUAL, "From $1,000.0 million"),
        ("Net profit was $40 million in 2023.", ANNUAL, "−$40.0 million"),
        ("Dredging sales were $900 million in 2024.", ANNUAL, "Dredging Segment"),
        ("一季度归母净利润为465万元。", QUARTERLY, "−465.00"),
        ("期末应收票据为1210万元。", QUARTERLY, "is empty"),
    ],
)
def test_a_false_figure_disagrees_and_the_message_says_what_the_source_has(
    statement, document, said
):
    (found,) = check(statement, document).checks
    assert found.outcome == "disagrees"
    assert said in found.message
    assert all(document.text[quote.start : quote.end] == quote.quote for quote in found.quotes)


@pytest.mark.parametrize(
    "statement",
    [
        "Revenue in Mongolia was $7 million in 2024.",
        "In Mongolia, revenue was $1.25 billion in 2024.",
        "Fourth-quarter revenue was $300 million.",
        "Revenue was $800 million in 2019.",
        "Revenue was 1.25 billion kroner in 2024.",
        "Adjusted net income was $140 million in 2024.",
        "Acme's revenue was $9 billion in 2024.",
        "Net sales were $400 million in 2024.",  # a segment's, perhaps named just before
        "We booked a net loss of $2 million in 2024.",  # on something, it may go on to say
        "Revenue was $1 billion.",  # true of 2023
        "ROE was 18.5% in 2024.",  # on closing equity
    ],
)
def test_another_entity_measure_period_or_unit_neither_agrees_nor_disagrees(statement):
    assert [found.outcome for found in check(statement).checks] == ["not found"]


def test_the_same_number_in_another_currency_is_doubted():
    source = Document(text="The bridge cost 6.2 billion kroner.")
    (found,) = check("The bridge cost 6.2 billion dollars.", source).checks
    assert (found.outcome, found.is_doubted) == ("not found", True)


def test_words_that_the_figures_do_not_bear_out_are_listed():
    report = check("Net sales rose 25% in 2024, thanks to a merger.")
    assert (report.agrees, report.proves) == (True, False)
    assert "merger" in " ".join(report.unexplained)


def test_a_word_of_judgement_or_degree_that_no_figure_settles_is_left_to_the_judge():
    assert check("Inventories improved by $30 million in 2024.").unexplained == ["improved"]
    assert check("Net sales rose slightly in 2024.").unexplained == ["slightly"]


@pytest.mark.parametrize(
    ("new", "words", "outcomes"),
    [
        (205, "doubled in 2023", ["agrees"]),
        (260, "more than doubled in 2023", ["agrees"]),
        (190, "nearly doubled in 2023", ["agrees"]),
        (190, "more than doubled in 2023", []),
        (49, "halved in 2023", ["agrees"]),
        (80, "halved in 2023", ["disagrees"]),
        (110, "has doubled", []),
    ],
)
def test_a_multiple_is_worked_out(new, words, outcomes):
    table = f"| ($ in millions) | 2023 | 2022 |\n| --- | --- | --- |\n| Revenue | {new} | 100 |"
    report = check(f"Revenue {words}.", Document(text=table))
    assert [found.outcome for found in report.checks] == outcomes


def test_a_figure_from_the_next_segments_column_is_named_as_such():
    table = "| 2023, $ in millions | Pumps | Valves |\n| --- | --- | --- |\n| Sales | 912 | 317 |"
    (found,) = check("Pumps posted sales of $317 million.", Document(text=table)).checks
    assert found.outcome == "disagrees"
    assert "Valves" in found.message


def test_a_note_in_other_words_does_not_outweigh_the_statements_own_row():
    years = "| $ in millions | 2023 | 2022 |\n| --- | --- | --- |\n"
    source = Document(
        text=f"Consolidated Statements of Income\n\n{years}| Operating profit | 555 | 500 |\n\n"
        f"Deferred taxes\n\n{years}| Net operating losses | 111 | 100 |"
    )
    assert check("Operating profit declined 11% in 2023.", source).disagrees


def test_a_scale_declared_once_over_prose_holds_until_the_next_item():
    prose = " ".join(f"Costs of plant {n} were ${n}00." for n in range(11, 21))
    text = (
        f"{ANNUAL.text}\n\nItem 7. Review (amounts in millions, except fee data)\n\n{prose} "
        "Rent was $4,500. The annual fee was $60.\n\nItem 8. Exhibits\n\nThe salary is $650,000."
    )
    figures = study_of(Document(text=text)).figures_in(text.index("Rent was"), len(text))
    assert [one.value for one in figures] == [4500e6, 60, 650_000]


def test_rows_that_the_caption_excepts_take_no_scale():
    source = Document(
        text="| (In millions, except store counts and revenue per member) | 2023 |\n| --- | --- |\n"
        "| Revenue | $540 |\n| Total stores | 1,204 |\n| Average revenue per member | $11.50 |"
    )
    values = [(one.value, one.unit) for one in study_of(source).figures_in(0, len(source.text))]
    assert values == [(540e6, "USD"), (1204, ""), (11.5, "USD")]


def test_the_context_gives_the_period_and_whose_figure_it_is():
    assert check("Revenue was $1 billion.", context="Fiscal 2023 in review").proves
    assert not check("Revenue was $9 billion in 2024.", context="Acme's results").disagrees


def test_a_check_can_be_kept_to_one_quote():
    start = ANNUAL.text.index("| Inventories (Note 4)")
    row = (start, ANNUAL.text.index("\n", start))
    assert check("Inventories were $270 million in 2024.", within=row).agrees
    assert not check("Net sales were $1,250 million in 2024.", within=row).agrees


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(1000, 99_999), st.integers(1000, 99_999))
def test_a_rounded_or_rescaled_figure_and_its_growth_are_never_refuted(new, old):
    table = (
        f"| ($ in millions) | 2023 | 2022 |\n| --- | --- | --- |\n| Revenue | {new:,} | {old:,} |"
    )
    verb = "rose" if new > old else "fell"
    statement = f"Revenue {verb} {abs(new / old - 1):.1%} to ${new / 1000:.1f} billion in 2023."
    assert not check(statement, Document(text=table)).disagrees
