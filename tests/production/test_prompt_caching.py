"""Prompts that share an opening, and the cache mark that Claude needs."""

import json

import dspy
import pytest

from specbound.models import open_job
from tests.production.support import ANSWER, CLAUDE, ROUTED, ask, error

pytestmark = pytest.mark.usefixtures("loopback_only")


EVIDENCE = "Logs are kept for a year. " * 200


def review_twice(**model):
    """The same evidence, with another document and another schema."""
    with open_job(**model):
        dspy.Predict("document, evidence -> answer: str")(document="First", evidence=EVIDENCE)
        dspy.Predict("document, evidence -> answer: list[str]")(document="Second", evidence=EVIDENCE)


def test_calls_on_the_same_evidence_share_an_opening_that_holds_it(server):
    server.reply(ANSWER, {"answer": ["Logs"]})
    review_twice(**server.model)
    first, second = (seen.prompt[: seen.prompt.index(EVIDENCE)] for seen in server.requests)
    assert first == second


@pytest.mark.parametrize("as_lm", [False, True])
def test_claude_gets_a_cache_mark_where_the_shared_opening_ends(hosted, as_lm):
    model = dspy.LM(CLAUDE) if as_lm else CLAUDE
    hosted.reply(ANSWER, {"answer": ["Logs"]}, ANSWER)
    review_twice(model=model)
    ask(model=model)
    first, second, short = hosted.bodies
    (opening,), (rest,) = (message["content"] for message in first["messages"])
    assert EVIDENCE in opening["text"] and "cache_control" in opening
    assert "First" in rest["text"] and "cache_control" not in rest
    assert (first["system"], first["messages"][0]) == (second["system"], second["messages"][0])
    assert "cache_control" in short["system"][0] and len(short["messages"]) == 1


def test_claude_gets_that_mark_through_openrouter_and_no_other_model_does(hosted):
    hosted.reply(ANSWER, {"answer": ["Logs"]}, ANSWER)
    review_twice(model=ROUTED)
    ask(model="openrouter/qwen/qwen3-32b")
    first, _, other = hosted.bodies
    (opening,) = first["messages"][1]["content"]
    assert EVIDENCE in opening["text"] and opening["cache_control"] == {"type": "ephemeral"}
    assert "prompt_cache" not in json.dumps(first) and "cache" not in json.dumps(other)


def test_a_gateway_that_refuses_the_mark_gets_none(hosted):
    hosted.reply(error(400, "cache_control: Extra inputs are not permitted"), ANSWER, ANSWER)
    assert [ask(model=CLAUDE), ask(model=CLAUDE)] == ["Logs", "Logs"]
    assert ["cache_control" in json.dumps(body) for body in hosted.bodies] == [True, False, False]
