"""Settings of the Library's project folders."""

from pydantic import Field

from core.settings.base import Section


class Library(Section):
    ignore: list[str] = Field(
        ["node_modules/", ".venv/", "venv/", "__pycache__/", "*.min.js", "*.lock", "*-lock.json"],
        title="Ignored in projects",
        description="Patterns, written as in .gitignore, that no project indexes.",
    )
    file_mb: float = Field(
        10, gt=0, title="Largest project file", description="Megabytes. Larger files are skipped."
    )
