import pytest

from core.library.history import History
from core.workbench import KINDS
from tests.support.isolation import NO_MODELS


@pytest.fixture
def services(make_services):
    return make_services(**NO_MODELS)


@pytest.fixture
def history(services):
    return History(services, KINDS)
