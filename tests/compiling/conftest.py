import pytest

from tests.cli.conftest import cli  # noqa: F401


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch):
    monkeypatch.setattr("specbound.models.load_encoder", lambda: None)
