"""Values that cannot be, and values that stand far from what other sources give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from core.factcheck.case import CodeCheck, Evidence, Origin
from core.grounding.quantities import pair_quantities, spelled
from core.messages import say
from core.text.dates import find_dates
from core.text.figures import Amount, find_figures
from core.text.tokens import simplify

_OF_PEOPLE = re.compile(
    r" of (?:\w+ ){0,2}(?:people|population|residents|voters|respondents|adults|patients|students"
    r"|children|women|men|households|workers)\b(?!['’])|的(?:居民|受访者|选民|患者|学生|员工)"
)
ABSOLUTE_ZERO = -273.15
OUTLYING = 0.25  # of the median
FEWEST_ORIGINS = 3  # among which one can be an outlier


def impossible_values(text: str) -> Iterator[str]:
    """A message for each day that no calendar has, and each temperature below absolute zero."""
    text = simplify(text)
    values = [spelled(one, text) for one in find_dates(text) if one.day and not one.is_possible]
    values += [
        spelled(one, text)
        for one in find_figures(text)
        if one.unit == "°C" and one.low < ABSOLUTE_ZERO
    ]
    return (say("{value} is not a possible value here.", value=value) for value in values)


def checks_of_claim(claim: str) -> list[CodeCheck]:
    """What cannot be refutes the claim. What only its wording makes unlikely is a doubt."""
    checks = [
        CodeCheck(kind="impossible", result="failed", message=message)
        for message in impossible_values(claim)
    ]
    claim = simplify(claim)
    for one in find_figures(claim):
        if one.unit == "%" and one.low > 100 and _OF_PEOPLE.match(claim, one.end):
            message = say("{value} seems to be more than the whole.", value=spelled(one, claim))
            checks.append(CodeCheck(kind="impossible", result="doubt", message=message))
    return checks


def flag_outliers(claim: str, evidence: Sequence[Evidence], origins: Sequence[Origin]) -> None:
    """Add a doubt to each quote whose value stands apart from a majority of origins that agree."""
    if len(origins) < FEWEST_ORIGINS:
        return
    origin_of = {id_: n for n, origin in enumerate(origins) for id_ in origin.document_ids}
    by_figure: defaultdict[int, dict[int, tuple[float, Evidence]]] = defaultdict(dict)
    for one in evidence:
        has_failed = any(check.result == "failed" for check in one.checks)
        for claimed, same, rivals in pair_quantities(claim, one.quote):
            given = same or (rivals if has_failed and len(rivals) == 1 else [])
            if given and isinstance(given[0], Amount):
                by_figure[claimed.start][origin_of[one.document_id]] = given[0].low, one
    for values in (list(by_origin.values()) for by_origin in by_figure.values()):
        middle = median(value for value, _ in values)
        far = [pair for pair in values if abs(pair[0] - middle) > OUTLYING * abs(middle)]
        for value, one in far if len(far) < len(values) / 2 else ():
            message = say(
                "The value {value} is an outlier: most origins give about {middle}.",
                value=f"{value:,.12g}",
                middle=f"{middle:,.12g}",
            )
            one.checks.append(CodeCheck(kind="outlier", result="doubt", message=message))
