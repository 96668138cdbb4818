"""Lays a report out as blocks: the statements with their notes, cited tables, and references."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.export.blocks import Block, Span, block, line, web_link
from core.export.outline import caveats, entries, gaps
from core.grid.result import Grid
from core.messages import Translate, label, say, shortened
from core.report.content import Report, Statement, report_of
from core.report.method import method
from core.report.references import Reference, in_style, references
from core.report.tables import CitedTable, cited_tables, table_at
from core.report.wording import place_of, plain_words
from core.text.tokens import is_chinese
from core.types import CitationStyle, Quote, Run

LONGEST_NOTE = 400  # characters of a quote
LONGEST_SOURCE = 90


def report_blocks(run: Run, translate: Translate, *, footnotes: bool = False) -> list[Block]:
    """With `footnotes`, each citation carries its note. Otherwise the notes get a section."""
    report = report_of(run, translate)
    tables = tables_of(run, report)
    notes = Notes(run, tables, translate)
    blocks = opening_blocks(run, report, translate)
    for section in report.sections:
        if section.kept:
            blocks.append(block("heading", section.heading))
            blocks += [one for statement in section.kept for one in _statement(statement, notes)]
    return blocks + closing_blocks(
        run, report, tables, translate, [] if footnotes else notes.blocks
    )


def opening_blocks(run: Run, report: Report, translate: Translate) -> list[Block]:
    blocks = [block("title", report.title), line("note", f"{run.created.astimezone():%Y-%m-%d}")]
    if run.state != "done":
        blocks.append(block("remark", translate(say("This run did not finish."))))
    if isinstance(run, Grid):
        grid = run.table(translate)
        blocks.append(Block("table", [], table=grid.matrix()))
        blocks += [block("note", note) for note in grid.notes()]
    if not report.sections:
        blocks.append(block("body", translate(say("There are no results to show."))))
    return blocks


def closing_blocks(
    run: Run,
    report: Report,
    tables: Sequence[CitedTable],
    translate: Translate,
    notes: Sequence[Block] = (),
) -> list[Block]:
    listed = in_style(references_of(run, report), style_of(run, translate))
    sections = {
        say("Tables cited"): list(_tables(tables, translate)),
        say("Notes"): list(notes),
        say("What failed or was left out"): [
            block("item", _about(translate(source), translate(reason)))
            for source, reason in [*caveats(run), *gaps(run, skipped=run.report.appendix)]
        ],
        say("References"): [block("reference", words, web_link(url, url)) for words, url in listed],
    }
    if run.report.appendix:
        sections[say("Appendix: method and scores")] = [
            *(block("item", translate(sentence)) for sentence in method(run)),
            *entries(run, translate),
            Block("charts", []),
        ]
    return [
        one
        for heading, content in sections.items()
        if content
        for one in (block("heading", translate(heading)), *content)
    ]


def _about(source: str, reason: str) -> str:
    return reason if reason.startswith(source) else f"{source}: {reason}"


def cited_quotes(report: Report) -> list[Quote]:
    return [quote for section in report.sections for one in section.kept for quote in one.quotes]


def tables_of(run: Run, report: Report) -> list[CitedTable]:
    return cited_tables(run, cited_quotes(report))


def references_of(run: Run, report: Report) -> list[Reference]:
    return references(run, cited_quotes(report))


def style_of(run: Run, translate: Translate) -> CitationStyle:
    """The analyst's choice, or else the usual one in the reader's language."""
    return run.report.style or ("gbt7714" if is_chinese(translate(say("Notes"))) else "apa")


def table_caption(number: int, table: CitedTable, translate: Translate) -> str:
    name = translate(say("Table {number}", number=number))
    excerpt = translate(say("the cited rows only")) * table.is_excerpt
    source = shortened(table.document.name, LONGEST_SOURCE)
    page = translate(say("page {number}", number=table.page)) if table.page else ""
    ocr = translate(say("read by OCR")) * table.document.is_ocr(table.start)
    return " · ".join(filter(None, [name, table.caption, source, page, ocr, excerpt]))


class Notes:
    """Numbers the citations as they come, and words a note for each."""

    def __init__(self, run: Run, tables: Sequence[CitedTable], translate: Translate) -> None:
        self._run, self.translate = run, translate
        self._tables = {(one.document.id, one.start): n for n, one in enumerate(tables, 1)}
        self.blocks: list[Block] = []

    def cite(self, quotes: Sequence[Quote], statement: str) -> Span:
        """One note for all of a statement's quotes."""
        number = str(len(self.blocks) + 1)
        note = " ".join(dict.fromkeys(self._words(quote, statement) for quote in quotes))
        self.blocks.append(replace(block("footnote", note), number=number))
        return Span(f"[{number}]", f"#n{number}", footnote=self.blocks[-1].text)

    def _words(self, quote: Quote, statement: str) -> str:
        document = self._run.document(quote.document_id)
        name = shortened(document.name, LONGEST_SOURCE)
        author = document.author if document.author.casefold() not in name.casefold() else ""
        marks = [
            *place_of(document, quote),
            document.fidelity == "snippet" and say("search snippet only"),
        ]
        source = ", ".join(
            self.translate(part)
            for part in (shortened(author, LONGEST_SOURCE), name, *marks)
            if part
        )
        if table := table_at(document, quote):
            number = self._tables[document.id, table.start]
            return self.translate(
                say("{source}; see Table {number}.", source=source, number=number)
            )
        if (words := plain_words(quote.quote)) in statement:
            return source + "."
        quoted = say("{source}: “{quote}”", source=source, quote=shortened(words, LONGEST_NOTE))
        return self.translate(quoted)


def _statement(statement: Statement, notes: Notes) -> Iterator[Block]:
    translate, verdict = notes.translate, statement.verdict
    badge = Span(translate(label(verdict)).capitalize() + " · ", verdict=verdict) if verdict else ""
    citation = notes.cite(statement.quotes, statement.text) if statement.quotes else ""
    yield block("body", badge, statement.text, citation)
    if statement.remark:
        yield block("aside", statement.remark)
    if statement.is_unsupported:
        yield block(
            "remark", translate(say("Rewritten. Its sources do not bear this wording out."))
        )
    if statement.note:
        yield block("remark", translate(say("Analyst's note: {note}", note=statement.note)))


def _tables(tables: Sequence[CitedTable], translate: Translate) -> Iterator[Block]:
    for number, table in enumerate(tables, 1):
        yield block("caption", table_caption(number, table, translate))
        yield Block("table", [], table=table.rows, marked=table.cited)
