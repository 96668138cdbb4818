"""What a provider is: it builds a request and parses a reply. The rest is done here, once."""

import asyncio
import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, ClassVar, Generic, Literal, TypeVar

import httpx
from pydantic import BaseModel, Field, SecretStr

from core.errors import Cause, SiftdeskError
from core.messages import say, titled
from core.net.http import Service
from core.net.masking import outgoing, redact
from core.net.replies import check_status
from core.progress import Reporter
from core.search.keywords import keywords, loosened
from core.search.query import Query, shorten
from core.search.quota import spend
from core.search.result import Hit, Language
from core.services import Services
from core.settings.base import url_under
from core.settings.providers import Access
from core.settings.search import SourceType
from core.store.cache import DAY, looking_again
from core.store.calls import Call
from core.types import Link, Text, digest

Config = TypeVar("Config", bound=Access)
# Engines compete for a few places; "any" is always asked; "background" is for what is not news.
Topic = Literal["engine", "any", "background", "science", "medicine"]

MOST_PAGES = 10
NEWS_SECONDS = 3600  # how long the reply to a time-sensitive query is reused


class Page(BaseModel):
    """One reply."""

    hits: list[Hit] = []
    cursor: str = Field("", description="Given back as `query.cursor` if more hits are wanted.")
    answer: str = ""
    links: list[Link] = Field([], description="The sources of the answer.")
    follow_ups: list[str] = []
    note: Text = Field("", description="What is missing from the reply, and why.")
    sent: str = Field("", description="Filled in for the provider, as is `cached_at`.")
    cached_at: datetime | None = None


class Provider(Generic[Config]):
    source_type: SourceType = "web"
    topics: ClassVar[tuple[Topic, ...]] = ("engine",)
    languages: ClassVar[tuple[Language, ...]] = ("zh", "en")
    yields_to: ClassVar[str] = ""  # a provider of the same hits, for which this one is the backup
    is_local: ClassVar[bool] = False
    needs_key: ClassVar[bool] = True
    default_url: ClassVar[str] = ""  # for plugins, which have no line in the settings
    syntax: ClassVar[Literal["plain", "site_operators", "keywords"]] = "plain"
    most_characters: ClassVar[int] = 1000
    most_words: ClassVar[int | None] = None
    concurrency: ClassVar[int] = 8
    is_slow: ClassVar[bool] = False  # so that the default deadline stretches to its timeout

    def __init__(self, name: str, title: str, config: Config) -> None:
        self.name, self.title, self.config = titled(name, title), title, config
        self.base_url = config.base_url or self.default_url
        self.key = config.api_key.get_secret_value()
        self.service = Service(
            title,
            "search",
            config.timeout,
            config.per_second,
            self.concurrency,
            retry_timeouts=False,  # a backup is sooner than a second try
        )

    def url(self, path: str, params: Mapping[str, Any] | None = None) -> httpx.URL:
        """The path under the service's address, which may have parameters of its own."""
        return httpx.URL(url_under(self.base_url, path)).copy_merge_params(params or {})

    def request(self, query: Query) -> httpx.Request:
        """`query.text` is ready to send."""
        raise NotImplementedError

    def parse(self, response: httpx.Response, query: Query) -> Page:
        """A missing key or a wrong type in the reply is reported as a reply that cannot be read."""
        raise NotImplementedError

    def check(self, response: httpx.Response) -> None:
        """Raise a SiftdeskError if the reply is a refusal."""
        check_status(self.title, response)

    def lacks(self) -> SiftdeskError | None:
        """What must be set before this provider can be asked."""
        if not self.base_url:
            message = say("{service} needs an address. Add it in Settings.", service=self.title)
            return SiftdeskError(Cause.BAD_SETTINGS, message)
        if self.needs_key and not self.key:
            message = say("{service} needs an API key. Add it in Settings.", service=self.title)
            return SiftdeskError(Cause.BAD_KEY, message)
        return None

    @property
    def is_ready(self) -> bool:
        return self.config.enabled and not self.lacks()

    @property
    def hosts(self) -> list[str]:
        """Who sees the query."""
        return [httpx.URL(self.base_url).host]

    def wording(self, query: Query) -> str:
        """The query in this provider's syntax and within its limits."""
        text = query.expanded
        if self.syntax == "keywords":
            text = " ".join(keywords(query.text, self.most_words)) or query.text
        operators = query.site_operators if self.syntax == "site_operators" else ""
        if not operators or len(operators) > self.most_characters // 2:
            return shorten(text, self.most_characters, self.most_words)
        words = self.most_words and self.most_words - len(operators.split())
        return f"{shorten(text, self.most_characters - len(operators) - 1, words)} {operators}"

    async def fetch(self, query: Query, services: Services) -> Page:
        """One page, through the shared pacing, retries and breaker."""
        return await services.http.call(
            self.service,
            self.request(query),
            lambda response: self.parse(response, query),
            lambda _, response: self.check(response),
        )

    async def search(self, query: Query, services: Services, report: Reporter) -> Page:
        """Every page that the query needs, from the cache where it has them."""
        age = NEWS_SECONDS if query.recent else DAY
        if not looking_again.get() and (cached := await self.recall(query, services, age)):
            return cached
        asked, query = query, self.outgoing(query, services)
        key = self._cache_key(query, services)
        page = await self.ask(query, services)
        if not page.hits and self.syntax == "keywords":
            looser = self.outgoing(asked, services, loosely=True)
            if looser.text != query.text:
                query, page = looser, await self.ask(looser, services)
        whole = page
        cursors = {""}
        while page.hits and page.cursor not in cursors and len(cursors) < MOST_PAGES:
            if len(whole.hits) >= query.count:
                break
            cursors.add(page.cursor)
            try:
                page = await self.ask(replace(query, cursor=page.cursor), services)
            except SiftdeskError as error:
                await report.problem(self.name, error)
                return whole  # worth showing, but not worth keeping
            whole.hits += page.hits
        await services.cache.put(key, whole.model_dump_json(round_trip=True).encode())
        return whole

    async def ask(self, query: Query, services: Services) -> Page:
        """One page, counted against the day's quota."""
        held = services.settings.privacy.local_only or services.http.breaker(self.service).is_open
        if self.config.per_day and not held:
            await asyncio.to_thread(spend, services.database, self.title, self.config.per_day)
        try:
            page = await self.fetch(query, services)
        except SiftdeskError:
            raise
        except Exception as error:  # a plugin's fault must not cost the other providers' hits
            reason = redact(repr(error), services.settings.secrets())[:200]
            message = say("{service} broke down: {reason}", service=self.title, reason=reason)
            raise SiftdeskError(Cause.BAD_REPLY, message) from None
        page.sent = page.sent or query.text
        return page

    async def recall(self, query: Query, services: Services, age: float = math.inf) -> Page | None:
        key = self._cache_key(self.outgoing(query, services), services)
        if not (entry := await services.cache.get(key, age)):
            return None
        services.calls.record(Call(self.title, "search", cache_hits=1))
        page = Page.model_validate_json(entry.value)
        page.cached_at = datetime.fromtimestamp(entry.stored, UTC)
        return page

    def outgoing(self, query: Query, services: Services, loosely: bool = False) -> Query:
        """The query as it may leave the machine. It is masked first, while details are whole."""
        text, context = (
            outgoing(part, services.settings, private=query.private)
            for part in (query.text, query.context)
        )
        text = (loosened(text) or text) if loosely else text
        text = self.wording(replace(query, text=text, context=context))
        return replace(query, text=text, synonyms=(), context="", private=False)

    def _cache_key(self, query: Query, services: Services) -> str:
        local_only = services.settings.privacy.local_only
        config = [v.get_secret_value() if isinstance(v, SecretStr) else v for _, v in self.config]
        return digest("search", self.name, config, local_only, query)
