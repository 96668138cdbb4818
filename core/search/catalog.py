"""Every provider that the settings and the installed plugins define."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, NamedTuple

from rapidfuzz import process

from core.errors import Cause, SiftdeskError
from core.messages import label, say
from core.search.provider import Provider
from core.search.providers.custom import Custom
from core.search.providers.library import Library
from core.search.providers.search_model import SearchingModel
from core.settings import Settings
from core.settings.providers import LIBRARY_TYPES, Access, Providers

PLUGIN_GROUP = "siftdesk.providers"

TYPE_TITLES = {
    "web": say("Web"),
    "knowledge": say("Knowledge"),
    "project": say("Projects"),
    "experience": say("Earlier runs"),
    "custom": say("Custom APIs"),
}

Catalog = dict[str, Provider[Any]]


class Disclosure(NamedTuple):
    provider: str
    host: str
    sent: str


def catalog(settings: Settings) -> Catalog:
    """By name, in order of preference, whether they are ready or not."""
    section = settings.providers
    providers: list[Provider[Any]] = [
        import_module(f"core.search.providers.{name}").PROVIDER(
            name, label(field.title or name), config
        )
        for name, field in Providers.model_fields.items()
        if isinstance(config := getattr(section, name), Access)
    ]
    providers += [SearchingModel(name, name, config) for name, config in section.models.items()]
    providers += [Custom(name, name, config) for name, config in section.custom.items()]
    providers += [Library(name, TYPE_TITLES[name]) for name in LIBRARY_TYPES]
    known = {provider.name: provider for provider in providers}
    for name, plugin in plugins().items():
        known.setdefault(name, plugin(name, name, section.plugins.get(name, Access())))
    return known


def _named(name: str, providers: Catalog) -> Provider[Any]:
    """A mistyped name is an error, never a reason to ask someone else."""
    for provider in providers.values():
        if name.strip().casefold() in (provider.name.casefold(), provider.title.casefold()):
            return provider
    message = say(
        "There is no provider named “{name}”. Did you mean {closest}? The names are: {names}.",
        name=name[:100],
        closest=process.extract(name[:100].casefold(), list(providers), limit=1)[0][0],
        names=", ".join(providers),
    )
    raise SiftdeskError(Cause.BAD_INPUT, message)


def usable(name: str, providers: Catalog) -> Provider[Any]:
    """The provider of this name, or an error that says why it cannot be asked."""
    provider = _named(name, providers)
    if not provider.config.enabled:
        message = say("{service} is switched off in Settings.", service=provider.title)
        raise SiftdeskError(Cause.BAD_SETTINGS, message)
    if missing := provider.lacks():
        raise missing
    return provider


def disclosures(settings: Settings) -> list[Disclosure]:
    """Which host receives what, for each provider that can be asked."""
    if settings.privacy.local_only:
        return []
    sent = say("Search queries, with their site, date and language filters")
    return [
        Disclosure(provider.title, host, sent)
        for provider in catalog(settings).values()
        if provider.is_ready and not provider.is_local
        for host in provider.hosts
    ]


@cache  # looking through the installed packages takes longer than a cached search
def plugins() -> dict[str, type[Provider[Any]]]:
    found: dict[str, type[Provider[Any]]] = {}
    for entry in entry_points(group=PLUGIN_GROUP):
        try:
            if not issubclass(plugin := entry.load(), Provider):
                raise TypeError("not a subclass of Provider")
            found[entry.name] = plugin
        except Exception as error:  # another's code: its failure must not stop every search
            found[entry.name] = _broken(error)
    return found


def _broken(error: Exception) -> type[Provider[Any]]:
    """A stand-in that reports the plugin's failure in each search that would have used it."""

    class Broken(Provider[Access]):
        source_type = "custom"
        topics = ("any",)

        def lacks(self) -> None:
            return None

        def request(self, query: object) -> Any:
            raise error

    return Broken
