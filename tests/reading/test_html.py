import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Cause, SiftdeskError
from core.reading.parse import parse_document
from core.settings.general import Limits
from core.types import Link
from tests.support.web import article

PROSE = [
    f"In year {year} the harbour authority dredged the channel again, because the river had "
    "carried more silt than its engineers expected and larger ships could no longer pass."
    for year in range(1, 7)
]
CHINESE = "朱镕基视察了长江堤防，要求各地在汛期到来之前完成加固工程，并且公布每一段堤防的负责人。"
MENU = "".join(f'<li><a href="/s{n}">Section number {n}</a></li>' for n in range(8))


def read(html, url="https://example.org/news/a", **options):
    content = html.encode() if isinstance(html, str) else html
    return parse_document(content, name="a", limits=Limits(), url=url, **options)


def story(middle="", head="", byline=""):
    paragraphs = [f"<p>{text}</p>" for text in PROSE]
    return (
        f"<html><head><title>The harbour silts up | Coast News</title>{head}</head><body>"
        f"<nav><ul>{MENU}</ul></nav><article><h1>The harbour silts up</h1>{byline}"
        f"{''.join(paragraphs[:3])}{middle}{''.join(paragraphs[3:])}</article>"
        f"<aside><h3>Most read</h3><ul>{MENU}</ul></aside>"
        "<footer><p>Copyright Coast News. All rights reserved.</p></footer></body></html>"
    )


def structured(**record):
    return f'<script type="application/ld+json">{json.dumps(record)}</script>'


def cause(html):
    with pytest.raises(SiftdeskError) as caught:
        read(html)
    return caught.value.kind


def test_the_story_is_kept_without_menus_link_runs_or_footer():
    page = read(story(f"<ul>{MENU}</ul>"))
    assert page.title == "The harbour silts up"
    assert page.text == "\n\n".join(["# The harbour silts up", *PROSE])


def test_the_same_bytes_give_the_same_text_every_time():
    assert len({read(story()).text for _ in range(6)}) == 1


def test_links_and_images_are_listed_and_stay_out_of_the_text():
    middle = (
        '<p>The authority published <a href="../report.pdf">its report</a> on the works in '
        '<a href="javascript:go()">May</a>, with maps.<img src="/map.png" alt="Map"></p>'
    )
    page = read(story(middle))
    assert "published its report on the works in May, with maps.\n" in page.text
    assert page.links == (Link(url="https://example.org/report.pdf", label="its report"),)
    assert page.images == (Link(url="https://example.org/map.png", label="Map"),)


def test_merged_cells_breaks_and_lists_stay_under_their_headers():
    table = """<table><caption>Cargo</caption>
        <tr><th rowspan=2>Port<th colspan=2>Tonnes<tr><th>2023<th>2024
        <tr><td rowspan=2>North<td>1<br>2<td><ul><li>a|b<li>c</ul>
        <tr><td><td>10<sup>6</sup></table>"""
    assert (
        "Cargo\n\n| Port | Tonnes / 2023 | Tonnes / 2024 |\n| --- | --- | --- |\n"
        "| North | 1; 2 | a\\|b; c |\n| North |  | 10^6 |"
    ) in read(story(table)).text


def test_a_table_that_lays_out_the_page_is_not_a_table():
    cell = "<br>".join(PROSE)
    text = read(f"<table><tr><td>{MENU}<td>{cell}<tr><td><td></table>").text
    assert text == "\n\n".join(PROSE)


def test_headings_lists_and_code_keep_their_form():
    middle = """<h2>Depth <a class="headerlink" href="#d">¶</a></h2>
        <p>Call <code>sound()</code> at each buoy, and then do these things in order:</p>
        <ol><li><p>Lower the line to the bed.</p><li>Read the mark at the surface.</ol>
        <pre><code class="language-python"><b>for</b> buoy in buoys:\n    sound(buoy)</pre>"""
    assert (
        "## Depth\n\nCall `sound()` at each buoy, and then do these things in order:\n\n"
        "1. Lower the line to the bed.\n2. Read the mark at the surface.\n\n"
        "```python\nfor buoy in buoys:\n    sound(buoy)\n```"
    ) in read(story(middle)).text


def test_every_post_of_a_thread_is_kept():
    posts = "".join(
        f'<div class="comment"><div class="user"><a href="/u">Member</a> Posts: 12</div>'
        f'<div class="comment-body">{text}</div><a href="/q">Quote</a></div>'
        for text in PROSE
    )
    text = read(f"<html><ul>{MENU}</ul><h1>Silt</h1>{posts}", "https://example.org/forum/1").text
    assert all(post in text for post in PROSE)
    assert "Quote" not in text


@pytest.mark.parametrize("credit", ['来源：<a href="/x">新华社</a>', "Source: Reuters"])
def test_a_credit_line_is_kept(credit):
    text = read(story(byline=f'<div class="meta">{credit}</div>')).text
    assert "来源：新华社" in text or "Source: Reuters" in text


def test_text_that_is_only_in_structured_data_is_read():
    data = structured(**{"@type": "NewsArticle", "articleBody": " ".join(PROSE)})
    assert PROSE[5] in read(f"<html><head>{data}</head><body><div id=app></div>").text


@pytest.mark.parametrize(
    ("page", "origin"),
    [
        (story(head=structured(datePublished="2024-03-05T08:00:00Z")), "structured data"),
        (story(head='<meta name="PubDate" content="2024/3/5 08:00">'), "meta tag pubdate"),
        (story(byline="<div>2024年3月5日 08:00</div>"), "the line by the headline"),
        (story(byline="<div>Tuesday, March 5th, 2024</div>"), "the line by the headline"),
    ],
    ids=range(4),
)
def test_the_date_comes_with_where_it_was_found(page, origin):
    document = read(page)
    assert (document.published, document.published_from) == (date(2024, 3, 5), origin)


def test_a_date_in_a_script_or_in_the_future_is_not_the_publication_date():
    tomorrow = date.today() + timedelta(days=1)
    head = f'<script>expires="2020-01-01"</script><meta name="date" content="{tomorrow}">'
    assert read(story(head=head)).published is None
    assert read(story(head=head), "https://example.org/2021/06/07/a").published == date(2021, 6, 7)


def test_a_wechat_article_is_dated_by_its_script_in_chinas_time():
    byline = '<a id="js_name">海事报</a><script>var ct = "1717282800";</script>'
    assert read(story(byline=byline)).published == date(2024, 6, 2)


@pytest.mark.parametrize(
    ("page", "author"),
    [
        (story(head=structured(author=[{"name": "A One"}, {"name": "B Two"}])), "A One; B Two"),
        (story(head='<meta name="citation_author" content="One, A">' * 2), "One, A"),
        (
            story(head="<meta name=author content=x>", byline='<a id="js_name"> 海事报 </a>'),
            "海事报",
        ),
        (story(byline="<div>By Harbour Desk</div>"), "Harbour Desk"),
    ],
    ids=range(4),
)
def test_the_author_or_account_is_found(page, author):
    assert read(page).author == author


@pytest.mark.parametrize(
    ("encoding", "head", "charset"),
    [
        ("gb18030", '<meta charset="gb2312">', None),
        ("gb18030", "", "gb2312"),
        ("gbk", f"<script>{'var a = 1; ' * 9000}</script><meta charset=gbk>", None),
        ("utf-8", '<meta charset="gb2312">', "utf-8"),
        ("utf-8-sig", "", "gbk"),
        ("utf-16", "", None),
        ("gbk", "", None),
    ],
    ids=range(7),
)
def test_chinese_survives_any_encoding_and_a_narrow_label(encoding, head, charset):
    assert (
        CHINESE in read(article("堤防", CHINESE, head=head).encode(encoding), charset=charset).text
    )


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (
            "<p>环境异常</p><p>当前环境异常，完成验证后即可继续访问。</p><a>去验证</a>",
            Cause.BLOCKED,
        ),
        ("<title>Just a moment...</title><p>Wait while we check.</p>", Cause.BLOCKED),
        ("<script src='//ct.captcha-delivery.com/c.js'></script>", Cause.BLOCKED),
        ("<title>Sign in</title><form>Email <input type=password></form>", Cause.LOGIN_WALL),
        (article("Silt", PROSE[0], "Subscribe to continue reading."), Cause.LOGIN_WALL),
        (article("提示", "請登錄後查看全文"), Cause.LOGIN_WALL),
        ("<title>App</title><div id=root></div><script src=a.js></script>", Cause.SCRIPT_ONLY),
        ("<body><noscript>You need to enable JavaScript to run this app.", Cause.SCRIPT_ONLY),
        ("<html><body></body></html>", Cause.EMPTY),
    ],
    ids=range(9),
)
def test_what_stands_in_place_of_a_page_is_named(html, kind):
    assert cause(html) is kind


@pytest.mark.parametrize(
    "page",
    [
        story("<p>Sites ask you to verify you are human, or to log in to continue reading.</p>"),
        story("<form><input type=password></form><noscript>Please enable JavaScript</noscript>"),
        article("微信故障", "不少用户今天看到“当前环境异常，完成验证后即可继续访问”的提示。"),
        article(
            "Bot checks spread", "More sites now make you verify you are human, a study found."
        ),
        article("Tides", "The tide turns twice a day.", head="<script src=a.js></script>"),
    ],
    ids=range(5),
)
def test_an_article_that_mentions_a_wall_is_read(page):
    assert read(page).text


def test_deep_nesting_is_read_as_far_as_a_browser_would_and_then_refused():
    assert PROSE[0] in read("<div>" * 400 + "<font>" * 5000 + PROSE[0]).text
    assert cause("<div>" * 100_000 + PROSE[0]) is Cause.DAMAGED


@pytest.mark.parametrize("tag", ["</body></html>", "<button>", '<section id="related-ads">'])
def test_text_after_a_stray_or_oddly_named_tag_is_not_lost(tag):
    later = [f"<p>{text} It was pier {pier}.</p>" for text in PROSE for pier in range(6)]
    text = read(story(tag + "".join(later))).text
    assert (text.count("It was pier"), text.endswith(PROSE[5])) == (36, True)


def test_a_date_in_a_sentence_is_not_the_publication_date():
    assert read(article("Law", "It was passed on March 5, 2020.")).published is None


TAGS = "p div table tr td th ul ol li h1 h2 pre code a br sup blockquote script title head"
PIECES = [f"<{end}{tag}>" for tag in TAGS.split() for end in ("", "/")]


@given(st.lists(st.sampled_from([*PIECES, "<td rowspan=3 colspan=2>", "\0", "字", "word "])))
def test_any_tag_soup_gives_text_or_a_clear_error(pieces):
    try:
        assert read("<html>" + "".join(pieces)).text.strip()
    except SiftdeskError as error:
        assert error.kind in (Cause.EMPTY, Cause.SCRIPT_ONLY)
