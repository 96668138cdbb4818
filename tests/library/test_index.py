import asyncio

import pytest

from core.errors import Cause, SiftdeskError
from core.library import index, vectors
from core.library.collections import Collections
from core.library.index import read_match, search_library
from core.library.indexing import add_sources, update
from core.types import Document, Upload
from tests.support.isolation import NO_MODELS
from tests.support.library import BATTERY, stored_bytes, summary_of
from tests.support.web import Reply, article

CATS = Document(title="Pets", text="Kittens sleep for most of the day.")
SALES = Document(title="年报", text="新能源汽车销量增长了三成。")


@pytest.fixture
def notes(services):
    return Collections(services).create("Notes", {"category": "Energy"})


@pytest.fixture
def search(services, report):
    async def search(query, services=services, types=("knowledge",), **options):
        return await search_library(query, services, report, types=types, limit=5, **options)

    return search


@pytest.fixture
def remote(web, make_services):
    """remote(model) gives Services whose embeddings come from the loopback web."""

    def embed(request):
        rows = enumerate(request.json["input"])
        return {"data": [{"index": i, "embedding": [1, len(text) % 7]} for i, text in rows]}

    web.serve("/embeddings", embed)
    return lambda model="one", **more: make_services(
        embedding={"base_url": web.url, "model": model}, network={"retries": 0}, **more
    )


def embedded(web):
    """The texts sent since the last call."""
    texts = [text for request in web.received("/embeddings") for text in request.json["input"]]
    web.requests.clear()
    return texts


def sections(count):
    return "\n\n".join(f"# Part {n}\n\nFact number {n}." for n in range(count))


@pytest.mark.parametrize(
    ("query", "title"),
    [("汽車銷量", "年报"), ("sleeping kitten", "Pets"), ('"pets" OR (NEAR* -', "Pets")],
)
async def test_keywords_work_in_both_languages_without_a_model(
    notes, services, report, search, query, title
):
    await add_sources(notes, [CATS, SALES], services, report)
    assert [match.title for match in await search(query)] == [title]
    assert await search("") == await search("volcano") == []


async def test_meaning_crosses_languages(notes, make_services, report, search):
    services = make_services()
    await add_sources(notes, [BATTERY, CATS, SALES], services, report)
    assert Collections(services).backlog(notes) == 0
    assert (await search("electric car sales", services))[0].title == "年报"
    assert (await search("小猫睡觉", services))[0].title == "Pets"


async def test_uploads_and_pages_are_saved_and_failures_named(notes, services, report, search, web):
    url = web.serve("/tides", article("Tides", "The spring tide reaches four metres. " * 9))
    upload = Upload(name="会议.txt", content="下周讨论新能源汽车的采购预算和供应商。".encode("gbk"))
    await add_sources(notes, [url, upload, web.url + "/gone"], services, report)
    web.routes.clear()
    [page], [file] = await search("tide"), await search("预算")
    assert (page.url, file.title, file.private) == (url, "会议.txt", True)
    assert page.text in (await read_match(page.entry_id, services)).text
    assert [problem.source for problem in report.ledger.problems] == [web.url + "/gone"]


async def test_namesakes_given_together_are_both_kept(notes, services, report):
    files = [Upload(name="notes.txt", content=text) for text in (b"First one.", b"Second one.")]
    await add_sources(notes, files, services, report)
    assert len(Collections(services).members(notes)) == 2


async def test_a_text_replaces_no_other_of_its_title(notes, services, report):
    texts = [Document(title="Pasted text", text=text) for text in ("First one.", "Second one.")]
    for text in [*texts, texts[0], Document(text="2025年营收为38亿元。")]:
        await add_sources(notes, [text], services, report)
    names = [member.name.partition(" (")[0] for member in Collections(services).members(notes)]
    assert names == ["2025年营收为38亿元。", "Pasted text", "Pasted text"]


async def test_metadata_picks_the_collections(notes, services, report, search):
    collections = Collections(services)
    other = collections.create("Other")
    await add_sources(notes, [CATS], services, report)
    await add_sources(other, [Document(text="Kittens play.")], services, report)

    async def homes(**metadata):
        return {match.collection for match in await search("kittens", metadata=metadata)}

    assert await homes() == {"Notes", "Other"}
    assert await homes(Category=["energy"]) == {"Notes"}
    assert await homes(collection=["other"]) == {"Other"}
    collections.describe(other, {"category": "pets"})
    assert await homes(category=["pets"]) == {"Other"}
    assert await homes(category=["pets", "energy"]) == {"Notes", "Other"}


async def test_a_large_collection_does_not_hide_a_word_from_a_small_one(
    notes, services, report, search, monkeypatch
):
    monkeypatch.setattr(index, "MOST_POSTINGS", 5)
    await add_sources(notes, [Document(text=sections(20) + " Zebra.")], services, report)
    small = Collections(services).create("Small")
    await add_sources(small, [Document(text="One fact.")], services, report)
    [match] = await search("zebra fact", metadata={"collection": ["Small"]})
    assert match.text == "One fact."


@pytest.mark.parametrize(("name", "reason"), [(" ", "a name"), ("Notes", "is taken")])
def test_a_collection_needs_a_name_of_its_own(notes, services, name, reason):
    with pytest.raises(SiftdeskError, match=reason):
        Collections(services).create(name)


async def test_only_changed_passages_are_embedded_again(notes, remote, report, web, search):
    services = remote()
    await add_sources(notes, [Upload(name="a.md", content=sections(3).encode())], services, report)
    assert len(embedded(web)) == 3
    edited = sections(3).replace("number 1", "revised")
    await add_sources(notes, [Upload(name="a.md", content=edited.encode())], services, report)
    await update(notes, services, report)
    assert embedded(web) == ["# Part 1\n\nFact revised."]
    assert [member.passages for member in Collections(services).members(notes)] == [3]


async def test_a_new_model_or_passage_size_is_caught_up_with(notes, remote, report, web, search):
    await add_sources(notes, [Document(text="Kittens nap in the sun. " * 9)], remote(), report)
    assert len(embedded(web)) == 1
    assert await search("volcano", remote("two")) == []  # the old model's vectors are not used
    assert "Update" in report.ledger.outcomes[-1].reason
    assert [Collections(remote(model)).backlog(notes) for model in ("one", "two")] == [0, 1]
    await update(notes, remote("two"), report)
    assert len(await search("volcano", remote("two"))) == 1
    await update(notes, services := remote("two", chunking={"target": 20, "maximum": 20}), report)
    assert Collections(services).members(notes)[0].passages > 2


async def test_stopped_indexing_resumes_where_it_was(notes, remote, report, web, monkeypatch):
    monkeypatch.setattr(vectors, "BATCH", 4)
    services, progress = remote(), []

    def stop_midway(event):
        if event.stage == "embed":
            progress.append((event.done, event.total))
            if progress == [(0, 10), (4, 10)]:
                raise asyncio.CancelledError

    report.on_event = stop_midway
    with pytest.raises(asyncio.CancelledError):
        await add_sources(notes, [Document(text=sections(10))], services, report)
    await update(notes, services, report)
    assert progress[2:] == [(0, 6), (4, 6), (6, 6)]
    assert len(embedded(web)) == 10


async def test_a_failing_embedder_leaves_keywords_and_says_so(notes, remote, report, web, search):
    web.serve("/embeddings", Reply({}, 401))
    await add_sources(notes, [CATS], remote(), report)
    assert len(await search("kittens", remote())) == 1
    assert Cause.BAD_KEY in {problem.kind for problem in report.ledger.problems}


async def test_removed_material_leaves_no_trace(notes, services, report, home, search):
    collections = Collections(services)
    await add_sources(notes, [CATS, Document(title="Plan", text="Buy zyxwv.")], services, report)
    [match] = await search("zyxwv")
    collections.remove(notes, [m.name for m in collections.members(notes) if m.title == "Plan"])
    assert b"zyxwv" not in stored_bytes(home)
    with pytest.raises(SiftdeskError, match="no longer"):
        await read_match(match.entry_id, services)
    collections.delete(notes)
    assert b"itten" not in stored_bytes(home)


async def test_experience_finds_each_earlier_quote_once(history, services, search):
    runs = [summary_of(), summary_of()]
    for run in runs:
        history.save(run)
    [match] = await search("產能", types=["experience"])
    assert (match.text, match.url) == ("电池产能在一年内翻了一番。", BATTERY.url)
    assert await read_match(match.entry_id, services) == BATTERY
    await history.delete(*(run.id for run in runs))
    assert await search("產能", types=["experience"]) == []


async def test_experience_is_found_by_meaning_without_an_update(history, make_services, search):
    history.save(summary_of(CATS, SALES))
    services = make_services(rerank=NO_MODELS["rerank"])
    assert (await search("小猫睡觉", services, types=["experience"]))[0].title == "Pets"
