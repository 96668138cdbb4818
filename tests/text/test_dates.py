from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.dates import compare_dates, find_dates

PIECES = [
    *"0123456789-/. 年月日号世纪代〇一二三十Qs",
    "May ",
    "2024",
    "季度",
    "公元",
    "去年",
    "th ",
]


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-15",
        "2024/3/15",
        "15.03.2024",
        "3/15/2024",
        "March 15, 2024",
        "the 15th of Mar. 2024",
        "2024年3月15日",
        "２０２４ 年 ３ 月 １５ 號",
        "二〇二四年三月十五日",
    ],
)
def test_the_usual_spellings_give_the_same_day(text):
    assert [one.days for one in find_dates(text)] == [(date(2024, 3, 15),) * 2]


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("its 2023 revenue", "2023-01-01", "2023-12-31"),
        ("Q2 2023", "2023-04-01", "2023-06-30"),
        ("2023年上半年", "2023-01-01", "2023-06-30"),
        ("2023年前三季度", "2023-01-01", "2023-09-30"),
        ("the 1990s", "1990-01-01", "1999-12-31"),
        ("上世纪九十年代", "1990-01-01", "1999-12-31"),
        ("去年", "2023-01-01", "2023-12-31"),
        ("on Tuesday", "2024-01-16", "2024-01-16"),
        ("on December 28", "2023-12-28", "2023-12-28"),
    ],
)
def test_periods_and_relative_dates_are_resolved_from_the_day_of_writing(text, first, last):
    (found,) = find_dates(text, published=date(2024, 1, 18))
    assert found.days == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize("text", ["2000 people", "$1999", "2024人", "it may rain", "last year"])
def test_counts_prices_and_unanchored_words_are_not_dates(text):
    assert find_dates(text) == []


@pytest.mark.parametrize(
    ("claimed", "found", "agreement"),
    [
        ("2021", "5 March 2021", "same"),
        ("5 March 2021", "2021", "unsure"),
        ("5 March 2021", "3月5日", "unsure"),
        ("5 March 2021", "2021年5月3日", "differs"),
        ("before 2020", "2018", "same"),
        ("2020年之后", "2018", "differs"),
        ("2 January 2024", "01/02/2024", "unsure"),
    ],
)
def test_a_date_is_borne_out_only_by_one_that_lies_within_it(claimed, found, agreement):
    assert compare_dates(*find_dates(claimed), *find_dates(found)) == agreement


def test_a_day_that_no_calendar_has_is_found_and_marked():
    assert [one.is_possible for one in find_dates("2023年2月29日, 2024年2月29日")] == [False, True]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.text())
def test_any_text_gives_dates_in_order_that_do_not_overlap(text):
    position = 0
    for found in find_dates(text, published=date(2024, 1, 18)):
        assert position <= found.start < found.end <= len(text)
        assert found.days is None or found.days[0] <= found.days[1]
        position = found.end


@given(st.dates(date(1000, 1, 1), date(2199, 12, 31)))
def test_every_day_is_read_back(day):
    for text in (day.isoformat(), f"{day:%d %B %Y}", f"{day.year}年{day.month}月{day.day}日"):
        assert [one.days for one in find_dates(text)] == [(day, day)]


def test_a_placeholder_day_of_writing_resolves_nothing():
    assert find_dates("yesterday and last year", date.min) == []
