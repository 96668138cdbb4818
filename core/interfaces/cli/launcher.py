"""Starts the app. Core never imports Streamlit, so it hands over to a new interpreter."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import core


def launch(host: str | None, port: int | None, browser: bool) -> NoReturn:
    package = Path(core.__file__).parent
    installed = package / "web" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"
    flags = {"address": host, "port": port, "headless": None if browser else "true"}
    # -P keeps a folder named "core" or "pages" in the working folder from being imported.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(script)]
    command += [f"--server.{name}={value}" for name, value in flags.items() if value]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
