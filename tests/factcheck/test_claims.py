import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.factcheck.claims import split_claim, split_draft


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        (
            "Acme was founded in Oslo and employs 500 people.",
            ["Acme was founded in Oslo", "Acme employs 500 people."],
        ),
        (
            "In 2020, Acme bought Apex, and it closed two plants.",
            ["In 2020, Acme bought Apex", "In 2020, Acme closed two plants."],
        ),
        (
            "华岳电子成立于2001年，并于2015年在上海上市。",
            ["华岳电子成立于2001年", "华岳电子于2015年在上海上市。"],
        ),
        ("Acme sells salt and pepper.", None),
        ("Acme said that Apex lied and stole funds.", None),
        ("Acme bought new and used cars.", None),
    ],
)
def test_a_claim_is_cut_only_into_parts_that_keep_their_subject(claim, parts):
    assert split_claim(claim) == (parts or [claim])


def test_a_draft_gives_claims_that_stand_alone_and_leaves_opinions_unticked():
    draft = (
        "# Memo\n\n- **Acme** was founded in 1990 [1]. It employs 500 people. I think it is good."
    )
    found = list(split_draft(draft))
    assert [(one.claim, one.is_checkable) for one in found] == [
        ("Acme was founded in 1990.", True),
        ("Acme employs 500 people.", True),
        ("I think it is good.", False),
    ]
    assert draft[slice(*found[1].span)] == "It employs 500 people."


@given(
    st.lists(
        st.sampled_from(["Acme ", "was ", "sold", " and ", "it ", ". ", "，并", "甲乙于", "; "])
    )
)
def test_splitting_loses_no_word_of_a_claim(pieces):
    claim = "".join(pieces)
    joined = " ".join(split_claim(claim))
    assert all(joined.count(word) >= claim.count(word) for word in ("Acme", "sold", "甲乙"))


def test_a_memo_keeps_its_subject_through_pronouns_and_its_header_is_no_claim():
    draft = "To: The board\n\nApex Motors sold 400 cars. Its revenue rose. It opened a plant."
    assert [one.claim for one in split_draft(draft) if one.is_checkable] == [
        "Apex Motors sold 400 cars.",
        "Apex Motors' revenue rose.",
        "Apex Motors opened a plant.",
    ]
