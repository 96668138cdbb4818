from tests.library.conftest import history, services  # noqa: F401
