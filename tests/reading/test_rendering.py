"""Pages that need scripts, in the real browser."""

import asyncio
import json
import socket
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from core.errors import Cause, SiftdeskError
from core.net.http import Http
from core.reading.rendering import browser
from core.reading.web import read_url
from tests.reading.test_html import PROSE
from tests.support.documents import pdf
from tests.support.web import Reply, Web, article

DRAW = f"root.innerHTML = {json.dumps(''.join(f'<p>{text}</p>' for text in PROSE))};"


def app(script, shell=""):
    return f"<title>Silt</title><div id=root>{shell}</div><script type=module>{script}</script>"


def browsers():
    children = psutil.Process().children(recursive=True)
    return {child.pid for child in children if child.status() != psutil.STATUS_ZOMBIE}


@pytest.fixture
def services(web, make_services):
    """services(...) may read `web` and no other port."""
    network = {"allowed_hosts": [web.url.removeprefix("http://")]}
    return lambda **overrides: make_services(network=network, **overrides)


async def test_text_that_scripts_fetch_and_draw_is_read_as_it_is_shown(web, services):
    web.serve("/old.js", Reply("", 302, {"Location": "/app.js"}))
    script = """const reply = await fetch("/api", {method: "POST", body: "silt"});
        root.attachShadow({mode: "open"}).innerHTML = (await reply.json()).map(
            text => `<p>${text}<span style="display: var(--no, none)">99</span></p>`).join("")"""
    web.serve("/app.js", Reply(script, headers={"Content-Type": "text/javascript"}))
    web.serve("/api", PROSE)
    shell = Reply(app("import '/old.js'"), headers={"Set-Cookie": "visit=1"})
    page = await read_url(web.serve("/a", shell), services())
    assert (page.text, page.gaps, page.private) == ("\n\n".join(PROSE), (), True)
    [call] = web.received("/api")
    assert (call.body, call.headers["Cookie"]) == (b"silt", "visit=1")
    assert len(web.received("/a")) == 1


async def test_a_page_reaches_nothing_that_the_guard_refuses(web, services):
    with Web() as other, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        web.serve("/hop", Reply("", 302, {"Location": other.url}))
        worker = f"fetch('{other.url}'); new WebSocket('ws://127.0.0.1:{other.server_port}')"
        web.serve("/worker.js", Reply(worker, headers={"Content-Type": "text/javascript"}))
        attempts = [
            f"fetch('{other.url}')",
            "fetch('/hop')",
            f"navigator.sendBeacon('{other.url}')",
            f"open('{other.url}')",
            f"document.body.insertAdjacentHTML('beforeend', '<iframe src={other.url}></iframe>"
            f"<img src={other.url}><link rel=prefetch href={other.url}>')",
            f"new WebSocket('{web.url.replace('http', 'ws')}/socket')",
            "new Worker('/worker.js')",
            "navigator.serviceWorker.register('/service.js')",
            f"const peer = new RTCPeerConnection({{iceServers: [{{urls: "
            f"'stun:127.0.0.1:{udp.getsockname()[1]}'}}]}}); peer.createDataChannel('');"
            "peer.setLocalDescription()",
        ]
        # A new frame has its own copy of all that was taken from the page.
        frame = "document.body.appendChild(document.createElement('iframe')).contentWindow"
        attempts += [f"{frame}.eval({json.dumps(attempt)})" for attempt in attempts]
        script = "".join(f"try {{ {attempt} }} catch {{}}" for attempt in attempts) + DRAW
        page = await read_url(web.serve("/a", app(script)), services())
        with pytest.raises(BlockingIOError):
            udp.recv(1)
    assert PROSE[5] in page.text
    assert "private address" in page.gaps[0].message
    assert other.requests == []
    assert {request.path for request in web.requests} == {"/a", "/hop", "/worker.js"}


async def test_a_public_pages_requests_pass_the_guard_and_then_the_proxy(web, make_services):
    async def resolver(host):
        return ["10.0.0.7" if host == "inside.example.org" else "93.184.216.34"]

    with Web() as allowed:
        network = {"proxy": web.url, "allowed_hosts": [allowed.url.removeprefix("http://")]}
        services = make_services(network=network)
        services.http = Http(services.settings, resolver=resolver)
        web.serve("/hop", Reply("", 302, {"Location": "http://inside.example.org/secret"}))
        web.serve("/api", Reply(PROSE, headers={"Access-Control-Allow-Origin": "*"}))
        refused = ["http://inside.example.org/secret", "/hop", allowed.url]
        script = f"""await Promise.allSettled({json.dumps(refused)}.map(url => fetch(url)));
            const texts = await (await fetch("http://data.example.org/api")).json();
            const frame = document.body.appendChild(document.createElement("iframe"));
            frame.srcdoc = texts.map(text => `<p>${{text}}</p>`).join("")"""
        web.serve("/a", app(script) + f'<iframe src="{allowed.url}" height="600"></iframe>')
        page = await read_url("http://www.example.org/a", services)
    assert (page.text, page.private, allowed.requests) == ("\n\n".join(PROSE), False, [])
    assert {request.target for request in web.requests} == {
        "http://www.example.org/a",
        "http://www.example.org/hop",
        "http://data.example.org/api",
    }


async def test_a_page_cannot_save_a_file(web, services, monkeypatch):
    def look(_):
        time.sleep(0.5)  # for a download to land
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        saved.extend(path for path in files if path.stat().st_size == size)
        return "seen"

    size, saved = 77_777, []
    web.serve("/look", look)
    web.serve("/file", Reply(b"x" * size, headers={"Content-Disposition": "attachment"}))
    script = f"""for (const href of [URL.createObjectURL(new Blob(["x".repeat({size})])), "/file"])
            Object.assign(document.createElement("a"), {{href, download: "a.bin"}}).click();
        await fetch("/look"); {DRAW}"""
    with TemporaryDirectory() as folder:  # a short path, since the browser keeps a socket in it
        for name in ("TMPDIR", "HOME"):
            monkeypatch.setenv(name, folder)
        page = await read_url(web.serve("/a", app(script)), services())
    assert (PROSE[5] in page.text, len(web.received("/look")), saved) == (True, 1, [])


async def test_small_replies_add_up_to_the_download_limit(web, services):
    web.serve("/part", b"x" * 400_000)
    url = web.serve("/a", app(f"for (let n = 0; n < 9; n++) await fetch('/part'); {DRAW}"))
    with pytest.raises(SiftdeskError, match="more than 300 files or 1 MB"):
        await read_url(url, services(limits={"download_mb": 1}))
    assert len(web.received("/part")) == 3


@pytest.mark.parametrize(
    "target", [article("Silt", *PROSE), Reply(pdf([PROSE[5][:60]]))], ids=["page", "file"]
)
async def test_a_script_may_send_the_reader_to_another_address(web, services, target):
    web.serve("/hop", Reply("", 302, {"Location": "/b"}))
    url = web.serve("/b", target)
    page = await read_url(web.serve("/a", app("location.href = '/hop'")), services())
    assert (page.url, PROSE[5][:50] in page.text) == (url, True)


async def test_a_script_that_never_ends_meets_the_deadline(web, services):
    before = browsers()
    with pytest.raises(SiftdeskError, match="did not finish within 1 seconds"):
        await read_url(web.serve("/a", app("for (;;);")), services(readers={"script_seconds": 1}))
    assert browsers() <= before


async def test_browsers_take_turns_and_end_when_their_jobs_are_cancelled(web, services):
    before, shared = browsers(), services()
    children = {child.pid for child in psutil.Process().children()}  # such as idle PDF workers
    web.serve("/slow", Reply(fault="stall"))
    url = web.serve("/a", app("fetch('/slow')"))
    jobs = [asyncio.create_task(read_url(url, shared)) for _ in range(browser.MOST_BROWSERS + 1)]
    async with asyncio.timeout(60):
        while len(web.received("/slow")) < browser.MOST_BROWSERS:
            await asyncio.sleep(0.05)
    drivers = {child.pid for child in psutil.Process().children()} - children
    for job in jobs:
        job.cancel()
    await asyncio.wait(jobs)
    assert len(drivers) == browser.MOST_BROWSERS
    assert browsers() <= before


async def test_with_no_browser_the_problem_says_so_and_text_needs_none(web, services, monkeypatch):
    monkeypatch.setattr(browser, "_COMMANDS", ())
    monkeypatch.setattr(browser, "_CHANNELS", ())
    with pytest.raises(SiftdeskError, match="No Chrome, Edge or Chromium") as caught:
        await read_url(web.serve("/a", app(DRAW)), services())
    assert caught.value.kind is Cause.SCRIPT_ONLY
    slogan = "News from the coast and its harbours since the first tide."
    page = await read_url(web.serve("/b", app(DRAW, slogan)), services())
    assert (page.text, "No Chrome" in page.gaps[0].message) == (slogan, True)
    assert (await read_url(web.serve("/c", app("", " ".join(PROSE))), services())).gaps == ()
