import shutil
from pathlib import Path

import pytest

from tests.cli.conftest import cli  # noqa: F401

RELEASED = Path(__file__).parents[1] / "stored" / "v1"


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def released(tmp_path):
    """What the first release's `finalize` wrote with no model."""
    return shutil.copytree(RELEASED / "finalize-folder", tmp_path / "released")


@pytest.fixture
def released_run(tmp_path):
    """What the first release's `run` wrote for the same request, with the scripted model."""
    return shutil.copytree(RELEASED / "run-folder", tmp_path / "released-run")
