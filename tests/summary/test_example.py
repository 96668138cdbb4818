import pytest

from core.summary.samples import example
from tests.support.isolation import NO_MODELS


@pytest.mark.parametrize(("chinese", "cost"), [(False, 310), (True, 2.2)])
async def test_the_apps_example_opens_with_an_answer_from_its_table(make_desk, chinese, cost):
    summary = await make_desk(**NO_MODELS).summarize(*example(chinese))
    assert summary.answers[0].value == cost
