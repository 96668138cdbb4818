import ast
import json
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Cause
from core.messages import LOCALES, catalog, say, translate
from core.types import Problem
from pages.widgets.help import ANSWERS
from pages.widgets.shell.frame import preferred_language
from tools.settings_doc import sections

ROOT = Path(__file__).parents[2]


@cache
def nodes():
    """Every node of the product's code, with its file."""
    paths = [ROOT / "app.py", *ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    return [
        (node, path.relative_to(ROOT))
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]


def calls(node, *names):
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in names


def templates():
    """The first argument of every say() and t(), with its place."""
    for node, path in nodes():
        if calls(node, "say", "t") and path.name != "translate.py":
            yield node.args[0], f"{path}:{node.lineno}"


def english():
    """Everything that an analyst can read, with its place."""
    texts = {node.value: place for node, place in templates() if isinstance(node, ast.Constant)}
    for path, _, section in sections():
        for name, field in type(section).model_fields.items():
            for text in filter(None, (field.title, field.description)):
                texts[text] = "settings " + ".".join((*path, name))
    return texts


def value_names(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def test_every_text_has_a_translation():
    missing = [f"{place}: {text}" for text, place in english().items() if text not in catalog("zh")]
    assert not missing, "\n".join(sorted(missing))


def test_templates_are_literal_so_that_none_is_overlooked():
    assert [place for node, place in templates() if not isinstance(node, ast.Constant)] == []


def test_only_what_old_runs_hold_is_translated_without_being_used():
    written = {str(node.value) for node, _ in nodes() if isinstance(node, ast.Constant)}
    column_titles = {name.replace("_", " ").capitalize() for name in written}
    stored = json.loads((LOCALES / "zh" / "version1.json").read_bytes())
    assert catalog("zh").keys() - written - column_titles - stored.keys() == set()


def test_a_translation_takes_the_same_values():
    assert [
        text for text, zh in catalog("zh").items() if value_names(text) != value_names(zh)
    ] == []


def test_a_stored_message_is_translated_and_so_are_the_messages_in_it():
    reason = say("{service} did not answer within {seconds} seconds.", service="Kimi", seconds=15)
    message = say(
        "{service} is resting for a minute after repeated failures. {reason}",
        service="Kimi",
        reason=reason,
    )
    stored = Problem(source="", kind=Cause.TIMEOUT, message=message).model_dump_json(
        round_trip=True
    )
    assert (
        translate(Problem.model_validate_json(stored).message, "zh")
        == "Kimi 连续失败，暂停一分钟。Kimi 在 15 秒内没有响应。"
    )


def test_a_name_that_reads_like_a_message_stays_as_typed():
    assert translate(say("“{name}” is up to date.", name="Research"), "zh").startswith("“Research”")


def test_braces_in_a_value_stay_as_they_are():
    message = say("{url} is not an http or https address.", url="ftp://{x}/{0}")
    assert translate(message, "zh") == "ftp://{x}/{0} 不是 http 或 https 地址。"


@given(st.text(st.characters(categories=["Lo", "Nd"]), max_size=80))
def test_text_that_is_no_message_is_left_alone(text):
    assert translate(text, "zh") == text


@pytest.mark.parametrize(
    ("cookie", "locale", "code"),
    [(None, "zh-TW", "zh"), (None, "fr", "en"), ("en", "zh-CN", "en"), ("xx", None, "en")],
)
def test_a_choice_of_language_beats_the_browsers(cookie, locale, code):
    assert preferred_language(cookie, locale) == code


def test_every_cause_has_a_built_in_answer():
    assert set(ANSWERS) == set(Cause)
