from datetime import date

import pytest

from core.errors import SiftdeskError
from core.search.catalog import disclosures
from core.search.result import Filters
from core.search.routing import kinds_of, route
from core.settings import Settings, layers

KEYED = {name: {"api_key": "k"} for name in ("bocha", "bocha_ai", "tavily", "brave")}


def settings(**sections):
    """Routing calls nobody, so ddgs may be on."""
    providers = {"ddgs": {"enabled": True}, **sections.pop("providers", {})}
    return layers.load({"providers": providers, **sections}).settings


def names(plan):
    return [choice.provider for choice in plan.chosen]


@pytest.mark.parametrize(
    ("query", "kinds"),
    [
        ("How do tides work?", ["english"]),
        ("OpenAI 的最新融资", ["chinese", "recent"]),
        ("What does 潮汐 mean in English?", ["english"]),
        (f"Budget {date.today().year}", ["english", "recent"]),
        ("Budget 1999", ["english"]),
        ("阿茲海默症的臨床試驗論文", ["chinese", "medicine", "science"]),
        ("Side effects of semaglutide", ["english", "medicine"]),
        ("general newspaper circulation", ["english"]),
    ],
)
def test_a_query_has_a_language_and_perhaps_a_subject(query, kinds):
    assert kinds_of(query, Filters()) == kinds


@pytest.mark.parametrize(
    ("query", "chosen", "backups"),
    [
        ("How do tides work?", "tavily brave ddgs wikipedia", "bocha bocha_ai"),
        ("潮汐发电的原理", "bocha ddgs wikipedia", "bocha_ai tavily brave"),
        ("今天的油价", "bocha ddgs", "bocha_ai tavily brave wikipedia"),
        ("papers on tides", "tavily brave ddgs wikipedia arxiv openalex", "bocha bocha_ai"),
        ("insulin dosage", "tavily brave ddgs wikipedia openalex europepmc", "bocha bocha_ai"),
    ],
)
def test_the_query_picks_the_providers(query, chosen, backups):
    plan = route(query, settings(providers=KEYED), types=["web"])
    assert (names(plan), plan.backups) == (chosen.split(), backups.split())
    assert all(choice.reason for choice in plan.chosen)


def test_with_no_keys_the_web_and_the_library_are_searched():
    assert names(route("tides", settings())) == ["ddgs", "wikipedia", "knowledge", "project"]


def test_engines_past_the_limit_are_backups():
    plan = route("tides", settings(providers=KEYED, search={"engines": 1}), types=["web"])
    assert names(plan) == ["tavily", "wikipedia"]
    assert {"brave", "ddgs"} < set(plan.backups)


def test_the_language_filter_decides_the_language():
    plan = route("Tesla", settings(providers=KEYED), filters=Filters(language="zh"))
    assert names(plan)[0] == "bocha"


def test_the_only_engine_serves_the_other_language_too():
    only_bocha = settings(providers={"bocha": {"api_key": "k"}, "ddgs": {"enabled": False}})
    assert names(route("tides", only_bocha))[0] == "bocha"


def test_a_lock_holds_for_its_kind_and_a_choice_beats_it():
    locked = settings(providers=KEYED, search={"locks": {"chinese": "Brave", "recent": "tavily"}})
    plan = route("潮汐", locked)
    assert (names(plan), plan.backups) == (["brave", "knowledge", "project"], [])
    assert names(route("最新潮汐", locked, types=["web"])) == ["tavily"]
    assert names(route("潮汐", locked, providers=["ddgs"])) == ["ddgs"]
    assert names(route("潮汐", locked, types=["knowledge"])) == ["knowledge"]


def test_the_library_joins_named_providers_only_when_asked_for():
    plan = route("tides", settings(), providers=["arxiv"], types=["web", "project"])
    assert names(plan) == ["arxiv", "project"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"providers": ["tavly"]}, "Did you mean tavily"),
        ({"providers": ["kimi"]}, "Kimi needs an API key"),
        ({"providers": ["searxng"]}, "SearXNG needs an address"),
        ({"providers": ["arxiv"]}, "arXiv is switched off"),
        ({"types": ["news"]}, "no source type named “news”"),
        ({}, "no provider named “bravo”"),
    ],
)
def test_a_provider_that_cannot_be_asked_is_an_error(options, words):
    chosen = settings(
        providers={"arxiv": {"enabled": False}}, search={"locks": {"english": "bravo"}}
    )
    with pytest.raises(SiftdeskError, match=words):
        route("tides", chosen, **options)


def test_a_custom_api_cannot_take_anothers_name():
    with pytest.raises(SiftdeskError, match="Brave is taken"):
        settings(providers={"custom": {"Brave": {}}})


def test_every_host_that_sees_queries_is_disclosed():
    assert {row.host for row in disclosures(Settings())} == {
        *("html.duckduckgo.com", "search.yahoo.com"),
        *("en.wikipedia.org", "zh.wikipedia.org"),
        *("export.arxiv.org", "api.openalex.org", "www.ebi.ac.uk"),
    }
    assert disclosures(Settings(privacy={"local_only": True})) == []


def test_tests_can_reach_nothing_but_loopback():
    assert {row.host for row in disclosures(settings())} == {"127.0.0.1"}
