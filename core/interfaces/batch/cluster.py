"""A crew of Dask workers. Each has Siftdesk installed, and uses its own keys and models."""

import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from core.errors import Cause, SiftdeskError
from core.interfaces.batch.runner import Crew
from core.interfaces.batch.tasks import Result, failure, perform
from core.messages import say
from core.settings import Settings, layers
from core.types import Document, Spec
from core.workbench import Workbench

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


def shared_settings(settings: Settings) -> dict[str, Any]:
    """What decides a result. Dask's wire is not encrypted, so no key is among it."""
    sections = {"chunking", "factcheck", "limits", "privacy", "scoring", "search", "summary"}
    network = settings.network.model_dump(include={"allowed_hosts", "rate_share"})
    return settings.model_dump(include=sections) | {"network": network}


class Desks(WorkerPlugin):  # type: ignore[misc]
    """A batch's state on one worker. Models are loaded once in a process, whatever the desk."""

    def __init__(self, overrides: Mapping[str, Any], evidence: Sequence[Document]) -> None:
        self.name = f"siftdesk-{uuid4().hex}"
        self.evidence = evidence
        self._overrides = overrides
        self._desks: dict[int, Workbench] = {}

    def among(self, workers: int) -> Workbench:
        """A desk that uses its part of each rate limit."""
        if workers not in self._desks:
            network = self._overrides["network"]
            shared = network | {"rate_share": network["rate_share"] / workers}
            self._desks[workers] = Workbench(**{**self._overrides, "network": shared})
        return self._desks[workers]

    async def teardown(self, worker: object) -> None:
        for desk in self._desks.values():
            await desk.aclose()


async def _on_worker(plugin: str, workers: int, spec: Spec) -> Result:
    desks: Desks = get_worker().plugins[plugin]
    return await perform(spec, desks.among(workers), desks.evidence)


@asynccontextmanager
async def cluster_crew(
    address: str, overrides: Mapping[str, Any], evidence: Sequence[Document]
) -> AsyncIterator[Crew]:
    """The scheduler gives a lost worker's rows to another."""
    for name in ("distributed", "distributed.client"):  # a failure is reported once, below
        logging.getLogger(name).setLevel(logging.CRITICAL)
    desks = Desks(shared_settings(layers.load(overrides).settings), evidence)

    async def submit(spec: Spec) -> Result:
        workers = len(await client.nthreads()) or 1  # they come and go
        try:
            result: Result = await client.submit(_on_worker, desks.name, workers, spec, pure=False)
        except KilledWorker as error:  # this row took several workers down, one after another
            return failure(error)
        return result

    try:
        async with Client(address, asynchronous=True, timeout=CONNECT_SECONDS) as client:
            await client.wait_for_workers(1, timeout=WORKER_SECONDS)
            await client.register_plugin(desks)
            try:
                yield Crew(submit, len(await client.nthreads()))
            finally:
                if client.status == "running":
                    await client.unregister_worker_plugin(desks.name)
    except (OSError, ValueError, ImportError, CancelledError) as error:
        message = say(
            "The cluster at {address} cannot be used: {reason}", address=address, reason=error
        )
        raise SiftdeskError(Cause.UNREACHABLE, message) from error
