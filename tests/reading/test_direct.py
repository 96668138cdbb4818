"""Pages that forward, and pages that go on."""

import pytest

from core.errors import Cause, SiftdeskError
from core.reading import direct
from core.reading.web import read_url
from tests.reading.test_html import PROSE, read
from tests.support.documents import pdf
from tests.support.web import Reply, Web, article


def notice(target):
    return article(
        "Moved", "It has moved.", head=f'<meta http-equiv=Refresh content="0;URL={target}">'
    )


def part(number, onward="", title="Silt"):
    return article(title, PROSE[0], PROSE[number], onward)


async def test_a_page_that_only_forwards_is_followed(web, make_services):
    target = web.serve("/new", part(1))
    page = await read_url(web.serve("/old", notice("new")), make_services())
    assert (page.url, PROSE[1] in page.text, "moved" in page.text) == (target, True, False)


async def test_forwarding_ends_at_a_loop_and_at_the_guard(web, make_services):
    services = make_services(network={"allowed_hosts": [web.url.removeprefix("http://")]})
    web.serve("/b", notice("/a"))
    with pytest.raises(SiftdeskError, match="without end"):
        await read_url(web.serve("/a", notice("/b")), services)
    with Web() as other, pytest.raises(SiftdeskError, match="private address"):
        await read_url(web.serve("/c", notice(other.url)), services)
    assert other.requests == []


def test_a_saved_notice_names_the_address_to_read():
    with pytest.raises(SiftdeskError, match=r"forwards to https://example\.org/new"):
        read(notice("https://example.org/new"), url="")


@pytest.mark.parametrize(
    ("second", "link"),
    [
        ("/silt_2.html", '<a href="silt_2.html">下一页</a>'),
        ("/more", 'Page 1 of 2 <a href="more">Next</a>'),
    ],
)
async def test_later_pages_are_read_with_what_they_repeat_kept_once(
    web, make_services, second, link
):
    web.serve(second, part(2))
    page = await read_url(web.serve("/silt.html", part(1, link)), make_services())
    assert [page.text.count(text) for text in ("# Silt", *PROSE[:3])] == [1, 1, 1, 1]
    assert page.gaps == ()


async def test_a_bare_number_after_an_articles_name_is_its_next_page(web, make_services):
    web.serve("/harbour-silt/2", part(2))
    url = web.serve("/harbour-silt", part(1, '<a rel=next href="/harbour-silt/2">Next</a>'))
    assert PROSE[2] in (await read_url(url, make_services())).text


async def test_a_link_to_the_next_story_is_not_followed(web, make_services):
    url = web.serve("/news/1", part(1, '<a rel=next href="2">Next</a>'))
    assert (await read_url(url, make_services())).gaps == ()
    assert len(web.requests) == 1


async def test_pages_that_stay_unread_are_named(web, make_services, monkeypatch):
    first = part(1, '<a href="?page=2">Next</a>')
    page = await read_url(web.serve("/a", first, Reply("", 500)), make_services())
    assert page.gaps[0].message.startswith("Page 2 of the text could not be read.")
    monkeypatch.setattr(direct, "MOST_PAGES", 1)
    page = await read_url(web.serve("/a", first), make_services())
    assert [gap.kind for gap in page.gaps] == [Cause.PARTIAL]
    assert [gap.kind for gap in read(first, url="").gaps] == [Cause.PARTIAL]


async def test_a_frameset_is_read_without_its_menu_and_a_lost_frame_is_named(web, make_services):
    web.serve(
        "/menu", "".join(f'<p><a href="/{n}">News of harbour number {n}</a>' for n in range(9))
    )
    web.serve("/main", part(1))
    frames = "".join(f'<frame src="{name}">' for name in ("menu", "main", "lost"))
    page = f"<html><title>Port</title><frameset>{frames}<noframes>No frames</noframes></frameset>"
    document = await read_url(web.serve("/a", page), make_services())
    assert document.text == f"# Silt\n\n{PROSE[0]}\n\n{PROSE[1]}"
    assert ["/lost could not be read" in gap.message for gap in document.gaps] == [True]
    with pytest.raises(SiftdeskError, match="Frames were not read: menu, main, lost"):
        read(page, url="")


async def test_a_pdf_in_a_frame_keeps_its_pages_and_a_banner_is_not_fetched(web, make_services):
    web.serve("/notice.pdf", pdf(["The lock closes."], ["It opens at dawn."]))
    frames = '<iframe src="notice.pdf"></iframe><iframe src="banner" height="90"></iframe>'
    document = await read_url(web.serve("/a", part(1, frames)), make_services())
    assert (document.page_at(0), document.page_at(document.text.index("It opens"))) == (None, 2)
    assert (document.gaps, web.received("/banner")) == ((), [])


async def test_a_table_that_is_framed_within_an_article_is_read(web, make_services):
    web.serve("/table", "<table><tr><th>Port<th>Fee<tr><td>North<td>240</table>")
    page = article("Silt", *PROSE[:3], '<iframe src="table" height="400"></iframe>', *PROSE[3:])
    assert "| North | 240 |" in (await read_url(web.serve("/a", page), make_services())).text
    assert "Frames were not read" in read(page).gaps[0].message
