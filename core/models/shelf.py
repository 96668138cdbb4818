"""Hands out the models that the settings name. A process loads each local model once."""

import asyncio
import atexit
import gc
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.models.chat import Chat
from core.models.download import Download, fetch_model, local_folder
from core.models.encoder import require_pytorch
from core.models.local import LocalEmbedder, LocalEntailer, LocalReranker
from core.models.protocols import Embedder, Entailer, EntailerFor, Floats, Reranker
from core.models.remote import RemoteEmbedder, RemoteReranker
from core.net.http import Http
from core.progress import Reporter
from core.settings import Settings
from core.store.cache import Cache
from core.store.calls import Call, CallLog
from core.text.tokens import is_english
from core.types import digest

M = TypeVar("M")

RETRY_AFTER_SECONDS = 60
_building = threading.Lock()  # transformers changes global state while it builds a model
_exiting = threading.Event()


@atexit.register
def _await_build() -> None:
    """A thread that is inside PyTorch when the interpreter ends aborts the whole process."""
    _exiting.set()
    with _building:
        pass


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes a million lasting objects, and searching them for garbage takes seconds."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_on:
            gc.enable()


class _Loading(Generic[M]):
    """One model on its way into memory, in a thread whose download does not hold up exit."""

    def __init__(self, build: Callable[[str, Path], M], name: str, settings: Settings) -> None:
        self.model: Future[M] = Future()
        self.download = Download()
        self._source = _source(settings)
        self._failed_at = 0.0
        threading.Thread(target=self._load, args=(build, name, settings), daemon=True).start()

    def is_worth_retrying(self, settings: Settings) -> bool:
        rested = time.monotonic() - self._failed_at > RETRY_AFTER_SECONDS
        return bool(self._failed_at) and (rested or self._source != _source(settings))

    def _load(self, build: Callable[[str, Path], M], name: str, settings: Settings) -> None:
        try:
            require_pytorch()
            folder = fetch_model(name, settings, self.download)
            with _building, _collector_paused():
                if not _exiting.is_set():
                    self.model.set_result(build(name, folder))
        except Exception as error:  # handed to every job that waits for this model
            self._failed_at = time.monotonic()
            message = say(
                "The model {name} could not be loaded: {reason}",
                name=name,
                reason=repr(error)[:200],
            )
            unloadable = SiftdeskError(Cause.MODEL_UNAVAILABLE, message)
            self.model.set_exception(error if isinstance(error, SiftdeskError) else unloadable)


def _source(settings: Settings) -> object:
    return settings.downloads.mirror, settings.network.proxy, settings.privacy.local_only


_loadings: dict[object, _Loading[Any]] = {}
_loadings_lock = threading.Lock()


class CachedEmbedder:
    """Embeds each text once for each model."""

    def __init__(self, model: Embedder, cache: Cache, calls: CallLog) -> None:
        self.uncached, self._cache, self._calls = model, cache, calls
        self.name = model.name

    async def embed(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return await self.uncached.embed(texts)
        keys = [digest("embedding", self.name, text) for text in texts]
        known = {key: entry.value for key, entry in (await self._cache.get_many(keys)).items()}
        if known:
            self._calls.record(Call("embeddings", "embed", cache_hits=len(known)))
        if missing := {k: text for k, text in zip(keys, texts, strict=True) if k not in known}:
            vectors = (await self.uncached.embed(list(missing.values()))).astype(np.float16)
            fresh = {key: row.tobytes() for key, row in zip(missing, vectors, strict=True)}
            await self._cache.put_many(fresh)
            known |= fresh
        return np.array([np.frombuffer(known[key], np.float16) for key in keys], np.float32)


class Models:
    """Each getter gives None for a model that is off, or that cannot be had; that is reported."""

    def __init__(self, settings: Settings, http: Http, cache: Cache, calls: CallLog) -> None:
        self._settings, self._cache, self._calls = settings, cache, calls
        self.chat = Chat(settings.chat, http, cache, calls) if settings.chat.ready else None
        self._remote_embedder = RemoteEmbedder(settings, http)
        self._remote_reranker = RemoteReranker(settings, http)

    async def embedder(self, report: Reporter) -> CachedEmbedder | None:
        config = self._settings.embedding
        if not config.enabled:
            return None
        model: Embedder | None = self._remote_embedder
        if not config.base_url:
            model = await self._local(LocalEmbedder, config.model, report)
        return CachedEmbedder(model, self._cache, self._calls) if model else None

    async def reranker(self, report: Reporter) -> Reranker | None:
        config = self._settings.rerank
        if not config.enabled:
            return None
        if config.base_url:
            return self._remote_reranker
        return await self._local(LocalReranker, config.model, report)

    async def entailer(self, report: Reporter, *texts: str) -> Entailer | None:
        """The English one if all the texts are English and it can be had, or else the other."""
        config = self._settings.entailment
        if not config.enabled:
            return None
        for name in config.names if texts and all(map(is_english, texts)) else [config.model]:
            if entailer := await self._local(LocalEntailer, name, report):
                return entailer
        return None

    def entailers(self, report: Reporter) -> EntailerFor:
        return partial(self.entailer, report)

    async def prepare(self, report: Reporter, request: str) -> None:
        """Load what a summary will need, in order of need, while its pages are on their way."""
        await self.embedder(report)
        await self.reranker(report)
        if self.chat:
            await self.entailer(report, request)

    async def warm(self, after: float) -> None:
        """After these seconds, load the ranking models that are on disk, ahead of their use."""
        await asyncio.sleep(after)
        unheard = Reporter()  # a fault here is reported by the job that needs it
        embedding, rerank = self._settings.embedding, self._settings.rerank
        for config, getter in ((embedding, self.embedder), (rerank, self.reranker)):
            folder = await asyncio.to_thread(local_folder, config.model) if config.enabled else None
            if folder:
                await getter(unheard)

    async def _local(
        self, build: Callable[[str, Path], M], name: str, report: Reporter
    ) -> M | None:
        with _loadings_lock:
            loading: _Loading[M] | None = _loadings.get((build, name))
            if loading is None or loading.is_worth_retrying(self._settings):
                loading = _loadings[build, name] = _Loading(build, name, self._settings)
        shown = None
        while not loading.model.done():
            done, total = (
                size // 10**6 for size in (loading.download.done, loading.download.total)
            )
            if done < total and shown != done:
                message = say(
                    "Downloading {name}: {done} of {total} MB", name=name, done=done, total=total
                )
                await report.status("models", message, shown := done, total)
            elif done >= total and shown != -1:
                shown = -1
                await report.status("models", say("Loading {name}", name=name))
            await asyncio.sleep(0.02)
        if shown is not None:
            await report.status("models", say("Finished loading models"), 1, 1)
        try:
            return loading.model.result()
        except SiftdeskError as error:
            await report.problem(name, error)
            return None
