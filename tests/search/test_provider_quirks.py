"""Where one service's contract differs from the others'."""

import hashlib
import hmac
import json
from datetime import date, timedelta
from time import monotonic

import pytest

from core.errors import SiftdeskError
from core.search.probe import probe
from tests.support import providers as wire
from tests.support.providers import KEY, TIDES, Item
from tests.support.web import Reply, completion

FILTERS = {
    "since": "2026-01-01",
    "until": "2026-04-01",
    "include_sites": ["https://www.example.org/x", "example.net"],
    "exclude_sites": ["spam.example"],
}
SITES = ["example.org", "example.net"]
WITH_OPERATORS = "What is tidal power? site:example.org OR site:example.net"


def many(count, start=0):
    return [Item(f"https://example.org/{n}", f"Tide {n}") for n in range(start, start + count)]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "bocha": {
            "freshness": "2026-01-01..2026-04-01",
            "include": "example.org|example.net",
            "exclude": "spam.example",
            "summary": True,
            "count": 50,
        },
        "langsearch": {"includeDomains": SITES, "excludeDomains": ["spam.example"], "count": 50},
        "tavily": {"start_date": "2026-01-01", "include_domains": SITES, "max_results": 20},
        "serper": {"q": WITH_OPERATORS, "num": None},
        "brave": {
            "q": WITH_OPERATORS,
            "freshness": "2026-01-01to2026-04-01",
            "count": "20",
            "text_decorations": "false",
        },
        "searxng": {"q": WITH_OPERATORS, "format": "json"},
        "wikipedia": {"gsrsearch": "tidal power", "gsrlimit": "20", "exintro": "1"},
        "arxiv": {
            "search_query": "all:tidal AND all:power AND "
            "submittedDate:[202601010000 TO 202604012359]"
        },
        "openalex": {
            "search": "tidal power",
            "per_page": "100",
            "filter": "from_publication_date:2026-01-01,to_publication_date:2026-04-01",
        },
        "europepmc": {
            "query": "tidal power AND FIRST_PDATE:[2026-01-01 TO 2026-04-01]",
            "resultType": "core",
        },
        "grok": {
            "tools": [{"type": "web_search", "filters": {"allowed_domains": SITES}}],
            "store": False,
        },
        "perplexity": {
            "tools": [{"type": "web_search", "filters": {"search_domain_filter": SITES}}]
        },
        "openrouter": {
            "tools": [{"type": "openrouter:web_search", "parameters": {"allowed_domains": SITES}}]
        },
    }.items(),
)
async def test_filters_and_counts_go_out_in_the_services_own_form(name, expected, providers, find):
    providers.serve(name, [])
    await find("What is tidal power?", providers=[name], filters=FILTERS, top_k=150)
    [request] = providers.received(name)
    sent = request.json if request.body else request.query
    assert {field: sent.get(field) for field in expected} == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "brave": {"search_lang": "zh-hans"},
        "serper": {"hl": "zh-cn", "tbs": "qdr:w"},
        "searxng": {"language": "zh-CN", "time_range": "week"},
        "ddgs": {"region": "cn-zh", "timelimit": "w"},
        "bocha_ai": {"freshness": "oneWeek"},
        "wikipedia": {"variant": "zh-cn", "gsrsearch": "潮汐发电"},
    }.items(),
)
async def test_a_chinese_query_on_the_last_few_days(name, expected, providers, find):
    providers.serve(name, [])
    since = date.today() - timedelta(3)
    await find("什么是潮汐发电？", providers=[name], filters={"since": since})
    [request] = providers.received(name)
    sent = request.json if request.body else request.query
    assert {field: sent.get(field) for field in expected} == expected


@pytest.mark.parametrize(("name", "field"), [("tavily", "query"), ("brave", "q")])
@pytest.mark.parametrize("query", ["barrage " * 200, "ebb " * 90, "潮汐" * 400])
async def test_a_long_query_is_shortened_and_shown(name, field, query, providers, find):
    providers.serve(name, [])
    found = await find(query, providers=[name], filters={"include_sites": SITES})
    [request] = providers.received(name)
    sent = (request.json if request.body else request.query)[field]
    assert 200 < len(sent) <= 400
    assert name == "tavily" or (len(sent.split()) <= 50 and sent.endswith("site:example.net"))
    assert found.sent == {name: sent}
    assert sent in found.outcomes[0].reason


async def test_brave_is_paced_across_queries(providers, find, services_with):
    arrivals = []
    providers.serve("brave", lambda _: arrivals.append(monotonic()) or wire.brave([]), per_second=5)
    services = services_with()
    for query in ("ebb", "flood", "neap"):
        await find(query, services)
    assert arrivals[-1] - arrivals[0] > 0.2  # a slow machine only widens the gap


async def test_brave_pages_by_number_and_loses_its_markup(providers, find):
    marked = TIDES._replace(text="<strong>Tidal</strong> R&amp;D, where x < 3")
    providers.serve("brave", wire.brave([marked, *many(19)], True), wire.brave(many(20, 20), True))
    found = await find(top_k=30)
    assert [request.query["offset"] for request in providers.received("brave")] == ["0", "1"]
    assert (len(found.hits), found.hits[0].snippet) == (30, "Tidal R&D, where x < 3")


async def test_serper_pays_for_a_second_page_only_when_more_than_ten_are_wanted(providers, find):
    providers.serve("serper", many(9), many(10), many(10, 10))
    await find()
    assert len((await find(top_k=20)).hits) == 20
    assert [request.json["page"] for request in providers.received("serper")] == [1, 1, 2]


async def test_serper_gets_plain_words_when_a_free_account_refuses_operators(providers, find):
    refusal = Reply({"message": "Query pattern not allowed for free accounts"}, 400)
    providers.serve("serper", refusal, [TIDES])
    found = await find('"tidal power"', filters={"include_sites": SITES})
    assert (found.sent["serper"], len(found.hits), found.problems) == ("tidal power", 1, [])


async def test_a_failed_later_page_keeps_the_first_but_is_not_cached(providers, find):
    providers.serve("searxng", many(10), Reply("", 500), many(10), many(10, 10))
    found = await find(top_k=20)
    assert (len(found.hits), found.problems[0].kind) == (10, "http_error")
    assert len((await find(top_k=20)).hits) == 20


async def test_bocha_reports_an_error_inside_http_200(providers, find):
    providers.serve("bocha", {"code": "403", "message": "You do not have enough money"})
    assert [problem.kind for problem in (await find()).problems] == ["no_balance"]


@pytest.mark.parametrize("data", [{}, {"webPages": None}, {"webPages": {"value": []}}])
async def test_bocha_has_three_ways_to_find_nothing(data, providers, find):
    providers.serve("bocha", {"code": 200, "data": data})
    found = await find()
    assert (found.hits, found.problems) == ([], [])


async def test_bocha_ai_gives_its_answer_and_both_forms_of_follow_up(providers, find):
    messages = [
        {"type": "source", "content_type": "baike_pro", "content": '[{"name": "词条"}]'},
        {"type": "source", "content_type": "webpage", "content": "{}"},
        {"type": "answer", "content_type": "text", "content": "一天两次。"},
        {"type": "follow_up", "content_type": "text", "content": '[ "成本呢？", "在哪里？"]'},
        {"type": "follow_up", "content_type": "text", "content": "何时建成？"},
    ]
    providers.serve("bocha_ai", wire.bocha_ai([TIDES], *messages))
    found = await find("潮汐能")
    [answer] = found.answers
    assert (answer.text, answer.links[0].url) == ("一天两次。", TIDES.url)
    assert found.follow_ups == ["成本呢？", "在哪里？", "何时建成？"]


async def test_bocha_ai_tells_a_missing_permission_from_a_bad_key(providers, find):
    body = json.dumps({"code": "401", "message": "无接口调用权限"})
    providers.serve("bocha_ai", Reply(body, 401))
    assert "may not use Bocha AI" in (await find()).problems[0].message


async def test_only_kimi_receives_the_context(providers, find):
    providers.serve("kimi", [TIDES])
    providers.serve("tavily", [TIDES])
    found = await find(providers=["kimi", "tavily"], context="for a Zhejiang utility")
    assert found.sent == {"kimi": "tidal power for a Zhejiang utility", "tavily": "tidal power"}
    assert providers.received("kimi")[0].json == {"text_query": found.sent["kimi"], "limit": 10}


async def test_kimi_takes_filters_at_its_other_endpoint(providers, web, find):
    providers.serve("kimi", [])
    item = {"url": TIDES.url, "title": "Tides", "snippet": "", "chunks": [{"text": "Ebb."}]}
    web.serve("/kimi/tools/search_pro", {"search_results": [item]})
    found = await find(filters=FILTERS)
    assert found.hits[0].snippet == "Ebb."
    assert web.requests[0].json["time_window"] == {"start": "2026-01-01", "end": "2026-04-01"}


async def test_searxng_without_json_names_the_setting_to_change(providers, services_with):
    providers.serve("searxng", Reply("<html>Forbidden</html>", 403), api_key="")
    with pytest.raises(SiftdeskError, match=r"Add json to search\.formats in its settings\.yml"):
        await probe("searxng", services_with())


async def test_searxng_with_silent_engines_could_not_look(providers, find):
    silent = {"unresponsive_engines": [["duckduckgo", "CAPTCHA"]]}
    providers.serve("searxng", wire.searxng([], **silent), wire.searxng([TIDES], **silent))
    assert "duckduckgo (CAPTCHA)" in (await find()).problems[0].message
    partial = await find()
    assert (len(partial.hits), partial.problems) == (1, [])
    assert any("CAPTCHA" in outcome.reason for outcome in partial.outcomes)


async def test_searxng_gets_no_commands(providers, find):
    providers.serve("searxng", [])
    assert (await find("!!g :fr tides <3 wow!")).sent["searxng"] == "g fr tides 3 wow!"


async def test_a_keyless_service_that_refuses_is_not_said_to_want_a_key(providers, find):
    providers.serve("europepmc", Reply(b"Not from this network", 403), api_key="")
    [problem] = (await find(providers=["europepmc"])).problems
    assert problem.kind == "forbidden" and "Not from this network" in problem.message


async def test_wikipedia_asks_for_a_contact_until_it_has_one(providers, find, services_with):
    providers.serve("wikipedia", [TIDES], api_key="")
    anonymous = services_with(network={"contact": ""})
    for _ in range(4):  # past the breaker's limit
        assert (await find(services=anonymous)).problems[0].kind == "needs_contact"
    assert (await find()).hits
    assert providers.received("wikipedia")[-1].headers["User-Agent"].endswith("(desk@example.org)")


async def test_arxiv_reports_its_error_entry(providers, find):
    providers.serve("arxiv", [Item("http://arxiv.org/api/errors#bad", "Error", "bad id")])
    found = await find(providers="arxiv")
    assert (found.hits, found.problems[0].message) == ([], "arXiv refused the query: bad id")


async def test_openalex_marks_a_retraction_and_allows_missing_fields(providers, find):
    work = {"id": "https://openalex.org/W1", "display_name": "Tides", "is_retracted": True}
    providers.serve("openalex", {"results": [work | dict.fromkeys(["doi", "primary_location"])]})
    [hit] = (await find("tide*?", providers="openalex")).hits
    assert (hit.url, hit.metadata) == (work["id"], {"status": "retracted"})
    assert providers.received("openalex")[0].query["search"] == "tide"


async def test_a_models_prose_is_capped_and_never_a_snippet(providers, find, services_with):
    notes = [{"url": TIDES.url, "title": "1"}, {"url": "javascript:alert(1)", "title": "2"}]
    text = f"Yes.[[1]]({TIDES.url}) " + "More. " * 100
    providers.serve("grok", wire.responses([], text, annotations=notes))
    found = await find(services=services_with(search={"answer_characters": 100}))
    [answer], [hit] = found.answers, found.hits
    assert (len(answer.text), answer.text[:13]) == (100, "Yes.[1] More.")
    assert [link.url for link in answer.links] == [TIDES.url]
    assert (hit.title, hit.snippet) == ("example.org/tides", "")
    assert "not evidence" in found.prose()[0]


async def test_a_model_that_did_not_search_has_no_sources(providers, find):
    providers.serve("openai", [])
    assert "with no sources" in (await find()).prose()[0]


async def test_perplexitys_old_reply_is_still_read(providers, find):
    old = {"citations": [TIDES.url], "search_results": wire.kimi([TIDES])["search_results"]}
    providers.serve("gateway", completion("Yes [1].") | old)
    assert [(hit.title, hit.snippet) for hit in (await find()).hits] == [TIDES[1:3]]


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("openai", {"status": "incomplete", "output": []}, "cut_off"),
        ("perplexity", {"status": "failed", "error": {"message": "Lost"}}, "http_error"),
        ("openrouter", completion("", "error"), "cut_off"),
    ],
)
async def test_a_models_failure_under_http_200(name, reply, cause, providers, find):
    providers.serve(name, reply)
    assert [problem.kind for problem in (await find()).problems] == [cause]


async def test_a_custom_api_is_signed_and_paged_by_cursor(providers, find):
    pages = wire.custom(many(4), 4), wire.custom(many(4, 4), 8), wire.custom(many(1, 8), 8)
    providers.serve("intranet", *pages, secret="s3cret-value", cursor_path="meta.last_id")
    found = await find("潮汐 power", types=["custom"])
    requests = providers.received("intranet")
    assert [request.query.get("after") for request in requests] == [None, "4", "8"]
    assert (len(found.hits), found.hits[0].source_type) == (9, "custom")
    for headers in (request.headers for request in requests):
        signed = f"{KEY}{headers['X-Timestamp']}潮汐 power".encode()
        signature = hmac.new(b"s3cret-value", signed, hashlib.sha256).hexdigest()
        assert (headers["X-API-Key"], headers["X-Signature"]) == (KEY, signature)
        assert "Authorization" not in headers


async def test_a_custom_api_maps_nested_fields(providers, find):
    rows = [
        {"doc": {"names": [f"Tides {tag}"]}, "body": "Ebb.", "at": 1772323200000, "category": tag}
        for tag in ("Energy", "Sport")
    ]
    providers.serve(
        "intranet",
        {"data": {"rows": rows}},
        method="POST",
        query_parameter="text",
        count_parameter="",
        items_path="data.rows",
        title_path="doc.names.0",
        snippet_path="body",
        date_path="at",
        metadata_paths=["category"],
    )
    [hit] = (await find(types=["custom"], filters={"metadata": {"category": "energy"}})).hits
    assert (hit.title, hit.url, hit.published) == ("Tides Energy", "", date(2026, 3, 1))
    assert providers.received("intranet")[0].json == {"text": "tidal power"}


async def test_the_days_quota_holds_across_restarts_and_renews(providers, find, services_with):
    providers.serve("intranet", [TIDES], per_day=2)
    runs = [await find(query, types=["custom"]) for query in ("ebb", "ebb", "flood", "neap")]
    assert [[p.kind for p in run.problems] for run in runs] == [[], [], [], ["over_budget"]]
    assert len(providers.received("intranet")) == 2
    with services_with().database.transaction() as connection:
        connection.execute("UPDATE quotas SET day = '2026-01-01'")
    assert (await find("neap", types=["custom"])).hits


async def test_a_provider_that_is_switched_off_is_not_tested(providers, services_with, web):
    providers.serve("searxng", [TIDES])
    providers.settings["searxng"]["enabled"] = False
    with pytest.raises(SiftdeskError, match="switched off"):
        await probe("searxng", services_with())
    assert not web.requests
