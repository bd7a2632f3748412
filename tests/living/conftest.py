import shutil
from pathlib import Path

import pytest

from tests.cli.conftest import cli  # noqa: F401
from tests.plausible import plausible

RELEASED = Path(__file__).parents[1] / "stored" / "v1"
REQUEST = """# Clinic booking

- Patients can book an appointment online.
- Patients can cancel an appointment up to 24 hours before it starts.
- The system sends a reminder by SMS.
- Receptionists can export the daily list.
- No online payments.
"""


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def start(cli, server, tmp_path):  # noqa: F811
    """Runs a request on the scripted model, and gives its folder."""

    def run(request=REQUEST, answer=plausible):
        server.answer = answer
        model = ["--model", "openai/scripted", "--base-url", server.url]
        done = cli("run", "-", "--out", "out", "--no-trace", *model, stdin=request)
        assert done.status == 0, done
        server.requests.clear()
        return tmp_path / "out"

    return run


@pytest.fixture
def released(tmp_path):
    """What the first release's `finalize` wrote with no model."""
    return shutil.copytree(RELEASED / "finalize-folder", tmp_path / "released")


@pytest.fixture
def released_run(tmp_path):
    """What the first release's `run` wrote for the same request, with the scripted model."""
    return shutil.copytree(RELEASED / "run-folder", tmp_path / "released-run")
