"""What every job works with."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from core.models.shelf import Models
from core.net.http import Http
from core.settings import Settings
from core.store.cache import Cache
from core.store.calls import CallLog
from core.store.database import Database


class Services:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.settings = settings
        self.folder = folder
        self.database = Database(folder, "siftdesk")
        self.calls = CallLog(self.database)
        self.cache = Cache(Database(folder, "cache") if settings.privacy.keep_history else None)
        self.http = Http(settings, self.calls.record)
        self.models = Models(settings, self.http, self.cache, self.calls)
        _direct_debug_log(folder / "debug.log" if settings.privacy.debug_log else None)

    async def aclose(self) -> None:
        await self.http.aclose()
        self.cache.close()
        self.database.close()


def _direct_debug_log(path: Path | None) -> None:
    log = logging.getLogger("siftdesk")
    log.setLevel(logging.DEBUG if path else logging.NOTSET)
    for handler in [h for h in log.handlers if isinstance(h, RotatingFileHandler)]:
        log.removeHandler(handler)
        handler.close()
    if path:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            handler = RotatingFileHandler(path, "a", 5_000_000, 1, "utf-8", errors="replace")
        except OSError as error:  # not raised, or the Settings page could not switch it off
            log.warning("The debug log cannot be written: %s", error)
            return
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)
