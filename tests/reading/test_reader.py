import pytest

from core.errors import Cause, SiftdeskError
from core.progress import Reporter
from core.reading.reader import Texts, read_each
from core.types import Document, Upload
from tests.support.documents import IMAGE, pdf
from tests.support.web import Reply, article

PAGE = article("Tides", "The tide turns twice a day along this coast.")


async def read(sources, services, on_event=None):
    run = Texts()
    documents = [d async for d in read_each(sources, services, Reporter(run, on_event))]
    assert documents == run.documents
    return run


async def test_a_page_is_yielded_while_another_is_still_on_its_way(web, make_services, report):
    sources = [web.serve("/slow", Reply(fault="stall")), web.serve("/quick", PAGE)]
    documents = read_each(sources, make_services(), report)
    assert (await anext(documents)).url == sources[1]
    await documents.aclose()


async def test_every_source_ends_with_an_outcome_and_progress_is_reported(web, make_services):
    good, events = web.serve("/a", PAGE), []
    bare = good.removeprefix("http://")
    run = await read([bare, good + "#top", web.url + "/gone"], make_services(), events.append)
    states = {outcome.source: outcome.state for outcome in run.outcomes}
    assert states == {bare: "used", good + "#top": "skipped", web.url + "/gone": "failed"}
    assert [problem.kind for problem in run.problems] == [Cause.NOT_FOUND]
    assert [(e.done, e.total) for e in events if e.kind == "status"] == [(0, 2), (1, 2), (2, 2)]
    assert len(web.received("/a")) == 1


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (Reply(PAGE, 403), Cause.BLOCKED),
        (Reply("<script>window._cf_chl_opt={}</script>", 503), Cause.BLOCKED),
        (Reply(PAGE, 401), Cause.LOGIN_WALL),
        (Reply(PAGE, 500), Cause.HTTP_ERROR),
        (Reply(""), Cause.EMPTY),
    ],
)
async def test_an_error_page_is_never_a_document(web, make_services, reply, kind):
    run = await read([web.serve("/a", reply)], make_services())
    assert (run.documents, run.problems[0].kind) == ([], kind)


@pytest.mark.parametrize("media_type", ["application/octet-stream", "text/html"])
async def test_a_pdf_is_known_by_its_content(web, make_services, media_type):
    reply = Reply(pdf(["Tides turn."], IMAGE), headers={"Content-Type": media_type})
    run = await read([web.serve("/get", reply)], make_services())
    assert run.documents[0].text == "Tides turn."
    assert run.outcomes[0].reason == "Pages with no text, being blank or pictures: 1."


async def test_a_page_has_the_address_that_it_was_redirected_to(web, make_services):
    moved = web.serve("/old", Reply(status=302, headers={"Location": web.serve("/new", PAGE)}))
    run = await read([moved], make_services())
    assert (run.documents[0].url, run.outcomes[0].source) == (web.url + "/new", moved)
    assert run.documents[0].private


async def test_a_string_is_never_opened_as_a_file(tmp_path, make_services):
    path = tmp_path / "notes.txt"
    path.write_text("Confidential.", encoding="utf-8")
    run = await read([str(path), path.as_uri()], make_services())
    assert [problem.kind for problem in run.problems] == [Cause.BAD_INPUT] * 2


async def test_a_file_is_private_and_its_folder_stays_out_of_the_run(tmp_path, make_services):
    path = tmp_path / "notes.txt"
    path.write_text("潮汐 🙂", encoding="utf-8")
    upload = Upload(name=r"C:\Users\desk\b.txt", content=b"Other text.")
    run = await read([path, tmp_path / "gone.txt", upload], make_services())
    assert {(d.title, d.private) for d in run.documents} == {("notes.txt", True), ("b.txt", True)}
    assert (run.problems[0].source, run.problems[0].kind) == ("gone.txt", Cause.NOT_FOUND)
    assert tmp_path.name not in run.model_dump_json()


async def test_given_documents_are_kept_as_given_and_only_true_repeats_go(make_services):
    one, two = (Document(url="https://a.org", text=text) for text in (" [a](b) <p> ", "Other"))
    run = await read([one, two, one], make_services(limits={"content_characters": 3}))
    assert run.documents == [one, two]


async def test_text_past_the_cap_is_cut_and_the_outcome_says_so(make_services):
    upload = Upload(name="a.pdf", content=pdf(["Tides turn."], ["Ships wait."]))
    run = await read([upload], make_services(limits={"content_characters": 5}))
    document = run.documents[0]
    assert (document.text, document.page_starts, document.fidelity) == ("Tides", (0,), "truncated")
    assert run.outcomes[0].reason == "Only the first 5 characters were kept."


async def test_limits_on_sources_and_file_size_are_named(web, make_services):
    services = make_services(limits={"sources": 1, "upload_mb": 0.001})
    with pytest.raises(SiftdeskError, match="2 sources are over the limit of 1"):
        await read([web.url + "/a", web.url + "/b"], services)
    run = await read([Upload(name="a.txt", content=b"a" * 1001)], services)
    assert run.problems[0].message == "The file is over the limit of 0.001 MB."
    assert web.requests == []


async def test_raw_rows_list_links_on_request(make_services):
    upload = Upload(name="a.md", content=b"See [this](https://a.org/r).")
    run = await read([upload], make_services())
    assert (run.rows()[0]["text"], "links" in run.rows()[0]) == ("See this.", False)
    run.links = True
    assert run.rows()[0]["links"] == "https://a.org/r"
