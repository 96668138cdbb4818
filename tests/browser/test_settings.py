from playwright.sync_api import expect

from tests.support.app import LOOPBACK, ask, settle
from tests.support.isolation import NO_MODELS
from tests.support.web import Reply, completion

KEY = "planted-0123456789"


def go_to(page, group):
    page.get_by_role("radiogroup", name="Settings").get_by_text(group, exact=True).click()
    settle(page)


def field(page, label):
    return page.locator(f'input[aria-label^="{label}"]')


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    settle(page)


def test_a_key_is_tested_kept_from_the_browser_and_dropped_with_its_host(app, web, visit):
    echo = Reply({"error": {"message": f"No such model for {KEY}"}}, 404)
    web.serve("/chat/completions", Reply(status=401), completion({"ready": True}), echo)
    app.configure(**NO_MODELS)
    page = visit(app.url + "/settings")
    field(page, "Address").fill(web.url)
    field(page, "Model").fill("writer")
    field(page, "API key").fill(KEY)
    press(page, "Test connection")
    expect(page.get_by_text("refused the key (HTTP 401)")).to_be_visible()
    assert app.saved_settings["chat"] == {"base_url": web.url, "model": "writer", "api_key": KEY}
    expect(field(page, "API key")).to_have_value("")
    press(page, "Test connection")
    expect(page.get_by_text("The model answered as expected")).to_be_visible()
    assert web.requests[-1].headers["Authorization"] == f"Bearer {KEY}"

    go_to(page, "Privacy")
    expect(page.get_by_role("row", name="Chat model")).to_contain_text("127.0.0.1")
    go_to(page, "Health")
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("95th percentile")
    page.get_by_role("link", name="Summarize").click()
    ask(page, "ferry cost", text="The ferry cost twelve million dollars.")
    expect(page.get_by_text("No such model for [key]").first).to_be_attached()
    assert page.received and not any(KEY.encode() in frame for frame in page.received)

    page.goto(app.url + "/settings")
    settle(page)
    page.get_by_text("DeepSeek").click()
    settle(page)  # the old field stays on the page until the script has run
    expect(field(page, "Address")).to_have_value("https://api.deepseek.com")
    press(page, "Save")
    assert set(app.saved_settings["chat"]) == {"base_url", "model"}
    expect(page.get_by_text("the old key was dropped")).to_be_visible()


def test_values_show_their_origin_and_a_bad_one_is_refused(app, visit):
    page = visit(app.url + "/settings")
    go_to(page, "Network and limits")
    expect(page.locator("label", has_text="Allowed private hosts")).to_contain_text("saved")
    field(page, "Retries").fill("99")
    press(page, "Save")
    expect(page.get_by_text("Network › Retries is not valid")).to_be_visible()
    assert app.saved_settings == LOOPBACK
    field(page, "Retries").fill("4")
    press(page, "Save")
    assert app.saved_settings == {"network": {**LOOPBACK["network"], "retries": 4}}
    press(page, "Restore defaults")
    expect(field(page, "Retries")).to_have_value("2")

    go_to(page, "Search")
    page.locator("summary", has_text="Wikipedia").filter(has_text="in use").click()
    address = page.locator("label", has_text="Address")
    expect(address).to_contain_text("SIFTDESK_PROVIDERS__WIKIPEDIA__BASE_URL")


def test_a_named_entry_is_added_tested_and_deleted(app, web, visit):
    hits = {"items": [{"url": "https://example.org/a", "title": "A", "snippet": "Water"}]}
    page = visit(app.url + "/settings")
    go_to(page, "Search")
    page.get_by_text("Custom APIs").click()
    field(page, "Name of a new one").fill("档案")
    press(page, "Add")
    field(page, "Address").fill(web.serve("/find", hits))
    press(page, "Test connection")
    expect(page.get_by_text("hits: 1")).to_be_visible()
    press(page, "Delete")
    assert app.saved_settings["providers"] == {"custom": {}}


def test_every_group_draws_in_chinese(app, visit):
    page = visit(app.url + "/settings", locale="zh-CN")
    expect(page.get_by_role("button", name="测试连接")).to_be_visible()
    groups = page.get_by_role("radiogroup", name="设置").locator("label")
    expect(groups.last).to_have_text("帮助")
    for group in groups.all():
        group.click()
        settle(page)
    expect(page.get_by_role("row", name="网页需要登录")).to_be_visible()
