import lxml.html
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.widgets.results.marked_text import marked_text

TEXT = "## Sales <b>\n\n| Port | 2025 |\n| --- | --- |\n| A \\| B | 1,204 |\n\n![x](/x.png) rose.\n"


def parsed(*arguments):
    return lxml.html.fragment_fromstring(str(marked_text(*arguments)), create_parent=True)


def test_headings_and_tables_take_their_form_and_the_quote_is_marked():
    root = parsed(TEXT, TEXT.index("1,204"), TEXT.index("1,204") + 5)
    assert root.xpath("h4/text()") == ["Sales <b>"]
    assert [cell.text_content() for cell in root.xpath(".//th|.//td")] == [
        "Port",
        "2025",
        "A | B",
        "1,204",
    ]
    assert root.xpath(".//td/mark/text()") == ["1,204"]
    assert root.xpath("p/text()") == ["![x](/x.png) rose."]


PIECES = ["|", " | ", "\n", "# ", "```", "---", "\\", "<img src=x>", "&lt;", "a", "7", '"']


@settings(derandomize=True)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.integers(0, 40), st.integers(0, 40))
def test_no_text_becomes_markup_or_is_lost(text, start, length):
    root = parsed(text, start, start + length)
    assert {e.tag for e in root.iter()} <= {
        "div",
        "p",
        "h4",
        "pre",
        "table",
        "tr",
        "th",
        "td",
        "mark",
    }
    assert root.text_content().count("7") == text.count("7")
    assert "".join(root.xpath(".//mark/text()")).count("7") == text[start : start + length].count(
        "7"
    )
