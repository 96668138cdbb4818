from concurrent.futures import ThreadPoolExecutor

import docx
import openpyxl
import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Cause, SiftdeskError
from core.reading.parse import parse_document
from core.settings.general import Limits
from core.types import Link
from tests.support.documents import IMAGE, pdf, saved, with_entry, xlsx
from tests.support.office import read

WRAPPED = [
    "The harbour authority dredged the channel again last spring, because the river had car-",
    "ried more silt than expected, and so the larger ships could no longer pass through it at",
    "low tide.",
]
JOINED = " ".join(WRAPPED).replace("car- ", "car")


def cause(content, **options):
    with pytest.raises(SiftdeskError) as caught:
        read(content, **options)
    return caught.value.kind


def word_file():
    document = docx.Document()
    document.add_heading("年度报告", 1)
    document.add_paragraph("Revenue rose to $1,200 [1] ").add_run("in all.").bold = True
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Port", "Tonnes", "North", "1\n2", "", "3"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    return saved(document)


def test_a_pdf_becomes_paragraphs_and_headings_with_its_properties():
    info = (
        "/Title (Microsoft Word - a.doc) /Author (Harbour desk) /CreationDate (D:20240305080000Z)"
    )
    document = read(pdf([(18, "Silt"), *WRAPPED, "", "A second paragraph."], info=info), "a.html")
    assert document.text == f"## Silt\n\n{JOINED}\n\nA second paragraph."
    assert (document.format, document.title, document.author) == ("pdf", "Silt", "Harbour desk")
    assert document.published is None


def test_page_numbers_are_kept_across_blank_pages_and_running_heads_are_dropped():
    pages = [[f"Annual report {n}", "", "", f"The {word} fact."] for n, word in enumerate("abc")]
    document = read(pdf(pages[0], [], *pages[1:]))
    assert "Annual report" not in document.text
    assert [document.page_at(document.text.index(f"The {w} ")) for w in "abc"] == [1, 3, 4]


def test_a_sentence_runs_on_across_pages():
    document = read(pdf(WRAPPED[:2], WRAPPED[2:]))
    assert document.text == JOINED
    assert document.text[document.page_starts[1] :] == "low tide."


def test_pdfs_can_be_read_from_many_threads_at_once():
    files = [pdf(*[[f"File {number}."]] * 30) for number in range(16)]
    with ThreadPoolExecutor(8) as threads:
        counts = [d.text.count(f"File {n}.") for n, d in enumerate(threads.map(read, files))]
    assert counts == [30] * 16


def test_a_pdf_that_cannot_be_read_says_why():
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    assert cause(pdf(IMAGE, IMAGE)) is Cause.EMPTY
    assert cause(pdf(WRAPPED, trailer=lock)) is Cause.ENCRYPTED
    assert cause(pdf(WRAPPED)[:200]) is Cause.DAMAGED
    assert cause(pdf([], [], []), pdf_pages=2) is Cause.TOO_LARGE


def test_a_word_file_reads_as_it_shows_with_merged_cells_repeated():
    document = read(word_file(), "download.bin")
    assert (document.format, document.title) == ("docx", "年度报告")
    assert document.text == (
        "# 年度报告\n\nRevenue rose to $1,200 [1] in all.\n\n"
        "| Port | Tonnes |\n| --- | --- |\n| North | 1; 2 |\n| North | 3 |"
    )


def test_a_workbook_keeps_its_header_below_a_title_and_its_number_formats():
    book = openpyxl.Workbook()
    for row in (["销售表"], [], ["地区", "比例"], ["北", 0.125]):
        book.active.append(row)
    book.active["B4"].number_format = "0.0%"
    assert read(saved(book)).text.endswith(
        "销售表\n\n| 地区 | 比例 |\n| --- | --- |\n| 北 | 12.5% |"
    )


def test_slides_are_read_with_their_notes():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Plan", "Dredge\nMeasure"
    slide.notes_slide.notes_text_frame.text = "Costs are rising."
    assert read(saved(deck)).text == "## Plan\n\n- Dredge\n- Measure\n\n> Costs are rising."


def test_an_office_file_that_cannot_be_read_says_why():
    swollen = with_entry(word_file(), "word/document.xml", b" " * 3_000_000)
    locked = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert cause(swollen, upload_mb=2) is Cause.TOO_LARGE
    assert cause(xlsx([["a"]])[:-40]) is Cause.DAMAGED
    assert cause(locked) is Cause.ENCRYPTED


@pytest.mark.parametrize("content", [b"GIF89a\r\n", bytes(range(256)) * 9], ids=len)
def test_binary_content_never_passes_as_text(content):
    assert cause(content, name="a.txt") is Cause.UNSUPPORTED


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_file_says_so(content):
    assert cause(content) is Cause.EMPTY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_text_is_the_same_in_any_encoding_even_where_it_is_mostly_ascii(encoding):
    text = "INFO request served\n" * 900 + "朱镕基 🙂\n" + "INFO request served\n" * 99
    assert read(text.replace("\n", "\r\n").encode(encoding), "app.log").text == text


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", ["a.csv", "download"])
def test_separated_values_become_a_table(separator, name):
    text = '港口,吨,年\n北,1,2023\n\n南,"2,5",2024\n'.replace(",", separator)
    document = read(text.encode("gbk"), name)
    assert document.format == "csv"
    assert document.text.startswith("| 港口 | 吨 | 年 |\n| --- | --- | --- |\n| 北 | 1 | 2023 |")


@pytest.mark.parametrize(("encoding", "charset"), [("utf-8", None), ("gbk", "gb2312")])
def test_a_character_cut_in_half_costs_only_itself_and_is_named(encoding, charset):
    text = "国家统计局发布数据，全年粮食总产量达到七亿吨，比上年增长百分之二。"
    content = f"{text}\n摘要".encode(encoding)[:-1]
    document = parse_document(content, name="a", limits=Limits(), charset=charset)
    assert text in document.text
    assert "could not be read: 1" in document.gaps[0].message


def test_a_terminals_colours_are_not_text():
    assert read(b"\x1b[1;32mINFO\x1b[0m served", "app.log").text == "INFO served"


def test_prose_with_commas_and_a_very_long_line_stay_as_they_are():
    for text in ("First, we dredge\nThen, we sound\nLast, we sail\n", "word, " * 1_700_000):
        assert read(text.encode()).text == text


def test_markdown_loses_link_targets_and_images_but_not_its_code():
    code = "```\nitems[0](x)\n```"
    source = (
        f"# Silt\n\nSee [the report](https://a.org/r_(1)).![Map](https://a.org/m.png)\n\n{code}"
    )
    document = read(source.encode())
    assert (document.title, document.text) == ("Silt", f"# Silt\n\nSee the report.\n\n{code}")
    assert document.links == (Link(url="https://a.org/r_(1)", label="the report"),)
    assert document.images == (Link(url="https://a.org/m.png", label="Map"),)


@given(st.sampled_from([pdf(WRAPPED), xlsx([["a", 1]]), b"", b"{\\rtf1 a}"]), st.data())
def test_a_corrupted_file_gives_text_or_a_clear_error(content, data):
    start, noise = data.draw(st.integers(0, len(content))), data.draw(st.binary(max_size=40))
    try:
        assert read(content[:start] + noise + content[start + len(noise) :]).text.strip()
    except SiftdeskError as error:
        assert error.message


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Nestlé’s sales in Zürich rose by “a third”, said Müller.", "cp1252"),
        ("Sprzedaż wzrosła o 8% w zeszłym roku, głównie w Łodzi.", "cp1250"),
        ("Выручка выросла на 8% за прошлый год.", "cp1251"),
        ("지난해 수출은 전년보다 8% 늘었다.", "euc_kr"),
        ("昨年の輸出は前年より8%増えた。", "euc_jp"),
        ("台北市政府今天表示，明年將擴大補助範圍。", "big5"),
        ("The report on trade was written by 约翰·史密斯——in Chinese.", "gbk"),
        ("朱镕基在会议上发表了讲话，谈到经济改革。", "gbk"),
    ],
)
def test_text_saved_in_a_windows_code_page_reads_as_typed(text, encoding):
    assert parse_document(text.encode(encoding), name="a.txt", limits=Limits()).text == text


def test_a_pound_sign_is_told_by_the_sites_country_or_else_named():
    content = "Sales were £412 million.".encode("cp1252")
    served = parse_document(content, name="a", limits=Limits(), url="https://example.co.uk/a")
    assert ("£412" in served.text, served.gaps) == (True, ())
    file = read(content, "a.txt")
    assert "£412" in file.text or "as text in UTF-8" in file.gaps[0].message


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Sales were £412 million, the café’s best.", "utf-8"),
        ("Выручка выросла на 8% за прошлый год.", "cp1251"),
        ("지난해 수출은 전년보다 8% 늘었다.", "euc_kr"),
        ("全年粮食总产量达到七亿吨。", "gbk"),
    ],
)
def test_text_that_a_server_wrongly_calls_western_is_named(text, encoding):
    content = text.encode(encoding)
    document = parse_document(content, name="a", limits=Limits(), charset="iso-8859-1")
    assert "could not be read" in document.gaps[0].message


def test_a_page_with_a_wrong_label_is_named():
    page = "<meta charset=utf-8><p>国家统计局发布数据，全年粮食总产量达到七亿吨。</p>"
    assert "could not be read" in read(page.encode("gbk"), "a.html").gaps[0].message
