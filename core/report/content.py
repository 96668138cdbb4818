"""What a report says, as sections of cited statements. It is a pure function of a run."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from core.factcheck.case import Case
from core.factcheck.result import Audit, Check, Judged, tally
from core.factcheck.verdict import Ruling, Verdict
from core.grid.result import Grid
from core.grid.table import TableCell
from core.messages import Translate, joined, say
from core.report.wording import capitalized, plain_words
from core.summary.result import Summary
from core.types import Quote, Run, SentenceEdit, digest

QUOTES_A_CLAIM = 3


@dataclass(frozen=True)
class Statement:
    id: str
    text: str
    quotes: tuple[Quote, ...] = ()
    remark: str = ""  # how a figure was worked out, or what the source has instead
    note: str = ""  # the analyst's
    verdict: Verdict | None = None
    edit: SentenceEdit = field(default_factory=SentenceEdit)
    place: float = 0  # within its section

    @property
    def is_unsupported(self) -> bool:
        """Whether the analyst rewrote it into something that its quotes do not bear out."""
        return bool(self.edit.text and self.quotes) and not self.edit.is_borne_out


@dataclass(frozen=True)
class Section:
    heading: str
    statements: list[Statement]

    @property
    def kept(self) -> list[Statement]:
        return [statement for statement in self.statements if not statement.edit.removed]


@dataclass(frozen=True)
class Report:
    title: str
    sections: list[Section]

    def statement(self, statement_id: str) -> Statement | None:
        statements = (one for section in self.sections for one in section.statements)
        return next((one for one in statements if one.id == statement_id), None)

    def place_after_moving(self, statement: Statement, step: int) -> float:
        """A place past its neighbour above (-1) or below (1). No other sentence has to move."""
        kept = next(section.kept for section in self.sections if statement in section.kept)
        ahead = [one.place for one in kept[::step]]
        ahead = ahead[ahead.index(statement.place) + 1 :]
        if len(ahead) > 1:
            return (ahead[0] + ahead[1]) / 2
        return ahead[0] + step if ahead else statement.place


def has_report(run: Run) -> bool:
    return isinstance(run, Summary | Judged | Grid)


def report_of(run: Run, translate: Translate = str) -> Report:
    """The run's statements as the analyst edited and ordered them, with the removed ones too."""
    sections = [
        Section(translate(capitalized(heading)), _edited(statements, run, translate))
        for heading, statements in _sections(run)
        if statements
    ]
    return Report(run.report.title or run.title or translate(_title(run, translate)), sections)


def _title(run: Run, translate: Translate) -> str:
    """A title says what the report is on. The request is a question, and heads its section."""
    if isinstance(run, Judged):
        return say("Fact-check: {subject}", subject=run.request)
    names = [document.name for document in run.documents]
    if isinstance(run, Grid):
        return run.table(translate).title
    if len(names) == 1:
        return say("Brief: {source}", source=names[0])
    return say("Brief from {count} sources", count=len(names))


def _sections(run: Run) -> Iterable[tuple[str, list[Statement]]]:
    if isinstance(run, Summary):
        return _of_summary(run)
    if isinstance(run, Check):
        return _of_check(run)
    if isinstance(run, Audit):
        return _of_audit(run)
    return _of_grid(run) if isinstance(run, Grid) else ()


def _edited(statements: list[Statement], run: Run, translate: Translate) -> list[Statement]:
    edited = []
    for position, one in enumerate(statements):
        edit = run.report.sentences.get(one.id, SentenceEdit())
        place = position if edit.place is None else edit.place
        if edit.text:  # the verdict and the working were those of the earlier wording
            one = replace(one, text=edit.text, remark="", verdict=None)
        else:
            one = replace(one, text=plain_words(translate(one.text)), remark=translate(one.remark))
        edited.append(replace(one, edit=edit, place=place))
    return sorted(edited, key=lambda one: one.place)


def _statement(text: str, quotes: Iterable[Quote] = (), *, about: str = "") -> Statement:
    """Its id comes from what it says, so an edit finds it again after a slider or a retry."""
    spans = {(quote.document_id, quote.start, quote.end): quote for quote in quotes}
    return Statement(digest(about, text, *spans), text, tuple(spans.values()))


def _of_summary(run: Summary) -> Iterable[tuple[str, list[Statement]]]:
    findings = run.findings
    notes = {id_: mark.note for id_, mark in run.marks.items() if mark.note}
    exact = {answer.text: answer.quotes for answer in run.answers}
    lines = run.cited(findings)
    cited = {id_ for line, _ in lines for id_ in line.finding_ids}
    for number, finding in enumerate(findings, 1):
        if finding.id in notes.keys() - cited:
            lines.append((finding.as_sentence(), [number]))
    sections: dict[str, list[Statement]] = {}
    for line, numbers in lines:
        own = [findings[number - 1] for number in numbers]
        heading = line.heading or (run.request if line.is_answer else say("Further points"))
        statement = _statement(line.text, exact.get(line.text) or own, about=heading)
        note = " ".join(notes.pop(finding.id) for finding in own if finding.id in notes)
        sections.setdefault(heading, []).append(replace(statement, remark=line.working, note=note))
    if list(sections) == [say("Further points")]:
        return [(run.request or say("Overview"), sections[say("Further points")])]
    return sections.items()


def _of_check(run: Check) -> Iterator[tuple[str, list[Statement]]]:
    ruling = run.ruling
    verdict = _claim(run.case, ruling)
    remark = joined(filter(None, [verdict.remark, tally(ruling) if ruling.origins else ""]), " · ")
    yield say("Verdict"), [replace(verdict, remark=remark)]
    for stance, heading in (
        ("supports", say("For the claim")),
        ("refutes", say("Against the claim")),
    ):
        sided = [one for one in ruling.evidence if one.stance == stance]
        yield heading, [_statement(one.quote, [one], about=stance) for one in sided]


def _of_audit(run: Audit) -> Iterator[tuple[str, list[Statement]]]:
    yield say("Verdict"), [_statement(run.prose()[0])]
    claims = [
        _claim(case, run.rule(case), str(number))
        for number, (planned, case) in enumerate(zip(run.plan.claims, run.cases, strict=False))
        if planned.selected or planned.refusal
    ]
    worst_first = ["refuted", "conflicting", "insufficient", None, "supported"]
    headings = {
        "refuted": say("Contradicted by the sources"),
        "conflicting": say("The sources disagree"),
        "insufficient": say("Not confirmed"),
        None: say("Not checked"),
        "supported": say("Confirmed"),
    }
    claims.sort(key=lambda claim: worst_first.index(claim.verdict))
    for verdict, group in groupby(claims, lambda claim: claim.verdict):
        yield headings[verdict], list(group)


def _claim(case: Case, ruling: Ruling, about: str = "") -> Statement:
    sided = [one for one in ruling.evidence if one.stance != "neutral"][:QUOTES_A_CLAIM]
    quotes = [quote for one in sided for quote in (one, *one.context)]
    statement = _statement(case.claim, quotes)
    # Its id leaves the quotes out, since a correction changes them.
    identity = digest(about, case.claim)
    return replace(statement, id=identity, remark=explanation(ruling), verdict=ruling.verdict)


def explanation(ruling: Ruling) -> str:
    """Why a claim is in doubt, in the words of the checks; for a clean pass, nothing."""
    objections = [check.message for check in ruling.checks if check.result in ("failed", "doubt")]
    if objections or ruling.verdict == "supported":
        return joined(objections)
    return ruling.reason if ruling.verdict in (None, "insufficient") else ""


def _of_grid(run: Grid) -> Iterator[tuple[str, list[Statement]]]:
    """A section for each question, with a sentence for each source."""
    table = run.table()
    for place, column in enumerate(table.columns):
        cells = [(row.name, row.cells[place]) for row in table.rows]
        yield column.question, [_of_cell(name, cell) for name, cell in cells]


def _of_cell(source: str, cell: TableCell) -> Statement:
    text = say("{name}: {remark}", name=source, remark=cell.answer.text or cell.text)
    remark = say("Typed by the analyst.") if cell.edited == "typed" else cell.answer.working
    statement = _statement(text, cell.answer.quotes, about=cell.id)
    return replace(statement, remark=remark, note=cell.note)
