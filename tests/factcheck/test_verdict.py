import json
from datetime import date

import pytest

from core.factcheck.case import Case, CodeCheck, Evidence, Origin
from core.factcheck.result import Check
from core.factcheck.version1 import upgrade
from core.types import Mark


def said(name, support=0.0, refute=0.0, **fields):
    span = {"document_id": name, "start": 0, "end": 1, "quote": "q"}
    return Evidence(id=name, judge="entailment", support=support, refute=refute, **span, **fields)


def checked(*evidence, parts=1):
    """Sources whose names begin with the same letter are one origin."""
    groups = {}
    for one in evidence:
        groups.setdefault(one.id[0], Origin(name=one.id[0], document_ids=[]))
        groups[one.id[0]].document_ids.append(one.id)
    fields = {"candidates": evidence, "groups": list(groups.values()), "state": "judged"}
    return Check(cases=[Case(claim="c", parts=["p"] * parts, **fields)])


def result(kind):
    return [CodeCheck(kind="figure", result=kind, message="m")]


@pytest.mark.parametrize(
    ("evidence", "verdict", "status"),
    [
        ([], "insufficient", "unverified"),
        ([said("a", 0.9)], "supported", "unverified"),
        ([said(name, 0.9) for name in ("a1", "a2", "a3")], "supported", "unverified"),
        ([said(name, 0.9) for name in "abc"], "supported", "verified"),
        ([said(n, 0.9, checks=result("doubt")) for n in "abc"], "supported", "questionable"),
        ([*(said(n, 0.9) for n in "abc"), said("d", 0, 0.9)], "conflicting", "questionable"),
        ([said(name, 0, 0.9) for name in "abc"], "refuted", "unverified"),
        ([said("a", 0.99, checks=result("failed"))], "refuted", "unverified"),
        ([said("a", 0.99, checks=result("unmet"))], "insufficient", "unverified"),
    ],
)
def test_the_verdict_is_what_the_evidence_says_and_the_status_how_firmly(evidence, verdict, status):
    check = checked(*evidence)
    assert (check.verdict, check.status) == (verdict, status)


def test_every_part_must_hold():
    assert checked(said("a", 0.9), parts=2).verdict == "insufficient"
    assert checked(said("a", 0.9), said("b", 0.9, part=1), parts=2).verdict == "supported"
    assert checked(said("a", 0.9), said("b", 0, 0.9, part=1), parts=2).verdict == "refuted"


def test_three_origins_for_one_part_do_not_verify_the_other():
    check = checked(*(said(name, 0.9) for name in "abc"), said("d", 0.9, part=1), parts=2)
    assert (check.verdict, check.status) == ("supported", "unverified")


def test_confidence_is_the_product_of_its_parts():
    check = checked(said("a", 0.8), said("b", 0.7))
    parts = {"strength": 0.8, "independence": 0.85, "agreement": 1, "checks": 1}
    assert (dict(check.ruling.confidence), check.confidence) == (parts, 0.68)


def test_exclusions_corrections_and_thresholds_change_the_verdict_of_a_stored_run():
    check = checked(said("a", 0.75), said("b", 0, 0.9))
    check = Check.model_validate_json(check.model_dump_json(round_trip=True))
    assert check.verdict == "conflicting"
    check.marks["b"] = Mark(excluded=True)
    assert (check.verdict, len(check.origins), len(check.rows())) == ("supported", 1, 1)
    check.rules.support = 0.8
    assert check.verdict == "insufficient"
    check.corrections["a"] = "refutes"
    assert check.verdict == "refuted"


def updated():
    older = (said(name, 0, 0.9, published=date(2024, 1, 1)) for name in "abcde")
    return checked(*older, said("f", 0.9, published=date(2024, 2, 1), is_update=True))


def test_a_newer_page_that_reads_like_an_update_is_a_doubt_and_overrules_nobody():
    ruling = updated().ruling
    assert (ruling.verdict, ruling.status) == ("conflicting", "questionable")
    assert [check.kind for check in ruling.checks] == ["superseded"]


def test_a_check_stored_by_version_1_keeps_the_verdict_that_an_update_gave_it():
    stored = json.loads(updated().model_dump_json(round_trip=True))
    assert Check(**upgrade(stored)).verdict == "supported"


def test_a_correction_outranks_even_an_impossible_value():
    check = checked(said("a"))
    check.case.checks = [CodeCheck(kind="impossible", result="failed", message="m")]
    assert check.verdict == "refuted"
    check.corrections["a"] = "supports"
    assert (check.verdict, check.ruling.checks) == ("supported", [])


@pytest.mark.parametrize(
    ("evidence", "status"),
    [(said("a", 0.9), "matches the source"), (said("a", 0, 0.9), "differs from the source")],
)
def test_the_analysts_own_source_needs_no_further_origins(evidence, status):
    check = checked(evidence)
    check.case.own_sources = True
    assert (check.status, check.confidence) == (status, 0.9)
