"""The arguments and options that commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Sources = Annotated[
    list[str] | None,
    Argument(metavar="[SOURCE]...", help="Web addresses and files; - reads standard input."),
]
UrlFile = Annotated[
    Path | None, Option("--urls", metavar="FILE", help="A list or a sheet of more addresses.")
]
Evidence = Annotated[
    list[str] | None,
    Option(metavar="SOURCE", help="Judge by this address or file, not a search. Repeatable."),
]
Format = Annotated[
    Literal["text", "json", "csv", "md", "xlsx", "docx", "html"] | None,
    Option("--format", "-f", help="By default the output file's ending, or else text."),
]
BatchFormat = Annotated[
    Literal["text", "json", "csv", "md", "xlsx"] | None,
    Option("--format", "-f", help="By default the output file's ending, or else csv."),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write here in place of standard output."),
]
AllowHost = Annotated[
    list[str] | None,
    Option(metavar="HOST", help="Allow pages from this private host or host:port. Repeatable."),
]
Types = Annotated[
    list[str] | None,
    Option(
        "--type",
        metavar="TYPE",
        help="Look in web, knowledge, project, experience or custom. Repeatable.",
    ),
]
Providers = Annotated[
    list[str] | None,
    Option("--provider", metavar="NAME", help="Ask only this provider. Repeatable."),
]
Sites = Annotated[
    list[str] | None, Option("--site", metavar="SITE", help="Keep to this site. Repeatable.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run as a batch on this Dask scheduler's workers.")
]
Since = Annotated[str | None, Option(metavar="YYYY-MM-DD", help="Leave out older pages.")]
