import pytest

from core.errors import Cause, SiftdeskError
from core.ranking.answerability import Question
from core.ranking.keywords import keyword_scores
from core.ranking.request import in_context, names_a_subject, split_questions
from core.settings.scoring import SIGNALS
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply

TEXTS = [
    "The café opens at nine and serves breakfast.",
    "潮汐电站利用海水涨落推动水轮机发电。",
    "Tidal stations make electricity as the rising sea drives their turbines.",
]


async def test_rank_puts_the_best_first_in_either_language(make_desk):
    table = await make_desk().rank("潮汐电站如何发电？", TEXTS)
    assert list(table.index) == [1, 2, 0]
    assert table[[*SIGNALS, "final_score"]].stack().between(0, 1).all()


async def test_the_answer_is_found_deep_inside_a_long_text(make_desk):
    filler = "The committee discussed parking and the budget for office chairs. " * 150
    table = await make_desk().rank(
        "How do tidal stations make electricity?", [filler, filler + TEXTS[2]]
    )
    assert table.rerank_score[1] > 0.5 > table.rerank_score[0]


async def test_switched_off_signals_are_missing_and_not_zero(make_desk):
    table = await make_desk(**NO_MODELS).rank("tidal turbines", TEXTS)
    assert table.index[0] == 2
    assert table[["rag_similarity", "rerank_score"]].isna().all(axis=None)


async def test_a_failing_remote_model_costs_its_signal_and_is_reported(make_desk, web):
    web.serve("/rerank", Reply("", 401))
    desk = make_desk(**{**NO_MODELS, "rerank": {"base_url": web.url}})
    table = await desk.rank("tidal turbines", TEXTS)
    assert table.rerank_score.isna().all()
    assert [problem.kind for problem in table.attrs["problems"]] == [Cause.BAD_KEY]


async def test_no_texts_give_an_empty_table_and_no_query_an_error(make_desk):
    assert (await make_desk(**NO_MODELS).rank("tides", [])).empty
    with pytest.raises(SiftdeskError, match="request"):
        await make_desk().rank("  ", TEXTS)


def test_a_chinese_query_matches_by_its_words_in_either_script():
    scores = keyword_scores(["潮汐發電的原理"], [*TEXTS, "海水很咸。"])[:, 0]
    assert scores[1] > 0
    assert not scores[[0, 2, 3]].any()


@pytest.mark.parametrize(
    ("question", "answer", "evasion"),
    [
        (
            "How many turbines does the plant have?",
            "The plant has 24 turbines.",
            "The plant has modern turbines.",
        ),
        (
            "电站有多少台机组？",
            "这座电站位于海湾深处，目前共有24台机组在运行。",
            "这座电站位于海湾深处，它的机组都非常先进可靠。",
        ),
        (
            "Who built the Rance barrage?",
            "Engineers built the Rance barrage.",
            "Engineers built the Severn barrage.",
        ),
    ],
)
def test_answerability_prefers_the_kind_of_answer_asked_for(question, answer, evasion):
    asked = Question(question)
    assert asked.answerability(answer, 0.8) > 1.5 * asked.answerability(evasion, 0.8)


def test_a_request_is_split_into_its_questions():
    assert split_questions("What does tidal power cost, and who builds the plants? Be brief.") == [
        "What does tidal power cost",
        "who builds the plants?",
    ]
    assert split_questions("试点花了多少钱，对鸟类有什么影响？") == [
        "试点花了多少钱",
        "对鸟类有什么影响？",
    ]
    assert split_questions("What does tidal power cost?") == []


@pytest.mark.parametrize(
    "request_", ["Summarize this page", "key points", "请总结一下这篇文章的主要内容"]
)
def test_a_bare_instruction_names_no_subject(request_):
    assert not names_a_subject(request_)
    assert names_a_subject(f"{request_} 潮汐")


@pytest.mark.parametrize(
    ("opening", "question", "topic"),
    [
        ("What did Tesla earn? ", "Who runs it?", "Tesla "),
        ("比亚迪去年营收多少？", "利润如何？", "比亚迪 "),
        ("美国的利率走势如何？", "希腊会违约吗？", ""),
    ],
)
def test_only_a_question_with_no_subject_of_its_own_takes_the_requests(opening, question, topic):
    assert in_context(question, opening + question) == topic + question


async def test_a_dataframe_column_with_empty_cells_can_be_ranked(make_desk):
    table = await make_desk(**NO_MODELS).rank("tides", [None, "Tides rise \ud83d", float("nan")])
    assert list(table.index) == [1, 0, 2]


async def test_one_answering_sentence_in_another_language_lifts_its_text(make_desk):
    filler = "The committee discussed parking and the budget for office chairs. " * 35
    table = await make_desk().rank("潮汐电站如何发电？", [filler, filler + TEXTS[2]])
    assert table.rag_similarity[1] > 0.5 > table.rag_similarity[0]
    assert table.rerank_score[1] > 2 * table.rerank_score[0]
