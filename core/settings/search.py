"""Settings of routing, rewriting and filtering searches."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from core.messages import say
from core.settings.base import Hosts, Section

SourceType = Literal["web", "knowledge", "project", "experience", "custom"]
Mode = Literal["all", "first"]

MOST_HITS = 200


def _hosts(sites: list[str]) -> list[str]:
    """People paste whole addresses, so each is cut down to its host."""
    hosts = []
    for site in filter(None, map(str.strip, sites)):
        host = (urlsplit(site if "//" in site else f"//{site}").hostname or "").strip("*.")
        if not host.replace("-", "").replace(".", "").replace("_", "").isalnum():
            raise ValueError(say("{site} is not a site, such as example.org.", site=site))
        hosts.append(host.removeprefix("www."))
    return list(dict.fromkeys(hosts))


Sites = Annotated[Hosts, AfterValidator(_hosts)]


def _lock(title: str) -> Any:
    return Field("", title=title, description="The only provider to ask; empty leaves it open.")


class Locks(Section):
    """In order of precedence, for a query of several kinds."""

    medicine: str = _lock("Medical queries")
    science: str = _lock("Scholarly queries")
    recent: str = _lock("Time-sensitive queries")
    chinese: str = _lock("Chinese queries")
    english: str = _lock("English queries")


class Search(Section):
    types: list[SourceType] = Field(
        ["web", "knowledge", "project", "custom"],
        min_length=1,
        title="Source types",
        description="Where to look: any of web, knowledge, project, experience and custom.",
    )
    mode: Mode = Field(
        "all",
        title="Mode",
        description="all waits for every provider; first stops at the first that has hits.",
    )
    top_k: int = Field(
        10, ge=1, le=MOST_HITS, title="Hits", description="The hits that a search shows."
    )
    timeout: float = Field(
        25,
        gt=0,
        title="Deadline",
        description="Seconds for all providers together. A search model extends it to its own.",
    )
    engines: int = Field(
        4,
        ge=1,
        title="Engines per query",
        description="The most general web engines asked at once. The others are backups.",
    )
    locks: Locks = Field(default_factory=Locks, title="Locked providers")
    include_sites: Sites = Field(
        [], title="Only these sites", description="Web hits from other sites are dropped."
    )
    exclude_sites: Sites = Field(
        [], title="Never these sites", description="Web hits from these sites are dropped."
    )
    synonyms: list[str] = Field(
        [],
        title="Synonyms",
        description="Groups such as “EV = electric vehicle = 电动汽车”. "
        "A query that holds one of them is sent with the others too.",
    )
    answer_characters: int = Field(
        3000, ge=100, title="Cap on an answer", description="Characters of a model's answer kept."
    )
