"""Installs Siftdesk into a new environment and uses it from another folder.

The new environment borrows this one's third-party packages, and never sees the checkout.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest
from playwright.sync_api import expect

from tests.support.app import chromium
from tests.support.interfaces import FACT, REQUEST, ROOT, free_port, started

GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, less what git ignores, as a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Release"]):
        run(*GIT, *step, cwd=folder)
    return folder


def install(requirement, folder):
    venv.create(folder)
    packages = sysconfig.get_path("purelib", vars={"base": folder})
    # A folder named in a .pth file is searched, but its own .pth files are not followed.
    with open(f"{packages}/borrowed.pth", "w", encoding="utf-8") as file:
        file.write(sysconfig.get_path("purelib"))
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(folder / "bin/python", "-m", "pip", "install", *options, requirement, cwd=folder)
    return folder / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_summarizes_and_opens_the_themed_app(
    origin, repository, urls, tmp_path
):
    os.environ.pop("PYTHONPATH", None)
    requirement = f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, repository)
        (requirement,) = tmp_path.glob("*.whl")
    scripts = install(requirement, tmp_path / "environment")
    place = run(scripts / "python", "-c", "import core; print(core.__file__)", cwd=tmp_path)
    assert place.startswith(str(scripts.parent))

    (elsewhere := tmp_path / "elsewhere" / "core").mkdir(parents=True)
    (elsewhere / "__init__.py").write_text("raise SystemExit('the wrong core')", encoding="utf-8")
    summarize = [scripts / "siftdesk", "summarize", REQUEST, *urls, "--format"]
    assert FACT in json.loads(run(*summarize, "json", cwd=elsewhere.parent))["brief"]
    assert "@page" in run(*summarize, "html", cwd=elsewhere.parent)

    port = free_port()
    command = [scripts / "siftdesk", "--port", str(port), "--no-browser"]
    theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))["theme"]
    red, green, blue = bytes.fromhex(theme["light"]["textColor"].removeprefix("#"))
    with started(command, port, env=os.environ, cwd=elsewhere.parent), chromium() as browser:
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/")
        heading = page.get_by_role("heading", name="Summarize")
        expect(heading).to_have_css("color", f"rgb({red}, {green}, {blue})", timeout=60_000)
        expect(page.get_by_test_id("stException")).to_have_count(0)
