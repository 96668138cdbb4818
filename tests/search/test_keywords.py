import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.search.keywords import keywords, loosened, without_figures
from tests.support.providers import TIDES


@pytest.mark.parametrize(
    ("query", "most", "words"),
    [
        ("What is C++ used for in AT&T?", None, "c++ used at&t"),
        ("Were 17,604 cars sold, or 4.5 million?", None, "17,604 cars sold 4.5 million"),
        ("What does the WHO say about IT in the US?", None, "who say it us"),
        ("cats AND dogs OR *birds* NOT title:fish", None, "cats dogs birds title fish"),
        ("how long do most people need to take semaglutide in Denmark", 2, "semaglutide denmark"),
        ("请问什么是潮汐能", None, "潮汐能"),
    ],
)
def test_keywords_keep_names_and_numbers_whole_and_the_most_telling(query, most, words):
    assert " ".join(keywords(query, most)) == words


@pytest.mark.parametrize(
    ("claim", "query"),
    [
        ("The plant made about 17,604 cars in 2023.", "The plant made cars in 2023."),
        (
            "The S&P 500 fell 3.5% on the Boeing 737 news.",
            "The S&P 500 fell on the Boeing 737 news.",
        ),
        ("沪深300指数2024年上涨14.7%", "沪深300指数2024年上涨"),
        ("It was 12%.", "It was 12%."),
    ],
)
def test_a_claim_is_searched_for_without_its_figures(claim, query):
    assert without_figures(claim) == query


def test_a_chinese_sentence_is_loosened_to_its_subject():
    assert loosened("2023年比亚迪的营收是多少，同比增长42%吗") == "比亚迪 营收"


@given(st.lists(st.sampled_from([*"aZ 19,.&+#-%的年'\"", "AND ", "the "])).map("".join))
def test_any_text_gives_keywords_free_of_operators(text):
    assert not {"AND", "OR"} & set(keywords(text) + loosened(text).split())
    assert '"' not in " ".join(keywords(text)) and len(keywords(text, 2)) <= 2


@pytest.mark.parametrize("name", ["wikipedia", "arxiv", "openalex", "europepmc"])
async def test_a_database_that_finds_nothing_is_asked_more_loosely_once(name, providers, find):
    providers.serve(name, [], [TIDES])
    for _ in range(2):  # the second time from the cache
        found = await find("does tidal power pay off near Fundy", providers=[name])
        assert len(found.hits) == 1
    assert len(providers.received(name)) == 2
    assert "fundy" in found.sent[name] and "pay" not in found.sent[name]


async def test_signs_in_a_word_are_not_taken_for_operators(providers, find):
    providers.serve("arxiv", [TIDES])
    found = await find("What is C++ used for in AT&T?", providers=["arxiv"])
    assert found.sent["arxiv"] == 'all:"c++" AND all:used AND all:"at&t"'
