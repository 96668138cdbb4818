"""What every provider must do, whatever its service's format."""

from datetime import date

import pytest

from core.errors import SiftdeskError
from core.search.probe import probe
from core.settings.providers import Access, Providers
from tests.support.providers import CONTRACTS, KEY, TIDES, WAVES
from tests.support.web import Reply

pytestmark = pytest.mark.parametrize("name", CONTRACTS)

BUILT_IN = {name for name, config in Providers() if isinstance(config, Access)}
assert set(CONTRACTS) >= BUILT_IN, "Every provider needs a line in CONTRACTS."


async def test_results_become_hits(name, providers, find):
    providers.serve(name, [TIDES, WAVES])
    found = await find(providers=[name])

    assert [(hit.title, hit.snippet) for hit in found.hits] == [TIDES[1:3], WAVES[1:3]]
    hit = found.hits[0]
    link = "https://europepmc.org/article/MED/Tides" if name == "europepmc" else TIDES.url
    assert (hit.url, hit.providers, found.problems) == (link, [name], [])
    assert hit.published == (None if name in ("ddgs", "wikipedia") else date(2026, 3, 1))
    [request] = providers.received(name)
    assert "tidal" in f"{request.query} {request.body}"
    assert KEY not in request.target
    if header := CONTRACTS[name].key_header:
        assert request.headers[header].removeprefix("Bearer ") == KEY


async def test_no_results_is_not_a_failure(name, providers, find):
    providers.serve(name, [])
    found = await find(providers=[name])
    assert (found.hits, found.problems) == ([], [])
    assert [(o.source, o.state) for o in found.outcomes] == [(name, "used")]


@pytest.mark.parametrize("cause", ["bad_key", "no_balance"])
async def test_a_final_refusal_is_named_and_not_retried(
    name, cause, providers, find, services_with
):
    providers.serve(name, getattr(CONTRACTS[name], cause))
    found = await find(services=services_with(network={"retries": 2}), providers=[name])
    assert [(problem.source, problem.kind) for problem in found.problems] == [(name, cause)]
    assert len(providers.received(name)) == 1


async def test_a_rate_limit_is_named_and_tried_again_where_that_helps(
    name, providers, find, services_with, monkeypatch
):
    monkeypatch.setattr("core.net.http.random.uniform", lambda *_: 0)
    providers.serve(name, CONTRACTS[name].rate_limit)
    found = await find(services=services_with(network={"retries": 2}), providers=[name])
    assert [problem.kind for problem in found.problems] == ["rate_limited"]
    assert len(providers.received(name)) == (1 if name in ("arxiv", "searxng") else 3)


async def test_a_malformed_reply_is_a_failure_not_an_empty_list(name, providers, find):
    bodies = ["<html><p>Sign in</p></html>", b'{"results": [{"url', b"", Reply([1])]
    leaves_out_an_empty_list = name in ("brave", "wikipedia")
    for body in bodies if leaves_out_an_empty_list else [*bodies, {}]:
        providers.serve(name, body)
        found = await find(providers=[name])
        assert [problem.kind for problem in found.problems] == ["bad_reply"], body
        assert "broke down" not in found.problems[0].message


async def test_the_connection_test_always_calls(name, providers, services_with):
    providers.serve(name, [TIDES], CONTRACTS[name].bad_key)
    services = services_with()
    assert (await probe(name, services)).endswith("hits: 1.")
    with pytest.raises(SiftdeskError, match=r"refused the key|wants a key"):
        await probe(name, services)
