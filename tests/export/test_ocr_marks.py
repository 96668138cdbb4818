"""A figure that OCR read says so wherever it is shown."""

import zipfile
from io import BytesIO

from core.export import export
from core.messages import translate
from core.types import Document
from tests.support.isolation import NO_MODELS

QUESTION = "What was revenue in 2024?"
TABLE = "In millions of dollars\n\n| | 2024 | 2023 |\n| --- | --- | --- |\n| Revenue | 412 | 398 |"
SCAN = Document(title="Ferries", text=TABLE, page_starts=(0,), ocr_pages=(1,))
PRINT = Document(title="Barges", text=TABLE.replace("412", "530"), page_starts=(0,))


def words(content):
    if not content.startswith(b"PK"):
        return content.decode().lower()
    archive = zipfile.ZipFile(BytesIO(content))
    return b"".join(map(archive.read, archive.namelist())).decode(errors="replace").lower()


async def test_an_answer_is_marked_in_the_brief_and_its_exports(make_desk):
    summary = await make_desk(**NO_MODELS).summarize(QUESTION, [SCAN])
    assert summary.prose()[0].endswith("read by OCR")
    assert translate(summary.prose()[0], "zh").endswith("经 OCR 识别")
    assert all("read by ocr" in words(export(summary, kind)) for kind in ("md", "html", "docx"))


async def test_a_grids_cell_is_marked_in_every_export(make_desk):
    grid = await make_desk(**NO_MODELS).compare([QUESTION], [SCAN, PRINT])
    assert [(row["value"], row["ocr"]) for row in grid.rows()] == [(412e6, True), (530e6, False)]
    for kind in ("csv", "md", "html", "docx", "xlsx"):
        assert "read by ocr" in words(export(grid, kind)), kind
