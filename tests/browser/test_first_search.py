from playwright.sync_api import expect

from tests.support.app import settle
from tests.support.isolation import NO_MODELS
from tests.support.providers import TIDES, Providers


def search(page, query):
    page.get_by_label("Question or keywords").fill(query)
    page.get_by_role("button", name="Search", exact=True).click()


def test_a_contact_is_asked_for_when_wikipedia_wants_one(app, web, visit):
    providers = Providers(web)
    providers.serve("wikipedia", [TIDES], api_key="")
    app.configure(**NO_MODELS, providers=providers.settings)
    page = visit(app.url + "/search")
    search(page, "tides of a first search")
    expect(page.locator(".sd-notice b").first).to_have_text("Wikipedia")
    contact = page.get_by_label("Your name and e-mail address")
    contact.fill("Research desk")
    page.get_by_role("button", name="Save and retry").click()
    expect(page.get_by_text("Include an e-mail address")).to_be_visible()
    contact.fill("Research desk desk@example.org")
    page.get_by_role("button", name="Save and retry").click()
    expect(page.get_by_text(TIDES.text).first).to_be_visible()
    expect(contact).to_have_count(0)
    assert app.saved_settings["network"]["contact"] == "Research desk desk@example.org"


def test_with_every_place_unticked_the_query_goes_nowhere(app, web, visit):
    providers = Providers(web)
    providers.serve("searxng", [TIDES])
    app.configure(**NO_MODELS, providers=providers.settings, search={"types": ["web"]})
    page = visit(app.url + "/search")
    page.get_by_text("Sources and filters").click()
    page.get_by_text("Web", exact=True).click()
    settle(page)
    search(page, "a confidential merger")
    expect(page.get_by_text("Choose at least one place to look in")).to_be_visible()
    assert not web.requests
