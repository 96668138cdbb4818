"""Where settings come from: explicit values beat the file, which beats the environment."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import SecretStr, ValidationError

from core.errors import Cause, SiftdeskError
from core.messages import file_fault, joined, say
from core.settings import Settings
from core.settings.faults import first_fault

Tree = dict[str, Any]
FieldPath = tuple[str, ...]

PREFIX = "SIFTDESK_"
HOST_BOUND = ("api_key", "secret")

# A vendor's usual variable is used for that vendor's hosts and no others.
VENDOR_KEYS = {
    "api.moonshot.cn": "MOONSHOT_API_KEY",
    "api.moonshot.ai": "MOONSHOT_API_KEY",
    "api.deepseek.com": "DEEPSEEK_API_KEY",
    "ark.cn-beijing.volces.com": "ARK_API_KEY",
    "api.openai.com": "OPENAI_API_KEY",
    "api.bocha.cn": "BOCHA_API_KEY",
    "api.bochaai.com": "BOCHA_API_KEY",
    "api.langsearch.com": "LANGSEARCH_API_KEY",
    "api.jina.ai": "JINA_API_KEY",
    "r.jina.ai": "JINA_API_KEY",
    "api.cohere.com": "COHERE_API_KEY",
    "api.tavily.com": "TAVILY_API_KEY",
    "google.serper.dev": "SERPER_API_KEY",
    "api.search.brave.com": "BRAVE_API_KEY",
    "api.openalex.org": "OPENALEX_API_KEY",
    "api.x.ai": "XAI_API_KEY",
    "api.perplexity.ai": "PERPLEXITY_API_KEY",
    "openrouter.ai": "OPENROUTER_API_KEY",
}


@dataclass(frozen=True)
class Loaded:
    settings: Settings
    origins: dict[FieldPath, str]  # "default", "file", "explicit" or a variable's name


def home() -> Path:
    """The folder for settings and data."""
    return Path(os.environ.get("SIFTDESK_HOME") or user_data_path("siftdesk")).expanduser()


def settings_file() -> Path:
    return home() / "settings.json"


def load(explicit: Mapping[str, Any] | None = None) -> Loaded:
    """An explicit None, as from a variable that is not set, overrides nothing."""
    return _resolve(_read_file(), _without_none(dict(explicit or {})))


def save(changes: Mapping[str, Any]) -> list[FieldPath]:
    """Merge nested changes into the settings file. None removes a value or a named entry.

    Returns the keys that no longer apply because their service's address has changed.
    """
    path = settings_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            stored = _with_contact_moved(_read_file())
            before = _resolve(stored, {}).settings.model_dump()
            stored = _without_none(_merge(stored, changes))
            after = _resolve(stored, {}, is_typed=True).settings.model_dump()
            dropped: list[FieldPath] = []
            for section_path, section in _sections(stored):
                old, new = _at(before, section_path), _at(after, section_path)
                if _site(old.get("base_url")) != _site(new.get("base_url")):
                    for name in set(HOST_BOUND) - set(_at(changes, section_path)):
                        section.pop(name, None)
                        if old.get(name):
                            dropped.append((*section_path, name))
            _write_private(path, stored)
            return dropped
    except OSError as error:
        message = say("The settings were not saved: {reason}", reason=file_fault(error))
        raise SiftdeskError(Cause.STORAGE, message) from error


def _resolve(stored: Tree, explicit: Mapping[str, Any], is_typed: bool = False) -> Loaded:
    defaults = Settings().model_dump()
    tree, origins = defaults, dict.fromkeys(_leaves(defaults), "default")
    for origin, layer in (
        ("environment", _environment()),
        ("file", stored),
        ("explicit", explicit),
    ):
        layer = _with_contact_moved(layer)
        lower, tree = tree, _merge(tree, layer)
        for path, section in _sections(tree):
            if _site(section.get("base_url")) != _site(_at(lower, path).get("base_url")):
                for name in set(HOST_BOUND) & set(section) - set(_at(layer, path)):
                    section[name], origins[*path, name] = "", "default"
        for path in _leaves(layer):
            origins[path] = PREFIX + "__".join(path).upper() if origin == "environment" else origin
    for path, section in _sections(tree):
        # An address from the environment stands beside the key there, so the two belong together.
        moved_by_environment = origins.get((*path, "base_url"), "").startswith(PREFIX)
        addresses = [section, _at(defaults, path) if moved_by_environment else {}]
        for address in addresses:
            variable = VENDOR_KEYS.get(_site(address.get("base_url")).removeprefix("https://"), "")
            if os.environ.get(variable) and not section.get("api_key"):
                section["api_key"], origins[*path, "api_key"] = os.environ[variable], variable
    try:
        return Loaded(Settings.model_validate(tree), origins)
    except ValidationError as error:
        name, label, reason = first_fault(error, Settings)
        # What was typed on the page is found by its label; a file or a variable has the name.
        where = label if is_typed else joined([label, f"({name})"])
        message = say("The setting {name} is not valid: {reason}", name=where, reason=reason)
        raise SiftdeskError(Cause.BAD_SETTINGS, message) from None


def _with_contact_moved(layer: Mapping[str, Any]) -> Tree:
    """Release 0.1 kept the contact under Wikipedia. It now serves every request."""
    tree = _merge({}, layer)
    if "contact" in _at(tree, ("providers", "wikipedia")):
        return _merge({"network": {"contact": tree["providers"]["wikipedia"].pop("contact")}}, tree)
    return tree


def _environment() -> Tree:
    """SIFTDESK_CHAT__MODEL sets chat.model. Lists and tables are written as JSON."""
    tree: Tree = {}
    for variable, text in os.environ.items():
        if variable.startswith(PREFIX) and "__" in variable:
            try:
                value: Any = json.loads(text) if text.startswith(("[", "{")) else text
            except ValueError:
                value = text
            for name in reversed(variable.removeprefix(PREFIX).lower().split("__")):
                value = {name: value}
            tree = _merge(tree, value)
    return tree


def _read_file() -> Tree:
    path = settings_file()
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError) as error:
        message = say(
            "The settings file {path} cannot be read ({reason}). Repair it or move it away.",
            path=path,
            reason=error,
        )
        raise SiftdeskError(Cause.BAD_SETTINGS, message) from None


def _write_private(path: Path, tree: Tree) -> None:
    """Replace the file in one step. mkstemp gives it mode 0600 from the start."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            json.dump(tree, file, ensure_ascii=False, indent=2, default=_plain)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _plain(value: object) -> str:
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def _merge(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> Tree:
    """A deep copy of `lower` with `upper` laid over it."""
    merged = {**lower, **upper}
    for name, value in merged.items():
        if isinstance(value, Mapping):
            merged[name] = _merge(_at(lower, (name,)), _at(upper, (name,)))
    return merged


def _without_none(tree: Tree) -> Tree:
    return {
        name: _without_none(value) if isinstance(value, dict) else value
        for name, value in tree.items()
        if value is not None
    }


def _at(tree: Mapping[str, Any], path: FieldPath) -> Mapping[str, Any]:
    for name in path:
        branch = tree.get(name)
        tree = branch if isinstance(branch, Mapping) else {}
    return tree


def _sections(tree: Tree, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Tree]]:
    for name, value in tree.items():
        if isinstance(value, dict):
            yield (*path, name), value
            yield from _sections(value, (*path, name))


def _leaves(tree: Mapping[str, Any], path: FieldPath = ()) -> Iterator[FieldPath]:
    for name, value in tree.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, (*path, name))
        else:
            yield (*path, name)


def _site(address: object) -> str:
    """The scheme, host and port of an address."""
    try:
        parts = urlsplit(str(address or "").strip().lower())
    except ValueError:
        return str(address)
    return f"{parts.scheme}://{parts.netloc}"


def loaded_settings() -> Loaded:
    """The same object until the settings file changes, whoever changes it."""
    path = settings_file()
    try:
        status = path.stat()
    except OSError:
        return _load_version(path, None)
    return _load_version(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _load_version(path: Path, version: object) -> Loaded:
    return load()
