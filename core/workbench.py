"""The facade: wires the parts, with one short method for each job."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Literal, Self

from core.progress import Reporter
from core.services import Services
from core.settings import layers
from core.types import OnEvent, Run, Source

if TYPE_CHECKING:
    import pandas as pd

    from core.factcheck.result import Audit, Check
    from core.reading.reader import Reading
    from core.search.result import Filters, Found
    from core.summary.result import Summary


class Workbench:
    """Keyword arguments override the settings by section, as in `Workbench(chat={...})`."""

    def __init__(self, **overrides: Any) -> None:
        self.settings = layers.load(overrides).settings
        self.services = Services(self.settings, layers.home())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.services.aclose()
