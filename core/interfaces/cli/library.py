"""The commands that work on the Library: its index and its stored runs."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar

from pydantic_core import to_json
from typer import Exit

from core.export.blocks import printable
from core.interfaces.cli.jobs import printer, run_job
from core.interfaces.cli.terminal import EXIT_CODES, tell, writing
from core.interfaces.grades import grade
from core.messages import say
from core.runs.history import History, Listing
from core.settings import layers
from core.types import Source, Upload, digest
from core.workbench import Workbench

T = TypeVar("T")


def index_sources(name: str, sources: list[Source], hosts: list[str] | None) -> NoReturn:
    run = run_job("index", hosts, {"collection": name, "sources": [*map(_named_apart, sources)]})
    if sources and run.documents:
        print(printable(say("Sources indexed: {count}", count=len(run.documents))))
    elif not run.problems:
        print(printable(say("“{name}” is up to date.", name=name)))
    raise Exit(EXIT_CODES[grade(run)])


def list_runs(words: str, limit: int, format: str) -> None:
    runs = _from_history(lambda history: history.find(words, limit=limit))
    if not layers.load().settings.privacy.keep_history:
        tell(say("History is off: new runs are not saved. Switch it on under Privacy in Settings."))
    elif not runs:
        tell(say("No run matches."))
    with writing(None) as file:
        text = "".join(map(_line, runs))
        file.write(to_json(runs, indent=2) + b"\n" if format == "json" else text.encode())


def export_run(run_id: str, format: str | None, output: Path | None) -> None:
    printer(format, output)(_from_history(lambda history: history.load(run_id)))


def _named_apart(source: Source) -> Source:
    """Or each text from standard input would replace the one before."""
    if isinstance(source, Upload):
        return Upload(name=f"{source.name} {digest(source.content)[:6]}", content=source.content)
    return source


def _from_history(read: Callable[[History], T]) -> T:
    async def work() -> T:
        async with Workbench() as desk:
            return read(desk.history)

    return asyncio.run(work())


def _line(run: Listing) -> str:
    when, name = run.created.astimezone(), printable(" ".join(run.name.split()))
    return f"{run.id}  {when:%Y-%m-%d %H:%M}  {run.kind:9}  {run.state:11}  {name}\n"
