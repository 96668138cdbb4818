"""Values that cannot be, and values that stand far from what other sources give."""

import re
from collections.abc import Iterator, Mapping
from statistics import median

from core.factcheck.case import CodeCheck
from core.grounding.quantities import spelled
from core.messages import say
from core.text.dates import find_dates
from core.text.figures import Amount, find_figures
from core.text.tokens import simplify

_OF_PEOPLE = re.compile(
    r" of (?:\w+ ){0,2}(?:people|population|residents|voters|respondents|adults|patients|students"
    r"|children|women|men|households|workers)\b|的(?:人|居民|受访者|选民|患者|学生|家庭|员工)"
)
_SHARE_OF = re.compile(
    r"(?:占总?人口的?|(?:得票|失业|合格|识字|死亡|支持|投票)率(?:为|达到?|高达)?)$"
)
_FELL = re.compile(r"(?:(?:fell|dropped|declined|decreased|cut)(?: by)? |(?:下降|减少|下跌)了?)$")
_MAY_TURN_NEGATIVE = re.compile("profit|earnings|income|cash|利润|收益|现金")
_AGE = re.compile(r"[ -]old (?:man|woman)|的?(?:老人|男子|女子)")
_OLDEST = 130
_OUTLYING = 0.25  # of the median


def impossible_values(text: str) -> Iterator[str]:
    """A message for each day that no calendar has, and each figure beyond its bounds."""
    text = simplify(text)
    values = [spelled(day, text) for day in find_dates(text) if not day.is_possible]
    values += [spelled(one, text) for one in find_figures(text) if _is_impossible(one, text)]
    return (say("{value} is not a possible value here.", value=value) for value in values)


def _is_impossible(figure: Amount, text: str) -> bool:
    before = text[max(0, figure.start - 20) : figure.start]
    if figure.unit == "%" and figure.low > 100:
        fell = _FELL.search(before) and not _MAY_TURN_NEGATIVE.search(text)
        return bool(fell or _SHARE_OF.search(before) or _OF_PEOPLE.match(text, figure.end))
    if figure.unit == "year":
        return figure.low > _OLDEST and bool(_AGE.match(text, figure.end))
    return figure.unit == "°C" and figure.low < -273.15


def outliers(values: Mapping[str, float]) -> Iterator[tuple[str, CodeCheck]]:
    """Of one figure's values by origin, those that stand apart from a majority that agrees."""
    if len(values) < 3:
        return
    middle = median(values.values())
    far = [key for key, value in values.items() if abs(value - middle) > _OUTLYING * abs(middle)]
    for key in far if len(far) < len(values) / 2 else ():
        message = say(
            "The value {value} is an outlier: most origins give about {middle}.",
            value=f"{values[key]:,.12g}",
            middle=f"{middle:,.12g}",
        )
        yield key, CodeCheck(kind="outlier", result="doubt", message=message)
