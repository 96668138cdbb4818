import struct
from base64 import b64encode
from datetime import date
from email.message import EmailMessage
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core import Upload
from core.errors import Cause
from tests.support.documents import pdf, xlsx
from tests.support.isolation import NO_MODELS
from tests.support.office import compound_file, read
from tests.support.printed import at, picture, saved_as
from tests.support.web import article

SPEECH = "The tide rose by 1.4 metres overnight."


def letter(body="The berth costs £240 a night.", **options):
    message = EmailMessage()
    message["Subject"], message["To"] = "泊位 fees", "desk@example.org"
    message["From"] = "Harbour office <office@example.org>"
    message["Date"] = "Tue, 05 Mar 2024 08:00:00 +0000"
    message.set_content(body, **options)
    return message


def attach(message, name, content):
    message.add_attachment(content, "application", "octet-stream", filename=name)


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_an_email_is_decoded_whatever_its_name(transfer, charset):
    document = read(letter(cte=transfer, charset=charset).as_bytes(), "download")
    assert document.text.endswith("Date: 2024-03-05\n\nThe berth costs £240 a night.")
    assert (document.title, document.author) == ("泊位 fees", "Harbour office")
    assert (document.format, document.published) == ("eml", date(2024, 3, 5))


def test_a_narrow_chinese_label_loses_no_character():
    name = b64encode("朱镕基".encode("gbk")).decode()
    head = f"From: a@example.org\nSubject: =?gb2312?B?{name}?=\nMIME-Version: 1.0\n"
    content = f"{head}Content-Type: text/plain; charset=gb2312\n\n朱镕基视察。".encode("gbk")
    assert read(content).text.count("朱镕基") == 2


def test_a_body_with_a_wrong_label_is_named():
    content = bytes(letter("全年收入为412万元。", charset="gbk")).replace(b'"gbk"', b'"utf-8"')
    assert "could not be read" in read(content, "a.eml").gaps[0].message


def test_of_two_versions_the_one_with_tables_is_read():
    message = letter("Port Fee North 240")
    table = "<table><tr><th>Port<th>Fee<tr><td>North<td>240</table>"
    message.add_alternative(f"<html><body><p>Rates:</p>{table}</body></html>", subtype="html")
    assert read(message.as_bytes()).text.endswith(
        "Rates:\n\n| Port | Fee |\n| --- | --- |\n| North | 240 |"
    )


def test_attachments_are_read_and_one_that_cannot_be_is_named():
    message = letter()
    attach(message, "费率.xlsx", xlsx([["Port", "Fee"], ["North", 240]]))
    attach(message, "notice.pdf", pdf(["The lock closes at dusk."]))
    attach(message, "photos.rar", b"Rar!\x1a\x07")
    message.add_attachment(letter("An earlier letter."))
    document = read(message.as_bytes())
    assert "## Attachment: 费率.xlsx\n\n| Port | Fee |" in document.text
    assert "The lock closes at dusk." in document.text and "An earlier letter." in document.text
    assert [(g.kind, "photos.rar" in g.message) for g in document.gaps] == [
        (Cause.UNSUPPORTED, True)
    ]


def test_an_email_that_was_cut_short_says_so():
    message = letter()
    attach(message, "notes.txt", b"Soundings were taken. " * 50)
    assert Cause.DAMAGED in [gap.kind for gap in read(message.as_bytes()[:-300]).gaps]


def test_spaces_added_to_the_ends_of_lines_do_not_split_a_word():
    content = letter("Soundings " * 20, cte="quoted-printable").as_bytes()
    assert (
        read(content.replace(b"\n", b"  \n").replace(b"\n  \n", b"\n\n")).text.count("Soundings")
        == 20
    )


def test_an_outlook_message_is_read_with_its_attachment():
    sent = (date(2024, 3, 5) - date(1601, 1, 1)).days * 86_400 * 10**7
    streams = {
        "__properties_version1.0": bytes(32) + struct.pack("<HHIQ", 0x40, 0x39, 0, sent),
        "__substg1.0_0037001F": "泊位 fees",
        "__substg1.0_1000001F": "The berth costs £240.",
        "__attach_version1.0_#00000000": {
            "__substg1.0_3707001F": "tides.txt",
            "__substg1.0_37010102": SPEECH.encode(),
        },
    }
    document = read(compound_file(streams), "a.msg")
    assert (document.title, document.published) == ("泊位 fees", date(2024, 3, 5))
    assert document.text.endswith(f"£240.\n\n## Attachment: tides.txt\n\n{SPEECH}")


def test_a_memo_that_opens_like_an_email_stays_text():
    memo = "From: Harbour office\nTo: Pilots\nRe: Tides\n\nMind the bar."
    assert read(memo.encode(), "memo.txt").text == memo


def test_a_page_saved_as_one_file_reads_as_the_page():
    sentence = "Dues rose to €14 a tonne this spring, which the board says will pay for dredging."
    page = EmailMessage()
    page["Snapshot-Content-Location"] = "https://example.org/news/dues"
    page.set_content(article("Dues", sentence + ' <a href="more">More</a>'), "html", cte="base64")
    page.add_related(b"\x89PNG", "image", "png")
    document = read(page.as_bytes(), "dues.mhtml")
    assert (document.format, document.title, document.private) == ("mhtml", "Dues", True)
    assert sentence in document.text and "About" not in document.text
    assert document.links[0].url == "https://example.org/news/more"


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:01,000 --> 00:00:02,000\nThe tide rose by <i>1.4</i>\n\n"
        "2\n00:00:02,000 --> 00:00:03,000\nmetres\novernight.\n",
        "1\n00:00:01,000 --> 00:00:02,000\nThe tide rose by 1.4\n"
        "2\n00:00:02,000 --> 00:00:03,000\nmetres overnight.",
        "WEBVTT\n\nNOTE draft\n\nintro\n00:01.000 --> 00:02.000 align:start\nThe tide rose\n\n"
        "next\n00:02.000 --> 00:03.000\nThe tide rose\nby <00:02.5><c>1.4 metres overnight.</c>\n",
        "[Script Info]\n\n[Events]\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\an8}The tide rose\\Nby 1.4\n"
        "Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,metres overnight.\n",
    ],
    ids=["srt", "unspaced", "rolling", "ass"],
)
def test_subtitles_read_as_speech(text):
    assert read(text.replace("\n", "\r\n").encode("utf-8-sig")).text == SPEECH


def test_speakers_are_named_and_chinese_cues_join_without_spaces():
    cues = ["<v 主持人>去年吞吐量", "<v 主持人>达到两亿吨", "<v 嘉宾>是的"]
    text = "".join(f"\n\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}" for n, cue in enumerate(cues))
    assert read(f"WEBVTT{text}".encode()).text == "主持人: 去年吞吐量达到两亿吨\n\n嘉宾: 是的"


@given(st.sets(st.integers(1, 6)))
def test_speech_is_the_same_wherever_the_cues_break(breaks):
    words = SPEECH.split()
    ends = [0, *sorted(breaks), len(words)]
    cues = (
        f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{' '.join(words[ends[n] : end])}\n"
        for n, end in enumerate(ends[1:])
    )
    assert read("\n".join(cues).encode(), "a.srt").text == SPEECH


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n"])
def test_an_email_reads_the_same_with_any_line_end(line_end):
    message = letter("Soundings cost £5. " * 20, cte="quoted-printable")
    attach(message, "tides.txt", SPEECH.encode())
    content = message.as_bytes()
    assert read(content.replace(b"\n", line_end)) == read(content)


async def test_each_attachment_keeps_its_own_pages_and_reports_progress(make_desk):
    message = letter()
    scan = picture(at(60, 40, "The lock closes at dusk.", 14), height=70)
    attach(message, "notice.png", saved_as("PNG", scan))
    attach(message, "tides.pdf", pdf(["The ferry is late."], [SPEECH]))
    desk, told = make_desk(**NO_MODELS), []
    upload = Upload(name="a.eml", content=message.as_bytes())
    run = await desk.read([upload], on_event=told.append)
    [document] = desk.history.load(run.id).documents
    start = document.text.index(SPEECH)
    places = (0, document.text.index("The lock"), start)
    assert list(map(document.page_at, places)) == [None, 1, 2]
    assert list(map(document.is_ocr, places)) == [False, True, False]
    assert document.attachment_at(start).file_name == "tides.pdf"
    assert desk.history.files([document.attachment_at(start).file_hash])
    page = Image.open(BytesIO(await desk.printed_page(document, start, start + len(SPEECH))))
    assert "box_top" in page.info
    assert "a.eml: OCR of page 1 of 1" in [event.message for event in told]


def test_a_saved_page_is_read_with_its_frame_and_its_style_sheet():
    page = EmailMessage()
    page["Snapshot-Content-Location"] = "https://example.org/dues"
    page.set_content('<h1>Dues</h1><iframe src="cid:inner" height="600"></iframe>', "html")
    inner = f'<p>{SPEECH} It left 10<span class="up">6</span> tonnes of silt. {SPEECH * 2}'
    page.add_related(inner, "html", cid="<inner>")
    page.add_related('@charset "utf-8"; .up { vertical-align: super }', "css")
    document = read(page.as_bytes(), "dues.mhtml")
    assert ("10^6 tonnes" in document.text, document.gaps) == (True, ())


def test_every_letter_in_a_mailbox_is_read():
    letters = (letter(f"Berth {n} is free.", cte="base64").as_bytes() for n in (1, 2))
    content = b"".join(b"From desk Tue Mar  5 08:00:00 2024\n" + one + b"\n" for one in letters)
    assert read(content).text.count("is free.") == 2


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ('50 <span style="font-family:Symbol">m</span>g', "50 µg"),
        ('<span style="font-size:0">44</span>12', "12"),
        ("<style>#a {display:none}</style><span id=a>77</span>31", "31"),
        (
            "<style>.sale .was {text-decoration:line-through}</style>"
            "<span class=sale><span class=was>85</span>60</span>, <span class=was>70</span>",
            "60, 70",
        ),
    ],
)
def test_an_html_body_reads_as_its_styles_show_it(html, shown):
    assert read(letter(f"<p>{html}</p>", subtype="html").as_bytes()).text.endswith(f"\n{shown}")
