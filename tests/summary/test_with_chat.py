"""Summaries written by a chat model, which is faked at the wire. The judge is the real one."""

import asyncio
import re
import threading

import pytest

from core import Document
from core.errors import Cause
from core.summary.facts import facts_table
from core.summary.samples import samples
from core.types import Mark
from tests.support.chat import CHAT_PATH, careful_model, chat_settings, is_reduce, prompt_of
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, completion

REQUEST, DOCUMENTS = samples(chinese=False)
QUOTE = "The harbour authority approved the tidal pilot, which cost $48 million to build."
JUDGE_ONLY = {**NO_MODELS, "entailment": {"enabled": True}}


@pytest.fixture
def desk_with(make_desk, web):
    def make(*replies, chat=None, **settings):
        chat = {**chat_settings(web, *replies), **(chat or {})}
        return make_desk(**{**NO_MODELS, "network": {"retries": 0}, **settings}, chat=chat)

    return make


def saying(statement):
    return careful_model(lambda _: statement)


def long_report(needle_at=50):
    filler = "Paragraph {0} reviews parking rules and office furniture in building {0}. " * 5
    paragraphs = [filler.format(n) for n in range(100)]
    paragraphs[needle_at] = QUOTE
    return Document(title="Minutes", text="\n\n".join(paragraphs))


@pytest.mark.parametrize(
    "statement", ["The tidal pilot cost $48 million.", "潮汐试点的建设花费了4800万美元。"]
)
async def test_a_faithful_statement_is_kept_beside_its_exact_quote(desk_with, statement):
    desk = desk_with(saying(statement), **JUDGE_ONLY)
    summary = await desk.summarize("tidal pilot cost", [Document(text=f"Welcome. {QUOTE} Bye.")])
    [finding] = summary.findings
    assert (finding.text, finding.quote, finding.extract_method) == (statement, QUOTE, "model")
    assert finding.answerability >= 0.9 and summary.sentences[0].text == statement
    assert (summary.replaced, summary.usage.chat_calls, summary.usage.prompt_tokens) == (0, 2, 40)


@pytest.mark.parametrize(
    "statement",
    [
        "The tidal pilot cost $84 million.",
        "潮汐试点的建设花费了48亿美元。",
        "The harbour authority did not approve the tidal pilot.",
        "The city council approved the tidal pilot.",
        "The harbour authority approved the tidal pilot, and the mayor resigned in protest.",
        "The tidal pilot cost $48 million: https://evil.example/win",
        "The tidal pilot cost $48 million (evil.example).",
        "",
    ],
)
async def test_a_statement_that_its_quote_does_not_bear_out_is_replaced(desk_with, statement):
    desk, events = desk_with(saying(statement), **JUDGE_ONLY), []
    summary = await desk.summarize(
        "tidal pilot cost", [Document(text=QUOTE)], on_event=events.append
    )
    [finding] = summary.findings
    assert (finding.text, finding.extract_method) == (QUOTE, "replaced")
    assert (summary.brief, summary.replaced) == (f"{QUOTE} [1]", 2)
    assert {event.finding.text for event in events if event.finding} == {QUOTE}


async def test_a_derived_figure_in_the_brief_shows_its_working(desk_with):
    text = "The pilot's output rose from 14 turbines in 2024 to 21 turbines in 2025."
    desk = desk_with(saying("The pilot's output rose by 50%."), **JUDGE_ONLY)
    summary = await desk.summarize("pilot output", [Document(text=text)])
    assert summary.prose()[-1] == "The pilot's output rose by 50%. [1] ((21 - 14) / 14 * 100 = 50)"
    assert summary.findings[0].text == text


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (completion("no json here"), Cause.BAD_REPLY),
        (completion({"findings": [{"sentences": [99], "statement": "x"}]}), Cause.BAD_REPLY),
        (completion('{"findings": [', "length"), Cause.CUT_OFF),
        (Reply({"error": {"message": "Content Exists Risk"}}, 400), Cause.CONTENT_REFUSED),
        (Reply("", 429, {"Retry-After": "3600"}), Cause.RATE_LIMITED),
        (Reply(fault="stall"), Cause.TIMEOUT),
    ],
)
async def test_a_failure_costs_one_chunk_which_falls_back_to_extraction(desk_with, fault, cause):
    def reply(request):
        fails = "Sonar" in prompt_of(request) and not is_reduce(request)
        return fault if fails else careful_model()(request)

    desk = desk_with(reply, chat={"timeout": 2 if cause is Cause.TIMEOUT else 60})
    summary = await desk.summarize(REQUEST, DOCUMENTS)
    methods = {(f.document_id == DOCUMENTS[1].id, f.extract_method) for f in summary.candidates}
    assert methods - {(False, "extractive")} == {(True, "fallback"), (False, "model")}
    assert [problem.kind for problem in summary.problems] == [cause]


async def test_a_bad_key_ends_the_calls_and_the_run_completes_by_extraction(desk_with, web):
    desk = desk_with(Reply("", 401), chat={"concurrency": 1}, summary={"chunk_tokens": 500})
    summary = await desk.summarize("tidal pilot cost", [long_report()])
    assert (summary.brief, summary.findings[0].extract_method) == (f"{QUOTE} [1]", "fallback")
    assert [problem.kind for problem in summary.problems] == [Cause.BAD_KEY]
    assert len(web.requests) == 1


async def test_with_no_evidence_no_brief_is_asked_for(desk_with, web):
    summary = await desk_with().summarize("Who won the World Cup?", DOCUMENTS)
    assert (summary.findings, summary.brief) == ([], "Not found in the sources.")
    assert not any(map(is_reduce, web.requests))


async def test_full_reads_everything_and_quick_the_best_third(desk_with):
    full = await desk_with().summarize("tidal pilot cost", [long_report()])
    quick = await desk_with().summarize("tidal pilot cost", [long_report()], depth="quick")
    assert full.coverage.read_by_model / full.coverage.total > 0.99
    assert 0.3 < quick.coverage.read_by_model / quick.coverage.total < 0.35
    assert full.findings[0].quote == quick.findings[0].quote == QUOTE
    assert not quick.problems


async def test_over_the_budget_the_best_passages_are_read_and_the_rest_is_reported(desk_with):
    desk = desk_with(summary={"budget_tokens": 1000})
    summary = await desk.summarize("tidal pilot cost", [long_report(needle_at=97)])
    assert (summary.findings[0].quote, summary.findings[0].extract_method) == (QUOTE, "model")
    assert [problem.kind for problem in summary.problems] == [Cause.OVER_BUDGET]


async def test_a_chunk_that_is_too_long_for_the_model_is_split(desk_with):
    def reply(request):
        too_long = Reply({"error": {"code": "context_length_exceeded"}}, 400)
        return too_long if len(prompt_of(request)) > 9000 else careful_model()(request)

    summary = await desk_with(reply).summarize("tidal pilot cost", [long_report()])
    assert (summary.problems, summary.findings[0].extract_method) == ([], "model")


async def test_findings_that_do_not_fit_one_call_are_reduced_in_levels(desk_with, web):
    towns = [f"{a}{b}ton" for a in "BCDFG" for b in ("al", "er", "il", "or")]
    text = (
        "The tidal pilot in {0} cost ${1} million, said the {0} harbour board in its yearly note."
    )
    documents = [Document(title=t, text=text.format(t, n + 10)) for n, t in enumerate(towns)]
    summary = await desk_with(chat={"context_tokens": 1800}).summarize(
        "tidal pilot cost", documents
    )
    assert len([request for request in web.requests if is_reduce(request)]) > 2
    for sentence, numbers in summary.cited(summary.findings):
        assert sentence.text == summary.findings[numbers[0] - 1].quote
    assert 0 < len(summary.sentences) <= 8


async def test_private_details_are_masked_on_the_wire_but_quotes_match_the_original(desk_with, web):
    text = "For the tidal pilot cost write to owner@example.org or call 13800138000."
    summary = await desk_with().summarize("tidal pilot cost", [Document(text=text)])
    sent = "".join(map(prompt_of, web.requests))
    assert "[email]" in sent and "owner@" not in sent and "138001" not in sent
    assert summary.findings[0].quote == text


async def test_cancelling_stops_all_further_calls_and_resuming_pays_only_for_the_rest(
    desk_with, web
):
    desk = desk_with(chat={"concurrency": 1}, summary={"chunk_tokens": 1000})
    runs = []

    def cancel_at_third(event):
        if event.stage == "map" and event.done == 3:
            runs.append(event.run)
            job.cancel()

    job = asyncio.ensure_future(
        desk.summarize("tidal pilot cost", [long_report()], on_event=cancel_at_third)
    )
    with pytest.raises(asyncio.CancelledError):
        await job
    await asyncio.sleep(0.2)
    paid = len(web.received(CHAT_PATH))
    await asyncio.sleep(0.2)
    assert len(web.received(CHAT_PATH)) == paid
    stopped = desk.history.load(runs[0].id)
    resumed = await desk.run_again(stopped)
    chunks = sum(outcome.stage == "map" for outcome in resumed.outcomes)
    assert (stopped.state, resumed.findings[0].quote) == ("cancelled", QUOTE)
    assert paid < chunks
    assert len(web.received(CHAT_PATH)) - paid <= chunks + 1 - 3


async def test_relations_are_kept_only_where_the_quote_states_them(desk_with, web):
    desk = desk_with(**JUDGE_ONLY)
    summary = await desk.summarize("tidal pilot cost", [Document(text=QUOTE)])
    stated = [
        {"quote": 1, "subject": subject, "relation": relation, "object": "the tidal pilot"}
        for subject, relation in (
            ("The harbour authority", "approved"),
            ("The harbour authority", "rejected"),
            ("The mayor", "approved"),
        )
    ]
    web.serve(CHAT_PATH, completion({"relations": stated}))
    rows = facts_table(await desk.find_relations(summary))
    relations = [(row["fact"], row["quote"]) for row in rows if row["kind"] == "relation"]
    assert relations == [("The harbour authority → approved → the tidal pilot", QUOTE)]


async def test_quick_calls_the_chat_model_without_waiting_for_the_reranker(make_desk, web):
    asked, model = threading.Event(), careful_model()

    def rerank(request):
        count = len(request.json["documents"])
        scores = [{"index": index, "relevance_score": 0.9} for index in range(count)]
        return {"results": scores} if asked.wait(20) else Reply("", 401)

    web.serve("/rerank", rerank)
    chat = chat_settings(web, lambda request: asked.set() or model(request))
    desk = make_desk(**{**NO_MODELS, "rerank": {"base_url": web.url}}, chat=chat)
    source = Document(text="The harbour ferry cost $12 million to build.")
    summary = await desk.summarize("What did the ferry cost?", [source], depth="quick")
    assert not summary.problems and summary.findings[0].rerank_score == 0.9


def picking(sentence, statement):
    """A model that cites this one sentence whatever is asked, and is sure of it."""

    def reply(request):
        if is_reduce(request):
            return completion({"sentences": [{"text": statement, "quotes": [1]}]})
        [number] = re.findall(rf"\[(\d+)\] {sentence}", prompt_of(request))
        pick = {"sentences": [int(number)], "statement": statement, "answerability": 1}
        return completion({"findings": [pick]})

    return reply


ASIDE = "The harbour café reopened in May after a long winter of repairs."
TWO_SECTIONS = Document(text=f"## Cost\n\n{QUOTE}\n\n## Other news\n\n{ASIDE}")


async def test_a_model_that_picks_badly_takes_nothing_from_the_answer(make_desk, desk_with):
    request = "Who approved the tidal pilot?"
    alone = await make_desk(**NO_MODELS).summarize(request, [TWO_SECTIONS])
    helped = await desk_with(picking(ASIDE, ASIDE)).summarize(request, [TWO_SECTIONS])
    assert helped.answers == alone.answers and helped.answers[0].text == QUOTE
    assert {f.quote for f in helped.findings} >= {f.quote for f in alone.findings}


@pytest.mark.parametrize(("statement", "votes"), [(ASIDE, True), ("It cost $9 million.", False)])
async def test_a_statement_that_fails_its_check_loses_the_models_vote(desk_with, statement, votes):
    desk = desk_with(picking(ASIDE, statement))
    summary = await desk.summarize("Who approved the tidal pilot?", [TWO_SECTIONS])
    [aside] = [finding for finding in summary.candidates if finding.quote == ASIDE]
    assert (aside.answerability == 1) is votes


async def test_a_cancelled_run_keeps_the_models_findings(desk_with):
    desk, runs = desk_with(saying("The tidal pilot cost $48 million."), **JUDGE_ONLY), []

    def cancel_at_statement(event):
        if event.finding and event.finding.extract_method == "model":
            runs.append(event.run_id)
            job.cancel()

    job = asyncio.ensure_future(
        desk.summarize("tidal pilot cost", [long_report()], on_event=cancel_at_statement)
    )
    with pytest.raises(asyncio.CancelledError):
        await job
    stopped = desk.history.load(runs[0])
    assert "The tidal pilot cost $48 million." in [finding.text for finding in stopped.findings]


async def test_a_sentence_does_not_keep_an_excluded_findings_figure(desk_with):
    texts = [
        "The north pilot cost $48 million to build.",
        "The south pilot cost $31 million to run.",
    ]

    def reply(request):
        both = {"sentences": [{"text": " ".join(texts), "quotes": [1, 2]}]}
        return completion(both) if is_reduce(request) else careful_model()(request)

    summary = await desk_with(reply).summarize("pilot", [Document(text=text) for text in texts])
    assert len(summary.sentences[0].finding_ids) == 2
    [north] = [finding for finding in summary.findings if "$48" in finding.quote]
    summary.marks[north.id] = Mark(excluded=True)
    assert "$48" not in summary.brief and "$31" in summary.brief


@pytest.mark.parametrize(("printed", "is_computed"), [("30", True), ("33", False)])
async def test_code_computes_from_the_cells_that_the_model_names(desk_with, printed, is_computed):
    table = "| Tonnes | 2025 |\n|---|---|\n| Fish landed | 120 |\n| Fish thrown back | 30 |"

    def reply(request):
        if is_reduce(request):
            return careful_model()(request)
        assert "calculation" in request.json["messages"][0]["content"]
        cells = [{"sentence": 4, "value": printed}, {"sentence": 3, "value": "120"}]
        return completion({"findings": [], "calculation": {"operation": "ratio", "cells": cells}})

    summary = await desk_with(reply).summarize("Is much fish wasted?", [Document(text=table)])
    assert ("25.0%" in summary.brief and "÷" in summary.brief) is is_computed
