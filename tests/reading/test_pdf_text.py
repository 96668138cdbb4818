import pytest

from core.reading.layout.garbled import is_garbled
from core.reading.parse import parse_document
from core.reading.symbols import symbol
from core.settings.general import Limits
from tests.support.printed import at, chinese, printed, rule


def text_of(*pages, **options):
    return parse_document(printed(*pages, **options), name="a.pdf", limits=Limits()).text


def test_an_exponent_or_a_note_mark_stays_apart_from_its_figure():
    page = at(60, 100, "It holds 10") + at(112, 96, "6", 7) + at(119, 100, "tonnes.")
    page += at(60, 150, "On the 4") + at(103, 146, "th", 7) + at(112, 150, "day.")
    assert " ".join(text_of(page).split()) == "It holds 10^6 tonnes. On the 4th day."


def test_a_minus_and_a_micro_sign_survive_their_fonts():
    page = at(60, 100, "-", font="F4") + at(66, 100, "4.5% of 50") + at(124, 100, "m", font="F4")
    page += at(130, 100, "g and \\2552%")
    assert (
        text_of(page, font="/Encoding /WinAnsiEncoding").replace("μ", "µ")
        == "−4.5% of 50 µg and -2%"
    )
    assert [symbol("SymbolMT", 0xF02D), symbol("Wingdings", 0xF0FE)] == ["−", "☑"]


def test_what_is_struck_out_or_off_the_page_is_not_read_and_what_is_underlined_is():
    page = at(60, 100, "Now") + at(86, 100, "$85") + at(108, 100, "$60") + at(700, 100, "draft")
    assert text_of(page + rule(86, 96.8, 104.5, 96.8) + rule(108, 101.5, 126, 101.5)) == "Now $60"


def test_text_that_is_printed_twice_is_read_once():
    page = "".join(at(60 + shift, 100, "All 1,100 staff") for shift in (0, 0.4))
    assert text_of(page) == "All 1,100 staff"


def test_a_slanted_watermark_is_left_out_and_a_page_set_sideways_is_read():
    watermark = at(150, 500, "NOT FOR RELEASE UNTIL MONDAY", 30, "0.7 0.7 -0.7 0.7")
    assert text_of(at(60, 100, "Sales rose.") + watermark) == "Sales rose."
    sideways = at(100, 700, "First line.", matrix="0 1 -1 0") + at(
        160, 700, "Last.", matrix="0 1 -1 0"
    )
    assert text_of(sideways, page="/Rotate 90").split() == ["First", "line.", "Last."]


def test_chinese_is_rejoined_across_lines_and_between_spaced_characters():
    lines = [
        "本公司全年粮食产量达到四百万吨比上年增长百分之三其中夏粮产量与上年持",
        "平，秋粮增产。",
    ]
    wrapped = "".join(chinese(60, 100 + 22 * n, line) for n, line in enumerate(lines))
    spaced = "".join(chinese(60 + 19 * n, 300, character) for n, character in enumerate("年度报告"))
    assert text_of(wrapped + spaced).split() == ["".join(lines), "年度报告"]


def test_totals_at_the_foot_of_each_page_stay_and_page_numbers_go():
    pages = [
        at(60, 100, f"The {name} depot.")
        + at(60, 700, f"Total: {total}")
        + at(300, 760, f"Page {n}")
        for n, (name, total) in enumerate([("north", 412), ("south", 388), ("west", 501)], 7)
    ]
    text = text_of(*pages)
    assert all(f"Total: {total}" in text for total in (412, 388, 501))
    assert "Page" not in text


def test_a_bold_line_is_a_heading():
    page = at(60, 100, "Liquidity", font="F2") + at(60, 114, "Cash rose in the year.")
    assert text_of(page) == "### Liquidity\n\nCash rose in the year."


def test_form_values_stand_beside_their_labels_and_comments_follow():
    field = "/Type /Annot /Subtype /Widget /FT /Tx /F 4"
    extra = [
        f"<< {field} /T (a) /V (1,284) /Rect [150 686 250 704] >>",
        f"<< {field} /T (b) /V (hunter2) /Ff 8192 /Rect [150 586 250 604] >>",
        "<< /Type /Annot /Subtype /Text /Contents (Check this.) /Rect [300 686 320 704] >>",
    ]
    text = text_of(
        at(60, 100, "Vessels:") + at(60, 200, "Password:"),
        page="/Annots [3 0 R 4 0 R 5 0 R]",
        catalog="/AcroForm << /Fields [3 0 R 4 0 R] >>",
        extra=extra,
    )
    assert text.split("\n\n") == ["Vessels: 1,284", "Password:", "[Comment: Check this.]"]


@pytest.mark.parametrize(
    ("text", "unmapped", "expected"),
    [
        (
            "".join(chr(ord(c) - 29) if c != " " else c for c in "It sold 740 crates, then 12."),
            0,
            True,
        ),
        ("!0+\"!' 2+03 3~.e'++ '##b2c,$g *$'1,$'+a $ +,\" 3\"#", 1, True),
        ("Выручка компании выросла за год".encode("cp1251").decode("latin-1"), 0, True),
        ("".join(map(chr, range(0x6A00, 0x6A30))), 0, True),
        ("An old font with no mapping that uses the codes of ASCII, as in 1998.", 1, False),
        ("f(x) = \x10 a + b \x11 / \x12 c \x13 for every x in the set", 0, False),
        ("本集團持續創造價值的基礎，來自經驗豐富的管理團隊與研發團隊。", 0, False),
        ("Doanh thu của công ty đã tăng trong năm qua. Résumé à côté.", 0, False),
    ],
)
def test_nonsense_is_told_from_text(text, unmapped, expected):
    assert is_garbled(text, unmapped) is expected
