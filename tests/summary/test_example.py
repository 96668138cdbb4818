import pytest

from core.summary.samples import example


@pytest.mark.parametrize(("chinese", "value"), [(False, 310), (True, 2.2)])
async def test_the_example_answers_every_question_and_the_first_from_a_table(
    make_desk, chinese, value
):
    answers = (await make_desk().summarize(*example(chinese))).answers
    assert [answer.found for answer in answers] == [True] * 3
    assert answers[0].value == value and answers[0].quotes[0].quote.startswith("|")
