from hypothesis import given
from hypothesis import strategies as st

from tests.reading.test_html import read, story


def table(*rows):
    """A cell is its text, or its text and how many columns it spans."""
    cells = (
        "".join(
            f"<td colspan={cell[1]}>{cell[0]}" if isinstance(cell, tuple) else f"<td>{cell}"
            for cell in row
        )
        for row in rows
    )
    return "<table>" + "".join(f"<tr>{row}" for row in cells) + "</table>"


def lines(*rows):
    text = read(story(table(*rows))).text
    return [line for line in text.splitlines() if line.startswith("|") and "---" not in line]


def test_a_label_that_wraps_stays_one_label():
    rows = lines(["", "2024", "2023"], ["Cash from<br>operations", "40", "35"], ["Tax", "4", "3"])
    assert rows[1] == "| Cash from operations | 40 | 35 |"


def test_a_filings_signs_and_spacers_become_one_column_for_each_year():
    assert lines(
        [("", 2), ("Year Ended<br>June 30,", 7)],
        [("", 2), ("2024", 3), "&nbsp;", ("2023", 3)],
        [("Income:", 9)],
        [("Dues", 2), "$", "1,200", "", "", "$", "(85", ")"],
        [("Tolls", 2), ("(40", 2), ")", "", ("", 2), ""],
        [("Margin", 2), ("12.5", 2), "%", "", ("—", 2), "%"],
    ) == [
        "|  | Year Ended June 30, 2024 | Year Ended June 30, 2023 |",
        "| Income: |  |  |",
        "| Dues | $1,200 | $(85) |",
        "| Tolls | (40) |  |",
        "| Margin | 12.5% | —% |",
    ]


def test_a_heading_printed_once_covers_its_columns_and_a_wrapped_one_does_not():
    body = ["Dues", "$  12", "10", "2"]
    assert lines(["", "", "Years Ended May 31,", ""], ["", "2024", "2023", "2022"], body)[0] == (
        "|  | Years Ended May 31, 2024 | Years Ended May 31, 2023 | Years Ended May 31, 2022 |"
    )
    assert lines(["", "", "", "Percent"], ["", "2024", "2023", "change"], body) == [
        "|  | 2024 | 2023 | Percent / change |",
        "| Dues | $12 | 10 | 2 |",
    ]


def test_groups_that_repeat_their_columns_are_named_in_full():
    rows = ["", "本期", "", "上期", ""], ["项目", "金额", "占比", "金额", "占比"], ["港务", *"1234"]
    assert lines(*rows)[0] == "| 项目 | 本期 / 金额 | 本期 / 占比 | 上期 / 金额 | 上期 / 占比 |"


def test_a_title_and_a_unit_stay_above_the_table():
    rows = [("Cargo", 3)], ["", "2024", "2023"], ["(In thousands)", "", ""], ["Coal", "5", "6"]
    assert "Cargo\n\n(In thousands)\n\n|  | 2024 | 2023 |" in read(story(table(*rows))).text


def test_a_second_period_halfway_down_starts_a_table_of_its_own():
    rows = ["", ("2024", 2)], ["", "Cost", "Net"], ["Cranes", "9", "4"], ["", ("2023", 2)]
    assert lines(*rows, ["Cranes", "8", "5"])[2:] == [
        "|  | 2023 / Cost | 2023 / Net |",
        "| Cranes | 8 | 5 |",
    ]


def test_rows_of_words_and_a_column_of_signs_are_left_as_they_are():
    rows = [["Inn", "Price", "Stars"], ["Anchor", "n.a.", "none"], ["Bell", "$", "4.5"]]
    assert lines(*rows) == ["| " + " | ".join(row) + " |" for row in rows]


@given(st.lists(st.lists(st.sampled_from(["", "7", "$ 8"]), min_size=2, max_size=2), max_size=5))
def test_every_figure_stays_under_its_year_whatever_is_blank(rows):
    printed = [
        ["Row", *(c for cell in row for c in ("", *f" {cell}".split(" ")[-2:]))] for row in rows
    ]
    found = lines(
        ["", "", ("2024", 2), "", ("2023", 2)], ["Top", "", "", "1", "", "", "2"], *printed
    )
    assert found[0] == "|  | 2024 | 2023 |"
    assert found[2:] == ["| Row | " + " | ".join(row).replace("$ ", "$") + " |" for row in rows]
