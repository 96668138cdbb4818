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


def test_a_draft_gives_its_sentences_as_written_and_ticks_all_that_state_something():
    draft = (
        "To: The board\n\n- **Net profit** rose [1]. The company employed 3,150 people. "
        "Sales grew thanks to exports. Margins should recover. Will they?"
    )
    found = list(split_draft(draft))
    assert [one.claim for one in found if one.is_checkable] == [
        "Net profit rose.",
        "The company employed 3,150 people.",
        "Sales grew thanks to exports.",
        "Margins should recover.",
    ]
    assert draft[slice(*found[2].span)] == "The company employed 3,150 people."
    assert {one.context for one in found[1:]} == {""}


@given(
    st.lists(
        st.sampled_from(["Acme ", "was ", "sold", " and ", "it ", ". ", "，并", "甲乙于", "; "])
    )
)
def test_splitting_loses_no_word_of_a_claim(pieces):
    claim = "".join(pieces)
    joined = " ".join(split_claim(claim))
    assert all(joined.count(word) >= claim.count(word) for word in ("Acme", "sold", "甲乙"))


@pytest.mark.parametrize(
    ("draft", "contexts"),
    [
        (
            "Apex Motors sold 400 cars in 2023. Net profit rose 5%. It opened a plant.",
            ["", "Apex Motors 2023", "Apex Motors"],
        ),
        (
            "华岳电子2023年营收增长。净利润为5亿元。该公司2022年有员工300人。",
            ["", "华岳电子 2023年", "华岳电子"],
        ),
        ("# Apex 2023\n\nSales rose 5%.\n\n# Outlook\n\nSales rose 6%.", ["Apex 2023"] * 2),
        ("Apex has closed. Ann Reis ran it. She left.", ["", "", "Ann Reis"]),
    ],
)
def test_a_sentence_gets_the_subject_and_period_that_it_leaves_unsaid(draft, contexts):
    assert [one.context for one in split_draft(draft)] == contexts
