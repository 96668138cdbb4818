"""Chinese in, Chinese out: a message that was flattened on its way shows here as English."""

import csv
import io
import re
from functools import partial

import docx
import openpyxl
import pytest

from core import Workbench
from core.export import export
from core.messages import translate
from core.types import Document, Upload
from tests.support.chat import careful_model, chat_settings
from tests.support.isolation import CLOSED_PORT, NO_MODELS
from tests.support.providers import CONTRACTS, Item, Providers
from tests.support.web import Reply, article

chinese = partial(translate, language="zh")

QUESTION, CLAIM = "江厦电站的装机容量是多少？", "江厦电站的装机容量为5.1兆瓦。"
FACTS = "江厦电站的装机容量为4.1兆瓦。", "江厦电站于1980年开始发电，是中国最大的潮汐电站。"
REPORT = Document(
    title="海潮公司2024年年度报告",
    text="单位：万元\n\n| 项目 | 2024年 | 2023年 |\n|---|---|---|\n| 营业收入 | 1,200 | 1,000 |",
)
NAMES = re.compile(r"https?://[\w.:/]+|siftdesk|searxng|serper|wikipedia\.org|\.pdf", re.IGNORECASE)
BOOLEANS = ("True", "False")  # which a spreadsheet reads as its own

JOBS = {
    "summarize": lambda desk, sources: partial(desk.summarize, QUESTION, sources),
    "figures": lambda desk, _: partial(
        desk.summarize, "营业收入增长率是多少？员工人数呢？", [REPORT]
    ),
    "overview": lambda desk, sources: partial(desk.summarize, "", sources),
    "read": lambda desk, sources: partial(desk.read, sources),
    "search": lambda desk, _: partial(desk.search, QUESTION),
    "research": lambda desk, _: partial(desk.research, QUESTION),
    "compare": lambda desk, sources: partial(desk.compare, [QUESTION, "营业收入"], sources),
    "check": lambda desk, _: partial(desk.check, CLAIM),
    "audit": lambda desk, sources: partial(
        desk.audit, desk.plan(f"{CLAIM}海潮公司2024年营业收入为1,300万元。"), evidence=sources
    ),
}


def exported(run):
    """The words in each file. A CSV's header has the fields' names."""
    _, *rows = [*csv.reader(io.StringIO(export(run, "csv", chinese).decode("utf-8-sig")))] or [[]]
    book = openpyxl.load_workbook(io.BytesIO(export(run, "xlsx", chinese)))
    rows += [book.sheetnames, *(row for sheet in book for row in sheet.values)]
    yield from (c for row in rows for c in row if isinstance(c, str) and c not in BOOLEANS)
    yield from export(run, "md", chinese).decode().splitlines()
    yield from (p.text for p in docx.Document(io.BytesIO(export(run, "docx", chinese))).paragraphs)


@pytest.mark.parametrize("chat", ["none", "working", "down"])
async def test_no_english_is_left_in_progress_stored_runs_or_exports(web, chat):
    pages = [web.serve(f"/{number}", article("潮汐电站", *FACTS)) for number in (1, 2)]
    addresses = [*pages, f"{web.url}/404", f"{CLOSED_PORT}/9"]
    sources = [*addresses, REPORT, Upload(name="损坏.pdf", content=b"%PDF-1.4 cut off")]
    providers = Providers(web)
    providers.serve("searxng", [Item(url, "潮汐电站", FACTS[0]) for url in addresses])
    providers.serve("serper", CONTRACTS["serper"].no_balance)
    reply = careful_model() if chat == "working" else Reply("", 401)
    settings = {
        **NO_MODELS,
        "providers": providers.settings,
        "network": {"allowed_hosts": ["127.0.0.1"], "retries": 0},
        "chat": {} if chat == "none" else chat_settings(web, reply) | {"model": "模型"},
    }
    english = set()
    async with Workbench(**settings) as desk:
        for name, job in JOBS.items():
            events = []
            run = desk.history.load((await job(desk, sources)(on_event=events.append)).id)
            run.report.appendix = True
            said = [
                *(event.message for event in events),
                *(text for one in run.problems for text in (one.source, one.message)),
                *(text for one in run.outcomes for text in (one.source, one.reason)),
            ]
            lines = [*map(chinese, said), *exported(run)]
            english |= {(name, x) for x in lines if re.search("[a-z]{3}", NAMES.sub("", x))}
    assert english == set()
