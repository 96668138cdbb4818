import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.figures import compare_figures, find_figures

PIECES = [
    *"0123456789,.-%$:： 万亿千百十一二两零点秒分年月日元米多第至~０５",
    *(
        "million ",
        "one ",
        "twenty-",
        "and ",
        "half a ",
        "between ",
        "from ",
        "超过",
        "百分之",
        "th",
    ),
]
number_soup = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("90亿美元", 9e9, "USD"),
        ("$9 billion", 9e9, "USD"),
        ("US$2.5bn", 2.5e9, "USD"),
        ("HK$5m", 5e6, "HKD"),
        ("3.2萬億元", 3.2e12, "CNY"),
        ("1亿2000万人", 1.2e8, ""),
        ("三千五百万", 3.5e7, ""),
        ("三万五", 35_000, ""),
        ("１２．５％", 12.5, "%"),
        ("百分之五点二", 5.2, "%"),
        ("七成", 70, "%"),
        ("0.9个百分点", 0.9, "pp"),
        ("25 basis points", 0.25, "pp"),
        ("12秒91", 12.91, "s"),
        ("2:01:09", 7269, "s"),
        ("1,234,567", 1_234_567, ""),
        ("two hundred and fifty", 250, ""),
        ("half a million", 500_000, ""),
        ("5千米", 5000, "m"),
        ("5万千瓦", 5e7, "W"),
        ("a low of -3.5°C", -3.5, "°C"),
        ("1500 troops", 1500, ""),
    ],
)
def test_a_figure_has_its_value_in_a_common_unit(text, value, unit):
    (figure,) = find_figures(text)
    assert (figure.low, figure.unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text",
    ["COVID-19, G20 and 5G", "四川十分统一", "on 5 March 2024 at 10:30", "see [12]", "数十年"],
)
def test_names_dates_and_idioms_are_not_figures(text):
    assert find_figures(text) == []


@pytest.mark.parametrize(
    ("claimed", "found", "agreement"),
    [
        ("9 billion", "90亿", "same"),
        ("90 billion", "90亿", "differs"),
        ("900 million", "90亿", "differs"),
        ("3.2 million", "3,214,000", "same"),
        ("1 billion", "1.4 billion", "differs"),
        ("3,214,000", "3.2 million", "unsure"),
        ("300", "312", "differs"),
        ("about 300", "312", "same"),
        ("more than 100", "120", "same"),
        ("more than 100", "100", "differs"),
        ("at least 100", "100", "same"),
        ("more than 100", "不到100", "differs"),
        ("more than 150", "100多", "unsure"),
        ("3-5 million", "400万", "same"),
        ("4 million", "300万至500万", "unsure"),
        ("6 million", "between 3 and 5 million", "differs"),
        ("5 miles", "8 km", "same"),
        ("2%", "2个百分点", "differs"),
        ("$5 million", "500万欧元", "differs"),
        ("5 km", "5 kg", None),
    ],
)
def test_figures_are_compared_by_what_they_mean(claimed, found, agreement):
    assert compare_figures(*find_figures(claimed), *find_figures(found)) == agreement


def test_a_change_is_two_figures_and_not_a_range():
    assert [one[2:4] for one in find_figures("from 4 to 5 million")] == [(4e6, 4e6), (5e6, 5e6)]
    assert [one[2:5] for one in find_figures("up 5% to $2bn")] == [(5, 5, "%"), (2e9, 2e9, "USD")]


@given(number_soup | st.text())
def test_any_text_gives_finite_figures_in_order_that_agree_with_themselves(text):
    position = 0
    for figure in find_figures(text):
        assert position <= figure.start < figure.end <= len(text)
        assert math.isfinite(figure.low) and math.isfinite(figure.high)
        assert compare_figures(figure, figure) == "same"
        position = figure.end


@given(st.integers(0, 10**15))
def test_separators_do_not_change_a_value(value):
    assert [one.low for one in find_figures(f"{value:,} items")] == [value]


@pytest.mark.parametrize("piece", ["9", "1,", "万", "一", "one ", "1.", "1-", "约"])
def test_a_very_long_run_of_one_piece_is_read_to_its_end(piece):
    assert find_figures(piece * 20_000 + "; 7%")[-1].low == 7
