import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.reading.urls import find_urls, with_scheme

A, B = "https://a.example.com/x", "https://b.example.org/y"


@pytest.mark.parametrize(
    "pasted",
    [
        f"{A}\n{B}",
        f"{A},{B}",
        f"{A}; {B};",
        f"{A}，{B}。",
        f"- {A}\n• {B}\n",
        f"1. {A}\r\n2) {B}",
        f"[one]({A}) and [other.example.net]({B}).",
        f'<{A}> "{B}"',
        f"['{A}', '{B}']",
        f"See {A}. Then (as in {B}), decide!",
        f"请看{A}的内容，以及（{B}）",
        f"{A}和{B}",
        f"**{A}** | {B}",
        "a.example.com/x,b.example.org/y",
        f"{A} {B} {A} a.example.com/x",
    ],
)
def test_a_list_is_taken_as_people_paste_it(pasted):
    assert find_urls(pasted) == [A, B]


@pytest.mark.parametrize(
    "url",
    [
        "https://en.wikipedia.org/wiki/Mercury_(planet)",
        "https://zh.wikipedia.org/wiki/2024年夏季奥林匹克运动会",
        "https://example.cn/search?q=长江&page=2",
        "https://example.com/map/@31.2,121.4,12z?ids[]=1#top",
        "https://web.archive.org/web/2020/https://example.com/a",
        "http://[::1]:8080/a",
        "http://intranet/news",
        "https://例子.中国/新闻",
    ],
)
def test_an_address_is_kept_whole(url):
    assert find_urls(f"Read {url}.") == [url]


def test_what_only_looks_like_an_address_is_left():
    text = "Mail desk@example.com about notes.md, report.pdf, v1.2.3.4, 3.14 or the end.It was."
    assert find_urls(text) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" example.com:8443/a", "https://example.com:8443/a"),
        ("127.0.0.1:8000/a", "http://127.0.0.1:8000/a"),
        ("localhost:8000", "http://localhost:8000"),
        ("file:///etc/hosts", "file:///etc/hosts"),
    ],
)
def test_a_missing_scheme_is_supplied(typed, meant):
    assert with_scheme(typed) == meant


@given(st.text(), st.text())
def test_an_address_on_its_own_line_is_never_lost(before, after):
    assert A in find_urls(f"{before}\n{A}\n{after}")
