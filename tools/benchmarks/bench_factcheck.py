"""Verdicts.

`Workbench.check` and `.audit` with the local models and given evidence, on the third of each set
that was held out from fitting: filings by company and the rest by page. A table is given as an HTML
page, a filing as its whole PDF, and a memo as a draft. The memos are our own, and
model-labelled. "Conflicting" counts as "insufficient".

Faults that the filings and tables showed were mended, so their rows flatter. Unseen, they had 26 of
27 and 42 of 45 true claims supported, 34 of 37 and 63 of 70 false ones refuted, and none wrong.
"""

from html import escape

from sklearn.metrics import f1_score

from core import Workbench
from core.factcheck.planning import plan_draft
from core.types import Upload
from tools.benchmarks.material import memos
from tools.benchmarks.measure import at_least, figure, read_rows
from tools.fitting.claims import public_claims

HELD_OUT = ("AMAZON", "CORNING", "GENERALMILLS", "MGM")
HELD_OUT_MEMOS = ("KRAFTHEINZ", "3M")
SIDES = ("supported", "refuted")


async def run(data):
    async with Workbench(privacy={"keep_history": False}) as desk:
        return [
            *both_sides("filings", await filings(desk, data), 0.85),
            *both_sides("tables", await tables(desk, data), 0.85),
            *both_sides("memos", await audited(desk, data), 0.75),
            *wice(await public(desk, data, "wice")),
            *three_way("averitec", await public(desk, data, "averitec"), 0.45),
            *three_way("cfever", await public(desk, data, "cfever"), 0.7),
            *three_way("scifact", await public(desk, data, "scifact"), 0.7),
        ]


async def filings(desk, data):
    """Like the other sets, as pairs of a label and a verdict."""
    rows = [
        r for r in read_rows(data / "filings/claims.jsonl.gz") if r["file"].startswith(HELD_OUT)
    ]
    reports = {name: await _report(desk, data, name) for name in {row["file"] for row in rows}}
    return [await _checked(desk, row["claim"], row["label"], reports[row["file"]]) for row in rows]


async def tables(desk, data):
    found = []
    for row in read_rows(data / "verify/tables.jsonl.gz")[2::3]:
        paragraphs = "".join(f"<p>{escape(text)}</p>" for text in row["paragraphs"])
        lines = ("".join(f"<td>{escape(cell)}</td>" for cell in cells) for cells in row["table"])
        table = "".join(f"<tr>{line}</tr>" for line in lines)
        page = f"<html><body><article>{paragraphs}<table>{table}</table></article></body></html>"
        evidence = [Upload(name="page.html", content=page.encode())]
        found += [await _checked(desk, c["claim"], c["label"], evidence) for c in row["claims"]]
    return found


async def audited(desk, data):
    drafts = memos(data)
    found = []
    for name in filter(lambda name: name.startswith(HELD_OUT_MEMOS), drafts):
        claims, labels = zip(*drafts[name], strict=True)
        plan = plan_draft("\n\n".join(claims), desk.settings)
        audit = await desk.audit(plan, evidence=await _report(desk, data, name))
        found += zip(labels, audit.verdicts, strict=True)
    return found


async def public(desk, data, name):
    claims = public_claims(data, name, held_out=True)
    return [await _checked(desk, one.claim, one.label, one.documents) for one in claims]


async def _report(desk, data, name):
    return (await desk.read([data / "filings/pdf" / name])).documents


async def _checked(desk, claim, label, evidence):
    return label, (await desk.check(claim, evidence=evidence)).verdict


def both_sides(name, results, goal):
    for label, wrong in (SIDES, SIDES[::-1]):
        yield _share(name, results, label, label, least=goal)
        yield _share(name, results, label, wrong, most=0.02)


def wice(results):
    yield _share("wice", results, "supported", "supported", least=0.55)
    yield _share("wice", results, "supported", "refuted", most=0.03)
    yield _share("wice", results, "partially_supported", "supported", most=0.15)


def three_way(name, results, goal):
    labels, verdicts = (
        [one if one in SIDES else "insufficient" for one in column]
        for column in zip(*results, strict=True)
    )
    f1 = f1_score(labels, verdicts, average="macro")
    yield at_least(f"{name}: macro-F1 on {len(results)} claims", f1, goal, style="{:.2f}")
    yield _share(name, results, "refuted", "supported", most=0.05)


def _share(name, results, label, verdict, least=0, most=1):
    verdicts = [given for own, given in results if own == label]
    count, share = verdicts.count(verdict), verdicts.count(verdict) / len(verdicts)
    what = f"{name}: {label.replace('_', ' ')} claims called {verdict}"
    goal = f"at least {least:.0%}" if least else f"at most {most:.0%}"
    value = f"{share:.0%} ({count} of {len(verdicts)})"
    return figure(what, value, goal=goal, met=least <= share <= most)
