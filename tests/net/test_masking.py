import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.net.masking import mask, outgoing
from core.settings import Settings


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("联系li.a+b@example.co.uk。", "联系[email]。"),
        ("电话13800138000，座机010-12345678", "电话[phone]，座机[phone]"),
        ("Call (202) 555-0143 or +44 20 7946 0958.", "Call [phone] or [phone]."),
        ("身份证11010519491231002X已核", "身份证[identity]已核"),
        ("Ring 0044 20 7946 0958 or 01 99 00 12 34.", "Ring [phone] or [phone]."),
        ("SSN 000-12-3456", "SSN [identity]"),
        ("Card 4111 1111 1111 1111.", "Card [card]."),
        ("Li,13812345678,34", "Li,[phone],34"),
        ("7,13812345678,13912345678 13712345678", "7,[phone],[phone] [phone]"),
        ("4012888888881881,12/27", "[card],12/27"),
        ("2019 4012 8888 8888 1881 123 and 3782 822463 10005", "2019 [card] 123 and [card]"),
        ("电话（010）62345670，或１３８１２３４５６７８。", "电话[phone]，或[phone]。"),
        ("415 555 0134 (or 020 7946 0958), +86 138 1234 5678", "[phone] (or [phone]), [phone]"),
        ("Tel: 2810 3456; (+852) 9123 4567; (13812345678)", "Tel: [phone]; [phone]; ([phone])"),
        ("110105 19491231 002X、110105491231002、A123456(3)", "[identity]、[identity]、[identity]"),
        ("Ask 'sean.o'neil@example.org' or d’arcy＠example.org", "Ask '[email]' or [email]"),
        ("AKIAIOSFODNN7EXAMPLE ASIAIOSFODNN7EXAMPLE", "[key] [key]"),
        (
            "| 姓名 | 手机 | 工资(元) |\n|---|---|---|\n| 李 | 13812345678 | 13812345678 |",
            "| 姓名 | 手机 | 工资(元) |\n|---|---|---|\n| 李 | [phone] | 13812345678 |",
        ),
        ("use sk-abcdEFGH12345678ijkl now", "use [key] now"),
        ('password = "hunter2hunter2"', 'password = "[key]"'),
        ("postgres://app:s3cret@db/main", "postgres://app:[key]@db/main"),
    ],
)
def test_personal_details_and_keys_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01: $1,380,013,800 (+12.5%), 营收13800万元, 0.13800138000, 13812345678.90",
        "15000000000元，13812345678 元，$13812345678, RMB 13812345678, 15000000000",
        "2023 2024 2025 2026, 01-02-2023 1045, 2019-2020 2021-2022",
        "ASIA-PACIFIC-REGION, ASIAPACIFICOPERATION, sk-hynix-2023-annual-report",
        "| 项目 | 2023年 |\n|---|---|\n| 营业收入 | 13812345678 |",
        "| 营业收入（元） | 13812345678 | 13912345678 |",
        "CIK 0000320193, 5321 6789, 2125550134, 1 234 567 890, 0.25 1.375 2.125",
    ],
)
def test_an_analysts_figures_and_periods_are_left_alone(text):
    assert mask(text) == text


@given(
    st.sampled_from(["13812345678", "415-555-0134", "4012888888881881", "11010519491231002X"]),
    *[st.sampled_from(["", "34,", "12 | ", "号", "\t", "1;", "“", "2024, "])] * 2,
)
def test_a_detail_is_masked_whatever_stands_beside_it(detail, before, after):
    masked = mask(before + detail + after[::-1])
    assert re.fullmatch(rf"{re.escape(before)}\[[a-z]+\]{re.escape(after[::-1])}", masked)
    assert mask(masked) == masked


@pytest.mark.parametrize(
    ("scope", "private", "hidden"),
    [
        ("private", True, True),
        ("private", False, False),
        ("everything", False, True),
        ("off", True, False),
    ],
)
def test_the_setting_decides_what_is_masked(scope, private, hidden):
    sent = outgoing("a@example.org", Settings(privacy={"mask": scope}), private=private)
    assert (sent == "[email]") == hidden
