from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from core.settings import Settings
from core.study.index import KeywordIndex
from core.study.study import study_of
from core.text.tokens import terms
from core.types import Document

TEXTS = st.lists(st.lists(st.sampled_from(["tide ", "tides ", "the ", "潮汐", "能"])).map("".join))


@given(TEXTS)
def test_the_index_counts_every_term_of_every_text(texts):
    index, counts = KeywordIndex(texts), [Counter(terms(text)) for text in texts]
    for term in ("tide", "潮汐", "能", "absent"):
        assert index.frequencies(term).tolist() == [count[term] for count in counts]
        assert index.rows_with(term).tolist() == [n for n, own in enumerate(counts) if own[term]]
    assert all(0 <= score < 1 for score in index.scores({"tide": 1, "能": 0.5}))


def test_a_document_is_split_and_indexed_once():
    first, again = (Document(text="# Tides\n\nThe tide rose. " * 40) for _ in range(2))
    assert study_of(first).passages(Settings()).index is study_of(again).passages(Settings()).index


def test_a_private_copy_of_a_public_text_stays_private():
    for private in (False, True):
        document = Document(text="The tide rose.", private=private)
        assert study_of(document).passages(Settings())[0].document.private is private
