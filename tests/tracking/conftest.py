import pytest

from specbound.tracking import recording
from specbound.tracking.store import experiment_id, open_store


@pytest.fixture
def store(monkeypatch):
    """The shared test store, without the traces of earlier tests."""
    monkeypatch.setattr(recording, "_failed_at", {})
    with open_store() as client:
        client.delete_traces(experiment_id(client), max_timestamp_millis=2**62)
    return client
