"""Sets of questions to use again: two that are shipped, and the analyst's own."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from core.errors import Cause, SiftdeskError
from core.grid.questions import check_size, listed_questions
from core.messages import say, storable, translate
from core.services import Services
from core.text.tokens import fold

LANGUAGES = ("en", "zh")


class Template(NamedTuple):
    name: str
    questions: tuple[str, ...]
    is_shipped: bool = False


_SHIPPED = {
    say("Company results"): (
        say("Revenue"),
        say("Revenue growth"),
        say("Operating income"),
        say("Net income"),
        say("Diluted earnings per share"),
        say("Cash flow from operating activities"),
        say("Total assets"),
        say("Operating margin"),
    ),
    say("Research papers"): (
        say("What is the aim of the study?"),
        say("What method was used?"),
        say("What data or participants were studied?"),
        say("What are the main results?"),
        say("What are the limitations?"),
    ),
}


class Templates:
    """Its methods block."""

    def __init__(self, services: Services) -> None:
        self._database, self._limits = services.database, services.settings.limits

    def all(self, language: str = "en") -> list[Template]:
        """The shipped ones in this language, then the analyst's."""
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT name, questions FROM templates ORDER BY name")
            own = [Template(name, tuple(json.loads(questions))) for name, questions in rows]
        return [*_shipped(language), *own]

    def named(self, name: str) -> Template:
        """A shipped one comes in the language of the name."""
        known = {fold(one.name): one for language in LANGUAGES for one in self.all(language)}
        if (wanted := fold(name.strip())) not in known:
            names = ", ".join(f"“{one.name}”" for one in known.values())
            message = say(
                "There is no template “{name}”. There are: {names}.", name=name, names=names
            )
            raise SiftdeskError(Cause.NOT_FOUND, message)
        return known[wanted]

    def save(self, name: str, questions: Iterable[str], *, replace: bool = False) -> None:
        name, listed = storable(name).strip(), listed_questions(questions, self._limits)
        if not name:
            raise SiftdeskError(Cause.BAD_INPUT, say("Give the template a name."))
        check_size(len(listed), 1, self._limits)
        namesakes = [t for one in LANGUAGES for t in self.all(one) if fold(t.name) == fold(name)]
        if namesakes and (namesakes[0].is_shipped or not replace):
            message = say("The name “{name}” is taken. Choose another.", name=name)
            raise SiftdeskError(Cause.BAD_INPUT, message)
        with self._database.transaction() as connection:
            values = [namesakes[0].name if namesakes else name, json.dumps(listed)]
            connection.execute("REPLACE INTO templates VALUES (?, ?)", values)

    def delete(self, name: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM templates WHERE name = ?", [name])


def _shipped(language: str) -> list[Template]:
    return [
        Template(translate(name, language), tuple(translate(q, language) for q in questions), True)
        for name, questions in _SHIPPED.items()
    ]
