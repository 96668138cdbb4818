"""Each command's arguments, and the one call that it makes."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Exit, Option, Typer

from core import __version__
from core.interfaces.cli import options as o

app = Typer(
    add_completion=False,
    rich_markup_mode=None,  # plain help spares the time that importing rich takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 done, 1 failed, 2 wrong usage, 3 partial results, 130 interrupted.",
)


@app.callback(invoke_without_command=True)
def open_app(
    context: Context,
    host: Annotated[
        str | None, Option(help="The app's address. Any but loopback needs a password.")
    ] = None,
    port: Annotated[int | None, Option(min=1, max=65535, help="The app's port.")] = None,
    browser: Annotated[bool, Option(help="Open the app in the browser.")] = True,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Search, read, summarize and fact-check, with a quote for every statement.

    With no command, opens the app.
    """
    if version:
        print(f"siftdesk {__version__}")
        raise Exit
    if context.invoked_subcommand is None:
        from core.interfaces.cli.launcher import launch

        launch(host, port, browser)


@app.command()
def summarize(
    request: Annotated[
        str, Argument(metavar="REQUEST", help='What you want to know; "" for an overview.')
    ],
    sources: o.Sources = None,
    urls: o.UrlFile = None,
    depth: Annotated[
        Literal["full", "quick"] | None, Option(help="How much a chat model reads.")
    ] = None,
    format: o.Format = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Answer a request from pages and files."""
    from core.interfaces.cli.jobs import perform
    from core.interfaces.cli.sources import required_sources

    given = required_sources(sources, urls, output)
    perform("summarize", format, output, allow_host, request=request, sources=given, depth=depth)


@app.command()
def compare(
    sources: o.Sources = None,
    question: Annotated[
        list[str] | None,
        Option("--question", "-q", metavar="TEXT", help="A column of the grid. Repeatable."),
    ] = None,
    questions: Annotated[
        Path | None, Option(metavar="FILE", help="A text file with one question on each line.")
    ] = None,
    template: Annotated[
        str | None, Option(metavar="NAME", help='A saved set, such as "Company results".')
    ] = None,
    urls: o.UrlFile = None,
    collection: Annotated[
        str | None, Option(metavar="NAME", help="Add a row for each member of this collection.")
    ] = None,
    batch: Annotated[
        bool, Option("--batch", help="For a large grid. Run it again to resume.")
    ] = False,
    scheduler: o.Scheduler = None,
    format: o.Format = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Put the same questions to each source, and get a grid."""
    from core.interfaces.cli.grids import perform_compare

    perform_compare(
        sources,
        urls=urls,
        collection=collection,
        questions=question or [],
        question_file=questions,
        template=template,
        as_batch=batch,
        scheduler=scheduler,
        format=format,
        output=output,
        hosts=allow_host,
    )


@app.command()
def read(
    sources: o.Sources = None,
    urls: o.UrlFile = None,
    links: Annotated[bool, Option("--links", help="Also list links and images.")] = False,
    format: o.Format = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Print the main text of pages and files as Markdown."""
    from core.interfaces.cli.jobs import perform
    from core.interfaces.cli.sources import required_sources

    given = required_sources(sources, urls, output)
    perform("read", format, output, allow_host, sources=given, links=links)


@app.command()
def search(
    query: Annotated[str, Argument(metavar="QUERY", help="What to look for.")],
    top_k: Annotated[int | None, Option(min=1, max=200, help="How many hits to show.")] = None,
    types: o.Types = None,
    providers: o.Providers = None,
    sites: o.Sites = None,
    since: o.Since = None,
    format: o.Format = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Search the web and your library."""
    from core.interfaces.cli.jobs import perform

    scope = _scope(types, providers, sites, since)
    perform("search", format, output, allow_host, query=query, top_k=top_k, **scope)


@app.command()
def research(
    question: Annotated[
        str, Argument(metavar="QUESTION", help='What you want to know; "" for an overview.')
    ],
    types: o.Types = None,
    providers: o.Providers = None,
    sites: o.Sites = None,
    since: o.Since = None,
    format: o.Format = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Search, read what is found, and summarize it."""
    from core.interfaces.cli.jobs import perform

    scope = _scope(types, providers, sites, since)
    perform("research", format, output, allow_host, question=question, **scope)


@app.command()
def check(
    claim: Annotated[str, Argument(metavar="CLAIM", help="The statement to check.")],
    evidence: o.Evidence = None,
    format: o.Format = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Judge a claim against evidence, or against a search."""
    from core.interfaces.cli.jobs import perform
    from core.interfaces.cli.sources import source_of

    given = [source_of(item) for item in evidence] if evidence else None
    perform("check", format, output, allow_host, claim=claim, evidence=given)


@app.command()
def batch(
    sheet: Annotated[
        Path, Argument(metavar="SHEET", help="A CSV or XLSX of claims, questions or URLs.")
    ],
    request: Annotated[str, Option(help="The request for URLs that have none beside them.")] = "",
    evidence: o.Evidence = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="Name the claim, question, url or request column."),
    ] = None,
    jobs: Annotated[int, Option(min=1, max=64, help="Rows at once in each process.")] = 4,
    scheduler: o.Scheduler = None,
    format: o.BatchFormat = None,
    output: o.Output = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Work through a sheet. Run it again to resume."""
    from core.interfaces.cli.batches import perform_batch

    perform_batch(
        sheet,
        request=request,
        evidence=evidence or [],
        columns=column or [],
        jobs=jobs,
        scheduler=scheduler,
        format=format,
        output=output,
        hosts=allow_host,
    )


@app.command()
def index(
    name: Annotated[str, Argument(metavar="NAME", help="A collection or a project.")],
    sources: o.Sources = None,
    urls: o.UrlFile = None,
    allow_host: o.AllowHost = None,
) -> None:
    """Add sources to a collection, or update it."""
    from core.interfaces.cli.library import index_sources
    from core.interfaces.cli.sources import required_sources

    index_sources(
        name, required_sources(sources, urls, None) if sources or urls else [], allow_host
    )


@app.command()
def history(
    words: Annotated[list[str] | None, Argument(help="Only runs with all these words.")] = None,
    limit: Annotated[int, Option(min=1, max=10**6, help="How many runs to list.")] = 20,
    format: Annotated[Literal["text", "json"], Option("--format", "-f")] = "text",
) -> None:
    """List stored runs, newest first."""
    from core.interfaces.cli.library import list_runs

    list_runs(" ".join(words or []), limit, format)


@app.command()
def export(
    run: Annotated[str, Argument(metavar="RUN", help="An id that `history` lists.")],
    format: o.Format = None,
    output: o.Output = None,
) -> None:
    """Print a stored run, as it was last tuned."""
    from core.interfaces.cli.library import export_run

    export_run(run, format, output)


@app.command()
def doctor(
    fetch: Annotated[bool, Option("--fetch", help="Download and try the local models.")] = False,
    offline: Annotated[bool, Option("--offline", help="Do not call any service.")] = False,
) -> None:
    """Check the data folder, the models and the keys."""
    from core.interfaces.cli.doctor import examine

    examine(fetch, offline)


@app.command()
def mcp(allow_host: o.AllowHost = None) -> None:
    """Serve an agent over standard input and output."""
    import asyncio

    from core.interfaces.cli.jobs import open_desk
    from core.interfaces.mcp_server import serve_stdio

    asyncio.run(serve_stdio(open_desk(allow_host)))


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, help="The port to listen on.")] = 8765,
    allow_host: o.AllowHost = None,
) -> None:
    """Serve the HTTP API, and MCP at /mcp."""
    import uvicorn

    from core.interfaces.api.access import ensure_token
    from core.interfaces.api.server import create_app
    from core.interfaces.cli.jobs import open_desk

    ensure_token()
    try:
        uvicorn.run(create_app(open_desk(allow_host)), host=host, port=port, ws="none")
    except SystemExit:  # uvicorn has said why, but its code 3 would mean partial results here
        raise Exit(1) from None


@app.command()
def token() -> None:
    """Print the HTTP API's bearer token."""
    from core.interfaces.api.access import ensure_token

    print(ensure_token())


@app.command()
def open_webui_tool() -> None:
    """Print the tool to paste into Open WebUI."""
    print(Path(__file__).parents[1].joinpath("open_webui_tool.py").read_text("utf-8"), end="")


def _scope(
    types: list[str] | None, providers: list[str] | None, sites: list[str] | None, since: str | None
) -> dict[str, Any]:
    filters = {"include_sites": sites or [], "since": since}
    return {"types": types or None, "providers": providers or None, "filters": filters}
