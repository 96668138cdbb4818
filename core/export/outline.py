"""What a report says, as styled blocks of plain text. Each format only has to draw them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby
from typing import Literal, NamedTuple

from core.export.brief import subheadings
from core.export.columns import RULING, column_title
from core.factcheck.result import Audit
from core.messages import say
from core.runs.kinds import KINDS
from core.settings.scoring import SIGNALS
from core.summary.result import Summary
from core.types import Document, Row, Run

Translate = Callable[[str], str]
Style = Literal[
    "title", "heading", "claim", "body", "entry", "quote", "remark", "note", "item", "charts"
]


class Span(NamedTuple):
    text: str
    link: str = ""  # a web address, or #anchor
    verdict: str = ""  # set on words that a report colours


@dataclass(frozen=True)
class Block:
    style: Style
    spans: list[Span]
    number: str = ""  # set on the block that opens an entry, which citations point at
    table: Sequence[Sequence[str]] = ()  # set on a quote that is rows of a table

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


VERDICT_COLOURS = {
    "supported": "00704F",
    "refuted": "B03A00",
    "conflicting": "8A5A00",
    "insufficient": "5B6673",
}
# Control characters drive terminals and break XML; bidirectional overrides disguise text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_BAR = re.compile(r"(?<!\\)\|")
_CITATIONS = re.compile(r"(?:\[\d{1,5}\])+")
_LAID_OUT = {"number", "claim", "title", "url", "page", "header", "published", "note"}
_LEFT_OUT = {
    "pinned", "key_points", "covers_aspects", "context", "extract_method", "source_type", "fidelity"
}  # fmt: skip
_PARTIAL_TEXT = {
    "truncated": say("only part of the text was read"),
    "snippet": say("only a search snippet was read"),
    "retelling": say("a retelling, not the source's own words"),
}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def outline(run: Run, translate: Translate = str, *, scoring: bool = True) -> list[Block]:
    names = KINDS.get(run.kind, KINDS["read"])
    kind, conclusion, results = map(translate, (names.title, names.conclusion, names.results))
    rows = _ticked(run) if isinstance(run, Audit) else run.rows()
    blocks = [_block("title", run.title or run.request or kind)]
    blocks.append(_line("note", kind, run.title and run.request, _day(run), "Siftdesk"))
    if run.state != "done":
        blocks.append(_block("body", translate(say("This run did not finish."))))
    sections = {
        conclusion: list(_conclusion(run, rows, translate)),
        results: list(_entries(run, rows, translate))
        or [_block("body", translate(say("There are no results to show.")))],
        translate(say("Sources")): [_source(document, translate) for document in run.documents],
        translate(say("What failed or was left out")): [
            _block("item", f"{source}: {translate(reason)}") for source, reason in gaps(run)
        ],
    }
    if scoring and run.shown():
        sections[translate(say("How the results were scored"))] = list(_scoring(run, translate))
    for heading, content in sections.items():
        if content:
            blocks += [_block("heading", heading), *content]
    return blocks


def gaps(run: Run) -> list[tuple[str, str]]:
    """Each source or service that failed or was skipped, with the reason."""
    problems = [(problem.source, problem.message) for problem in run.problems]
    unused = [(o.source, o.reason) for o in run.outcomes if o.state != "used" and o.reason]
    return list(dict.fromkeys(problems + unused))


def _ticked(run: Audit) -> list[Row]:
    """A draft's headings and opinions were left unticked, and are no part of its report."""
    pairs = zip(run.plan.claims, run.cases, strict=False)
    cases = [case for claim, case in pairs if claim.selected or claim.refusal]
    return [row for case in cases for row in run.quote_rows(case)]


def _conclusion(run: Run, rows: list[Row], translate: Translate) -> Iterator[Block]:
    if isinstance(run, Summary):
        yield from _brief(run, translate)
    else:
        yield from (_block("body", translate(paragraph)) for paragraph in run.prose())
    if isinstance(run, Audit):
        for ruling, _ in groupby(rows, _ruling):
            yield _line("item", _verdict(ruling, translate), str(ruling["claim"]))


def _brief(run: Summary, translate: Translate) -> Iterator[Block]:
    """The answers come first. Quotes and a model's sentences stay in their own language."""
    findings = run.findings
    numbers = {str(number) for number in range(1, len(findings) + 1)}
    cited = run.cited(findings)
    for heading, line in zip(subheadings([sentence for sentence, _ in cited]), cited, strict=True):
        if heading:
            yield _block("claim", translate(heading))
        yield _cited(translate(run.line(*line)), numbers)


def _entries(run: Run, rows: list[Row], translate: Translate) -> Iterator[Block]:
    """A fact-check's rows repeat their claim's verdict, which a report gives once."""
    numbers = count(1)
    dates = {document.url: document.published for document in run.documents if document.url}
    for ruling, group in groupby(rows, _ruling):
        quotes = [row for row in group if not ruling or row["quote"]]
        if isinstance(run, Audit):
            details = _details(ruling | {"verdict": None, "reason": None}, translate)
            yield _block("claim", str(ruling["claim"]))
            yield _line("body", _verdict(ruling, translate), *details)
            yield _block("body", _worded(ruling["reason"], translate))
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
    verdict = str(ruling["verdict"] or "")
    return Span(
        _worded(ruling["verdict"] or say("No verdict"), translate).capitalize(), verdict=verdict
    )


def _entry(row: Row, position: int, translate: Translate) -> Iterator[Block]:
    """A headline, the quote, where it comes from, then whatever else the row holds."""
    cells: Row = {name: cell for name, cell in row.items() if cell not in (None, "")}
    number = str(cells.get("number", position))
    quote = str(cells.pop("quote", "") or cells.pop("snippet", ""))
    statement = str(cells.pop("text", ""))
    url = str(cells.get("url", ""))
    name = _link(str(cells.get("title", url)), url)
    if statement and statement.split() != quote.split():
        headline, origin = Span(statement), name
    else:
        headline, origin = name, _link(url if url != name.text else "", url)
    yield Block("entry", _block("entry", headline).spans, number)
    yield from quoted(f"{cells.get('header', '')}\n{quote}")
    if cells.get("origin") == name.text:
        del cells["origin"]
    page = "page" in cells and translate(say("page {number}", number=cells["page"]))
    place = origin, str(cells.get("published", "")), page or ""
    if (note := _line("note", *place, *_details(cells, translate))).spans:
        yield note
    if "note" in cells:
        yield _block("remark", f"{translate(column_title('note'))}: {cells['note']}")


def quoted(quote: str) -> Iterator[Block]:
    """Sources are stored as Markdown, so a table's rows are lines between bars."""
    for is_table, group in groupby(quote.split("\n"), lambda line: line[:1] == line[-1:] == "|"):
        block = _block("quote", "\n".join(group).strip())
        if is_table:
            lines = (line for line in block.text.split("\n") if line.strip("|-: "))
            rows = [[c.strip().replace("\\|", "|") for c in _BAR.split(x)[1:-1]] for x in lines]
            is_even = len(set(map(len, rows))) == 1 and all(rows)
            yield replace(block, table=rows if is_even else ())
        elif block.spans:
            yield block


def _worded(cell: object, translate: Translate) -> str:
    """`str` would make a message forget its translation."""
    return translate(cell) if isinstance(cell, str) else str(cell)


def _details(cells: Row, translate: Translate) -> list[str]:
    return [
        translate(column_title(name))
        + ("" if cell is True else ": " + " ".join(_worded(cell, translate).splitlines()))
        for name, cell in cells.items()
        if cell and name not in {*_LAID_OUT, *_LEFT_OUT, *SIGNALS}
    ]


def _source(document: Document, translate: Translate) -> Block:
    return _line(
        "item",
        document.name,
        document.author,
        str(document.published or ""),
        _link(document.url if document.url != document.name else "", document.url),
        translate(_PARTIAL_TEXT.get(document.fidelity, "")),
    )


def _scoring(run: Run, translate: Translate) -> Iterator[Block]:
    controls = run.controls
    rule = say(
        "Shown: at most {count} results with a score of {threshold} or more, and any that were "
        "pinned. The score is a weighted mean of these signals.",
        count=controls.top_n,
        threshold=f"{controls.thresholds.final_score:g}",
    )
    yield _block("body", translate(rule))
    yield _line("note", *(f"{translate(column_title(s))} {w:g}" for s, w in controls.weights))
    yield Block("charts", [])


def _cited(paragraph: str, numbers: set[str]) -> Block:
    """Link the paragraph's last group of [n]. Earlier ones belong to the quoted source."""
    if not (groups := list(_CITATIONS.finditer(paragraph))):
        return _block("body", paragraph)
    last = groups[-1]
    links = [Span(f"[{n}]", f"#e{n}" * (n in numbers)) for n in re.findall(r"\d+", last[0])]
    return _block("body", paragraph[: last.start()], *links, paragraph[last.end() :])


def _day(run: Run) -> str:
    return run.created.astimezone().strftime("%Y-%m-%d")


def _link(text: str, url: str) -> Span:
    return Span(text, url if url.lower().startswith(("http://", "https://")) else "")


def _line(style: Style, *parts: str | Span) -> Block:
    """The parts that are not empty, with dots between them."""
    spans = _block(style, *parts).spans
    return Block(style, [piece for span in spans for piece in (Span(" · "), span)][1:])


def _block(style: Style, *parts: str | Span) -> Block:
    """Only a quote keeps its line breaks."""
    spans = [Span(part) if isinstance(part, str) else part for part in parts]
    spaces = r"[^\S\n]+" if style == "quote" else r"\s+"
    cleaned = [
        Span(printable(re.sub(spaces, " ", text)), printable(link), verdict)
        for text, link, verdict in spans
    ]
    return Block(style, [span for span in cleaned if span.text])
