"""Tells files from addresses among a command's arguments."""

import os
import sys
from pathlib import Path

from typer import BadParameter

from core.errors import Cause, SiftdeskError
from core.interfaces.cli.terminal import check_output
from core.messages import say
from core.reading.files import decode_text, load_file
from core.reading.sheets import read_sheet
from core.reading.urls import find_urls, with_scheme
from core.settings import layers
from core.types import Source, Upload

_SHEETS = (".csv", ".tsv", ".xlsx", ".ods")


def source_of(argument: str) -> Source:
    """Whatever is not plainly an address is a file, so a mistyped name is never fetched."""
    if argument == "-":
        most = int(layers.load().settings.limits.upload_mb * 1e6)
        return Upload(name="standard input", content=sys.stdin.buffer.read(most + 1))
    if "://" in argument:
        return argument
    is_address = not os.path.lexists(argument) and find_urls(argument) == [with_scheme(argument)]
    return argument if is_address else Path(os.path.expanduser(argument))


def required_sources(
    arguments: list[str] | None, url_file: Path | None, output: Path | None
) -> list[Source]:
    check_output(output, [url_file])
    if not (arguments or url_file):
        raise BadParameter("Give at least one address or file, or --urls.", param_hint="SOURCE")
    return [*map(source_of, arguments or []), *(_listed_urls(url_file) if url_file else [])]


def _listed_urls(path: Path) -> list[str]:
    limits = layers.load().settings.limits
    if path.suffix.lower() in _SHEETS:
        sheet = read_sheet(path, limits, ["url"])
        lines = [sheet.value(row, "url") for row in sheet]
    else:
        lines = decode_text(load_file(path, limits)).splitlines()
    urls = find_urls("\n".join(line for line in lines if not line.lstrip().startswith("#")))
    if not urls:
        raise SiftdeskError(Cause.EMPTY, say("{name} holds no web address.", name=path.name))
    return urls
