"""Progress on standard error and results on standard output. Source text is never markup."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column
from typer import BadParameter

from core.errors import Cause, SiftdeskError
from core.export.blocks import printable
from core.messages import say, translate
from core.types import Event

EXIT_CODES = {"done": 0, "failed": 1, "partial": 3}
LINE_SECONDS = 10

_console = Console(stderr=True, markup=False, highlight=False, emoji=False)


def tell(message: str, style: str | None = None) -> None:
    _console.print(printable(message), style=style, soft_wrap=True)


class Bars(Progress):
    """A bar for each stage in a terminal; elsewhere, a line at its ends and now and then."""

    def __init__(self, transient: bool = True) -> None:
        label = Column(no_wrap=True, overflow="ellipsis", max_width=56)
        super().__init__(
            SpinnerColumn("line", finished_text=" "),
            TextColumn("{task.description}", markup=False, table_column=label),
            BarColumn(24),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            console=_console,
            transient=transient,
            disable=not _console.is_terminal,
        )
        self._stages: dict[str, TaskID] = {}
        self._told = 0.0

    def show(self, stage: str, message: str, done: int, total: int) -> None:
        is_new, line = stage not in self._stages, printable(" ".join(message.split()))
        if is_new:
            self._stages[stage] = self.add_task(line, total=None)
        self.update(self._stages[stage], description=line, completed=done, total=total or None)
        is_due = time.monotonic() - self._told > LINE_SECONDS
        if self.disable and (is_new or is_due or 0 < total == done):
            self._told = time.monotonic()
            tell(line)

    def on_event(self, event: Event) -> None:
        if event.problem:
            tell(f"{translate(event.problem.source, 'en')}: {event.message}", "yellow")
        elif event.kind == "status" and event.stage:
            self.show(event.stage, event.message, event.done, event.total)


def choose_format(format: str | None, output: Path | None, known: Collection[str]) -> str:
    """The format asked for, or the output's ending, or the first that is known."""
    ending = output.suffix.lower().removeprefix(".") if output else ""
    if not format and ending in ("pdf", "doc", "xls", "pptx"):
        message = f"Siftdesk writes no {ending}. Its formats are {', '.join(known)}."
        raise BadParameter(message, param_hint="--output")
    chosen = format or (ending if ending in known else next(iter(known)))
    if chosen in ("xlsx", "docx") and not output and sys.stdout.isatty():
        raise BadParameter(f"{chosen} is not text, so it needs --output.", param_hint="--format")
    return chosen


def check_output(output: Path | None, inputs: Iterable[object]) -> None:
    """Refuse before the work starts what would be refused, or destructive, after it."""
    if output is None:
        return
    if any(isinstance(item, Path) and item.resolve() == output.resolve() for item in inputs):
        raise BadParameter(f"{output} is also an input.", param_hint="--output")
    if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
        raise BadParameter(f"{output} is not a file that can be written.", param_hint="--output")


@contextmanager
def writing(output: Path | None) -> Iterator[BinaryIO]:
    """A file whose content reaches the output only once it is whole."""
    try:
        if output is None and not sys.stdout.isatty():
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        beside = output.resolve().parent if output and not _is_device(output) else None
        with tempfile.TemporaryDirectory(dir=beside, prefix=".siftdesk-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                yield file
            if output is None:
                with draft.open(encoding="utf-8-sig") as lines:
                    sys.stdout.writelines(map(printable, lines))
            elif beside:
                if output.exists():
                    shutil.copymode(output, draft)
                draft.replace(output.resolve())
            else:
                output.write_bytes(draft.read_bytes())
    except BrokenPipeError:
        raise  # the reader has seen enough, as `head` does, and typer ends quietly
    except OSError as error:
        message = say("The result was not written: {reason}", reason=error.strerror)
        raise SiftdeskError(Cause.STORAGE, message) from error


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()
