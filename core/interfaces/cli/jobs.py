"""Runs one of the Workbench's jobs for the command line, and prints its result."""

import asyncio
import io
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from typer import Exit

from core.export import FORMATS, export
from core.export.blocks import Block, printable
from core.export.grid.plain import write_grid_text
from core.export.outline import outline
from core.grid.result import Grid
from core.interfaces.cli.terminal import EXIT_CODES, Bars, check_output, choose_format, writing
from core.interfaces.grades import grade
from core.reading.reader import Texts
from core.settings import layers
from core.types import Document, Run
from core.workbench import Workbench


def allowing(hosts: list[str] | None) -> dict[str, Any]:
    """Overrides that add these hosts to those that the settings allow."""
    allowed = layers.load().settings.network.allowed_hosts
    return {"network": {"allowed_hosts": [*allowed, *(hosts or [])]}}


def open_desk(hosts: list[str] | None) -> Workbench:
    return Workbench(**allowing(hosts))


def perform(
    job: str, format: str | None, output: Path | None, hosts: list[str] | None, /, **arguments: Any
) -> NoReturn:
    show = printer(format, output, arguments.get("sources") or arguments.get("evidence") or [])
    show(run := run_job(job, hosts, arguments))
    raise Exit(EXIT_CODES[grade(run)])


def printer(
    format: str | None, output: Path | None, inputs: Iterable[object] = ()
) -> Callable[[Run], None]:
    """Checks the format and the output now, before any work is done."""
    chosen = choose_format(format, output, ["text", *FORMATS])
    check_output(output, inputs)

    def show(run: Run) -> None:
        with writing(output) as file:
            file.write(_render(run, chosen))

    return show


def run_job(job: str, hosts: list[str] | None, arguments: dict[str, Any]) -> Run:
    async def work() -> Run:
        async with open_desk(hosts) as desk:
            with Bars() as bars:
                run: Run = await getattr(desk, job)(**arguments, on_event=bars.on_event)
        return run

    return asyncio.run(work())


def _render(run: Run, format: str) -> bytes:
    if isinstance(run, Texts) and format in ("text", "md"):
        pages = ("\n\n".join(_page(document, run.links)) + "\n" for document in run.documents)
        return printable("\n---\n\n".join(pages)).encode()
    if isinstance(run, Grid) and format == "text":
        write_grid_text(run.table(), file := io.BytesIO())
        return file.getvalue()
    if format == "text":
        return "".join(map(_plain, outline(run))).encode()
    return export(run, format)


def _page(document: Document, with_links: bool) -> Iterator[str]:
    facts = {"Title": document.title, "URL": document.url, "Published": document.published}
    yield "  \n".join(f"{name}: {value}" for name, value in facts.items() if value)
    yield document.text
    for heading, links in (("Links", document.links), ("Images", document.images)):
        if with_links and links:
            yield f"## {heading}"
            yield "\n".join(f"- {link.url} {link.label}".strip() for link in links)


def _plain(block: Block) -> str:
    match block.style:
        case "heading":
            return f"\n{block.text.upper()}\n"
        case "claim":
            return f"\n{block.text}\n"
        case "entry":
            return f"\n[{block.number}] {block.text}\n"
        case "quote":
            return textwrap.indent(block.text, "    > ") + "\n"
        case "note":
            return f"    {block.text}\n"
        case "item":
            return f"- {block.text}\n"
        case _:
            return f"{block.text}\n"
