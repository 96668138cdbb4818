import os
from contextlib import AsyncExitStack
from unittest import mock

import pytest
from hypothesis import settings as hypothesis_settings

from core.models.download import Download, fetch_model
from core.progress import Reporter
from core.services import Services
from core.settings import Settings, layers
from tests.support.isolation import isolated_environment
from tests.support.web import Web

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

LOOPBACK = {"allowed_hosts": ["127.0.0.1"]}


def pytest_addoption(parser):
    parser.addoption("--fault-runs", type=int, default=36, help="jobs to run on the faulty web")


def pytest_sessionstart():
    """Download the models first, so that no test depends on another having done it."""
    defaults = Settings()
    for name in (defaults.embedding.model, defaults.rerank.model, *defaults.entailment.names):
        fetch_model(name, defaults, Download())


@pytest.fixture(autouse=True)
def home(tmp_path):
    """A new data folder, and an environment that child processes can inherit safely."""
    folder = tmp_path / "home"
    with mock.patch.dict(os.environ, isolated_environment(folder), clear=True):
        yield folder


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture
async def closing():
    async with AsyncExitStack() as stack:
        yield stack


def _with_loopback(overrides):
    return {**overrides, "network": {**LOOPBACK, **overrides.get("network", {})}}


@pytest.fixture
def make_services(home, closing):
    """make_services(chat={...}) gives Services that may read the loopback web."""

    def make(**overrides):
        services = Services(layers.load(_with_loopback(overrides)).settings, home)
        closing.push_async_callback(services.aclose)
        return services

    return make


@pytest.fixture
def make_desk(closing):
    """make_desk(chat={...}) gives a Workbench that may read the loopback web."""
    from core import Workbench

    def make(**overrides):
        desk = Workbench(**_with_loopback(overrides))
        closing.push_async_callback(desk.aclose)
        return desk

    return make


@pytest.fixture
def report():
    return Reporter()
