"""The settings, services and stores that a Workbench is made of."""

from typing import TYPE_CHECKING, Any, Self

from core.grid.templates import Templates
from core.library.collections import Collections
from core.library.ratings import Presets, Ratings
from core.runs.history import History
from core.services import Services
from core.settings import layers

if TYPE_CHECKING:
    pass


class Parts:
    def __init__(self, **overrides: Any) -> None:
        self.settings = layers.load(overrides).settings
        self.services = Services(self.settings, layers.home())
        self.history = History(self.services)
        self.collections = Collections(self.services)
        self.ratings = Ratings(self.services)
        self.presets = Presets(self.services)
        self.templates = Templates(self.services)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.services.aclose()
