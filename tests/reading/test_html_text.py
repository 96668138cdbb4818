"""What a page shows is what is read: marks, formulas, hidden text and embedded articles."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Cause
from tests.reading.test_html import CHINESE, PROSE, read, story, structured
from tests.support.web import article

POWER = "<math><msup><mn>10</mn><mrow><mo>−</mo><mn>4</mn></mrow></msup></math>"


def sentence(markup, head=""):
    text = read(story(f"<p>The survey of the channel found {markup} in the end.</p>", head)).text
    return text.partition("channel found ")[2].partition(" in the end.")[0]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("240<sup><a href='#n'>3</a></sup>", "240^3"),
        ("<b>38</b><a class='footnote-ref' href='#n'>2</a>", "38^2"),
        ("38<span style='position:relative;top:-3.5pt'>1, 2</span>", "38^1,2"),
        ("38<font style='vertical-align: super'>a</font>", "38^a"),
        ("38<sup>[2]</sup> on the 3<sup>rd</sup>", "38[2] on the 3rd"),
        ("<sup>1</sup>2019", "^1 2019"),
        (
            "3<sup>1</sup>/<sub>2</sub> of CO<sub>2</sub> and 101<sub>2</sub>",
            "3 1/2 of CO2 and 101_2",
        ),
        (POWER, "10^−4"),
        ("<math><msup><mi>x</mi><mi>n</mi></msup><mi>y</mi></math>", "x^n y"),
        ("<math><mfrac><mn>1</mn><mrow>(a)(b)</mrow></mfrac></math>", "1/((a)(b))"),
        ("<math><mn>2</mn><mfrac><mn>3</mn><mn>4</mn></mfrac></math>", "2 3/4"),
        ("<math><mfrac><mrow>a+b</mrow><msqrt><mi>n</mi></msqrt></mfrac></math>", "(a+b)/(√n)"),
        (f"<span><span>{POWER}</span><span class='katex-html'>10−4</span></span>", "10^−4"),
        (f"<span style='display: none'>{POWER}</span><img alt='x'>", "10^−4"),
        ("$<del>85</del><ins>60</ins>, <s>not</s> paid", "$60, paid"),
        ("$<span style='text-decoration: line-through'>85</span>60", "$60"),
        ("<span style='display:none'>0085</span>85<i hidden>7</i>", "85"),
    ],
)
def test_no_figure_is_changed_by_its_markup(markup, text):
    assert sentence(markup) == text


def test_a_class_hides_text_unless_some_screen_shows_it():
    sheet = "<style>.key, .wide {display: none} @media (min-width: 9px) {.wide {display: inline}}"
    markup = "<span class=key>0085</span>85 <span class=wide>tonnes</span>"
    assert sentence(markup, f"{sheet}</style>") == "85 tonnes"


@given(st.integers(1, 999), st.integers(1, 99), st.sampled_from(["{}", "<b>{}</b>", "<a>{}</a>"]))
def test_a_raised_number_never_joins_the_one_before_it(figure, note, around):
    markup = f"{around.format(figure)}<sup>{around.format(note)}</sup>"
    assert sentence(markup) == f"{figure}^{note}"


def test_a_hidden_paragraph_is_left_out_but_a_page_that_waits_to_be_shown_is_read():
    assert "closed" not in read(story(f"<p hidden>The harbour closed. {PROSE[0]}</p>")).text
    waiting = f"<body><div style='visibility: hidden'><p>{'<p>'.join(PROSE)}</div>"
    assert read(waiting).text == "\n\n".join(PROSE)


@pytest.mark.parametrize(
    "parts",
    [
        (
            PROSE[0],
            "Pilots expect a smaller bill next spring, when one new barge takes over the work "
            "that two old ones have shared since the war.",
        ),
        (CHINESE, "沿江各县随后调集了砂石和机械，入冬以前已经修好大半，其余部分计划明年春天完成。"),
    ],
    ids=["English", "Chinese"],
)
def test_the_whole_article_is_taken_from_structured_data_behind_a_teaser(parts):
    data = structured(headline="Silt", articleBody="\n".join(parts))
    assert read(article("Silt", parts[0], head=data)).text == "\n\n".join(["# Silt", *parts])


def test_an_article_in_an_applications_data_is_read_and_no_other_story():
    def page(title):
        record = {"title": title, "content": "".join(f"<p>{text}</p>" for text in PROSE)}
        data = f'<script type="application/json">{json.dumps({"props": [record]})}</script>'
        shell = "<div id=__next><p>News from the coast since the first tide.</div>"
        return read(f"<title>Silt</title>{shell}{data}")

    assert (PROSE[5] in page("Silt").text, page("Silt").gaps) == (True, ())
    assert PROSE[5] not in page("Wool").text
    assert [gap.kind for gap in page("Wool").gaps] == [Cause.SCRIPT_ONLY]


@pytest.mark.parametrize(
    "page",
    [
        article("Silt", *PROSE, "Subscribe to continue reading."),
        article("堤防", *(f"{n}{CHINESE}" for n in range(6)), "登录后查看全文"),
        article("Silt", *PROSE[:2], head=structured(isAccessibleForFree=False)),
    ],
    ids=range(3),
)
def test_a_teaser_is_read_and_named_as_one(page):
    assert [gap.kind for gap in read(page).gaps] == [Cause.LOGIN_WALL]


def test_a_filing_in_html_is_named_by_its_cover():
    cover = (
        "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        "FORM 10-K",
        "For the fiscal year ended June 30, 2024",
        "Tideway Ports, Inc.",
        "(Exact name of registrant as specified in its charter)",
    )
    page = read(
        "<title>tdw-20240630</title>" + "".join(f"<div>{t}</div>" for t in (*cover, *PROSE))
    )
    assert (page.author, page.period) == ("Tideway Ports, Inc.", "2024")
