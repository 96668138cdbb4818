"""Our own cases, none of which the judge was fitted on, with the real local models."""

import pytest

from core.concurrency import gather_all
from tools.fitting.claims import own_claims

CASES = own_claims("cases")
LEAST_RIGHT = 0.9  # a small model misses some; what it may never do is support a false claim


@pytest.mark.parametrize("topic", ["figures", "dates", "denials", "syndication"])
async def test_no_false_claim_is_supported_and_nearly_all_verdicts_are_right(make_desk, topic):
    desk = make_desk(privacy={"keep_history": False})
    cases = [case for case in CASES if case.topic == topic]
    checks = await gather_all(desk.check(case.claim, evidence=case.documents) for case in cases)
    pairs = list(zip(cases, checks, strict=True))
    wrong = {case.claim: check.verdict for case, check in pairs if check.verdict != case.label}
    assert "supported" not in wrong.values(), wrong
    assert len(wrong) <= (1 - LEAST_RIGHT) * len(cases), wrong
    for case, check in pairs:
        assert case.origins in (None, len(check.origins)), case.claim
        for quote in check.quotes():
            assert check.document(quote.document_id).text[quote.start : quote.end] == quote.quote
