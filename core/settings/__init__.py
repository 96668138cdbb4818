"""Every setting, declared once. `core.settings.layers` loads and saves them."""

from collections.abc import Iterator

from pydantic import BaseModel, Field, SecretStr

from core.settings.agents import Agents
from core.settings.base import Section
from core.settings.factcheck import FactCheck
from core.settings.general import Chunking, Limits, Network, Privacy, Research, Summaries
from core.settings.library import Library
from core.settings.models import Chat, Downloads, Embedding, Entailment, Rerank
from core.settings.providers import Providers
from core.settings.readers import Readers
from core.settings.scoring import Controls
from core.settings.search import Search
from core.settings.server import Server


class Settings(Section):
    chat: Chat = Field(default_factory=Chat, title="Chat model")
    embedding: Embedding = Field(default_factory=Embedding, title="Embedding model")
    rerank: Rerank = Field(default_factory=Rerank, title="Reranker")
    entailment: Entailment = Field(default_factory=Entailment, title="Entailment model")
    downloads: Downloads = Field(default_factory=Downloads, title="Model downloads")
    providers: Providers = Field(default_factory=Providers, title="Search providers")
    search: Search = Field(default_factory=Search, title="Search")
    readers: Readers = Field(default_factory=Readers, title="Page readers")
    summary: Summaries = Field(default_factory=Summaries, title="Summaries")
    research: Research = Field(default_factory=Research, title="Research")
    chunking: Chunking = Field(default_factory=Chunking, title="Chunking")
    scoring: Controls = Field(default_factory=Controls, title="Scoring")
    factcheck: FactCheck = Field(default_factory=FactCheck, title="Fact-check")
    library: Library = Field(default_factory=Library, title="Library")
    network: Network = Field(default_factory=Network, title="Network")
    limits: Limits = Field(default_factory=Limits, title="Limits")
    privacy: Privacy = Field(default_factory=Privacy, title="Privacy")
    server: Server = Field(default_factory=Server, title="Server")
    agents: Agents = Field(default_factory=Agents, title="Agent tools")

    def secrets(self) -> list[str]:
        """Every key and password that is set, so that they can be kept out of messages."""
        return list(filter(None, _secrets(self)))


def _secrets(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, BaseModel | dict):
        for item in dict(value).values():
            yield from _secrets(item)
