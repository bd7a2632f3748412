import os
from collections import defaultdict

import pytest

from specbound.program.runtime.asking import ServerLimits
from tests.scripted import ScriptedServer


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """No test sees the developer's keys or model, or writes to their data folder."""
    for name in list(os.environ):
        if name.endswith("_API_KEY") or name.startswith("SPECBOUND_") or name == "MLFLOW_TRACKING_URI":
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "data"))
    monkeypatch.setattr("specbound.program.runtime.sending._BACKOFF.multiplier", 0.001)
    monkeypatch.setattr("specbound.program.runtime.asking._server_limits", defaultdict(ServerLimits))


@pytest.fixture
def server():
    scripted = ScriptedServer()
    yield scripted
    scripted.close()
    assert not scripted.unscripted, f"unscripted request for {scripted.unscripted[0].fields}"
