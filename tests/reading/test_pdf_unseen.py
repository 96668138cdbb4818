"""Text that a page holds but does not show, and text that it shows only in a picture."""

import random
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter

from core import Upload
from core.reading.parse import parse_document
from core.settings.general import Limits
from tests.reading.test_scans import boxed
from tests.support.printed import (
    STATEMENT,
    at,
    picture,
    printed,
    rule,
    saved_as,
    statement,
    stream,
)

SHOWN = at(60, 100, "Sales rose in the year, as did all the costs.")
OTHER = at(60, 200, "Profit was 85.")
BAND = "50 585 200 20 re f\n"
LAYERS = {
    "catalog": "/OCProperties << /OCGs [3 0 R 4 0 R] /D << /OFF [4 0 R] >> >>",
    "page": "/Resources << /Properties << /On 3 0 R /Off 4 0 R >> /XObject << /Draft 5 0 R >> >>",
    "extra": [
        "<< /Type /OCG /Name (Final) >>",
        "<< /Type /OCG /Name (Draft) >>",
        stream(at(60, 300, "Draft only.")).replace(
            "<<", "<< /Subtype /Form /BBox [0 0 612 792] /OC 4 0 R"
        ),
    ],
}


def read(content):
    return parse_document(content, name="a.pdf", limits=Limits())


def pasted(image, *pages, width=400):
    """The pages, each with the picture 120 points from its top."""
    pdf, height = pypdfium2.PdfDocument(printed(*pages)), width * image.height / image.width
    for page in pdf:
        item = pypdfium2.PdfImage.new(pdf)
        item.load_jpeg(BytesIO(saved_as("JPEG", image, quality=95)))
        item.set_matrix(pypdfium2.PdfMatrix(width, 0, 0, height, 60, 672 - height))
        page.insert_obj(item)
        page.gen_content()
    pdf.save(file := BytesIO())
    pdf.close()
    return file.getvalue()


def chart():
    page = at(200, 30, "Passengers carried each year")
    for step in range(5):
        page += at(60, 260 - 50 * step, f"{step * 2500:,}") + at(130 + 90 * step, 285, f"202{step}")
        page += f"0.2 0.4 0.8 rg {120 + 90 * step} 530 50 {40 + 35 * step} re f 0 g\n"
    return picture(page + rule(100, 262, 560, 262))


def photograph():
    noise = random.Random(1).randbytes(300 * 200 * 3)
    return Image.frombytes("RGB", (300, 200), noise).resize((900, 600)).filter(ImageFilter.SHARPEN)


def logo():
    image = picture(at(120, 70, "HARBOUR", 60, font="F2") + at(120, 95, "Lines since 1902"), 0, 120)
    ImageDraw.Draw(image).ellipse((40, 40, 200, 200), "navy")
    return image


@pytest.mark.parametrize(
    "hidden",
    [
        "1 g " + OTHER,
        "0.98 g " + OTHER,
        "3 Tr " + OTHER,
        BAND + OTHER,
        OTHER + "1 g " + BAND,
        "0 0 9 9 re W n " + OTHER,
        at(60, 200, "Profit was 85.", 1),
        "1 g " + at(60, 100, "Profit was 85."),
    ],
    ids=["white", "pale", "inkless", "on black", "covered", "clipped", "tiny", "on other words"],
)
def test_text_that_cannot_be_seen_is_not_read(hidden):
    assert read(printed(SHOWN + hidden)).text == "Sales rose in the year, as did all the costs."


@pytest.mark.parametrize(
    "shown",
    [
        BAND + "1 g " + OTHER,
        "0.7 g " + OTHER,
        "1 g 2 Tr " + OTHER,
        "1 g " + OTHER + "0 g " + at(60.3, 200.3, "Profit was 85."),
        OTHER + "1 g " + BAND + "0 g " + OTHER,
    ],
    ids=["white on a band", "grey", "outlined", "with a white shadow", "painted again"],
)
def test_text_that_can_be_seen_is_read_once(shown):
    assert read(printed(SHOWN + shown)).text.split("\n\n")[1:] == ["Profit was 85."]


def test_a_white_bracket_that_only_aligns_a_figure_is_left_out():
    page = at(60, 100, "Profit was 85") + "1 g " + at(124.5, 100, "00)")
    assert read(printed(page)).text == "Profit was 85"


def test_a_layer_that_is_switched_off_is_not_read_even_under_one_that_is_on():
    page = f"/OC /Off BDC {OTHER} EMC /OC /On BDC {at(60, 200, 'A loss of 60.')} EMC /Draft Do"
    assert read(printed(page, page, **LAYERS)).text.split("\n\n") == ["A loss of 60."] * 2


def test_the_inkless_text_of_a_searchable_picture_is_read_in_place_of_ocr():
    words = at(60, 40, "Profit was 85.", 14)
    page = SHOWN + "3 Tr " + at(120, 160, "Profit was 85.", 14)
    pdf = pasted(picture(words, height=70), page, width=612)
    document = read(pdf)
    assert (document.text.endswith("Profit was 85."), document.ocr_pages) == (True, ())


async def test_a_pasted_table_is_read_in_its_place_and_can_be_boxed(make_desk):
    desk = make_desk()
    content = pasted(
        picture(statement()).crop((100, 190, 1000, 420)), SHOWN + at(60, 300, "That is all.")
    )
    [document] = (await desk.read([Upload(name="a.pdf", content=content)])).documents
    assert document.text.split("\n\n")[1:] == [STATEMENT, "That is all."]
    assert (document.ocr_pages, document.gaps) == ((1,), ())
    start = document.text.index("4,120")
    left, top, _, _ = boxed(await desk.printed_page(document, start, start + 5))
    assert (left * 612, top * 792) == pytest.approx((312, 155), abs=8)


def test_the_ticks_of_a_chart_do_not_become_the_figures_of_its_legend():
    legend = [
        "Harbour Lines ferries",
        "Northern cargo index",
        "Southern cargo index",
        "All shipping",
    ]
    lines = "".join(
        at(60, 30 + 18 * n, name) + at(220, 30 + 18 * n, f"${210 - 20 * n}")
        for n, name in enumerate(legend)
    )
    document = read(pasted(picture(lines + rule(260, 90, 480, 20), height=110), SHOWN, width=612))
    assert ("210" in document.text, document.ocr_pages) == (False, ())
    assert document.gaps[0].message.endswith("were not read, on p. 1.")


def test_a_chart_is_named_and_a_photograph_a_logo_or_a_letterhead_is_not():
    [gap] = read(pasted(chart(), SHOWN)).gaps
    assert gap.message.endswith("were not read, on p. 1.")
    for content in (pasted(photograph(), SHOWN), pasted(logo(), SHOWN)):
        document = read(content)
        assert (document.gaps, document.ocr_pages) == ((), ())
    assert read(pasted(chart(), SHOWN, OTHER, SHOWN)).gaps == ()
