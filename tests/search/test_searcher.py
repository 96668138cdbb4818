import asyncio
import re
import time

import pytest

from core.errors import SiftdeskError
from core.library.collections import Collections
from core.library.indexing import add_sources, update
from core.messages import translate
from core.search.evidence import read_hits
from core.search.result import Found
from core.search.searcher import collect_hits
from core.types import Document
from tests.support.isolation import NO_MODELS
from tests.support.providers import KEY, TIDES, WAVES, Item
from tests.support.web import Reply, article, completion

HANGS, FAILS = Reply(fault="stall"), Reply("Down", 500)
MEMO = Document(
    title="Memo", text="Our tidal power pilot in Wenling is called Heron.", private=False
)


def fates(run):
    return {o.source: o.state for o in run.outcomes if o.stage == "search"}


@pytest.fixture
async def memo(services_with, report):
    services = services_with()
    collection = Collections(services).create("Notes", {"category": "energy"})
    await add_sources(collection, [MEMO], services, report)


@pytest.fixture
def later(monkeypatch):
    """later(hours) moves the clock that dates cached replies."""
    now = time.time
    return lambda hours: monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)


async def test_repeats_merge_and_every_provider_is_accounted_for(providers, find):
    tracked = TIDES._replace(url="http://m.example.org/tides?utm_source=x", text="Short.")
    providers.serve("searxng", [WAVES, tracked, Item("https://bing.com/aclick?1", "Buy now")])
    providers.serve("tavily", [TIDES])
    providers.serve("serper", FAILS)
    providers.serve("brave", HANGS)
    found = await find(types=["web"], timeout=1.5)

    assert [(hit.url, hit.snippet, hit.providers) for hit in found.hits] == [
        (TIDES.url, TIDES.text, ["searxng", "tavily"]),
        (WAVES.url, WAVES.text, ["searxng"]),
    ]
    assert fates(found) == {
        "searxng": "used",
        "tavily": "used",
        "serper": "failed",
        "brave": "failed",
    }
    assert {p.source: p.kind for p in found.problems} == {
        "serper": "http_error",
        "brave": "timeout",
    }
    assert [o.reason for o in found.outcomes if o.stage == "screen"] == ["It is an advert."]
    assert Found.model_validate_json(found.model_dump_json()).rows() == found.rows()


async def test_hits_appear_while_another_provider_hangs_and_outlive_a_cancel(providers, make_desk):
    providers.serve("searxng", [TIDES])
    providers.serve("brave", HANGS)
    desk, seen = make_desk(providers=providers.settings, **NO_MODELS), asyncio.Queue()
    job = asyncio.create_task(desk.search("tides", on_event=seen.put_nowait))
    while (event := await seen.get()).kind != "finding":
        pass
    job.cancel()
    await asyncio.wait([job])
    stopped = desk.history.load(event.run_id)
    assert (stopped.state, [hit.url for hit in stopped.hits]) == ("cancelled", [TIDES.url])


async def test_first_success_passes_over_failures_and_empty_lists(providers, find, memo):
    providers.serve("searxng", [])
    providers.serve("serper", FAILS)
    providers.serve("tavily", lambda _: time.sleep(0.3) or {"results": [TIDES._asdict()]})
    providers.serve("brave", HANGS)
    found = await find(mode="first")
    assert {hit.title for hit in found.hits} == {"Tides", "Memo"}
    assert (fates(found)["brave"], [p.source for p in found.problems]) == ("skipped", ["serper"])


@pytest.mark.parametrize("trouble", [FAILS, HANGS])
async def test_a_backup_takes_over_and_the_breaker_rests_the_failing_provider(
    trouble, providers, find, services_with
):
    providers.serve("searxng", trouble, timeout=0.3)
    providers.serve("tavily", [TIDES])
    services = services_with(search={"engines": 1}, network={"retries": int(trouble is HANGS)})
    runs = [await find(f"tide {n}", services, types=["web"]) for n in range(4)]
    assert all(fates(run) == {"searxng": "failed", "tavily": "used"} for run in runs)
    assert (runs[-1].problems[0].kind, len(providers.received("searxng"))) == ("suspended", 3)


async def test_a_backup_is_not_paid_while_another_engine_has_hits(providers, find):
    providers.serve("searxng", FAILS)
    providers.serve("tavily", [TIDES])
    providers.serve("bocha", [WAVES])
    assert ((await find()).route.backups, providers.received("bocha")) == (["bocha"], [])


async def test_backups_take_over_in_turn(providers, find):
    providers.serve("tavily", FAILS)
    providers.serve("bocha", FAILS)
    providers.serve("kimi", [TIDES])
    found = await find(types=["web"])
    assert fates(found) == {"tavily": "failed", "bocha": "failed", "kimi": "used"}


async def test_saved_sites_and_synonyms_shape_the_query_and_the_hits(
    providers, find, services_with
):
    providers.serve("searxng", [TIDES, WAVES])
    saved = {"include_sites": ["example.net"], "synonyms": ["tidal power = 潮汐能"]}
    found = await find(services=services_with(search=saved), types=["web"])
    assert found.sent == {"searxng": "tidal power 潮汐能 site:example.net"}
    assert [hit.url for hit in found.hits] == [WAVES.url]


async def test_a_repeat_calls_nobody_and_ranks_nothing(providers, find, services_with, monkeypatch):
    providers.serve("searxng", [TIDES, WAVES])
    first = await find()
    monkeypatch.delattr("core.search.scoring.Ranker")
    services = services_with()  # a new process would have only the disk
    assert (await find(services=services)).hits == first.hits
    assert len(providers.received("searxng")) == 1
    assert services.calls.health().set_index("service").cache_hits["SearXNG"] == 1


@pytest.mark.parametrize(
    ("settings", "config", "options"),
    [
        ({"search": {"exclude_sites": ["example.com"]}}, {}, {}),
        ({"search": {"synonyms": ["power = energy"]}}, {}, {}),
        ({}, {"api_key": "another-key"}, {}),
        ({}, {}, {"top_k": 15}),
        ({}, {}, {"filters": {"since": "2020-01-01"}}),
    ],
)
async def test_a_change_is_never_served_from_the_cache(
    settings, config, options, providers, find, services_with
):
    providers.serve("tavily", [TIDES])
    await find()
    providers.serve("tavily", [WAVES], **config)
    assert (await find(services=services_with(**settings), **options)).hits[0].url == WAVES.url


async def test_news_goes_stale_sooner_than_the_rest(providers, find, later):
    providers.serve("searxng", [TIDES], [TIDES], [WAVES])
    queries = "tides", "latest tides"
    for hours, expected in ((0, "Tides Tides"), (2, "Tides Waves"), (25, "Waves Waves")):
        later(hours)
        assert [(await find(query)).hits[0].title for query in queries] == expected.split()


async def test_with_every_provider_down_old_hits_and_the_library_remain(
    providers, find, later, memo
):
    providers.serve("searxng", [TIDES], FAILS, [WAVES])
    assert all(hit.cached_at is None for hit in (await find()).hits)
    later(72)
    found = await find()
    assert {hit.title: bool(hit.cached_at) for hit in found.hits} == {"Tides": True, "Memo": False}
    assert (found.is_down, found.answers, fates(found)["searxng"]) == (True, [], "failed")
    assert (await find(types=["web"])).hits[0].title == "Waves"  # the failure was not cached


async def test_the_library_stands_in_for_a_web_search_only_while_the_web_is_down(
    providers, find, memo
):
    providers.serve("searxng", FAILS, FAILS, [])
    assert [hit.title for hit in (await find(types=["web"])).hits] == ["Memo"]
    assert (await find(types=["web"], local_fallback=False)).hits == []
    assert (await find(types=["web"])).hits == []


async def test_the_chat_model_answers_only_on_request(providers, web, find, services_with):
    providers.serve("searxng", FAILS)
    web.serve("/chat/completions", completion({"answer": "Twice a day."}))
    services = services_with(chat={"base_url": web.url, "model": "m"})
    assert (await find(services=services)).answers == []
    found = await find(services=services, ask_model=True)
    assert found.prose() == ["Answer of m, a model, with no sources: Twice a day."]


async def test_with_no_provider_the_search_says_it_could_not_look(find):
    assert [problem.source for problem in (await find()).problems] == ["web"]


@pytest.mark.parametrize(
    ("query", "options", "words"),
    [
        ("  ", {}, "Type a request"),
        ("x" * 4001, {}, "limit of 4000"),
        ("x", {"top_k": 0}, "top_k"),
        ("x", {"mode": "fast"}, "'all', 'first'"),
        ("x", {"filters": {"site": "a.org"}}, "filters.site"),
        ("x", {"filters": {"include_sites": ["two words"]}}, "not a site"),
        ("x", {"filters": {"since": "2026-02-01", "until": "2026-01-01"}}, "after the last"),
    ],
)
async def test_bad_input_is_refused_by_name(query, options, words, find):
    with pytest.raises(SiftdeskError, match=words):
        await find(query, **options)


async def test_a_key_echoed_in_an_error_reaches_no_result(providers, find):
    providers.serve("tavily", Reply({"detail": f"No good: {KEY}"}, 400))
    found = await find()
    assert "No good" in found.problems[0].message
    assert KEY not in found.model_dump_json()


async def test_a_private_query_is_masked(providers, services_with, report):
    providers.serve("searxng", [TIDES])
    providers.serve("wikipedia", [])
    await collect_hits("li@example.com 13812345678 tides", services_with(), report, private=True)
    assert providers.received("searxng")[0].query["q"] == "[email] [phone] tides"
    assert providers.received("wikipedia")[0].query["gsrsearch"] == "email phone tides"


async def test_library_hits_stay_here_and_become_private(
    providers, web, find, services_with, memo, report
):
    providers.serve("searxng", [])
    found = await find(filters={"metadata": {"category": "energy"}})
    [document] = [d async for d in read_hits(found.hits, services_with(), report)]
    assert (document.text, document.fidelity, document.private) == (MEMO.text, "full", True)
    assert not any("Heron" in f"{request.target}{request.body}" for request in web.requests)
    assert not (await find(filters={"metadata": {"category": "law"}})).hits


async def test_a_project_hit_has_its_file_and_line(tmp_path, find, services_with, report):
    (folder := tmp_path / "project").mkdir()
    (folder / "pump.py").write_text("\n\ndef tidal_power(head):\n    return 9.8 * head\n", "utf-8")
    services = services_with()
    await update(Collections(services).add_project(folder), services, report)
    [hit] = (await find(types=["project"])).hits
    assert (hit.source_type, hit.label) == ("project", "pump.py:3")
    [document] = [d async for d in read_hits([hit], services, report)]
    assert (document.fidelity, report.ledger.problems) == ("full", [])


async def test_an_earlier_runs_finding_is_a_hit_until_the_run_is_deleted(make_desk, report):
    desk = make_desk(**NO_MODELS)
    earlier = await desk.summarize("tidal power pilot", [MEMO])
    [hit] = (await desk.search("tidal power pilot", types=["experience"])).hits
    [whole] = [d async for d in read_hits([hit], desk.services, report)]
    await desk.history.delete(earlier.id)
    [remnant] = [d async for d in read_hits([hit], desk.services, report)]
    assert (hit.snippet, whole.fidelity, whole.private) == (MEMO.text, "full", True)
    assert (remnant.fidelity, report.ledger.problems[0].kind) == ("snippet", "not_found")


async def test_an_unreadable_page_leaves_its_snippet(providers, web, find, services_with, report):
    text = "Tidal power stations hold back the flood and let it out through turbines. " * 4
    pages = [
        TIDES._replace(url=web.serve("/moved", Reply("", 302, {"Location": "/page"}))),
        WAVES._replace(url=web.serve("/gone", Reply("", 404))),
        Item(web.serve("/bare", Reply("", 404)), "No snippet"),
    ]
    web.serve("/page", article("Tides", text))
    providers.serve("searxng", pages)
    page, snippet = [d async for d in read_hits((await find()).hits, services_with(), report)]
    assert (page.fidelity, str(page.published), page.published_from) == (
        "full",
        TIDES.date,
        "provider",
    )
    assert (snippet.fidelity, snippet.text, snippet.private) == ("snippet", WAVES.text, False)
    assert (report.ledger.documents, len(report.ledger.problems)) == ([page, snippet], 2)


async def test_the_models_rank_across_languages_and_drop_weak_matches(providers, make_desk, report):
    chinese = Item(
        "https://example.cn/a", "潮汐发电", "潮汐发电利用涨潮和落潮的水位差推动水轮机发电。"
    )
    football = Item(
        "https://example.com/b", "Late winner", "The striker scored in the last minute."
    )
    providers.serve("searxng", [football, chinese])
    desk = make_desk(providers=providers.settings)
    recipe = Document(title="Soup", text="Simmer the leeks in butter for ten minutes.")
    await add_sources(Collections(desk.services).create("Notes"), [recipe], desk.services, report)
    found = await desk.search("How does tidal power generate electricity?")
    assert [hit.url for hit in found.hits] == [chinese.url, football.url]
    assert found.hits[0].rerank_score > 0.5 > found.hits[1].rerank_score
    assert [o.source for o in found.outcomes if "weak match" in o.reason] == ["Soup"]


async def test_a_query_goes_only_where_the_analyst_said_to_look(providers, find, web):
    providers.serve("searxng", [TIDES])
    with pytest.raises(SiftdeskError, match="at least one place"):
        await find(types=[])
    [problem] = (await find(types=["knowledge"], providers=["searxng"])).problems
    assert "SearXNG was not asked" in problem.message
    assert not web.requests


async def test_a_provider_is_an_id_to_programs_and_a_title_to_analysts(providers, find):
    providers.serve("bocha", Reply("", 401))
    stored = (await find(providers=["bocha"])).model_dump_json(round_trip=True)
    found = Found.model_validate_json(stored)
    [problem] = found.problems
    assert (problem.source, translate(problem.source, "en")) == ("bocha", "Bocha")
    texts = (problem.source, problem.message, found.route.chosen[0].reason)
    assert not re.search("[a-z]", " ".join(translate(text, "zh") for text in texts))
