from core.settings import Settings
from core.settings.base import Section
from pages.widgets.settings.sections import GROUPS
from tools.settings_doc import DOC, render, sections


def test_the_settings_reference_is_current():
    assert DOC.read_text("utf-8") == render(), "Run: python -m tools.settings_doc"


def test_every_setting_has_a_title_and_a_description():
    bare = [
        (*path, name)
        for path, _, section in sections()
        for name, field in type(section).model_fields.items()
        if not (field.title and (field.description or isinstance(getattr(section, name), Section)))
    ]
    assert bare == []


def test_every_section_has_a_place_on_the_page():
    placed = [name for names in GROUPS.values() for name in names]
    assert sorted(placed) == sorted(Settings.model_fields)
