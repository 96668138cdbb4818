from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from core.reading.runs import Run, joined_runs
from tests.support.documents import saved
from tests.support.office import (
    RAISED,
    SENTENCES,
    add_paragraph,
    harbour_report,
    read,
    run,
    symbol,
)

FILES = Path(__file__).with_name("files")
TABLE = "| Port | Tonnes / 2023 | Tonnes / 2024 |\n| --- | --- | --- |\n| North | 1,200 | (35) |"


def read_runs(*runs):
    document = docx.Document()
    add_paragraph(document, *runs)
    return read(saved(document))


def field(code, result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    instruction = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin") + instruction + mark("separate") + run(result) + mark("end")


@pytest.mark.parametrize("format", ["docx", "doc", "odt", "rtf"])
def test_no_figure_changes_in_any_word_processors_format(format):
    content = harbour_report() if format == "docx" else (FILES / f"harbour.{format}").read_bytes()
    document = read(content)
    text = document.text.replace("‑", "-")
    for sentence in SENTENCES:
        assert sentence in text or sentence.replace("~~90~~", "") in text
    assert TABLE in text
    assert "Dredging ended in May." in text.split("\n")
    assert document.format == format


@pytest.mark.parametrize("format", ["docx", "doc", "odt"])
def test_headers_footers_and_comments_are_read_once(format):
    content = harbour_report() if format == "docx" else (FILES / f"harbour.{format}").read_bytes()
    text = read(content).text
    assert text.startswith("# Harbour report\n\nIn thousands of euros")
    assert text.count("Not audited") == text.count("The log says June.") == 1
    assert next(line for line in text.split("\n") if "June" in line).startswith("> Comment")


def test_an_rtf_files_margins_are_read_and_its_comments_are_named():
    document = read((FILES / "harbour.rtf").read_bytes())
    assert {"In thousands of euros", "Not audited"} <= set(document.text.split("\n"))
    assert ["Comments that were not read: 1" in gap.message for gap in document.gaps] == [True]


def test_a_style_can_hide_text_and_a_run_can_show_it_again():
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    secret = '<w:rStyle w:val="Secret"/>'
    add_paragraph(document, run("99", secret), run("12", f'{secret}<w:vanish w:val="0"/>'))
    assert read(saved(document)).text == "12"


def test_numbers_count_as_in_word_across_levels_and_restarts():
    document = docx.Document()
    level = (
        '<w:lvl w:ilvl="{}"><w:start w:val="1"/><w:numFmt w:val="{}"/>{}'
        '<w:lvlText w:val="{}"/></w:lvl>'
    ).format
    levels = level(0, "chineseCounting", "", "第%1章") + level(1, "lowerRoman", "", "(%2)")
    levels += level(2, "decimal", "<w:isLgl/>", "%1.%2.%3")
    scheme = '<w:abstractNumId w:val="90"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride>'
    for xml in (
        f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num {nsdecls("w")} w:numId="90">{scheme}</w:num>',
        f'<w:num {nsdecls("w")} w:numId="91">{scheme}{restart}</w:num>',
    ):
        document.part.numbering_part.element.append(parse_xml(xml))
    for number, depth in [(90, 0), (90, 1), (90, 1), (90, 2), (90, 0), (90, 1), (91, 0), (91, 0)]:
        place = f'<w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/>'
        add_paragraph(document, f"<w:pPr><w:numPr>{place}</w:numPr></w:pPr>", run("x"))
    markers = [line.split()[0] for line in read(saved(document)).text.split("\n")]
    assert markers == ["第一章", "(i)", "(ii)", "1.2.1", "第二章", "(i)", "第十一章", "第十二章"]


def test_a_field_shows_its_result_and_a_footer_loses_its_page_number():
    document = docx.Document()
    add_paragraph(document, run("See table "), field("REF _Ref77 \\h", "4"))
    footer = f"<w:p {nsdecls('w')}>{run('Page ')}{field('PAGE', '7')}</w:p>"
    document.sections[0].footer._element.append(parse_xml(footer))
    assert read(saved(document)).text == "See table 4"


def test_an_equation_keeps_its_exponent_and_fraction_bar():
    part = "<m:{0}><m:r><m:t>{1}</m:t></m:r></m:{0}>".format
    power = f"<m:sSup>{part('e', 10)}{part('sup', '-3')}</m:sSup>"
    fraction = f"<m:f>{part('num', 3)}{part('den', 'a+4')}</m:f>"
    assert read_runs(f"<m:oMath>{power}{fraction}</m:oMath>").text == "10^-3 3/(a+4)"


def test_a_text_box_that_is_stored_twice_is_read_once():
    box = f"<w:pict><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:pict>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    twice = f'<w:r><mc:AlternateContent xmlns:mc="mc">{copies}</mc:AlternateContent></w:r>'
    assert read_runs(run("Before "), twice, run("after")).text == "Before after\n\nBoxed"


@pytest.mark.parametrize("unread", ["<w:r><w:object/></w:r>", symbol("F041", "Webdings")])
def test_what_cannot_be_read_is_named(unread):
    assert len(read_runs(run("Sales"), unread).gaps) == 1


def test_an_ordinal_and_a_chemical_formula_read_as_usual():
    lowered = '<w:vertAlign w:val="subscript"/>'
    assert read_runs(run("1"), run("st", RAISED), run(" CO"), run("2", lowered)).text == "1st CO2"


EFFECTS = st.sampled_from(["", "raised", "lowered", "struck"])


@given(st.lists(st.builds(Run, st.sampled_from("123"), EFFECTS), max_size=6))
def test_digits_that_are_set_differently_never_touch(runs):
    groups = "".join(c if c.isdigit() else " " for c in joined_runs(runs)).split()
    assert len(groups) == sum(n == 0 or r.effect != runs[n - 1].effect for n, r in enumerate(runs))


def test_text_that_is_lifted_by_hand_or_white_on_white_changes_no_figure():
    white = '<w:color w:val="FFFFFF"/>'
    assert read_runs(run("10"), run("6", '<w:position w:val="8"/>')).text == "10^6"
    assert read_runs(run("99", white), run("12")).text == "12"
    assert read_runs(run("Cover", white)).text == "Cover"  # it may lie on a picture
