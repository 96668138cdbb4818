"""Finished runs for the export tests, made without any model."""

from datetime import date

from core.errors import Cause
from core.summary.result import BriefSentence, Finding, Summary
from core.types import Document, Mark, Outcome, Problem

SALES = "2024年，中国新能源汽车销量为1286.6万辆，同比增长35.5%。"
PRICES = "Battery pack prices fell to $115 per kWh in 2024, from $144 in 2023 (~20%)."
RAIN = "It rained in Oslo."


def finding(document, quote, score, **fields):
    start = document.text.index(quote)
    signals = {"keyword_score": score, "rag_similarity": score * 0.9, "rerank_score": score}
    place = {"document_id": document.id, "start": start, "end": start + len(quote)}
    source = {"id": f"{document.id}:{start}", "url": document.url, "title": document.title}
    return Finding(**{"text": quote, "quote": quote, **source, **place, **signals, **fields})


def market_summary():
    """Two findings that pass, one that does not, a failed source and a skipped one."""
    news = Document(
        url="https://news.example/ev",
        title="新能源汽车年度销量",
        text=SALES,
        published=date(2025, 1, 13),
    )
    survey = Document(url="", title="survey.pdf", text=f"{PRICES} {RAIN}", fidelity="truncated")
    sales = finding(news, SALES, 0.9)
    prices = finding(survey, PRICES, 0.7, text="Packs cost $115 per kWh.", page=3)
    return Summary(
        request="电动车市场 EV market in 2024",
        state="done",
        controls={"thresholds": {"final_score": 0.25}},
        documents=[news, survey],
        candidates=[prices, sales, finding(survey, RAIN, 0.1)],
        sentences=[BriefSentence(text=f.text, finding_ids=[f.id]) for f in (sales, prices)],
        marks={prices.id: Mark(note="Check against our own quotes")},
        problems=[Problem(source="https://shut.example/", kind=Cause.BLOCKED, message="Blocked.")],
        outcomes=[Outcome(stage="read", source="copy.html", state="skipped", reason="A copy.")],
    )


def summary_of(text, url="https://news.example/a"):
    """A run in which every field that a source can fill holds this text."""
    document = Document(url=url, title=text, author=text, text=text)
    found = finding(document, text, 0.9, key_points=[text])
    return Summary(
        request=text,
        state="done",
        documents=[document],
        candidates=[found],
        sentences=[BriefSentence(text=text, finding_ids=[found.id])],
        problems=[Problem(source=text, kind=Cause.BLOCKED, message=text)],
    )


def large_summary(count):
    lines = [f"Plant {n} made {n * 7} cells in the quarter." for n in range(count)]
    document = Document(url="https://plants.example/", title="Plants", text="\n".join(lines))
    scores = [n * 37 % 100 / 100 for n in range(count)]
    candidates = [finding(document, *pair) for pair in zip(lines, scores, strict=True)]
    return Summary(request="Cells made", state="done", documents=[document], candidates=candidates)
