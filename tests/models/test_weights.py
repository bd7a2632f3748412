"""Finding and storing a model's file, with a folder in place of the hub."""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from specbound import SpecboundError
from specbound.models import conversion, weights

SHARDS = [f"big-q4_0-0000{number}-of-00003.gguf" for number in (1, 2, 3)]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`files` is what the repository offers, and `fetched` what was asked for. No symbolic link can be made."""
    state = SimpleNamespace(files=["model.safetensors"], fetched=[], stored=tmp_path / "specbound" / "models")

    def fetch(repository, name):
        state.fetched.append(name)
        (tmp_path / name).write_text(json.dumps({"chat_template": ""}))
        return tmp_path / name

    def refuse(*args, **options):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(weights, "fetch", fetch)
    monkeypatch.setattr(weights, "list_repo_files", lambda repository: state.files)
    monkeypatch.setattr(conversion, "check_convertible", lambda *args: None)
    monkeypatch.setattr(conversion, "convert", lambda *args: args[-1].write_bytes(b"GGUF whole"))
    return state


def test_a_model_is_converted_once_into_a_private_folder(hub):
    (hub.stored / ".specbound-staged-of-a-killed-run").mkdir(parents=True)
    path, fetched = weights.gguf_file("local:some/model"), len(hub.fetched)
    assert (weights.gguf_file("local:some/model"), len(hub.fetched)) == (path, fetched)
    assert (path.read_bytes(), hub.stored.parent.stat().st_mode & 0o777) == (b"GGUF whole", 0o700)
    assert not list(hub.stored.glob(".*"))


def test_every_shard_of_a_publishers_file_is_fetched_and_the_listing_is_needed_once(hub):
    hub.files = ["big-f16.gguf", *reversed(SHARDS)]
    first = weights.gguf_file("local:some/model")
    assert (first.name, hub.fetched) == (SHARDS[0], SHARDS)
    hub.files = None
    assert weights.gguf_file("local:some/model") == first


def test_a_missing_shard_is_named_and_any_shard_stands_for_the_first(tmp_path):
    for name in SHARDS[:2]:
        (tmp_path / name).write_bytes(b"GGUF")
    with pytest.raises(SpecboundError, match=SHARDS[2]):
        weights.gguf_file(f"local:{tmp_path / SHARDS[0]}")
    (tmp_path / SHARDS[2]).write_bytes(b"GGUF")
    assert weights.gguf_file(f"local:{tmp_path / SHARDS[1]}") == Path(tmp_path, SHARDS[0])


def test_an_interrupted_conversion_leaves_no_model(hub, monkeypatch):
    def interrupted(*args):
        args[-1].write_bytes(b"GGUF half")
        raise KeyboardInterrupt

    monkeypatch.setattr(conversion, "convert", interrupted)
    with pytest.raises(KeyboardInterrupt):
        weights.gguf_file("local:some/model")
    assert {path.suffix for path in hub.stored.iterdir()} <= {".lock"}


def test_no_room_for_the_model_is_one_line_with_the_remedy(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1))
    with pytest.raises(SpecboundError, match=r"free space.*XDG_CACHE_HOME"):
        weights.gguf_file("local:some/model")
