"""The `siftdesk` command. Each command imports what it needs, so that help is quick."""

import io
import sys
import warnings

from core.errors import SiftdeskError
from core.interfaces.cli.commands import app


def main() -> None:
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # the libraries' warnings are for developers
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="siftdesk")
    except SiftdeskError as error:
        from core.interfaces.cli.terminal import EXIT_CODES, tell

        tell(error.message, "red")
        sys.exit(EXIT_CODES["failed"])
