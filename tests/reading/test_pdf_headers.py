"""Tables with no grid, from spans placed by hand. A letter is five points wide, a character ten."""

import pytest

from core.reading.layout.blocks import blocks_of
from core.reading.layout.marks import settled
from core.reading.layout.spans import WIDE, Page, Rule, Span, Table
from core.reading.layout.tidying import has_upright_axis

PROSE = "The ferry carried more passengers in the year than it had in any year before that."


def width(text):
    return sum(10 if WIDE.match(character) else 5 for character in text)


def start(left, y, text, size=10, *, bold=False):
    return Span(text, left, left + width(text) * size / 10, y, size, bold)


def end(right, y, text):
    return start(right - width(text), y, text)


def middle(x, y, text):
    return start(x - width(text) / 2, y, text)


def body(top, rights, *lines):
    return [
        end(right, top + 14 * number, text) if right else start(0, top + 14 * number, text)
        for number, line in enumerate(lines)
        for right, text in zip((0, *rights), line, strict=True)
        if text
    ]


def figures(top, rights, *lowest):
    amounts = [str(110 + 7 * n * n) for n in range(len(rights))]
    return body(top, rights, ("", *lowest), ("Sales", *amounts), ("Costs", *amounts))


def tables(spans, *rules):
    return [block for block in blocks_of(Page(settled(spans), rules)) if isinstance(block, Table)]


def header(spans, *rules):
    [table] = tables(spans, *rules)
    return table.header[1:]


def test_a_heading_over_named_columns_with_a_unit_goes_with_them_all():
    names = [middle(x, 14, name) for x, name in ((190, "North"), (250, "South"), (310, "West"))]
    spans = [middle(250, 0, "Harbour"), *names, *figures(28, (200, 260, 320), "(t)", "(t)", "(t)")]
    assert header(spans) == ["Harbour North (t)", "Harbour South (t)", "Harbour West (t)"]


def test_a_heading_that_ends_flush_with_its_years_goes_with_them():
    spans = [end(260, 0, "Ships"), end(380, 0, "Docks")]
    spans += figures(14, (200, 260, 320, 380), "2025", "2024", "2025", "2024")
    assert header(spans) == ["Ships 2025", "Ships 2024", "Docks 2025", "Docks 2024"]


def test_a_word_over_one_year_stays_with_it():
    spans = [
        end(320, 0, "After"),
        *figures(14, (200, 260, 320, 380), "2026", "2027", "2027", "All"),
    ]
    assert header(spans) == ["2026", "2027", "After 2027", "All"]


@pytest.mark.parametrize(("rules", "prefix"), [((), ""), ((Rule(3, 150, 280),), "Harbour Lines ")])
def test_a_centred_title_is_no_heading_unless_a_rule_gives_it_columns(rules, prefix):
    spans = [middle(210, 0, "Harbour Lines")]
    spans += figures(14, (180, 260, 340, 420), "Ships", "Docks", "Land", "All")
    assert header(spans, *rules) == [f"{prefix}Ships", f"{prefix}Docks", "Land", "All"]


def test_chinese_headings_that_nearly_touch_are_parted():
    spans = [end(200, 0, "码头"), end(305, 0, "货运部门 客运部门")]
    spans += body(14, (200, 260, 305), ("收入", "110", "230", "170"), ("成本", "80", "90", "75"))
    assert header(spans) == ["码头", "货运部门", "客运部门"]


def test_a_unit_under_a_figure_does_not_end_the_table():
    lines = [
        ("", "Role", "Held", "Share"),
        ("Li", "Owner", "4,000", "40%"),
        ("", "", "H shares", ""),
    ]
    [table] = tables(body(0, (150, 260, 340), *lines, ("Wang", "Nominee of Li", "900", "9%")))
    assert table.rows[-1] == ["Wang", "Nominee of Li", "900", "9%"]
    assert table.header == ["", "Role", "Held", "Share"]


def test_a_label_that_is_a_sentence_does_not_end_the_table_or_join_the_next():
    sentence = (
        "Common stock at par, of which 5,000 million shares are allowed "
        "and 511 million are issued in all."
    )
    spans = [*figures(0, (360, 420), "2025", "2024"), start(0, 42, sentence)]
    [table] = tables([*spans, *body(56, (360, 420), ("Reserves", "14", "15"), ("All", "8", "9"))])
    assert table.rows[2:4] == [[sentence, "", ""], ["Reserves", "14", "15"]]


def test_even_steps_with_figures_beside_them_are_no_axis():
    lines = [(f"Case {n}", str(400 - 100 * n), str(17 + n * n)) for n in range(4)]
    assert not has_upright_axis(body(0, (200, 260), *lines))
    assert has_upright_axis(body(0, (200,), *(line[:2] for line in lines)))


def test_a_first_row_may_begin_a_line_above_its_figures():
    lines = [("Firm", "Founded", "Staff", "Ships", "Share"), ("Quay Ltd", "China", "", "", "")]
    lines += [("", "June", "120", "4", "60%"), ("Pier Ltd", "May", "80", "2", "40%")]
    [table] = tables(body(0, (150, 220, 280, 340), *lines))
    assert table.header == ["Firm", "Founded", "Staff", "Ships", "Share"]
    assert table.rows[0] == ["Quay Ltd", "China June", "120", "4", "60%"]


def test_labels_come_before_the_numbers_that_only_count_rows():
    lines = [("序号", "项目", "金额"), ("1", "码头", "4,120"), ("2", "船舶", "980")]
    [table] = tables(body(0, (150, 260), *lines, ("3", "仓库", "77")))
    assert (table.header, table.rows[0]) == (["项目", "序号", "金额"], ["码头", "1", "4,120"])


@pytest.mark.parametrize(
    ("terms", "is_table"), [(("Ships", "Docks", "Cranes"), True), (("1.1", "1.2", "1.3"), False)]
)
def test_terms_with_their_meanings_are_a_table_and_numbered_clauses_are_not(terms, is_table):
    lines = [[term, "Up to forty years"] for term in terms]
    found = tables(body(0, (300,), *lines))
    assert [table.rows for table in found] == [lines] * is_table


@pytest.mark.parametrize(("size", "count"), [(10, 1), (4, 0)])
def test_the_tiny_labels_of_a_diagram_are_no_table(size, count):
    lines = [("In", "Mix", "Out"), ("Ore", "Heat", "Iron"), ("Sand", "Melt", "Glass")]
    spans = [
        start(150 * column, 1.4 * size * number, text, size)
        for number, line in enumerate(lines)
        for column, text in enumerate(line)
    ]
    assert len(tables([*spans, start(0, 200, PROSE)])) == count


@pytest.mark.parametrize(("last", "count"), [("800", 0), ("950", 1)])
def test_the_axis_of_a_chart_is_no_table(last, count):
    lines = [("Kind", "Sea", "Air", "Rail"), ("200", "400", "600", last)]
    assert len(tables(body(0, (100, 200, 300), *lines))) == count
