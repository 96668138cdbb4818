import pytest

from core.runs.history import History
from tests.support.isolation import NO_MODELS


@pytest.fixture
def services(make_services):
    return make_services(**NO_MODELS)


@pytest.fixture
def history(services):
    return History(services)
