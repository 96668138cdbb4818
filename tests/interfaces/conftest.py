import asyncio
import io
import socket
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import httpx
import pytest
import uvicorn

from core import Workbench
from core.interfaces.api.access import ensure_token
from core.interfaces.api.server import create_app
from core.interfaces.cli import main
from core.interfaces.open_webui_tool import Tools
from tests.support.interfaces import serve_tides


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def urls(web):
    return serve_tides(web)


@pytest.fixture
def siftdesk(monkeypatch, tmp_path):
    """Runs the command in this process, in a scratch folder, on a console that knows only ASCII."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        out, err = (io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True) for _ in "12")
        monkeypatch.setattr(sys, "argv", ["siftdesk", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main()
        texts = (stream.buffer.getvalue().decode("utf-8-sig") for stream in (out, err))
        return Finished(ended.value.code or 0, *texts)

    return run


@pytest.fixture
def serve_api(closing):
    """Starts the real server on loopback, and gives a client that holds the token."""

    async def serve(**overrides):
        headers = {"Authorization": f"Bearer {ensure_token()}"}
        listener = closing.enter_context(socket.create_server(("127.0.0.1", 0)))
        config = uvicorn.Config(create_app(Workbench(**overrides)), ws="none", log_config=None)
        server = uvicorn.Server(config)
        serving = asyncio.create_task(server.serve([listener]))

        async def stop():
            server.should_exit = True
            await serving

        closing.push_async_callback(stop)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        client = httpx.AsyncClient(base_url=address, headers=headers, timeout=120)
        return await closing.enter_async_context(client)

    return serve


@pytest.fixture
async def api(urls, serve_api):
    return await serve_api()


@pytest.fixture
def tool_for():
    def make(api, **valves):
        tool = Tools()
        tool.valves = Tools.Valves(
            **{"base_url": str(api.base_url), "api_key": ensure_token(), **valves}
        )
        return tool

    return make
