import pytest

from core.reading.parse import parse_document
from core.settings.general import Limits
from tests.support.isolation import NO_MODELS

SHEET = b"""city,month,value
Lyon,October,96
Lyon,November,84
Lyon,December,61
Porto,October,140
Porto,November,160
Porto,December,175
"""


@pytest.mark.parametrize(
    ("question", "value", "rows"),
    [
        ("What was the value for Porto in November?", 160, ["Porto | November | 160"]),
        (
            "What was the value in November?",
            None,
            ["Lyon | November | 84", "Porto | November | 160"],
        ),
        ("Which is lowest?", 61, ["Lyon | December | 61"]),
        ("Which city is lowest in November?", 84, ["Lyon | November | 84"]),
    ],
)
async def test_a_sheet_answers_with_the_rows_asked_for(make_desk, question, value, rows):
    sheet = parse_document(SHEET, name="cities.csv", limits=Limits())
    (answer,) = (await make_desk(**NO_MODELS).summarize(question, [sheet])).answers
    assert answer.found
    assert answer.value == value
    quoted = [row for quote in answer.quotes for row in quote.quote.splitlines()]
    assert [row.strip("| ") for row in quoted] == rows
