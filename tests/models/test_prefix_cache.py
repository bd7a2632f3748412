import os

import pytest
from dspy import lm15

from specbound.models import prefix_cache
from specbound.signatures.prompts.base import BINDING_RULES


def request(*turns, system=BINDING_RULES):
    return lm15.Request(model="local", system=system, messages=tuple(map(lm15.Message.user, turns)))


def test_an_opening_is_named_by_its_model_instructions_and_examples_and_not_by_the_question():
    name = prefix_cache.prefix_name(request("example", "question"), "model")
    assert name == prefix_cache.prefix_name(request("example", "another question"), "model")
    others = [
        prefix_cache.prefix_name(request("example", "question"), "another model"),
        prefix_cache.prefix_name(request("another example", "question"), "model"),
        prefix_cache.prefix_name(request("example", "question", system=f"{BINDING_RULES} Be brief."), "model"),
    ]
    assert len({name, *others, None}) == 5


@pytest.mark.parametrize("other", [request("question"), request("my diagnosis", "question", system="You chat.")])
def test_nothing_is_kept_of_a_chat_or_of_a_prompt_with_no_example(other):
    assert prefix_cache.prefix_name(other, "model") is None


def test_the_opening_used_longest_ago_makes_room(tmp_path, monkeypatch):
    (folder := tmp_path / "kept").mkdir()
    monkeypatch.setattr(prefix_cache, "private_folder", lambda *_: folder)
    state = tmp_path / "state"
    for age, name in enumerate("abcdef"):
        state.write_text(name)
        prefix_cache.keep_prefix(name, state)
        os.utime(folder / name, (age, age))
    assert prefix_cache.fetch_prefix("a", state) and state.read_text() == "a"
    prefix_cache.keep_prefix("g", state)
    assert sorted(one.name for one in folder.iterdir()) == list("acdefg")


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch):
    (state := tmp_path / "state").write_text("read")
    monkeypatch.setattr(prefix_cache, "private_folder", lambda *_: state / "below a file")
    prefix_cache.keep_prefix("a", state)
    assert not prefix_cache.fetch_prefix("a", state) and state.read_text() == "read"
