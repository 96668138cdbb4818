import re
from functools import partial

import pytest

from core.errors import Cause, SiftdeskError
from core.export import export
from core.export.verdict_sheet import verdict_sheet
from core.factcheck.planning import plan_draft, plan_sheet
from core.messages import translate
from core.settings import Settings
from core.types import Document, Upload
from tests.support.claims import searching
from tests.support.isolation import NO_MODELS
from tests.support.web import article

SOURCE = Document(text="临江图书馆于2018年开馆。馆内藏书80万册。")
SHEET = (
    "核查清单;;\n\n编号;说法;verdict\n"
    "007;临江图书馆于2018年开馆。;旧\n008;临江图书馆藏书800万册。;\n009;;空\n"
)


async def test_only_confirmed_queries_are_sent_and_they_are_masked(make_desk, web):
    desk = make_desk(providers=searching(web), **NO_MODELS)
    draft = (
        "Acme hired ann@example.org in May. Acme is planning a secret merger. Apex has closed down."
    )
    plan = plan_draft(draft, desk.settings)
    assert (plan.claims[0].query, web.requests) == ("Acme hired [email] in May.", [])
    plan = plan.edited([{}, {"selected": False}, {"query": "Apex closure 13812345678"}])
    assert plan.recipients() == {"SearXNG": 2}
    audit = await desk.audit(plan)
    sent = {request.query["q"] for request in web.received("/search")}
    assert sent == {"Acme hired [email] in May.", "Apex closure [phone]"}
    assert audit.cases[1].state == "waiting"


async def test_a_stored_sheet_comes_back_with_each_rows_verdict(make_desk):
    desk = make_desk()
    plan = plan_sheet(Upload(name="a.csv", content=SHEET.encode()), desk.settings)
    audit = desk.history.load((await desk.audit(plan, evidence=[SOURCE])).id)
    lines = verdict_sheet(audit, "csv").decode().splitlines()
    assert "核查清单" in lines[0]
    assert [line.split(",")[:4] for line in lines[-4:]] == [
        ["编号", "说法", "verdict", "siftdesk_verdict"],
        ["007", "临江图书馆于2018年开馆。", "旧", "supported"],
        ["008", "临江图书馆藏书800万册。", "", "refuted"],
        ["009", "", "空", ""],
    ]


async def test_a_claim_past_the_limit_is_reported_and_the_rest_are_checked(make_desk):
    desk = make_desk(limits={"claim_characters": 20})
    plan = plan_draft(f"临江图书馆于2018年开馆。图书馆{'非常' * 20}大。", desk.settings)
    audit = await desk.audit(plan, evidence=[SOURCE])
    assert audit.verdicts == ["supported", None]
    assert [problem.kind for problem in audit.problems] == [Cause.TOO_LARGE]


async def test_a_draft_past_the_limit_is_refused(make_services):
    with pytest.raises(SiftdeskError, match="100000 characters"):
        plan_draft("a" * 100_001, make_services().settings)


REPORT = Document(
    title="Norvane Annual Report 2023",
    text="""# Consolidated statement of income

| (in millions) | 2023 | 2022 |
| --- | --- | --- |
| Revenue | $1,250 | $1,000 |
| Operating income | 270 | 240 |
| Net income | 180 | 200 |
""",
)
MEMO = "Norvane's revenue rose 25% in 2023. Operating income was $240 million. Is that good?"


async def test_a_memo_is_checked_against_its_report_in_code(make_desk):
    desk = make_desk(**NO_MODELS)
    audit = await desk.audit(desk.plan(MEMO), evidence=[REPORT])
    right, wrong, _ = map(audit.rule, audit.cases)
    assert (right.verdict, right.status) == ("supported", "matches the source")
    assert (wrong.verdict, wrong.status) == ("refuted", "differs from the source")
    assert "270" in wrong.reason and re.search("the one for .*2022", wrong.reason)
    assert wrong.evidence[0].header.startswith("| (in millions) | 2023 | 2022 |")
    assert audit.prose()[0].endswith("0 insufficient, 1 not checked.")


@pytest.mark.parametrize("format", ["md", "html"])
async def test_a_stored_audits_chinese_report_has_no_word_of_ours_in_english(make_desk, format):
    desk = make_desk(**NO_MODELS)
    audit = await desk.audit(desk.plan(MEMO), evidence=[REPORT])
    report = export(desk.history.load(audit.id), format, partial(translate, language="zh")).decode()
    assert "与来源不符" in report
    assert not re.search("the source|[Tt]he one for|supports|refutes|Refuted|says", report)


async def test_words_deleted_in_the_review_reach_no_provider(make_desk, web):
    desk = make_desk(providers=searching(web), **NO_MODELS)
    plan = desk.plan("Zenith is buying the port of Calder. It has hired advisers.")
    assert plan.claims[1].query == "Zenith It has hired advisers."
    plan.claims[0].claim = "The port of Calder is being sold."
    audit = await desk.audit(plan)
    sent = {request.query["q"] for request in web.received("/search")}
    assert sent == {"The port of Calder is being sold.", "It has hired advisers."}
    assert [one.is_edited for one in audit.plan.claims] == [True, False]


async def test_a_found_page_about_another_company_says_nothing_of_the_drafts(make_desk, web):
    url = web.serve("/a", article("Apex", "Apex makes pumps.", "The company has hired advisers."))
    desk = make_desk(providers=searching(web, url), **NO_MODELS)
    audit = await desk.audit(desk.plan("Zenith makes glass. The company has hired advisers."))
    assert audit.cases[1].candidates == []


async def test_a_figure_that_is_only_compared_with_is_not_this_years(make_desk):
    text = (
        "In 2023 we had net income of $180 million, or $1.80 a share, compared to net income of "
        "$200 million, or $2.00 a share, in 2022."
    )
    desk = make_desk(**NO_MODELS)
    check = await desk.check("Net income was $200 million in 2023.", evidence=[Document(text=text)])
    assert check.verdict == "refuted"


def test_a_draft_is_named_by_its_heading():
    plan = plan_draft("# Harbour Works fiscal 2024 review\n\nRevenue rose 25%.", Settings())
    assert plan.name == "Harbour Works fiscal 2024 review"


@pytest.mark.parametrize("opening", ["MEMO", "内部备忘录", "INTERNAL MEMO\n\nTo: The board"])
def test_a_drafts_opening_label_is_neither_its_name_nor_a_claim_nor_its_subject(opening):
    plan = plan_draft(f"{opening}\n\n{SOURCE.text}", Settings())
    assert plan.name == "临江图书馆于2018年开馆。"
    ticked = [one for one in plan.claims if one.selected]
    assert [one.context for one in ticked] == ["", "2018年"]
