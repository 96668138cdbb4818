from hypothesis import given, settings
from hypothesis import strategies as st

from core.reading.layout.blocks import blocks_of
from core.reading.layout.margins import without_margins
from core.reading.layout.marks import settled
from core.reading.layout.order import in_reading_order
from core.reading.layout.paragraphs import reflow
from core.reading.layout.spans import Page, Rule, Span, Table
from core.reading.parse import parse_document
from core.settings.general import Limits
from tests.support.printed import STATEMENT, at, chinese, printed, rows, rule, statement

SIZE = 10
PROSE = "the river had carried more silt than the"


def read(*pages, **options):
    return parse_document(printed(*pages, **options), name="a.pdf", limits=Limits())


def ending_at(right, y, text):
    return Span(text, right - 5 * len(text), right, y, SIZE)


def tables(spans, *rules):
    return [block for block in blocks_of(Page(settled(spans), *rules)) if isinstance(block, Table)]


def grid(xs, ys):
    across = "".join(rule(xs[0], y, xs[-1], y) for y in ys)
    return across + "".join(rule(x, ys[0], x, ys[-1]) for x in xs)


def test_a_statement_keeps_its_heading_its_stacked_header_and_its_blank_cells():
    assert read(statement()).text == (
        f"## Harbour Lines income statement\n\n{STATEMENT}\n\n"
        "The ferry carried 48,200 passengers in the year, its most so far."
    )


def test_signs_that_stand_apart_join_their_figures_and_wrapped_labels_are_whole():
    page = rows([("", "2025", "2024"), ("Current assets:", "", "")], 100)
    page += at(60, 136, "Receivables from customers and") + rows(
        [("from agents", "1,204", "(87")], 149
    )
    page += at(300, 149, "$") + at(400, 149, "$") + at(448, 149, ")")
    page += rows([("Margin", "4.5", "3.1")], 167) + at(352, 167, "%") + at(452, 167, "%")
    assert read(page).text.splitlines()[2:] == [
        "| Current assets: | | |",
        "| Receivables from customers and from agents | $1,204 | $(87) |",
        "| Margin | 4.5% | 3.1% |",
    ]


def test_each_of_two_headings_goes_with_its_own_columns():
    cells = [("", "2025", "2024", "2025", "2024"), ("Sales", "11", "12", "13", "14")]
    page = at(255, 86, "Quarter") + at(410, 86, "Half year")
    page += rows([*cells, ("Costs", "5", "6", "7", "8")], 100, (60, 230, 290, 390, 450))
    assert read(page).text.startswith(
        "| | Quarter 2025 | Quarter 2024 | Half year 2025 | Half year 2024 |"
    )


def test_a_table_goes_on_under_its_header_on_the_next_page():
    first = rows([("", "2025", "2024"), ("Cash", "10", "11"), ("Stock", "12", "13")], 700)
    document = read(first, rows([("Plant", "14", "15"), ("Total", "36", "39")], 60))
    assert "| Stock | 12 | 13 |\n| Plant | 14 | 15 |" in document.text
    assert document.text[document.page_starts[1] :].startswith("| Plant")


def test_a_grid_gives_its_cells_with_the_unit_above_and_merged_headings_named_in_full():
    page = chinese(400, 92, "单位：万元") + grid((50, 200, 460), (100, 140, 180, 200))
    page += rule(200, 120, 460, 120) + rule(330, 120, 330, 200)
    page += chinese(100, 124, "项目") + chinese(305, 114, "营业收入")
    page += chinese(240, 134, "本报告期") + chinese(370, 134, "上年同期")
    page += chinese(54, 155, "归属于上市公司股东的净") + chinese(54, 172, "利润")
    page += at(280, 164, "-4,648.52") + at(332, 164, "5,699.63")
    page += chinese(54, 194, "其他") + at(332, 194, "7")
    assert read(page).text.splitlines() == [
        "单位：万元",
        "",
        "| 项目 | 营业收入 本报告期 | 营业收入 上年同期 |",
        "| --- | --- | --- |",
        "| 归属于上市公司股东的净利润 | -4,648.52 | 5,699.63 |",
        "| 其他 | | 7 |",
    ]


def test_columns_of_prose_are_no_table_and_a_table_beside_them_is_one():
    left = "".join(at(50, 100 + 14 * n, PROSE) for n in range(12))
    right = rows(
        [("Model", "Dev", "Test"), ("Base", "81.6", "80.1"), ("Large", "86.6", "86.3")],
        100,
        (330, 430, 500),
    )
    text = read(left + right + "".join(at(330, 190 + 14 * n, PROSE) for n in range(6))).text
    assert text.split("\n\n") == [
        " ".join([PROSE] * 12),
        "| Model | Dev | Test |\n| --- | --- | --- |\n"
        "| Base | 81.6 | 80.1 |\n| Large | 86.6 | 86.3 |",
        " ".join([PROSE] * 6),
    ]


def test_lines_that_come_in_no_order_are_read_column_by_column():
    spans = [Span(f"{x}{n}", x, x + 200, 14 * n, SIZE) for n in range(5) for x in (1, 250)]
    title = Span("title", 100, 350, -30, SIZE)
    assert [span.text for span in in_reading_order([*spans, title])] == [
        "title",
        *(f"{x}{n}" for x in (1, 250) for n in range(5)),
    ]


FIGURES = st.builds(
    lambda form, value: form.format(value),
    st.sampled_from(["{:,}", "({:,})", "${:,}", "-{:,}.5", "{:,}%"]),
    st.integers(0, 9_999_999),
)


@st.composite
def statements(draw):
    """A header and rows. The first row is full, and every other has a figure somewhere."""
    width = draw(st.integers(2, 6))
    cells = st.lists(FIGURES | st.just(""), min_size=width, max_size=width).filter(any)
    body = [draw(st.lists(FIGURES, min_size=width, max_size=width))]
    body += draw(st.lists(cells, min_size=1, max_size=8))
    labels = [f"Item {chr(65 + number)}" for number in range(len(body))]
    header = ["", *(str(2025 - column) for column in range(width))]
    return header, [[label, *row] for label, row in zip(labels, body, strict=True)]


@settings(derandomize=True, max_examples=60)
@given(statements(), st.booleans(), st.randoms(use_true_random=False))
def test_any_statement_is_recovered_however_it_is_ruled_and_ordered(table, is_ruled, random):
    header, body = table
    spans = [
        ending_at(
            100 + 90 * column + random.uniform(-1, 1), 20 * line + random.uniform(-1, 1), text
        )
        for line, row in enumerate([header, *body])
        for column, text in enumerate(row)
        if text
    ]
    random.shuffle(spans)
    xs, ys = range(15, 20 + 90 * len(header), 90), range(-14, 20 * len(body) + 7, 20)
    rules = [Rule(y, xs[0], xs[-1]) for y in ys], [Rule(x, ys[0], ys[-1]) for x in xs]
    [found] = tables(spans, *(rules if is_ruled else ()))
    assert (found.header, found.rows) == (header, body)


SPANS = st.builds(
    lambda text, x, y, size: Span(text, x, x + size * len(text) / 2, y, size),
    st.sampled_from(
        ["$", "(7", ")", "12", "2024", "5.5%", "—", "Total", "net of tax", "项目", "9:"]
    ),
    st.integers(0, 12).map(lambda step: step * 35.0),
    st.integers(0, 16).map(lambda step: step * 6.0),
    st.sampled_from([7.0, 10.0, 14.0]),
)
RULES = st.lists(
    st.builds(
        lambda at, start, length: Rule(at * 20, start * 20, (start + length) * 20),
        *[st.integers(0, 8)] * 2,
        st.integers(1, 20),
    ),
    max_size=6,
)


@settings(derandomize=True, max_examples=150)
@given(st.lists(SPANS, max_size=40), RULES, RULES)
def test_no_layout_loses_a_figure(spans, horizontal, vertical):
    pages = without_margins([Page(in_reading_order(spans), horizontal, vertical)])
    text, starts = reflow([blocks_of(page) for page in pages])
    assert starts == (0,)
    for figure in ("12", "5.5", "7"):
        assert (figure in text) >= any(figure in span.text for span in spans)


def test_a_header_that_opens_many_pages_is_no_running_head():
    pages = [
        rows([("", "2025", "2024"), (name, "10", "11"), ("Rest", "12", "13")], 60)
        + at(60, 200, f"So much for {name}.")
        for name in ("Cash", "Debt", "Tax")
    ]
    assert read(*pages).text.count("| | 2025 | 2024 |") == 3


def test_a_label_that_runs_across_the_figures_does_not_end_the_table():
    page = rows([("", "2025", "2024"), ("Debt", "10", "11"), ("Leases", "12", "13")], 100)
    page += at(
        60, 154, "Common stock of $0.01 par value, of which 5,000 million shares are allowed"
    )
    page += at(60, 172, "Issued shares, 511 million") + rows([("Total equity", "14", "15")], 190)
    lines = read(page).text.splitlines()
    assert all(line.startswith("|") for line in lines)
    assert lines[-1] == "| Total equity | 14 | 15 |"
