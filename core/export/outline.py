"""A run as a listing of its conclusion and its scored results."""

import re
from collections.abc import Iterator
from itertools import count, groupby

from core.export.blocks import Block, Span, block, line, quoted, web_link
from core.export.brief import subheadings
from core.export.columns import CODED, RULING, column_title
from core.factcheck.result import Audit
from core.messages import Translate, say
from core.runs.kinds import KINDS
from core.settings.scoring import SIGNALS
from core.summary.result import Summary
from core.types import Cell, Document, Row, Run

_CITATIONS = re.compile(r"(?:\[\d{1,5}\])+")
_LAID_OUT = {"number", "claim", "title", "url", "page", "header", "published", "note"}
_LEFT_OUT = {
    "pinned", "key_points", "covers_aspects", "context", *CODED
}  # fmt: skip
_PARTIAL_TEXT = {
    "truncated": say("only part of the text was read"),
    "snippet": say("only a search snippet was read"),
    "retelling": say("a retelling, not the source's own words"),
}


def outline(run: Run, translate: Translate = str) -> list[Block]:
    names = KINDS.get(run.kind, KINDS["read"])
    kind, conclusion, results = map(translate, (names.title, names.conclusion, names.results))
    blocks = [block("title", run.title or run.request or kind)]
    blocks.append(line("note", kind, run.title and run.request, _day(run), "Siftdesk"))
    if run.state != "done":
        blocks.append(block("body", translate(say("This run did not finish."))))
    sections = {
        conclusion: list(_conclusion(run, translate)),
        results: list(entries(run, translate))
        or [block("body", translate(say("There are no results to show.")))],
        translate(say("Sources")): [_source(document, translate) for document in run.documents],
        translate(say("What failed or was left out")): [
            block("item", f"{translate(source)}: {translate(reason)}")
            for source, reason in gaps(run)
        ],
    }
    for heading, content in sections.items():
        if content:
            blocks += [block("heading", heading), *content]
    return blocks


def gaps(run: Run, *, skipped: bool = True) -> list[tuple[str, str]]:
    """Each source or service that failed or was skipped, with the reason."""
    problems = [(problem.source, problem.message) for problem in run.problems]
    unused = [(o.source, o.reason) for o in run.outcomes if o.state != "used" and o.reason]
    return list(dict.fromkeys(problems + unused * skipped))


def caveats(run: Run) -> list[tuple[str, str]]:
    """Each source of which only a part, or a retelling, was read."""
    partial = (one for one in run.documents if one.fidelity in _PARTIAL_TEXT)
    return [(document.name, _PARTIAL_TEXT[document.fidelity]) for document in partial]


def _rows(run: Run) -> list[Row]:
    """A draft's headings and opinions were left unticked, and are no part of its report."""
    if not isinstance(run, Audit):
        return run.rows()
    pairs = zip(run.plan.claims, run.cases, strict=False)
    cases = [case for claim, case in pairs if claim.selected or claim.refusal]
    return [row for case in cases for row in run.quote_rows(case)]


def _conclusion(run: Run, translate: Translate) -> Iterator[Block]:
    if isinstance(run, Summary):
        yield from _brief(run, translate)
    else:
        yield from (block("body", translate(paragraph)) for paragraph in run.prose())
    if isinstance(run, Audit):
        for ruling, _ in groupby(_rows(run), _ruling):
            yield line("item", _verdict(ruling, translate), str(ruling["claim"]))


def _brief(run: Summary, translate: Translate) -> Iterator[Block]:
    """The answers come first. Quotes and a model's sentences stay in their own language."""
    findings = run.findings
    numbers = {str(number) for number in range(1, len(findings) + 1)}
    cited = run.cited(findings)
    headings = subheadings([sentence for sentence, _ in cited])
    for heading, (sentence, own) in zip(headings, cited, strict=True):
        if heading:
            yield block("claim", translate(heading))
        yield _cited(translate(run.line(sentence.lead_in, own)), numbers)
        yield from (block("item", item) for item in sentence.items)


def entries(run: Run, translate: Translate) -> Iterator[Block]:
    """A fact-check's rows repeat their claim's verdict, which a report gives once."""
    numbers = count(1)
    dates = {document.url: document.published for document in run.documents if document.url}
    for ruling, group in groupby(_rows(run), _ruling):
        quotes = [row for row in group if not ruling or row["quote"]]
        if isinstance(run, Audit):
            details = _details(ruling | {"verdict": None, "reason": None}, translate)
            yield block("claim", str(ruling["claim"]))
            yield line("body", _verdict(ruling, translate), *details)
            yield block("body", translate(_text(ruling["reason"])))
            quotes = [row for row in quotes if row.get("stance") != "neutral"] or quotes
        for row in quotes:
            own = {name: cell for name, cell in row.items() if name not in ruling}
            own.setdefault("published", str(dates.get(str(row.get("url"))) or ""))
            if run.kind == "read":  # a whole document is something to quote, not a headline
                own["quote"] = own["text"]
            yield from _entry(own, next(numbers), translate)


def _ruling(row: Row) -> Row:
    return {name: cell for name, cell in row.items() if name in ("claim", *RULING)}


def _verdict(ruling: Row, translate: Translate) -> Span:
    verdict = _text(ruling["verdict"] or "")
    return Span(translate(verdict or say("No verdict")).capitalize(), verdict=verdict)


def _entry(row: Row, position: int, translate: Translate) -> Iterator[Block]:
    """A headline, the quote, where it comes from, then whatever else the row holds."""
    cells: Row = {name: cell for name, cell in row.items() if cell not in (None, "")}
    number = str(cells.get("number", position))
    quote = str(cells.pop("quote", "") or cells.pop("snippet", ""))
    statement = str(cells.pop("text", ""))
    url = str(cells.get("url", ""))
    name = web_link(str(cells.get("title", url)), url)
    if statement and statement.split() != quote.split():
        headline, origin = Span(statement), name
    else:
        headline, origin = name, web_link(url if url != name.text else "", url)
    yield Block("entry", block("entry", headline).spans, number)
    yield from quoted(f"{cells.get('header', '')}\n{quote}")
    if cells.get("origin") == name.text:
        del cells["origin"]
    page = "page" in cells and translate(say("page {number}", number=cells["page"]))
    place = origin, str(cells.get("published", "")), page or ""
    if (note := line("note", *place, *_details(cells, translate))).spans:
        yield note
    if "note" in cells:
        yield block("remark", f"{translate(column_title('note'))}: {cells['note']}")


def _details(cells: Row, translate: Translate) -> list[str]:
    return [
        translate(column_title(name)) + ("" if cell is True else ": " + translate(_text(cell)))
        for name, cell in cells.items()
        if cell and name not in {*_LAID_OUT, *_LEFT_OUT, *SIGNALS}
    ]


def _source(document: Document, translate: Translate) -> Block:
    return line(
        "item",
        document.name,
        document.author,
        str(document.published or ""),
        web_link(document.url if document.url != document.name else "", document.url),
        translate(_PARTIAL_TEXT.get(document.fidelity, "")),
    )


def _cited(paragraph: str, numbers: set[str]) -> Block:
    """Link the paragraph's last group of [n]. Earlier ones belong to the quoted source."""
    if not (groups := list(_CITATIONS.finditer(paragraph))):
        return block("body", paragraph)
    last = groups[-1]
    links = [Span(f"[{n}]", f"#e{n}" * (n in numbers)) for n in re.findall(r"\d+", last[0])]
    return block("body", paragraph[: last.start()], *links, paragraph[last.end() :])


def _text(cell: Cell) -> str:
    """A message stays one, which `str` would undo."""
    return cell if isinstance(cell, str) else str(cell)


def _day(run: Run) -> str:
    return run.created.astimezone().strftime("%Y-%m-%d")
