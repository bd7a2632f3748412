"""Failures that providers' users have reported, replayed on the loopback server in each provider's own format."""

import json
from dataclasses import replace

import dspy
import pytest

import specbound
from specbound.program.runtime.job_budget import JobBudget
from specbound.signatures.errors import PromptTooLong
from tests.production.support import ANSWER, CLAUDE, GEMINI, GPT, ROUTED, ask, error
from tests.scripted import Reply

pytestmark = pytest.mark.usefixtures("loopback_only")


@pytest.mark.parametrize("as_lm", [False, True])
@pytest.mark.parametrize(
    ("name", "limited", "wait"),
    [
        (
            CLAUDE,
            replace(
                error(
                    429,
                    "This would exceed the rate limit of 30,000 input tokens per minute. Reduce the prompt length.",
                    type="rate_limit_error",
                ),
                headers={"Retry-After": 41},
            ),
            41,
        ),
        (
            GEMINI,
            error(
                429,
                "Quota exceeded for input_token_count, limit: 125000. Please retry in 45.5s.",
                status="RESOURCE_EXHAUSTED",
            ),
            45.5,
        ),
    ],
)
def test_a_limit_on_tokens_a_minute_is_waited_out(hosted, monkeypatch, name, limited, wait, as_lm):
    pauses = []
    monkeypatch.setattr(JobBudget, "pause", lambda meter, seconds: pauses.append(seconds))
    model = dspy.LM(name) if as_lm else name
    hosted.reply(limited, ANSWER, limited, limited, limited)
    assert (ask(model=model), pauses) == ("Logs", [wait])
    with pytest.raises(specbound.SpecboundError, match="rate limit") as raised:
        ask(model=model)
    assert raised.value.code == "rate_limit"


def test_a_full_context_is_still_a_prompt_too_long(hosted):
    hosted.reply(error(400, "prompt is too long: 210000 tokens > 200000 maximum", type="invalid_request_error"))
    with pytest.raises(PromptTooLong):
        ask(model=CLAUDE)


def test_geminis_bare_400_gets_one_try_without_the_schema(hosted):
    bare = Reply(
        status=400, body={"error": {"message": "Request contains an invalid argument.", "status": "INVALID_ARGUMENT"}}
    )
    hosted.reply(bare, ANSWER, bare, bare)
    assert ask(model=GEMINI) == "Logs"
    with pytest.raises(specbound.SpecboundError, match=r"refused the request .*invalid argument") as raised:
        ask(model=GEMINI)
    assert raised.value.code == "rejected" and "later" not in str(raised.value)
    assert ["responseJsonSchema" in body["generationConfig"] for body in hosted.bodies] == [True, False, True, False]
    assert '"required": ["answer"]' in hosted.requests[1].question


GRAMMAR = "The compiled grammar is too large, which would cause performance issues."
HIDDEN = error(400, "Provider returned error", code=400, metadata={"raw": json.dumps({"error": {"message": GRAMMAR}})})


@pytest.mark.parametrize("route", ["direct", "name", "base_url", "dspy.LM"])
def test_a_grammar_too_large_for_claude_moves_into_the_prompt_on_every_route(hosted, route):
    model = {
        "direct": {"model": CLAUDE},
        "name": {"model": ROUTED},
        "base_url": {"model": CLAUDE, "base_url": hosted.url},
        "dspy.LM": {"model": dspy.LM(ROUTED)},
    }[route]
    hosted.reply(error(400, GRAMMAR, type="invalid_request_error") if route == "direct" else HIDDEN, ANSWER, ANSWER)
    assert [ask(**model), ask(**model)] == ["Logs", "Logs"]
    assert [bool({"output_config", "response_format"} & body.keys()) for body in hosted.bodies] == [True, False, True]


@pytest.mark.parametrize("raw", [json.dumps({"error": {"message": "No such region"}}), "No such region"])
def test_the_cause_that_openrouter_keeps_apart_is_shown(hosted, raw):
    hosted.answer = lambda seen: error(400, "Provider returned error", metadata={"raw": raw})
    with pytest.raises(specbound.SpecboundError, match="Provider returned error: No such region"):
        ask(model=ROUTED)


def test_openai_is_told_to_store_no_reply(hosted):
    hosted.answer = lambda seen: ANSWER
    own = dspy.LM(GPT)
    for model in (GPT, own, specbound.lm(GPT), dspy.LM(GPT, store=True)):
        ask(model=model)
    ask(**hosted.model)
    assert [body.get("store") for body in hosted.bodies] == [False, False, False, True, None]
    assert "store" not in own.kwargs


def test_a_slow_reply_is_asked_for_twice_at_most_is_booked_and_names_the_flag(server):
    assert specbound.Settings().timeout == 600
    server.answer = lambda seen: Reply(ANSWER, delay=1.5)
    settings = {"timeout": 0.3, "retries": 5, "prices": {"input": 1e6, "output": 0}}
    with pytest.raises(specbound.SpecboundError, match="--timeout") as raised:
        ask(settings=settings, **server.model)
    usage = raised.value.usage
    assert (usage.calls, len(server.requests), raised.value.code) == (2, 2, "outage")
    assert usage.cost == usage.prompt_tokens == pytest.approx(len(server.requests[0].prompt) / 2, abs=3)
