"""A pinned model file, with a folder in place of the hub."""

from hashlib import sha256
from types import SimpleNamespace

import huggingface_hub
import pytest

from specbound import SpecboundError
from specbound.metrics.meaning import encoder, quantized
from specbound.metrics.meaning.hub import fetch
from specbound.metrics.meaning.model_versions import PINS
from specbound.models.weights import DEFAULT_REPOSITORY


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`offers` holds the file's bytes at each revision, of which None is the main branch."""
    state = SimpleNamespace(offers={}, asked=[])

    def download(repository, filename, revision):
        state.asked.append(revision)
        if revision not in state.offers:
            raise OSError("no such revision")
        (tmp_path / str(revision)).write_bytes(state.offers[revision])
        return tmp_path / str(revision)

    def cached(repository, filename, revision):
        return str(path) if (path := tmp_path / str(revision)).exists() else None

    monkeypatch.setitem(PINS, "some/model", ("abc", {"weights": sha256(b"measured").hexdigest()}))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    return state


@pytest.mark.parametrize(
    ("offers", "asked"), [({"abc": b"measured", None: b"retrained"}, ["abc"]), ({None: b"measured"}, ["abc", None])]
)
def test_the_pinned_file_is_fetched_once_if_main_has_moved_or_is_all_there_is(hub, offers, asked):
    hub.offers = offers
    assert [fetch("some/model", "weights").read_bytes() for _ in range(2)] == [b"measured"] * 2
    assert hub.asked == asked


def test_other_tensors_are_refused_also_once_they_are_in_the_cache(hub):
    hub.offers = {None: b"retrained"}
    for _ in range(2):
        with pytest.raises(SpecboundError, match="weights of some/model is not the file"):
            fetch("some/model", "weights")


def test_a_model_of_the_users_choice_comes_from_main(hub):
    hub.offers = {None: b"anything"}
    assert fetch("their/model", "weights").read_bytes() == b"anything"


def test_every_default_model_is_pinned():
    assert {quantized.REPOSITORY, encoder.REPOSITORY, DEFAULT_REPOSITORY} <= PINS.keys()
