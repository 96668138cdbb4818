"""Parsing, screening and merging hits, and rewriting queries."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.search.merging import identity, merge_copies
from core.search.parsing import hit, without_markup
from core.search.query import shorten, synonyms_for
from core.search.result import Filters
from core.search.screening import objection

URL = "https://example.org/news/1?id=7"
STORY = (
    "The harbour authority said on Monday that the tidal barrage produced 240 gigawatt hours, "
    "and that a second lagoon will open once the survey of the estuary is finished."
)


@pytest.mark.parametrize(
    "spelling",
    ["2026-03-01T09:00:00+08:00", "Sun, 01 Mar 2026 09:00:00 GMT", "Mar 1, 2026", "2026年3月1日"],
)
def test_dates_are_read_in_each_providers_spelling(spelling):
    assert hit(URL, "Tides", published=spelling).published == date(2026, 3, 1)


def test_a_relative_date_is_counted_back_and_a_future_one_is_unknown():
    assert hit(URL, "", published="2 weeks ago").published == date.today() - timedelta(14)
    assert hit(URL, "", published="3天前").published == date.today() - timedelta(3)
    assert hit(URL, "", published=date.today() + timedelta(9)).published is None


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("http://www.EXAMPLE.org/news/1/?utm_source=x&id=7&spm=a.b#top", True),
        ("https://m.example.org:443/news/%31?id=7&fbclid=1", True),
        ("https://example.org/news/1?id=8", False),
        ("https://example.org/News/1?id=7", False),
        ("https://example.org:8443/news/1?id=7", False),
        ("https://blog.example.org/news/1?id=7", False),
        ("https://example.org/news/1?id=7#/inbox", False),
    ],
)
def test_addresses_of_one_page(other, is_same):
    assert (identity(hit(URL, "")) == identity(hit(other, ""))) is is_same


@pytest.mark.parametrize(
    ("title", "snippet", "is_copy"),
    [
        ("Barrage output rises - Daily Post", STORY, True),
        ("Barrage output rises", STORY[:115], True),
        ("Barrage output rises", STORY.replace("finished", "finished in 2029"), False),
        ("Barrage output rises", STORY.replace("240", "420"), False),
        ("Barrage output rises", STORY.replace("finished", "not finished"), False),
        ("Contact us", STORY, False),
    ],
)
def test_copies_merge_but_reports_that_differ_do_not(title, snippet, is_copy):
    first = hit(URL, "Barrage output rises", STORY)
    second = hit("https://example.net/2", title, snippet)
    first.id, first.providers, second.id, second.providers = "1", ["brave"], "2", ["ddgs"]
    merged = merge_copies([first, second])
    assert len(merged) == 2 - is_copy
    if is_copy:
        assert (merged[0].also_at, merged[0].providers) == ([second.url], ["brave", "ddgs"])


@pytest.mark.parametrize(
    ("url", "title", "reason"),
    [
        ("https://www.bing.com/aclick?ld=1", "Buy turbines", "advert"),
        ("https://ad.doubleclick.net/x", "Buy turbines", "advert"),
        (URL, "Sponsored · Buy turbines", "advert"),
        (URL, "【广告】买涡轮机", "advert"),
        (URL, "", "no title"),
        ("javascript:alert(1)", "Tides", "no web address"),
        ("file:///tmp/notes", "Tides", "no web address"),
        (URL, "Sponsored content is growing", ""),
        (URL, "广告法修订", ""),
        (URL, "Ad-hoc networks (AD)", ""),
    ],
)
def test_adverts_and_empty_hits_are_dropped(url, title, reason):
    found = objection(hit(url, title), Filters())
    assert reason in found
    assert bool(found) == bool(reason)


@pytest.mark.parametrize(
    ("filters", "is_kept"),
    [
        ({"since": "2026-03-01", "until": "2026-03-01"}, True),
        ({"since": "2026-03-02"}, False),
        ({"until": "2026-02-28"}, False),
        ({"include_sites": ["ample.org"]}, False),
        ({"include_sites": ["*.org"]}, True),
        ({"exclude_sites": ["https://www.Example.org/about"]}, False),
        ({"language": "zh"}, False),
        ({"language": "en"}, True),
        ({"metadata": {"Category": "physics", "team": "a"}}, True),
        ({"metadata": {"category": "law"}}, False),
        ({"metadata": ["law"]}, False),
        ({"metadata": ["Category=physics", "category=law"]}, True),
        ({"metadata": {"category": ["physics", "law"]}}, True),
        ({"metadata": ["category = physics"], "include_sites": "gov.cn，example.org"}, True),
    ],
)
def test_filters_are_enforced_on_hits(filters, is_kept):
    paper = hit(URL, "Tides", published="2026-03-01", metadata={"category": "Physics"})
    assert (not objection(paper, Filters(**filters))) is is_kept


@pytest.mark.parametrize(
    ("query", "added"),
    [
        ("EVs in Norway", ("electric vehicle", "电动汽车")),
        ("中国ev销量", ("electric vehicle", "电动汽车")),
        ("電動汽車 and EV", ("electric vehicle",)),
        ("every level", ()),
    ],
)
def test_synonyms_match_whole_words_in_either_script(query, added):
    assert synonyms_for(query, ["EV = electric vehicle，电动汽车", "", "C++ ="]) == added


@given(st.text(st.characters()), st.text(), st.integers(1, 50))
def test_any_text_makes_a_hit_and_a_query(url, text, limit):
    found = hit(url, without_markup(text), url, text)
    assert found.model_dump_json()
    assert identity(found) == identity(found)
    assert objection(found, Filters()) or found.url.lower().startswith("http")
    short = shorten(text, limit)
    assert len(short) <= limit
    assert " ".join(text.split()).startswith(short)
    assert text not in synonyms_for(text, [text])
