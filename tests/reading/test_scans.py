import asyncio
import sys
from io import BytesIO

import numpy as np
import psutil
import pytest
from PIL import Image

from core import SiftdeskError, Upload
from core.errors import Cause
from core.export import export
from core.reading.pdf.workers import OCR_WORKERS, TEXT_WORKERS
from tests.support.isolation import NO_MODELS
from tests.support.printed import STATEMENT, at, picture, printed, saved_as, statement, stream

BOX_COLOUR = (217, 72, 15)
FACTS = ["The tide turned at noon.", "The ferry left at two.", "The gulls came at six."]


def note(text):
    return picture(at(60, 40, text, 14), height=70)


async def read(desk, content, name="scan", **options):
    return await desk.read([Upload(name=name, content=content)], **options)


def boxed(png):
    """The left, top, right and bottom of the boxes, as shares of the page."""
    pixels = np.asarray(Image.open(BytesIO(png)))
    ys, xs = np.nonzero((pixels == BOX_COLOUR).all(axis=2))
    height, width, _ = pixels.shape
    return xs.min() / width, ys.min() / height, xs.max() / width, ys.max() / height


async def test_a_crooked_photo_of_a_statement_gives_its_table_and_its_printed_page(make_desk):
    desk = make_desk()
    [document] = (await read(desk, saved_as("JPEG", picture(statement(), angle=2)))).documents
    assert STATEMENT in document.text
    assert (document.format, document.ocr_pages, document.gaps) == ("image", (1,), ())
    start = document.text.index("48,200")
    left, top, right, _ = boxed(await desk.printed_page(document, start, start + 6))
    assert 0.2 < left < right < 0.35
    assert top > 0.65


async def test_a_scan_that_is_upside_down_is_read_and_its_quotes_are_marked(make_desk):
    desk = make_desk(**NO_MODELS)
    scan = Upload(name="a.png", content=saved_as("PNG", note(FACTS[1]).rotate(180)))
    summary = await desk.summarize("", [scan])
    assert [(row["quote"], row["ocr"]) for row in summary.rows()] == [(FACTS[1], True)]
    assert b"read by OCR" in export(summary, "md")


async def test_ocr_stops_at_its_limit_names_the_rest_and_a_retry_goes_on(make_desk):
    desk, events = make_desk(limits={"ocr_pages": 2}), []
    run = await read(desk, saved_as("PDF", *map(note, FACTS)), on_event=events.append)
    assert run.documents[0].ocr_pages == (1, 2)
    assert run.problems[0].message.startswith("Pages not read yet: 3.")
    assert "scan: OCR of page 2 of 2" in [event.message for event in events]
    events.clear()
    run = await desk.retry(run, on_event=events.append)
    [document] = run.documents
    assert all(fact in document.text for fact in FACTS)
    assert run.problems == []
    assert [e.message for e in events if "OCR" in e.message] == ["scan: OCR of page 1 of 1"]


async def test_cancelling_a_job_ends_its_ocr(make_desk):
    OCR_WORKERS.close()
    desk, begun = make_desk(), asyncio.Event()
    content = saved_as("PNG", picture(statement(), angle=1))
    job = asyncio.create_task(
        read(desk, content, on_event=lambda event: "OCR" in event.message and begun.set())
    )
    before = set(psutil.Process().children())
    await begun.wait()
    TEXT_WORKERS.close()
    while not (started := set(psutil.Process().children()) - before):
        await asyncio.sleep(0.01)
    job.cancel()
    await asyncio.gather(job, return_exceptions=True)
    assert psutil.wait_procs(started, timeout=30)[1] == []  # an idle worker would stay for minutes


async def test_a_page_whose_font_gives_nonsense_is_read_as_it_looks(make_desk):
    shifted = stream("1 beginbfrange <21> <7e> <0004> endbfrange")
    sentence = "The ferry sold 740 tickets in May, and 1,215 in June."
    content = printed(at(60, 100, sentence), font="/ToUnicode 3 0 R", extra=[shifted])
    [document] = (await read(make_desk(), content)).documents
    assert (document.text, document.ocr_pages) == (sentence, (1,))
    unread = await read(make_desk(limits={"ocr_pages": 0}), content + b"\n")
    assert (unread.documents, unread.problems[0].kind) == ([], Cause.SCANNED)


async def test_a_picture_that_holds_no_text_or_is_cut_short_says_so(make_desk):
    blank = saved_as("PNG", Image.new("RGBA", (300, 200)))
    for content, cause in ((blank, Cause.SCANNED), (blank[:40], Cause.DAMAGED)):
        assert [problem.kind for problem in (await read(make_desk(), content)).problems] == [cause]


@pytest.mark.parametrize(("row", "x", "y"), [("Other income", 430, 180), ("Interest", 330, 198)])
async def test_a_figure_that_is_printed_twice_is_boxed_in_the_right_cell(make_desk, row, x, y):
    desk = make_desk()
    [document] = (await read(desk, printed(at(60, 100, "Cover."), statement()))).documents
    start = document.text.index("120", document.text.index(row))
    left, _, right, bottom = boxed(await desk.printed_page(document, start, start + 3))
    assert (left * 612, right * 612, bottom * 792) == pytest.approx((x, x + 18, y), abs=5)
    with pytest.raises(SiftdeskError, match="no page 3"):
        await desk.printed_page(document, page=3)
    with pytest.raises(SiftdeskError, match="not stored"):
        await desk.printed_page(document.model_copy(update={"file_hash": ""}))


async def test_where_ocr_is_not_installed_a_scan_is_refused_with_that_reason(
    make_desk, monkeypatch
):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    [problem] = (await read(make_desk(), saved_as("PNG", note(FACTS[0])))).problems
    assert problem.kind is Cause.SCANNED and "no build for this system" in problem.message
