"""The compare command: a grid as one run, or as a batch."""

import asyncio
import json
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NoReturn

from typer import BadParameter

from core.errors import Cause, SiftdeskError
from core.export import FORMATS
from core.export.grid import GRID_WRITERS
from core.export.grid.plain import write_grid_text
from core.grid.questions import listed_questions
from core.interfaces.batch.grid import GridBatch, source_key
from core.interfaces.batch.journal import Journal
from core.interfaces.cli.batches import hire, work_through
from core.interfaces.cli.jobs import open_desk, perform
from core.interfaces.cli.sources import required_sources
from core.interfaces.cli.terminal import check_output, choose_format, writing
from core.messages import say
from core.reading.files import decode_text, load_file
from core.search.result import Hit
from core.settings import layers
from core.types import Source, digest

SOURCES_AT_ONCE = 2  # in each process of a batch; a long report takes a core by itself


def perform_compare(
    arguments: list[str] | None,
    *,
    urls: Path | None,
    collection: str | None,
    questions: list[str],
    question_file: Path | None,
    template: str | None,
    as_batch: bool,
    scheduler: str | None,
    format: str | None,
    output: Path | None,
    hosts: list[str] | None,
) -> NoReturn:
    check_output(output, [question_file])
    as_batch = as_batch or bool(scheduler)
    limits = layers.load().settings.limits
    if question_file:
        questions = [*decode_text(load_file(question_file, limits)).splitlines(), *questions]
    saved, members = asyncio.run(_from_library(template, collection, as_texts=as_batch))
    if not (asked := listed_questions([*saved, *questions], limits)):
        raise BadParameter("Give one, or --questions or --template.", param_hint="--question")
    given = required_sources(arguments, urls, output) if arguments or urls or not members else []
    sources = [*given, *members]
    if not as_batch:
        perform("compare", format, output, hosts, questions=asked, sources=sources)
    chosen = choose_format(format, output, ["text", *FORMATS])
    check_output(output, sources)
    if len(sources) > limits.batch_rows:
        counts = {"count": len(sources), "limit": limits.batch_rows}
        message = say("{count} sources are over the limit of {limit}.", **counts)
        raise SiftdeskError(Cause.TOO_LARGE, message)
    keyed = {source_key(one): one for one in sources if not isinstance(one, Hit)}
    batch = GridBatch(asked, keyed, limits)

    def write_out(journal: Journal) -> None:
        with writing(output) as file:
            _write(batch, journal, chosen, file)

    identity = digest(Path.cwd(), asked, arguments, urls, collection)
    work_through(batch, identity, hire(scheduler, hosts), SOURCES_AT_ONCE, write_out)


async def _from_library(
    template: str | None, collection: str | None, *, as_texts: bool
) -> tuple[Sequence[str], Sequence[Source | Hit]]:
    """A batch's workers have no Library, so they are sent the members' texts."""
    async with open_desk(None) as desk:
        questions = desk.templates.named(template).questions if template else ()
        members = desk.members(desk.collections.named(collection)) if collection else []
        return questions, [await desk.library_text(hit) for hit in members] if as_texts else members


def _write(batch: GridBatch, journal: Journal, format: str, file: BinaryIO) -> None:
    if format != "json":
        {"text": write_grid_text, **GRID_WRITERS}[format](batch.table(journal), file)
        return
    lines = batch.lines(journal)
    content = {
        "questions": batch.questions,
        "sources": [line.model_dump(mode="json", exclude={"entries"}) for line in lines],
        "answers": [one.answer.model_dump(mode="json") for line in lines for one in line.entries],
    }
    file.write(json.dumps(content, ensure_ascii=False, indent=2).encode(errors="replace") + b"\n")
