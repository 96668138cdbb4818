import pytest

from core.progress import Reporter
from core.search.result import Found
from core.search.searcher import search
from tests.support.isolation import NO_MODELS
from tests.support.providers import Providers


@pytest.fixture
def providers(web):
    return Providers(web)


@pytest.fixture
def services_with(providers, make_services):
    """Services for the providers served so far, with no models and no retries unless asked."""

    def make(**settings):
        network = {"retries": 0, "contact": "desk@example.org"} | settings.pop("network", {})
        defaults = {**NO_MODELS, "network": network, "providers": providers.settings}
        return make_services(**defaults | settings)

    return make


@pytest.fixture
def find(services_with):
    async def find(query="tidal power", services=None, on_event=None, **options):
        run = Found(request=query)
        await search(run, services or services_with(), Reporter(run, on_event), **options)
        return run

    return find
