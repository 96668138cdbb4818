import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from core.search.catalog import plugins
from tests.support.providers import TIDES

MANUAL = Path(__file__).parents[2] / "docs" / "providers.md"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """An empty folder of installed packages, on the import path for this test alone."""
    (folder := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(folder)
    plugins.cache_clear()
    yield folder
    plugins.cache_clear()


async def test_the_manuals_plugin_installs_and_runs(site, tmp_path, providers, web, find):
    (source := tmp_path / "source").mkdir()
    files = re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", MANUAL.read_text("utf-8"), re.M | re.S)
    for name, text in files:
        (source / name).write_text(text, "utf-8")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    web.serve("/works", {"message": {"items": [{"URL": TIDES.url, "title": ["Tidal streams"]}]}})
    providers.settings["plugins"] = {"crossref": {"base_url": web.url}}

    [hit] = (await find("papers on tidal streams")).hits

    assert (hit.title, hit.providers) == ("Tidal streams", ["crossref"])


@pytest.mark.parametrize("target", ["no_such_module:Provider", "json:JSONDecoder"])
async def test_a_broken_plugin_is_reported_and_the_search_goes_on(target, site, providers, find):
    (record := site / "broken-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: broken\nVersion: 1.0\n", "utf-8")
    (record / "entry_points.txt").write_text(f"[siftdesk.providers]\nbroken = {target}\n", "utf-8")
    providers.serve("searxng", [TIDES])
    found = await find()
    assert ([problem.source for problem in found.problems], len(found.hits)) == (["broken"], 1)
