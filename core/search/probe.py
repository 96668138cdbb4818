"""“Test connection” for a provider."""

import time

from core.messages import joined, say
from core.search.catalog import catalog, usable
from core.search.query import Query
from core.services import Services


async def probe(name: str, services: Services) -> str:
    """Send one real query, past the cache and the breaker. A failure raises SiftdeskError."""
    provider = usable(name, catalog(services.settings))
    query = Query("water") if "en" in provider.languages else Query("天气", "zh")
    services.http.breaker(provider.service).succeeded()
    started = time.monotonic()
    page = await provider.ask(provider.outgoing(query, services), services)
    answer = say(
        "{service} answered in {seconds} seconds; hits: {count}.",
        service=provider.title,
        seconds=f"{time.monotonic() - started:.1f}",
        count=len(page.hits),
    )
    return joined([answer, page.note]) if page.note else answer
