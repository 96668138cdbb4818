"""A grid as it is shown: in one language, with one unit a column, and with what is mixed flagged.

The page and every export draw this.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from core.grid.cells import Edited, Entry, Line, State, column_id
from core.grid.naming import Name, with_commas
from core.grid.scales import Scale, scale_for
from core.messages import Translate, say
from core.text.tokens import fold, is_chinese
from core.text.units import CURRENCIES
from core.types import Answer

BY_SOURCE = "source"
EDITED_SIGN = "†"
NAMED_IN_TITLE = 5
LONGEST_TITLE = 70
LISTED_IN_FLAG = 6


@dataclass(frozen=True)
class TableCell:
    id: str
    state: State
    answer: Answer
    text: str
    number: float | None  # in the units of `scale`
    scale: Scale
    unit: str  # the scale's label
    period: str
    qualifiers: list[str]  # its unit and period, where the column's heading cannot give them
    edited: Edited
    note: str
    is_ocr: bool

    @property
    def pages(self) -> list[int]:
        return sorted({quote.page for quote in self.answer.quotes if quote.page})

    @property
    def qualifier(self) -> str:
        return with_commas(*self.qualifiers)

    @property
    def full_text(self) -> str:
        text = self.text + EDITED_SIGN * bool(self.edited)
        return f"{text} ({self.qualifier})" if self.qualifier else text


@dataclass(frozen=True)
class Column:
    id: str
    question: str
    is_numeric: bool
    scales: dict[str, Scale]  # by unit
    unit: str  # empty unless all its figures have the same
    period: str  # likewise
    flags: dict[str, str]  # what is mixed in it: two words, and a sentence with the details

    @property
    def qualifier(self) -> str:
        return with_commas(self.unit, self.period)

    @property
    def heading(self) -> str:
        return f"{self.question} ({self.qualifier})" if self.qualifier else self.question

    def scale_of(self, cell: TableCell) -> Scale | None:
        """What a bare number in this cell would be counted in; None in a column of words."""
        return cell.scale if cell.number is not None else next(iter(self.scales.values()), None)


@dataclass(frozen=True)
class TableRow:
    id: str
    label: Name
    source: str
    url: str
    document_id: str | None
    problem: str
    caveat: str
    cells: list[TableCell]

    @property
    def name(self) -> str:
        return str(self.label)


@dataclass(frozen=True)
class GridTable:
    title: str
    day: date
    columns: list[Column]
    rows: list[TableRow]
    translate: Translate  # for the words that a format adds

    @property
    def cells(self) -> list[TableCell]:
        return [cell for row in self.rows for cell in row.cells]

    def find(self, cell_id: str) -> tuple[TableRow, Column, TableCell] | None:
        for row in self.rows:
            for column, cell in zip(self.columns, row.cells, strict=True):
                if cell.id == cell_id:
                    return row, column, cell
        return None

    def matrix(self) -> list[list[str]]:
        """The header, then the rows, as plain text."""
        header = [self.translate(say("Source")), *(column.heading for column in self.columns)]
        return [header, *([row.name, *(c.full_text for c in row.cells)] for row in self.rows)]

    def mixtures(self) -> list[str]:
        """A sentence for each kind of thing that is mixed, with the columns in which it is."""
        flagged: defaultdict[str, list[str]] = defaultdict(list)
        for column in self.columns:
            for name in column.flags:
                flagged[name].append(column.question)
        sentences = (
            say(
                "{flag} in: {columns}. Each cell names its own, and nothing was converted.",
                flag=name,
                columns=_listing(
                    [one.rstrip("?？") for one in questions], self.translate, len(questions)
                ),
            )
            for name, questions in flagged.items()
        )
        return list(map(self.translate, sentences))

    def notes(self) -> list[str]:
        """What a reader must know, to be printed under the table."""
        notes = self.mixtures()
        for row in self.rows:
            if remark := row.problem or row.caveat:
                notes.append(say("{name}: {remark}", name=row.name, remark=remark))
        if any(cell.edited for cell in self.cells):
            notes.append(say("{sign} Chosen or typed by the analyst.", sign=EDITED_SIGN))
        if any(cell.state == "pending" for cell in self.cells):
            notes.append(say("This run did not finish."))
        return list(map(self.translate, notes))

    def sorted_by(self, by: str, descending: bool) -> "GridTable":
        """Figures sort within their unit, before words. Empty cells stay last."""
        if by == BY_SOURCE:
            rows = sorted(self.rows, key=lambda row: fold(row.name), reverse=descending)
            return replace(self, rows=rows)
        place = next((n for n, column in enumerate(self.columns) if column.id == by), None)
        if place is None:
            return self

        def value(row: TableRow) -> tuple[float, str]:
            return row.cells[place].number or 0, fold(row.cells[place].text)

        def group(row: TableRow) -> tuple[bool, bool, str]:
            cell = row.cells[place]
            return cell.state != "found", cell.number is None, cell.scale.unit

        rows = sorted(self.rows, key=value, reverse=descending)
        return replace(self, rows=sorted(rows, key=group))


def tabulate(
    questions: Sequence[str], lines: Sequence[Line], translate: Translate, title: str, day: date
) -> GridTable:
    columns = [
        _column(question, [line.entries[place].answer for line in lines], translate)
        for place, question in enumerate(questions)
    ]
    names = Counter((line.name, line.detail) for line in lines)
    rows = [_row(line, names[line.name, line.detail] > 1, columns, translate) for line in lines]
    return GridTable(title or _title(rows, translate), day, columns, rows, translate)


def _column(question: str, answers: Sequence[Answer], translate: Translate) -> Column:
    values: defaultdict[str, list[float]] = defaultdict(list)
    for answer in answers:
        if answer.value is not None:
            values[answer.unit].append(answer.value)
    chinese = is_chinese(translate(say("Source")))
    scales = {unit: scale_for(unit, some, chinese=chinese) for unit, some in values.items()}
    units = [translate(scale.label) for scale in scales.values()]
    figures = [answer for answer in answers if answer.value is not None]
    # A typed figure has no quote, and names no period.
    periods = list(dict.fromkeys(translate(one.period) for one in figures if one.quotes))
    flags: dict[str, str] = {}
    if len(units) > 1:
        named = _listing((unit or translate(say("no unit")) for unit in units), translate)
        if CURRENCIES.issuperset(scales):
            flag = say("The currencies differ ({names}), and none was converted.", names=named)
            flags[say("Mixed currencies")] = flag
        else:
            flags[say("Mixed units")] = say("The units differ ({names}).", names=named)
    if len(stated := list(filter(None, periods))) > 1:
        named = _listing(sorted(stated), translate)
        flags[say("Mixed periods")] = say("The periods differ ({names}).", names=named)
    return Column(
        id=column_id(question),
        question=question,
        is_numeric=bool(figures) and 2 * len(figures) >= sum(one.found for one in answers),
        scales=scales,
        unit=units[0] if len(units) == 1 else "",
        period=periods[0] if len(periods) == 1 else "",
        flags={translate(name): translate(details) for name, details in flags.items()},
    )


def _row(line: Line, has_namesake: bool, columns: list[Column], translate: Translate) -> TableRow:
    source = translate(line.source)
    details = [line.detail, source if has_namesake and source != line.name else ""]
    return TableRow(
        id=line.id,
        label=Name(translate(line.name), with_commas(*details)),
        source=source,
        url=line.url,
        document_id=line.document_id,
        problem=translate(line.problem),
        caveat=translate(line.caveat),
        cells=[_cell(*pair, translate) for pair in zip(line.entries, columns, strict=True)],
    )


def _cell(entry: Entry, column: Column, translate: Translate) -> TableCell:
    answer, value = entry.answer, entry.answer.value
    scale = Scale() if value is None else column.scales[answer.unit]
    unit, period = translate(scale.label), "" if value is None else translate(answer.period)
    own = [unit * (not column.unit), period * (not column.period)]
    return TableCell(
        id=entry.id,
        state=entry.state,
        answer=answer,
        text=translate(answer.text) if value is None else scale.digits(value),
        number=None if value is None else value / scale.size,
        scale=scale,
        unit=unit,
        period=period,
        qualifiers=list(filter(None, own)),
        edited=entry.edited,
        note=entry.note,
        is_ocr=entry.is_ocr,
    )


def _title(rows: Sequence[TableRow], translate: Translate) -> str:
    names = list(dict.fromkeys(row.label.main for row in rows if row.document_id))
    for most in range(min(len(names), NAMED_IN_TITLE), 0, -1):
        if len(named := _listing(names, translate, most)) <= LONGEST_TITLE:
            return translate(say("Comparison: {names}", names=named))
    return translate(say("Comparison of {count} sources", count=len(rows)))


def _listing(names: Iterable[str], translate: Translate, most: int = LISTED_IN_FLAG) -> str:
    names = list(names)
    comma = "; " if any("," in name for name in names) else ", "
    listed = ("、" if is_chinese(translate(say("Source"))) else comma).join(names[:most])
    if len(names) <= most:
        return listed
    return translate(say("{names} and {count} more", names=listed, count=len(names) - most))
