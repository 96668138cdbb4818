"""Siftdesk's Python API. Names load on first use, so that the command starts fast."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.errors import SiftdeskError
    from core.types import Document, Event, Problem, Upload
    from core.workbench import Workbench

__version__ = "0.2.0"
__all__ = ["Document", "Event", "Problem", "SiftdeskError", "Upload", "Workbench"]

_MODULES = {"SiftdeskError": "errors", "Workbench": "workbench"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"core.{_MODULES.get(name, 'types')}"), name)
