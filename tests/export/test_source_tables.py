import io

import openpyxl

from core.export.source_tables import tables_workbook
from core.study.study import study_of
from core.types import Document
from tests.support.reports import ANNUAL


def workbook(document):
    content = tables_workbook(document, study_of(document).tables)
    return openpyxl.load_workbook(io.BytesIO(content))


def test_cells_are_numbers_with_their_sign_and_each_row_names_its_unit():
    rows = list(workbook(ANNUAL)["Table 3"].values)
    assert rows[2] == ("Cost of sales", -750, -650, -700, "USD × 1,000,000")
    assert rows[8] == ("Diluted", 4.55, -1.54, 2.66, "USD")
    assert "p. 3" in rows[-1][0]


def test_text_stays_text():
    table = "| Code | Note | Amount |\n| --- | --- | --- |\n| =1+1 | 007 | 5 |"
    cells = workbook(Document(text=table)).active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:3]] == [
        ("=1+1", "s"),
        ("007", "s"),
        (5, "n"),
    ]
