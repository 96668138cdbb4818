from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.messages import shortened
from pages.widgets.text import block, link


@given(st.text())
def test_a_block_holds_its_text_and_no_markup_of_the_texts(text):
    inner = str(block(text)).removeprefix('<p class="sd-body" dir="auto">').removesuffix("</p>")
    assert "<" not in inner
    assert unescape(inner) == text


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "data:text/html,x",
        "file:///a",
        " http://a.org",
        "//a.org",
        "http://[",
    ],
)
def test_only_web_addresses_become_links(url):
    assert "<a" not in link(url, "label")


def test_an_address_cannot_leave_its_attribute():
    assert '"onclick' not in link('https://a.example/"onclick="x')


def test_shortening_keeps_to_one_line_of_the_length():
    assert shortened("潮汐\n发电  " * 50, 10) == "潮汐 发电 潮汐…"
