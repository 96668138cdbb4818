"""Prepares an excerpt for the entailment model, which can neither count nor read a table.

Code works out what derives from the excerpt's figures, spells agreeing figures the statement's way,
and says which figures, dates and names of the statement the excerpt lacks.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from core.grounding.derived import with_derived
from core.grounding.excerpts import Excerpt
from core.grounding.figures import FigureCheck, FigureReport
from core.grounding.judgement import CodeCheck
from core.grounding.lines import premise_of, text_of, with_replies
from core.grounding.quantities import Pairing, pair_quantities, respell, spelled
from core.grounding.wording import clause_spans, missing_names
from core.messages import say, translate
from core.study.vocabulary import Vocabulary
from core.text.dates import Date
from core.text.figures import Amount, find_figures
from core.text.tokens import fold, is_chinese

OPENING = 2000  # characters, in which a document names whom it is about
SUBJECT_SHARE = 1 / 4  # a name within this much of a statement's start is taken as its subject


class Premise(NamedTuple):
    whole: str
    best: str  # its first line alone
    source: str  # `whole` as the source spells it, which `pairings` point into
    pairings: list[Pairing]
    checks: list[CodeCheck]
    working: str


def premise_for(statement: str, excerpt: Excerpt, vocabulary: Vocabulary) -> Premise:
    written_on = excerpt.lines[0].document.published
    proved = _what_code_found(statement, excerpt.figures)
    source, working = with_derived(statement, f"{proved} {excerpt.premise}".strip(), written_on)
    first = f"{proved} {premise_of(with_replies(excerpt.lines[:1]))}".strip()
    whole, best = (
        respell(text, statement, pair_quantities(statement, text, written_on))
        for text in (source, source if working else first)
    )
    pairings = pair_quantities(statement, source, written_on)
    checks = [
        *(_passed(one) for one in excerpt.figures.checks if one.outcome == "agrees"),
        *_quantity_checks(statement, source, pairings, excerpt),
        *_name_checks(statement, excerpt),
        *_measure_checks(statement, source, vocabulary),
    ]
    if working:
        message = say("Worked out from the quote: {working}", working=working)
        checks.insert(0, CodeCheck(kind="derived", result="passed", message=message))
    return Premise(whole, best, source, pairings, checks, working)


def _what_code_found(statement: str, figures: FigureReport) -> str:
    """Each clause that its figures account for in full; of other clauses, the agreeing cells."""
    found = []
    for start, end in clause_spans(statement):
        checks = [check for check in figures.checks if start <= check.start < end]
        agreeing = [check for check in checks if check.outcome == "agrees"]
        clause = statement[start:end]
        is_explained = not any(fold(words) in fold(clause) for words in figures.unexplained)
        if checks and agreeing == checks and is_explained:
            found.append(f"{clause.strip(' .。')}.")
        else:
            language = "zh" if is_chinese(statement) else "en"
            found += [translate(one.message, language) for one in agreeing if _is_of_table(one)]
    return " ".join(found)


def _is_of_table(check: FigureCheck) -> bool:
    return any(quote.quote.startswith("|") for quote in check.quotes)


def _passed(check: FigureCheck) -> CodeCheck:
    return CodeCheck(kind="figure", result="passed", message=check.message)


def _quantity_checks(
    statement: str, source: str, pairings: list[Pairing], excerpt: Excerpt
) -> Iterator[CodeCheck]:
    """Of the figures and dates that the figure check left open."""
    # Which of a row's figures is meant is for the figure check to say.
    crowded_rows = [
        line.text.rpartition("\n")[2]
        for line in excerpt.lines
        if line.is_row and len(find_figures(line.quote().quote)) > 1
    ]
    for pairing in pairings:
        claimed = spelled(pairing.claimed, statement)
        kind: Literal["date", "figure"] = "date" if isinstance(pairing.claimed, Date) else "figure"
        start, end = pairing.claimed.start, pairing.claimed.end
        own = [one for one in excerpt.figures.checks if one.start < end and start < one.end]
        same = [
            one
            for one in pairing.same
            if isinstance(one, Date) or not _is_in_any(one, source, crowded_rows)
        ]
        if kind == "figure" and any(one.outcome == "agrees" for one in own):
            continue
        doubted = [one for one in own if one.is_doubted and (excerpt.is_long or _is_of_table(one))]
        if kind == "figure" and doubted and doubted[0].message:
            yield CodeCheck(kind=kind, result="unmet", message=doubted[0].message)
        elif same:
            message = say(
                "“{claimed}” agrees with the source's “{found}”.",
                claimed=claimed,
                found=spelled(same[0], source),
            )
            yield CodeCheck(kind=kind, result="passed", message=message)
        elif pairing._replace(same=[]).is_missing:
            message = say("“{claimed}” was not found in the source.", claimed=claimed)
            yield CodeCheck(kind=kind, result="unmet", message=message)


def _is_in_any(amount: Amount, source: str, rows: list[str]) -> bool:
    return any(0 <= (start := source.find(row)) <= amount.start < start + len(row) for row in rows)


def _name_checks(statement: str, excerpt: Excerpt) -> Iterator[CodeCheck]:
    openings = (f"{one.name} {one.file_name} {one.text[:OPENING]}" for one in excerpt.documents)
    if names := missing_names(statement, " ".join([*openings, text_of(excerpt.pool)])):
        message = say("The source does not mention {names}.", names=", ".join(names))
        # A page about another subject cannot refute the statement any more than support it.
        is_subject = fold(statement).find(fold(names[0])) < len(statement) * SUBJECT_SHARE
        yield CodeCheck(kind="name", result="aside" if is_subject else "unmet", message=message)


def _measure_checks(statement: str, source: str, vocabulary: Vocabulary) -> Iterator[CodeCheck]:
    """The entailment model takes revenue for profit, so code compares what a figure measures."""
    claimed, given = (
        {
            term.key: text[term.start : term.end]
            for term in vocabulary.read(text)
            if term.role == "measures"
        }
        for text in (statement, source)
    )
    has_figure = any(not figure.casual for figure in find_figures(statement))
    if has_figure and claimed and given and claimed.keys().isdisjoint(given):
        measure = next(iter(claimed.values()))
        message = say("The source's figures are not for “{measure}”.", measure=measure)
        yield CodeCheck(kind="figure", result="aside", message=message)
