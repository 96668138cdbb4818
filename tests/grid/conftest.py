import pytest

from core.grid import filling
from tests.support.isolation import NO_MODELS


@pytest.fixture
def desk(make_desk):
    return make_desk(**NO_MODELS, network={"retries": 0})


@pytest.fixture
def asked(monkeypatch):
    """Every question that is really put to a document, with that document's first word."""
    calls, ask = [], filling.ask_document

    def noting(question, document, *more):
        calls.append((document.name.split()[0], question))
        return ask(question, document, *more)

    monkeypatch.setattr(filling, "ask_document", noting)
    return calls
