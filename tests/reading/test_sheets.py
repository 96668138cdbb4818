from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Cause, SiftdeskError
from core.reading.sheets import read_sheet
from core.settings.general import Limits
from core.types import Upload
from tests.support.documents import xlsx

CLAIMS = ["长江全长6300公里", "Sales rose 5%, to 1,200; costs fell"]
CLEAN = f'id,claim\n007,{CLAIMS[0]}\n008,"{CLAIMS[1]}"\n'


def sheet_of(content, name="claims.csv", limits=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_sheet(Upload(name=name, content=content), limits or Limits(), **options)


def values(sheet, role="claim"):
    return [sheet.value(row, role) for row in sheet]


def refusal(content, **options):
    with pytest.raises(SiftdeskError) as caught:
        sheet_of(content, **options)
    return caught.value


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("gbk", "utf-16", "utf-8-sig")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", "\n,\n", ",,\n")),
        f'sep=;\nid;claim\n007;{CLAIMS[0]}\n008;"{CLAIMS[1]}"',
        f"id\tclaim\n007\t{CLAIMS[0]}\n008\t{CLAIMS[1]}",
        "Checks for March, by the desk\n\n" + CLEAN,
        "Claims,\n" + CLEAN,
        xlsx(
            [["Notes"]], [["Claims"], [], ["id", "claim"], ["007", CLAIMS[0]], ["008", CLAIMS[1]]]
        ),
    ],
    ids=lambda content: type(content).__name__,  # a workbook holds the time, which would differ
)
def test_a_sheet_gives_the_same_rows_however_it_was_saved(content):
    sheet = sheet_of(content)
    assert sheet.header == ["id", "claim"]
    assert [row.cells for row in sheet] == [["007", CLAIMS[0]], ["008", CLAIMS[1]]]
    assert len(sheet) == 2


@pytest.mark.parametrize(
    "heading",
    [" CLAIMS ", "Claim_Text", "Statement (required)", "待核查说法", "聲明", "说法 / Claim"],
)
def test_the_column_is_found_under_other_spellings(heading):
    assert values(sheet_of(CLEAN.replace("claim", heading).replace("id", "claim id"))) == CLAIMS


def test_addresses_and_requests_are_found_together():
    sheet = sheet_of("备注,网页链接,请求\n甲,example.com/a,总结要点")
    assert sheet.columns == {"url": 1, "request": 2}


@pytest.mark.parametrize("header", ["", "claim\n", "Claims\n说法\n"])
def test_in_a_single_column_a_comma_is_part_of_the_text(header):
    assert values(sheet_of(header + "\n".join(CLAIMS))) == CLAIMS


def test_a_quoted_cell_in_a_single_column_may_span_lines():
    text = 'claim\n"One,\ntwo ""three"""\n"Yes," he said\n'
    assert values(sheet_of(text)) == ['One,\ntwo "three"', '"Yes," he said']


def test_an_item_that_looks_like_a_header_does_not_hide_those_above_it():
    items = ["tides", "silt", "ports", "ships", "fact", "rivers"]
    assert values(sheet_of("\n".join(items))) == items


def test_a_bare_list_of_addresses_is_recognised():
    assert sheet_of("example.com/a\nhttps://example.org/b", "list.txt").columns == {"url": 0}


def test_own_columns_keep_their_types_and_get_distinct_names():
    sheet = sheet_of(xlsx([["n", "n", "claim"], [1, 2.5, "Tides turn", date(2024, 1, 2)]]))
    assert sheet.header == ["n", "n (2)", "claim", "column 4"]
    assert list(sheet) == [(2, [1, 2.5, "Tides turn", date(2024, 1, 2)])]


def test_two_columns_that_could_be_meant_are_named_until_one_is_chosen():
    content = "Statement,说法\na,b"
    assert "Statement, 说法" in refusal(content).message
    assert values(sheet_of(content, chosen={"claim": "说法"})) == ["b"]


def test_a_table_without_the_column_lists_those_that_it_has():
    assert "The columns are: name, age" in refusal("name;age\nAda;3\nBo;4").message


def test_a_stray_separator_costs_that_row_alone():
    sheet = sheet_of("id,claim\n1,It cost 1,200\n2,Fine")
    bad, good = sheet
    with pytest.raises(SiftdeskError, match="Row 2 has more cells"):
        sheet.value(bad, "claim")
    assert sheet.value(good, "claim") == "Fine"


def test_an_unclosed_quotation_mark_does_not_swallow_rows_in_silence():
    assert "Row 2 opens" in refusal('id,claim\n1,"Open\n2,Lost\n').message


def test_rows_past_the_limit_are_refused():
    error = refusal(CLEAN, limits=Limits(batch_rows=1))
    assert (error.kind, "limit of 1 rows" in error.message) == (Cause.TOO_LARGE, True)


@pytest.mark.parametrize("content", [b"", b"\n\n", b"id,claim\n", xlsx([])], ids=range(4))
def test_an_empty_sheet_says_so(content):
    assert refusal(content).kind is Cause.EMPTY


@given(st.lists(st.sampled_from(["claim", "url", "甲", *',;\t"\n\r ']), max_size=25).map("".join))
def test_any_text_gives_rows_or_a_clear_error(text):
    try:
        sheet = sheet_of(text)
    except SiftdeskError as error:
        assert error.kind in (Cause.BAD_INPUT, Cause.EMPTY)
    else:
        assert len(list(sheet)) == len(sheet)
        assert max(sheet.columns.values()) < len(sheet.header)
