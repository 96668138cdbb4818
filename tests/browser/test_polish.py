"""What a new analyst meets first, in Chinese."""

from playwright.sync_api import expect

from tests.support.app import settle
from tests.support.chat import careful_model, chat_settings
from tests.support.isolation import NO_MODELS

QUESTION, FACT = "江厦电站的装机容量", "江厦电站位于浙江温岭，装机容量为4.1兆瓦。"
FILE = {
    "name": "电站.md",
    "mimeType": "text/markdown",
    "buffer": f"# 潮汐电站概况\n\n{FACT}".encode(),
}


def summarize(page):
    page.get_by_role("textbox").first.fill(QUESTION)
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").set_input_files(FILE)
    settle(page)
    page.get_by_test_id("stBaseButton-primaryFormSubmit").click()
    expect(page.locator(".sd-brief")).to_be_visible()


def test_a_quote_and_a_source_are_shown_once_and_with_the_files_name(app, web, visit):
    model = careful_model(lambda text: text.replace("江厦电站", "该电站"))
    app.configure(**NO_MODELS, chat=chat_settings(web, model))
    page = visit(app.url, locale="zh-CN")
    summarize(page)
    finding = page.locator("article").first
    expect(finding).to_contain_text("该电站位于")
    expect(finding).to_contain_text("潮汐电站概况 · 电站.md")
    assert finding.inner_text().count(FACT) == 1

    finding.get_by_role("button", name="查看原文").click()
    expect(page.get_by_role("dialog")).to_contain_text("电站.md")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="来源").click()
    expect(page.locator(".sd-row")).to_have_count(1)
    expect(page.locator(".sd-row")).to_contain_text("电站.md")


def test_runs_of_one_name_read_differently_in_lists(app, visit):
    app.configure(**NO_MODELS)
    for _ in range(2):
        summarize(visit(app.url, locale="zh-CN"))
    for address, selector in (("/", ".sd-recent"), ("/library", ".sd-row")):
        rows = visit(app.url + address, locale="zh-CN").locator(selector, has_text=QUESTION)
        expect(rows.nth(1)).to_be_visible()
        assert len(set(rows.all_inner_texts())) == rows.count()


def test_every_page_is_in_the_top_bar_of_a_narrow_window(app, visit):
    page = visit(app.url + "/settings", width=820)
    expect(page.get_by_role("heading", name="Settings")).to_be_visible()
    settle(page)
    expect(page.get_by_role("link", name="Settings")).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("stTopNavSection")).to_have_count(0)


def test_the_language_holds_through_a_job_and_a_choice_through_a_reload(app, visit):
    app.configure(**NO_MODELS)
    page = visit(app.url, locale="zh-CN")
    page.get_by_test_id("stBaseButton-tertiaryFormSubmit").click()
    expect(page.get_by_role("button", name="导出")).to_be_visible()
    page.get_by_text("EN", exact=True).click()
    expect(page.get_by_role("button", name="Export")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Export")).to_be_visible()
