"""Says what is ready, what is not, and what to do about it."""

import asyncio
import shutil
from collections.abc import Awaitable, Iterator
from typing import Any, Literal, NamedTuple, NoReturn

import httpx
from typer import Exit

from core.concurrency import gather_all
from core.errors import Cause, SiftdeskError
from core.export.blocks import printable
from core.interfaces.cli.terminal import EXIT_CODES, Bars
from core.models.download import local_folder
from core.models.encoder import require_pytorch
from core.models.probe import load as load_model
from core.models.probe import probe as probe_model
from core.net.transport import proxy_for
from core.progress import Reporter
from core.reading.remote import probe as probe_reader
from core.search.catalog import catalog
from core.search.probe import probe as probe_provider
from core.search.provider import Provider
from core.services import Services
from core.settings import Settings, layers
from core.workbench import Workbench


class Line(NamedTuple):
    state: Literal["ok", "off", "missing", "failed"]
    subject: str
    message: str


def examine(fetch: bool, offline: bool) -> NoReturn:
    """Without a data folder nothing works; without a model or a provider, the rest does."""
    lines = asyncio.run(_examine(fetch, offline))
    for state, subject, message in lines:
        print(printable(f"{state:8}{subject:18}{message}"))
    faults = [line for line in lines if line.state in ("missing", "failed")]
    raise Exit(EXIT_CODES["failed" if lines[0] in faults else "partial" if faults else "done"])


async def _examine(fetch: bool, offline: bool) -> list[Line]:
    async with Workbench() as desk:
        services = desk.services
        with Bars() as bars:
            report = Reporter(on_event=bars.on_event)
            folder = await _tried("Data folder", asyncio.to_thread(_try_folder, services))
            sections = ("embedding", "rerank", "entailment", "chat")
            models = [await _model(name, services, report, fetch, offline) for name in sections]
            remote = [*_providers(services, offline), *_readers(services, offline)]
            return [folder, *models, *_network(services.settings), *await gather_all(remote)]


def _try_folder(services: Services) -> str:
    with services.database.transaction() as connection:
        connection.execute("DELETE FROM calls WHERE false")  # fails where a write would
    return f"{layers.home()}, {shutil.disk_usage(layers.home()).free / 1e9:.1f} GB free"


async def _model(
    section: str, services: Services, report: Reporter, fetch: bool, offline: bool
) -> Line:
    config = getattr(services.settings, section)
    title = type(services.settings).model_fields[section].title or section
    if not config.enabled or (section == "chat" and not config.ready):
        return Line("off", title, "Not in use.")
    if getattr(config, "base_url", ""):
        if offline:
            return Line("ok", title, f"{config.model} at {config.host}; not called.")
        return await _tried(title, probe_model(section, services.models))
    try:
        require_pytorch()
    except SiftdeskError as error:
        return Line("missing", title, error.message)
    if fetch:
        await load_model(section, services.models, report)  # the probe would show no download
        return await _tried(title, probe_model(section, services.models))
    names = config.names if section == "entailment" else [config.model]
    if absent := next((name for name in names if not local_folder(name)), None):
        return Line("missing", title, f"{absent} is not downloaded. Run siftdesk doctor --fetch.")
    return Line(
        "ok", title, f"{' and '.join(names)} {'are' if names[1:] else 'is'} on this machine."
    )


def _network(settings: Settings) -> Iterator[Line]:
    if proxy := proxy_for(httpx.URL("https://example.org"), settings.network):
        yield Line("ok", "Proxy", f"Requests go through {proxy.rpartition('@')[2]}.")
    else:
        yield Line("off", "Proxy", "None; requests go out directly.")
    if settings.network.contact:
        yield Line("ok", "Contact", f"Sites are told: {settings.network.contact}")
    else:
        yield Line("off", "Contact", "None. Wikipedia and SEC EDGAR may refuse until you set one.")


def _advice(provider: Provider[Any], error: SiftdeskError) -> str:
    """What to do, for the failures whose message does not say."""
    switch_off = "switch it off in Settings, so that searches do not wait for it"
    if "engine" in provider.topics:
        switch_off = (
            f"set up another web engine, such as Bocha, Tavily or SearXNG, and {switch_off}"
        )
    if error.kind in (Cause.UNREACHABLE, Cause.TIMEOUT):
        hosts = ", ".join(provider.hosts)
        return f"Your network may block {hosts}. Set a proxy in Settings, or {switch_off}."
    if error.kind in (Cause.BLOCKED, Cause.FORBIDDEN):
        return f"It, or a filter on the way, refuses this network. Set a proxy, or {switch_off}."
    if error.kind is Cause.BAD_REPLY:
        return "A sign-in page or a filter may be answering for it. Check its address in a browser."
    if error.kind is Cause.HTTP_ERROR:
        return f"Try again later. If it goes on failing, {switch_off}."
    return ""


def _providers(services: Services, offline: bool) -> Iterator[Awaitable[Line]]:
    async def line(name: str) -> Line:
        provider = providers[name]
        if not provider.config.enabled:
            return Line("off", provider.title, "Switched off.")
        if missing := provider.lacks():
            return Line("off", provider.title, missing.message)
        if offline or services.settings.privacy.local_only:
            return Line("ok", provider.title, "Set up; not called.")
        try:
            return Line("ok", provider.title, await probe_provider(name, services))
        except SiftdeskError as error:
            return Line("failed", provider.title, f"{error} {_advice(provider, error)}".strip())

    providers = catalog(services.settings)
    return (line(name) for name, provider in providers.items() if not provider.is_local)


def _readers(services: Services, offline: bool) -> Iterator[Awaitable[Line]]:
    async def line(name: str) -> Line:
        title = type(readers).model_fields[name].title or name
        if offline or services.settings.privacy.local_only:
            return Line("ok", title, "Set up; not called.")
        return await _tried(title, probe_reader(name, services))

    readers = services.settings.readers
    return (line(name) for name in dict.fromkeys(readers.order) if name != "direct")


async def _tried(subject: str, attempt: Awaitable[str]) -> Line:
    try:
        return Line("ok", subject, await attempt)
    except SiftdeskError as error:
        return Line("failed", subject, error.message)
