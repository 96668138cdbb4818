import pytest

from core.grounding.quantities import pair_quantities
from core.grounding.wording import swapped_words
from core.summary.checking import check_statements
from core.summary.result import Finding
from tests.support.isolation import NO_MODELS

QUOTE = (
    "Meridian Bank has bought the payments start-up Quillpay for $90 million. "
    "Regulators did not object to the deal."
)
CHINESE = "华岳电子宣布，已以90亿元完成对微澜科技的收购。监管部门没有提出异议。"


async def borne_out(pairs, entailer):
    span = {"id": "f", "document_id": "d", "start": 0, "end": 1, "text": ""}
    cited = [(statement, [Finding(quote=quote, **span)]) for statement, quote in pairs]
    return [working is not None for working in await check_statements(cited, entailer)]


@pytest.mark.parametrize(
    ("statement", "quote", "agrees"),
    [
        ("It cost 9 billion yuan.", "耗资90亿元。", True),
        ("It cost 90 billion yuan.", "耗资90亿元。", False),
        ("It cost 900 million yuan.", "耗资90亿元。", False),
        ("Sales rose 37.2%.", "Sales rose strongly.", False),
        ("Sales were $5m in 2022.", "Sales were $4m in 2022 and $5m in 2023.", False),
        ("Sales were $5m in 2023.", "Sales were $4m in 2022 and $5m in 2023.", True),
        ("2023年营收5亿元。", "2023年第一季度营收5亿元。", False),
        ("2023年GDP增长5.2%。", "2023年GDP为126万亿元，比2022年增长5.2%。", True),
        ("甲公司营收52亿元。", "| 公司 | 营收（亿元） |\n| 甲 | 52 |", True),
        ("甲公司营收52万元。", "| 公司 | 营收（亿元） |\n| 甲 | 52 |", False),
        ("The two firms merged.", "Acme and Apex merged.", True),
        ("It cost 6.2 billion dollars.", "It cost 6.2 billion kroner.", False),
        ("Hundreds of millions use it.", "It has 9 million users.", False),
        ("Millions use it.", "It has 9 million users.", True),
        ("Half of the staff left.", "28% of the staff left.", False),
        ("Half of the staff left.", "51% of the staff left.", True),
        ("用户上亿。", "用户有500万。", False),
        ("用户数百万。", "用户有500万。", True),
    ],
)
def test_each_figure_must_be_in_the_quote_for_the_same_period(statement, quote, agrees):
    assert any(one.is_missing for one in pair_quantities(statement, quote)) is not agrees


async def test_faithful_wording_is_kept_and_the_rest_is_caught(make_services, report):
    expected = {
        ("Quillpay was acquired by Meridian Bank for $90 million.", QUOTE): True,
        ("Regulators raised no objection.", QUOTE): True,
        ("Meridian银行以9000万美元收购了Quillpay。", QUOTE): True,
        ("微澜科技已被华岳电子收购。", CHINESE): True,
        ("The acquisition was completed for 9 billion yuan.", CHINESE): True,
        ("Regulators objected to the deal.", QUOTE): False,
        ("监管部门提出了异议。", CHINESE): False,
        ("Quillpay has bought Meridian Bank.", QUOTE): False,
        ("Ashford Group has bought Quillpay.", QUOTE): False,
        ("东晟半导体完成了对微澜科技的收购。", CHINESE): False,
        ("Meridian Bank has bought Quillpay, and it dismissed the founder.", QUOTE): False,
        ("华岳电子完成了对微澜科技的收购，并裁掉了全部管理层。", CHINESE): False,
        ("The mayor has resigned.", "Posts falsely claim that the mayor has resigned."): False,
        ("Acme has closed the plant.", "Acme plans to close the plant."): False,
        ("The dam cost 6.2 billion dollars.", "The dam cost 6.2 billion kroner."): False,
        ("The app has hundreds of millions of users.", "The app has 9 million users."): False,
        ("Half of the staff left.", "28% of the staff left."): False,
        ("该应用的用户已经上亿。", "该应用的用户已经达到500万。"): False,
        ("捐赠涉及500万名学生。", "捐赠涉及500万个口罩。"): False,
        ("该市向500万名学生发放了物资。", "该市向学生发放了500万个口罩等物资。"): False,
        ("Refunds are available within 30 days.", "Users can claim a refund within 30 days."): True,
    }
    entailer = make_services().models.entailers(report)
    assert dict(zip(expected, await borne_out(list(expected), entailer), strict=True)) == expected


async def test_with_no_model_only_close_wording_passes(make_services, report):
    none = make_services(**NO_MODELS).models.entailers(report)
    statements = [
        "Regulators did not object to the deal.",
        "Meridian Bank has bought Quillpay.",
        "Regulators did object to the deal.",
        "The lender took over a young firm.",
    ]
    assert await borne_out([(one, QUOTE) for one in statements], none) == [True, True, False, False]


def test_a_swapped_chinese_word_is_paired_with_the_one_it_replaced():
    quote = "她是香港女歌手、女演员，出生于加拿大温哥华。"
    assert swapped_words("香港女舞者出生于加拿大温哥华。", quote) == [("歌手", "舞者")]
    assert swapped_words("香港女歌手出生在加拿大温哥华。", quote) == []
    games = "北京时间8月28日，他在雅典奥运会上夺冠。"
    assert swapped_words("他在北京奥运会上夺冠。", games) == [("雅典", "北京")]
