"""Runs the manual's examples, with example.org on loopback."""

import ast
import asyncio
import inspect
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import docx
import pytest
from mcp import Client, StdioServerParameters

from core.settings import layers
from tests.support.documents import pdf
from tests.support.interfaces import (
    COMMAND,
    FACT,
    REQUEST,
    ROOT,
    TIDES,
    child_environment,
    free_port,
    started,
)
from tests.support.isolation import NO_MODELS


@pytest.fixture
def examples(siftdesk, urls, web, tmp_path):
    """Makes the files that the pages name, and gives a page's blocks in one language."""
    Path("report.pdf").write_bytes(pdf([FACT]))
    memo = docx.Document()
    memo.add_paragraph(FACT)
    memo.save("memo.docx")
    texts = {"urls.txt": urls[0], "questions.csv": f"question\n{REQUEST}", "claims.csv": FACT}
    for name, text in texts.items():
        Path(name).write_text(text, encoding="utf-8")
    layers.save(dict.fromkeys(NO_MODELS))  # this process has the models; its children do without
    places = {"https://example.org": web.url, "8765": free_port(), "8786": free_port()}

    def blocks(page, language):
        text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        for path in re.findall(r"https://example\.org(/[\w./-]*)", text):
            web.routes.setdefault(path, [TIDES])
        text = re.sub("|".join(places), lambda match: str(places[match[0]]), text)
        found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
        assert found
        return found

    return blocks


@pytest.fixture
def environment(tmp_path):
    """One in which `siftdesk` and `dask` are commands."""
    (script := tmp_path / "siftdesk").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    script.chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]])
    off = {f"SIFTDESK_{name.upper()}__ENABLED": "false" for name in NO_MODELS}
    return child_environment(PATH=path, **off)


@pytest.mark.parametrize("page", ["cli", "compare", "http", "open-webui", "batch"])
def test_shell_examples(page, examples, environment, siftdesk):
    with ExitStack() as background:
        for line in "".join(examples(page, "sh")).replace("\\\n", "").splitlines():
            words = shlex.split(line)
            if words[-1] == "&":
                port = int(words[words.index("--port") + 1]) if "--port" in words else None
                background.enter_context(started(words[:-1], port, env=environment))
            elif words[0] == "siftdesk" and ">" not in words:
                code, out, err = siftdesk(*words[1:])
                assert code == 0 and (out or "--output" in words), (line, out, err)
            else:
                done = subprocess.run(line, shell=True, env=environment, capture_output=True)
                assert done.returncode == 0, (line, done)
                assert ">" in words or FACT.encode() in done.stdout


@pytest.mark.parametrize("page", ["python", "exports", "report", "compare", "library", "search"])
def test_python_examples(page, examples, web):
    names = {"__name__": "__main__"}
    for block in examples(page, "python"):
        outcome = eval(compile(block, page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
        if inspect.iscoroutine(outcome):
            asyncio.run(outcome)
    assert web.requests


async def test_json_examples(examples, environment):
    configuration, *settings = map(json.loads, examples("mcp", "json") + examples("http", "json"))
    for changes in settings:
        layers.save(changes)
    server = StdioServerParameters(**configuration["mcpServers"]["siftdesk"], env=environment)
    async with Client(server) as client:
        offered = {tool.name for tool in (await client.list_tools()).tools}
    assert offered == {"fact_check", "summarize", "compare", "company_search"}
