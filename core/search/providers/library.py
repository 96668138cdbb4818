"""The analyst's own material, as one provider for each of its source types."""

from core.errors import SiftdeskError
from core.library.index import Match, search_library
from core.progress import Reporter
from core.search.provider import Page, Provider
from core.search.query import Query
from core.search.result import Hit
from core.services import Services
from core.settings.providers import Access
from core.settings.search import SourceType
from core.types import digest


class Library(Provider[Access]):
    topics = ("any",)
    is_local = True

    def __init__(self, source_type: SourceType, title: str) -> None:
        super().__init__(source_type, title, Access())
        self.source_type = source_type

    def lacks(self) -> SiftdeskError | None:
        return None

    async def search(self, query: Query, services: Services, report: Reporter) -> Page:
        """Never cached: the material may have changed since."""
        matches = await search_library(
            query.expanded,
            services,
            report,
            types=[self.source_type],
            limit=2 * query.count,  # this is a first stage, so give the reranker a choice
            metadata=query.filters.metadata,
        )
        return Page(hits=[_hit(match) for match in matches], sent=query.expanded)


def _hit(match: Match) -> Hit:
    return Hit(
        id=digest(match.url, match.title, match.text),
        snippet=match.text,
        **match.model_dump(
            include={"url", "title", "published", "metadata", "line", "page", "entry_id"}
        ),
    )
