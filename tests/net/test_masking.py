import pytest

from core.net.masking import mask, outgoing
from core.settings import Settings


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("联系li.a+b@example.co.uk。", "联系[email]。"),
        ("电话13800138000，座机010-12345678", "电话[phone]，座机[phone]"),
        ("Call (202) 555-0143 or +44 20 7946 0958.", "Call [phone] or [phone]."),
        ("身份证11010519491231002X已核", "身份证[identity]已核"),
        ("SSN 000-12-3456", "SSN [identity]"),
        ("Card 4111 1111 1111 1111.", "Card [card]."),
        ("use sk-abcdEFGH12345678ijkl now", "use [key] now"),
        ('password = "hunter2hunter2"', 'password = "[key]"'),
        ("postgres://app:s3cret@db/main", "postgres://app:[key]@db/main"),
    ],
)
def test_personal_details_and_keys_are_masked(text, masked):
    assert mask(text) == masked


def test_an_analysts_figures_and_dates_are_left_alone():
    text = "2026-03-01: $1,380,013,800 (+12.5%), 2023 2024 2025 2027, 营收13800万元, 0.13800138000"
    assert mask(text) == text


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
