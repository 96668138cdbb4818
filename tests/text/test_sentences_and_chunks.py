import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.chunks import split_chunks
from core.text.duplicates import overlaps, shingles
from core.text.sentences import split_sentences
from core.text.tokens import count_tokens, is_chinese, terms

PIECES = [*"。！？；，.!?\n \t|#`[]()\0\r😀", "\n\n", "```", "| a | b |\n", "|---|\n", "## ", "- "]
PIECES += ["word ", "The tide rose. ", "潮汐能", "3.14", "https://example.org/a.b", "x" * 70]
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=200).map("".join) | st.text(max_size=300)


def sentences(text):
    return [text[one.start : one.end] for one in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["他说：“涨了！”", "真的吗？", "是的；", "涨了3.5%。"],
        ["Dr. Li paid $3.50 in the U.S. last Jan. 5.", " It was cheap."],
        ["See [v2. Notes](https://example.org/a.Html) now.", " Then run `a. B`."],
        ["Acme Co., Ltd. (Acme) and Birch Inc. Chief Executive Li agreed.", " Talks ended."],
        ["It was bought by Birch Inc.", " The price was not given."],
        ["Sales fell in the U.S.", " We expect more of that."],
        ["Sales rose.", "\xa0Costs fell.", "\u202f Dr.\xa0Li left."],
        ["Prices rose.[1]", " Wages did not."],
        ["收入增长了。", "Revenue grew.", " 利润下降了。"],
        ["# Title", "\n\n- one item", "\n- another item"],
        ["A line of a PDF that was wrapped at the margin of the\nUnited Nations report.", " Next."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences("".join(expected)) == [sentence.strip() for sentence in expected]


@given(MARKDOWN)
def test_sentences_hold_every_character_once(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@given(MARKDOWN, st.integers(20, 80), st.integers(20, 120), st.integers(0, 3))
def test_chunks_lose_nothing_and_keep_to_the_maximum(text, target, maximum, overlap):
    chunks = split_chunks(text, target, maximum, overlap)
    covered = {offset for chunk in chunks for offset in range(chunk.start, chunk.end)}
    assert covered >= {offset for offset, character in enumerate(text) if not character.isspace()}
    assert all(chunk.tokens <= maximum for chunk in chunks)
    assert all(chunk.end - chunk.start <= 8 * maximum for chunk in chunks)
    assert [chunk.end for chunk in chunks] == sorted({chunk.end for chunk in chunks})


def test_chinese_with_no_punctuation_is_still_cut_to_the_maximum():
    text = "潮汐发电" * 2000
    pieces = [text[chunk.start : chunk.end] for chunk in split_chunks(text, 50, 60)]
    assert "".join(pieces) == text
    assert max(map(count_tokens, pieces)) <= 60


def test_a_split_paragraph_repeats_its_last_sentence():
    text = " ".join(f"Sentence number {n} is here." for n in range(30))
    first, second, *_ = split_chunks(text, 40, 60, overlap=1)
    assert second.sentences[0] == first.sentences[-1]


def test_the_pieces_of_a_table_carry_its_header_and_whole_rows():
    header = "| City | People |\n|---|---|"
    text = header + "".join(f"\n| Town {n} | {n * 1000} |" for n in range(80)) + "\n\nAfterword."
    first, *rest, last = split_chunks(text)
    assert (first.header, last.header) == ("", "")
    assert {chunk.header for chunk in rest} == {header}
    assert all(text[chunk.start] == text[chunk.end - 1] == "|" for chunk in rest)


def test_code_that_fits_stays_whole():
    code = "```python\nx = 1. \n\n# Not a heading\nprint(x)\n```"
    text = "Intro sentence here. " * 13 + f"\n\n{code}"
    assert any(code in text[chunk.start : chunk.end] for chunk in split_chunks(text))


def test_terms_match_across_scripts_case_width_and_inflection():
    assert terms("發電ＧＰＵ Turbines") == terms("发电gpu turbine")
    assert terms("用Python发电") == ["用", "python", "发", "电", "发电"]


def test_latin_names_do_not_make_a_chinese_request_english():
    assert is_chinese("如何用 Read the Docs 发布文档")
    assert not is_chinese("What does the word 亿 mean in a report?")


def test_a_copy_is_found_in_the_other_script_and_a_separate_report_is_not():
    story = "国家统计局今天发布数据，全年粮食产量再创历史新高，比上年增长百分之二。"
    traditional = "轉載：國家統計局今天發布數據，全年糧食產量再創歷史新高，比上年增長百分之二。"
    separate = "今年各地丰收，粮食总产量较去年多了两个百分点，官方数据显示。"
    found = overlaps([shingles(text) for text in (story, separate, traditional)], 0.8)
    assert [(earlier, later) for earlier, later, _ in found] == [(0, 2)]
