import pytest

from core.study.printed import declared_in


@pytest.mark.parametrize(
    ("header", "scale", "unit"),
    [
        ("重量（千克）", 1, "千克"),
        ("里程（千米）", 1, "千米"),
        ("产量（千吨）", 1e3, "吨"),
        ("发电量（万千瓦时）", 1e4, "千瓦时"),
    ],
)
def test_a_units_own_kilo_is_not_taken_for_a_scale(header, scale, unit):
    assert declared_in(header)[:2] == (scale, unit)
