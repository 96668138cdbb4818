import json

import pytest

from core.errors import Cause, SiftdeskError
from core.settings import layers
from tests.support.web import Reply

UNDECLARED = "<h1>Your Request Originates from an Undeclared Automated Tool</h1>"


def edgar(request):
    return "filing" if "@" in request.headers["User-Agent"] else Reply(UNDECLARED, 403)


async def test_a_site_that_wants_a_contact_gets_the_analysts_own(web, make_services):
    url = web.serve("/filing", edgar)
    with pytest.raises(SiftdeskError, match="Contact") as raised:
        await make_services().http.fetch(url)
    assert (raised.value.kind, len(web.requests)) == (Cause.NEEDS_CONTACT, 1)
    http = make_services(network={"contact": "Research desk desk@example.org"}).http
    assert (await http.fetch(url)).text == "filing"
    assert web.requests[1].headers["User-Agent"].endswith("; Research desk desk@example.org)")


async def test_a_contact_in_any_script_stays_inside_its_header(web, make_services):
    http = make_services(network={"contact": "研究部\r\nCookie: x desk@example.org"}).http
    assert (await http.fetch(web.serve("/filing", edgar))).text == "filing"
    assert "Cookie" not in web.requests[0].headers


async def test_another_refusal_does_not_ask_for_a_contact(web, make_services):
    url = web.serve("/a", Reply("<script>navigator.userAgent</script>", 403))
    assert (await make_services().http.fetch(url)).status_code == 403


def test_a_contact_saved_for_wikipedia_by_the_first_release_serves_every_request(home):
    home.mkdir()
    stored = {"providers": {"wikipedia": {"contact": "desk@example.org"}}}
    layers.settings_file().write_text(json.dumps(stored))
    assert layers.load().settings.network.contact == "desk@example.org"
    layers.save({"network": {"contact": None}})
    assert layers.load().settings.network.contact == ""
