import pytest

from core import Document
from core.errors import Cause
from tests.support.chat import careful_model, chat_settings, prompt_of
from tests.support.isolation import NO_DEFAULT_PROVIDERS, NO_MODELS
from tests.support.web import Reply, article, completion

COST = "The tidal pilot cost $48 million to build, according to the harbour authority."
BIRDS = "Diving birds near the tidal pilot fell by 9% during construction, then recovered."


@pytest.fixture
def desk_with(make_desk, web):
    def make(search, **settings):
        web.serve("/search", search)
        providers = {**NO_DEFAULT_PROVIDERS, "searxng": {"base_url": web.url}}
        return make_desk(**NO_MODELS, providers=providers, network={"retries": 0}, **settings)

    return make


def results(*pairs):
    return {
        "results": [{"url": url, "title": "Tidal pilot", "content": text} for url, text in pairs]
    }


def planner(*plans):
    remaining = list(plans)

    def reply(request):
        if not prompt_of(request).startswith("Question:"):
            return careful_model()(request)
        plan = remaining.pop(0) if len(remaining) > 1 else remaining[0]
        return completion({"queries": plan})

    return reply


async def test_pages_are_read_and_an_unreadable_one_is_marked_as_a_snippet(desk_with, web):
    page, gone = web.serve("/a", article("Cost", COST)), web.serve("/b", Reply("", 404))
    summary = await desk_with(results((page, "A teaser."), (gone, BIRDS))).research("tidal pilot")
    assert {(f.quote, f.snippet_only) for f in summary.findings} == {(COST, False), (BIRDS, True)}
    assert "$48 million" in summary.brief


async def test_a_chat_model_searches_again_for_what_is_unanswered_within_the_budget(desk_with, web):
    cost, birds = web.serve("/a", article("Cost", COST)), web.serve("/b", article("Birds", BIRDS))

    def search(request):
        return results((birds, "Birds") if "birds" in request.query["q"] else (cost, "Cost"))

    model = planner(["潮汐试点 成本", "over the budget"], ["tidal pilot birds"], ["never asked"])
    desk = desk_with(search, chat=chat_settings(web, model), research={"queries": 2})
    summary = await desk.research("tidal pilot effects")
    searched = [outcome.source for outcome in summary.outcomes if outcome.stage == "plan"]
    assert searched == ["tidal pilot effects", "潮汐试点 成本", "tidal pilot birds"]
    assert {finding.quote for finding in summary.findings} == {COST, BIRDS}
    assert len(web.received("/a")) == 1


async def test_nested_queries_are_refused_and_the_question_itself_is_searched(desk_with, web):
    page = web.serve("/a", article("Cost", COST))
    chat = chat_settings(web, planner([{"query": ["nested"]}]))
    summary = await desk_with(results((page, "Cost")), chat=chat).research("tidal pilot cost")
    assert [problem.kind for problem in summary.problems] == [Cause.BAD_REPLY]
    assert summary.findings[0].quote == COST


@pytest.mark.parametrize(("search", "problems"), [(results(), 0), (Reply("", 500), 1)])
async def test_with_no_evidence_nothing_is_written(desk_with, web, search, problems):
    summary = await desk_with(search, chat=chat_settings(web, planner([]))).research("tidal pilot")
    assert (summary.findings, len(summary.problems)) == ([], problems)
    assert summary.brief == "No answer: no source was read."
    assert summary.usage.chat_calls == 1


async def test_a_private_file_on_another_subject_stays_out_of_the_run(make_desk):
    desk = make_desk(providers=NO_DEFAULT_PROVIDERS)
    payroll = Document(
        title="薪酬方案", text="试点部门今年的调薪方案：成本由总部承担，发放日期另行通知。"
    )
    notes = Document(title="潮汐电站笔记", text="潮汐发电试点的建设成本为3.4亿元，比预算高出12%。")
    await desk.index("Files", [payroll, notes])
    summary = await desk.research("潮汐发电试点的建设成本是多少？", types=["knowledge"])
    assert [document.text for document in summary.documents] == [notes.text]
    assert "薪" not in summary.model_dump_json()
