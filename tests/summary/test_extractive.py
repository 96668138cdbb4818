"""Summaries with no chat model, which is the default."""

import pytest

from core import Document
from core.errors import Cause, SiftdeskError
from core.summary.facts import facts_table
from core.summary.samples import samples
from core.types import Mark
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, article

REQUEST, DOCUMENTS = samples(chinese=False)
STORY = "The tidal power pilot cost $48 million to build, according to the harbour authority."


@pytest.mark.parametrize(
    ("chinese", "facts"), [(False, ["$48 million", "9%"]), (True, ["3.4亿元", "9%"])]
)
async def test_the_brief_answers_each_part_of_the_request_in_exact_quotes(
    make_desk, chinese, facts
):
    summary = await make_desk().summarize(*samples(chinese))
    assert all(fact in summary.brief for fact in facts)
    assert not any(word in f.quote for f in summary.findings for word in ("library", "图书馆"))
    for finding in summary.candidates:
        assert (
            summary.document(finding.document_id).text[finding.start : finding.end] == finding.quote
        )
    for sentence, numbers in summary.cited(summary.findings):
        quoted = " ".join(summary.findings[numbers[0] - 1].quote.split())
        assert sentence.text in quoted or not sentence.quoted


async def test_a_question_that_the_sources_do_not_answer_is_named(make_desk):
    request = "What did the tidal pilot cost, and who won the football league?"
    summary = await make_desk().summarize(request, DOCUMENTS)
    assert [(answer.question, answer.found) for answer in summary.answers] == [
        ("What did the tidal pilot cost", True),
        ("who won the football league?", False),
    ]


async def test_a_chinese_request_finds_english_passages(make_desk):
    summary = await make_desk().summarize("潮汐发电试点的造价是多少？", DOCUMENTS)
    assert "$48 million" in summary.findings[0].quote


@pytest.mark.parametrize("models", [{}, NO_MODELS])
async def test_off_topic_sources_give_nothing_but_keep_their_near_misses(make_desk, models):
    summary = await make_desk(**models).summarize("Who won the 2018 World Cup?", DOCUMENTS)
    assert (summary.findings, summary.brief) == ([], "Not found in the sources.")
    assert summary.selection().dropped


async def test_a_request_with_no_subject_gets_an_overview_of_every_source(make_desk):
    summary = await make_desk().summarize("请总结一下要点", DOCUMENTS)
    assert {finding.document_id for finding in summary.findings} == {d.id for d in DOCUMENTS}


async def test_with_no_model_to_be_had_the_run_completes_on_keywords_and_says_so(make_desk, web):
    absent = {"model": "example/absent"}
    desk = make_desk(embedding=absent, rerank=absent, downloads={"mirror": web.url})
    summary = await desk.summarize(REQUEST, DOCUMENTS)
    assert "$48 million" in summary.brief
    assert summary.findings[0].rerank_score is None
    [problem] = summary.problems
    assert (problem.kind, "mirror" in problem.message) == (Cause.MODEL_UNAVAILABLE, True)


async def test_a_finding_arrives_before_the_slowest_page_and_every_source_ends_somewhere(
    make_desk, web
):
    events = []

    def slow(_):
        while not any(event.kind == "finding" for event in events) and not web.closing.wait(0.01):
            pass
        return Reply("", 404)

    urls = [web.serve("/slow", slow), web.serve("/fast", article("Pilot", STORY, STORY[::-1]))]
    summary = await make_desk(**NO_MODELS).summarize(
        "tidal pilot cost", urls, on_event=events.append
    )
    assert {o.source: o.state for o in summary.outcomes} == {urls[0]: "failed", urls[1]: "used"}
    assert [problem.kind for problem in summary.problems] != [Cause.TIMEOUT]
    assert {event.kind for event in events} == {"status", "finding", "citation", "problem"}
    assert {"read", "chunk", "map", "reduce"} <= {event.stage for event in events}


async def test_copies_are_one_finding_but_a_different_figure_stays(make_desk):
    texts = [STORY, STORY, f"{STORY} ", STORY.replace("48", "84")]
    documents = [Document(url=f"https://{n}.example/", text=text) for n, text in enumerate(texts)]
    summary = await make_desk(**NO_MODELS).summarize("tidal pilot cost", documents)
    assert sorted(len(finding.also_in) for finding in summary.findings) == [0, 2]


async def test_a_row_deep_in_a_table_comes_with_its_header(make_desk):
    header = "| Port | Range in metres |\n|---|---|"
    rows = [f"| Harbour {n} | {n % 7} |" for n in range(90)]
    rows[60] = "| Burntcoat | 16 |"
    table = Document(text="\n".join([header, *rows]))
    summary = await make_desk(**NO_MODELS).summarize("Burntcoat range", [table])
    assert (summary.findings[0].header, rows[60] in summary.findings[0].quote) == (header, True)
    assert summary.brief == "Port: Burntcoat; Range in metres: 16 [1]"


async def test_a_sentence_goes_with_its_last_citation_and_the_brief_can_be_rewritten(make_desk):
    desk = make_desk(**NO_MODELS)
    summary = await desk.summarize(REQUEST, DOCUMENTS)
    cost = next(finding for finding in summary.findings if "$48" in finding.quote)
    summary.marks[cost.id] = Mark(excluded=True)
    assert "$48" not in summary.brief + str(summary.rows())
    await desk.rewrite_brief(summary)
    assert not any(cost.id in sentence.finding_ids for sentence in summary.sentences)
    assert desk.history.load(summary.id).brief == summary.brief != ""


async def test_quotes_keep_to_the_cap_on_a_citation(make_desk):
    desk = make_desk(**NO_MODELS, limits={"citation_characters": 200})
    summary = await desk.summarize("tidal pilot cost", [Document(text=f"{STORY[:-1]} and " * 40)])
    assert 0 < max(len(finding.quote) for finding in summary.candidates) <= 200


async def test_a_rumour_that_the_page_denies_does_not_stand_alone_in_the_brief(make_desk):
    text = "网传潮汐发电试点已经被迫全面停工。经核实，上述消息不实。"
    text += "潮汐发电试点目前运行正常，没有停工。"
    summary = await make_desk(**NO_MODELS).summarize("潮汐发电试点停工", [Document(text=text)])
    assert "运行正常" in summary.brief and "被迫" not in summary.brief
    assert summary.findings[0].covers_aspects == ["潮汐发电试点停工"]


async def test_a_retelling_is_never_quoted(make_desk):
    retold = Document(url="https://example.org/", text=STORY, fidelity="retelling")
    summary = await make_desk(**NO_MODELS).summarize("tidal pilot cost", [retold])
    assert (summary.candidates, summary.outcomes[-1].state) == ([], "skipped")


async def test_retry_fetches_only_what_failed_and_a_follow_up_fetches_nothing(make_desk, web):
    birds = "Diving birds near the tidal pilot fell by 9% during construction, then recovered."
    urls = [
        web.serve("/a", article("Cost", STORY)),
        web.serve("/b", Reply("", 404), article("Birds", birds)),
    ]
    desk = make_desk(**NO_MODELS)
    again = await desk.retry(await desk.summarize("tidal pilot", urls))
    answer = await desk.follow_up(again, "What happened to diving birds?")
    assert "9%" in answer.brief
    assert sorted(request.path for request in web.requests) == ["/a", "/b", "/b"]


async def test_running_again_fetches_pages_anew_and_keeps_given_texts(make_desk, web):
    url = web.serve("/a", article("Cost", STORY), article("Cost", STORY.replace("48", "52")))
    desk = make_desk(**NO_MODELS)
    first = await desk.summarize("tidal pilot cost", [url, DOCUMENTS[2]])
    again = await desk.run_again(desk.history.load(first.id))
    assert "$52" in again.brief and "$48" not in again.brief
    assert DOCUMENTS[2].id in {document.id for document in again.documents}


async def test_a_pinned_finding_is_replayed_with_its_source(make_desk):
    desk = make_desk(**NO_MODELS)
    earlier = await desk.summarize("tidal pilot cost", DOCUMENTS[:1])
    pin = earlier.findings[0]
    later = await desk.summarize("diving birds", DOCUMENTS[1:], pinned=[(pin, DOCUMENTS[0])])
    assert pin.id in {finding.id for finding in later.findings}
    assert later.document(pin.document_id).text[pin.start : pin.end] == pin.quote


async def test_the_facts_table_gives_figures_and_dates_with_their_quotes(make_desk):
    text = "潮汐发电试点于2024年3月5日完工，总投资3.4亿元。"
    summary = await make_desk(**NO_MODELS).summarize("潮汐发电试点", [Document(text=text)])
    facts = [(row["fact"], row["value"], row["quote"]) for row in facts_table(summary)]
    assert facts == [("3.4亿元", "340000000", text), ("2024年3月5日", "2024-03-05", text)]


@pytest.mark.parametrize(
    ("request_", "sources", "named"),
    [("x" * 4001, DOCUMENTS, "4000"), ("tides", [], "at least one")],
)
async def test_bad_input_is_refused_with_its_reason(make_desk, request_, sources, named):
    with pytest.raises(SiftdeskError, match=named):
        await make_desk().summarize(request_, sources)
