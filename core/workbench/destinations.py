"""Which host each stage sends what to, under the current settings."""

import os
from collections.abc import Iterator
from urllib.parse import urlsplit

from core.messages import say
from core.net.guard import is_loopback
from core.search.catalog import disclosures
from core.settings import Settings
from core.settings.base import Endpoint

HERE = say("This machine")

Destination = tuple[str, str, str]  # stage, host, what is sent


def destinations(settings: Settings) -> Iterator[Destination]:
    yield say("Reading"), say("The sites being read"), say("A request for each page")
    is_open = not settings.privacy.local_only
    for name in settings.readers.order:
        if name != "direct" and is_open:
            host = getattr(settings.readers, name).host
            yield say("Reading"), host, say("The addresses of public pages")
    for provider, host, sent in disclosures(settings):
        yield say("Search: {provider}", provider=provider), host, sent
    models = [
        (say("Chat model"), settings.chat, settings.chat.ready),
        (say("Embedding model"), settings.embedding, settings.embedding.enabled),
        (say("Reranker"), settings.rerank, settings.rerank.enabled),
        (say("Entailment model"), Endpoint(), settings.entailment.enabled),
    ]
    for stage, model, is_on in models:
        if is_on and not model.host:
            yield stage, HERE, say("Nothing leaves it")
        elif is_on and (is_open or is_loopback(model.host)):
            yield stage, model.host, say("Your request or claim, and passages of the sources")
    if is_open and any(is_on and not model.host for _, model, is_on in models):
        hub = settings.downloads.mirror or os.environ.get("HF_ENDPOINT", "https://huggingface.co")
        sent = say("The name of a model that is not on this machine yet")
        yield say("Model downloads"), urlsplit(hub).hostname or hub, sent
    if settings.server.oidc.ready:
        issuer = urlsplit(settings.server.oidc.base_url).hostname or ""
        yield say("Single sign-on"), issuer, say("Sign-in requests")
