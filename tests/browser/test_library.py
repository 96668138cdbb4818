import numpy as np
import pytest
from playwright.sync_api import expect

from core.library.ratings import Ratings
from core.runs.history import History
from core.runs.runfile import run_file
from core.runs.specs import SummarizeSpec
from core.services import Services
from core.settings import Settings
from core.types import Document
from tests.support.app import settle
from tests.support.isolation import NO_MODELS
from tests.support.library import summary_of
from tests.support.web import article

HOSTILE = "![x](http://127.0.0.1:9/x.png) <b>$5 and $6</b>"


@pytest.fixture
def stored(app):
    """Services on the server's own data folder, as the command line would have them."""
    app.configure(**NO_MODELS)
    services = Services(Settings(), app.home)
    yield services
    services.database.close()


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def find_run(page, words):
    page.get_by_label("Find a run").fill(words)
    page.keyboard.press("Enter")
    settle(page)


def test_every_click_on_a_tab_opens_it(app, visit):
    page = visit(app.url + "/library")
    for name in ("Projects", "Knowledge", "Ratings and presets", "Runs"):
        open_tab(page, name)
        expect(page.get_by_role("tab", selected=True)).to_have_text(name)


def test_a_run_is_found_renamed_opened_and_deleted(app, stored, visit):
    history = History(stored)
    history.save(run := summary_of(request=f"氢能补贴 {HOSTILE}"))
    history.save(summary_of(request="something else"))
    page = visit(app.url + "/library")
    find_run(page, "氫能")
    expect(page.locator(".sd-row a")).to_have_text([run.request])

    press(page, "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("Hydrogen weekly")
    press(page, "Save")
    page.get_by_role("link", name="Hydrogen weekly").click()
    expect(page.get_by_text("电池产能在一年内翻了一番。").first).to_be_visible()
    assert f"run={run.id}" in page.url

    page.goto(app.url + "/library")
    find_run(page, "hydrogen")
    page.get_by_role("button", name="Delete", exact=True).click()
    press(page, "Delete for good")
    expect(page.get_by_text("No run matches.")).to_be_visible()
    assert history.find("氢能") == []
    assert page.foreign_requests == []


def test_running_again_shows_what_changed(app, stored, visit, web):
    def sentence(price):
        return f"The lithium price stood at {price} yuan a tonne at the end of the trading week."

    url = web.serve("/lithium", article("Lithium", sentence("81,000")))
    run = summary_of(Document(url=url, text=sentence("75,000")), request="lithium price")
    run.spec = SummarizeSpec(request=run.request, sources=(url,))
    History(stored).save(run)
    page = visit(app.url + "/library")
    find_run(page, "lithium")
    expect(page.locator(".sd-row a")).to_have_text(["lithium price"])
    press(page, "Run again")
    change = page.locator(".sd-row", has_text="Before: " + sentence("75,000")).last
    expect(change).to_contain_text(sentence("81,000"))


def test_a_run_file_opens_unless_a_quote_was_changed(app, stored, visit):
    content = run_file(summary_of(request="imported from Shanghai"))
    page = visit(app.url + "/library")
    press(page, "Import")

    def upload(content):
        file = {"name": "run.json", "mimeType": "application/json", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)

    upload(content.replace(b"$115", b"$999"))
    expect(page.get_by_text("2 of its quotes are not in its source texts")).to_be_visible()
    upload(content)
    expect(page.get_by_role("heading", name="imported from Shanghai")).to_be_visible()


def test_knowledge_and_projects_are_indexed(app, stored, visit, web, tmp_path):
    page = visit(app.url + "/library")
    open_tab(page, "Knowledge")
    page.get_by_label("Name", exact=True).fill(HOSTILE)
    page.get_by_label("Category").fill("tides")
    press(page, "Create")
    file = {"name": "潮汐.txt", "mimeType": "text/plain", "buffer": "大潮高达四米。".encode()}
    page.locator("input[type=file]").set_input_files(file)
    settle(page)
    page.get_by_label("Links to pages").fill(web.url + "/missing")
    press(page, "Add to the collection")
    expect(page.get_by_text("Documents: 1 · Passages: 1 · category: tides")).to_be_visible()
    expect(page.get_by_text("Problems: 1")).to_be_visible()
    press(page, "Dismiss")
    press(page, "Metadata")
    page.get_by_label("Field").last.fill("region")
    page.get_by_label("Value").last.fill("华东")
    press(page, "Save")
    expect(page.get_by_text("category: tides · region: 华东")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})
    press(page, "Remove the ticked documents")
    press(page, "Delete for good")
    expect(page.get_by_text("Documents: 0")).to_be_visible()

    (folder := tmp_path / "tool").mkdir()
    (folder / "main.py").write_text("print('tide')")
    (folder / ".env").write_text("KEY=1")
    open_tab(page, "Projects")
    page.get_by_label("Full path of the folder").fill(str(folder))
    press(page, "Add and index")
    expect(page.get_by_text("“tool” is up to date.")).to_be_visible()
    expect(page.get_by_text("It may hold secrets.")).to_be_attached()
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_label("Full path of the folder")).to_be_visible()
    assert (folder / "main.py").exists()
    assert page.foreign_requests == []


def test_ratings_become_the_default_preset(app, stored, visit):
    app.configure(scoring={"weights": {"keyword_score": 1, "rerank_score": 0}}, **NO_MODELS)
    run, random = summary_of(Document(text="A fact. " * 50)), np.random.default_rng(0)
    History(stored).save(run)
    for finding in run.candidates:
        finding.keyword_score, finding.rerank_score = random.random(2).tolist()
        Ratings(stored).rate(run, finding, finding.rerank_score > 0.5)
    page = visit(app.url + "/library", locale="zh-CN", width=820)
    open_tab(page, "评价与预设")
    press(page, "从我的评价中学习")
    expect(page.get_by_text("学到的设置效果更好")).to_be_visible()
    page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    press(page, "设为默认")
    weights = app.saved_settings["scoring"]["weights"]
    assert weights["rerank_score"] > 3 * weights["keyword_score"]


def test_only_an_administrator_adds_folders_on_a_shared_server(start_app, visit):
    app = start_app(
        SIFTDESK_SERVER__PASSWORD="for analysts only",
        SIFTDESK_SERVER__ADMIN_PASSWORD="for administrators",
    )
    page = visit(app.url + "/library")
    page.locator("input[type=password]").fill("for analysts only")
    page.keyboard.press("Enter")
    settle(page)
    page.goto(app.url + "/library")
    open_tab(page, "Projects")
    expect(page.get_by_text("Only an administrator can add or delete")).to_be_visible()
    expect(page.get_by_label("Full path of the folder")).to_have_count(0)
