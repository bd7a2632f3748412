"""Failures that providers' users have reported, replayed on the loopback server in each provider's own format."""

import json
import os
from dataclasses import replace
from urllib.parse import urlsplit

import dspy
import pytest
from dspy._vendor.lm15 import router
from dspy._vendor.lm15.transports import StdlibTransport

import specbound
from specbound.cli import main
from specbound.models import open_job
from specbound.program.runtime.job_budget import JobBudget
from specbound.signatures.errors import CutOff, PromptTooLong
from tests.plausible import plausible
from tests.production.providers import Provider
from tests.scripted import Reply

ANSWER = {"answer": "Logs"}
BRIEF = "Members can borrow a tool."
CLAUDE, GEMINI, GPT = "anthropic/claude-haiku-4-5", "gemini/gemini-3.6-flash", "openai/gpt-6-luna"
ROUTED = "openrouter/anthropic/claude-haiku-4.5"


def ask(question="What is kept?", config=None, **model):
    with open_job(**model):
        return dspy.Predict("question -> answer")(question=question, config=config or {}).answer


def error(status, message, /, **more):
    return Reply(status=status, body={"error": {"message": message, **more}})


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    send = StdlibTransport.stream

    def checked(transport, request):
        assert urlsplit(request.url).hostname == "127.0.0.1"
        return send(transport, request)

    monkeypatch.setattr(StdlibTransport, "stream", checked)
    for name in list(os.environ):
        if name.endswith(("_BASE_URL", "_API_BASE")):
            monkeypatch.delenv(name)


@pytest.fixture
def hosted(monkeypatch, loopback_only):
    """Stands at the address of every hosted provider."""
    server = Provider()
    for name in ("ANTHROPIC", "GEMINI", "OPENAI", "OPENROUTER", "GROQ", "XAI"):
        monkeypatch.setenv(f"{name}_API_KEY", "made-up")
        monkeypatch.setenv(f"{name}_BASE_URL", server.url)
    yield server
    server.close()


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


def stopping_at_2048(most):
    def answer(seen):
        limit = seen.body.get("max_tokens", 2048)
        if limit > most:
            return error(400, f"`max_tokens` must be less than or equal to `{most}`")
        return ANSWER if limit >= 5000 else Reply('{"ans', finish="length", usage={"completion_tokens": limit})

    return answer


def limits(server):
    return [seen.body.get("max_tokens") for seen in server.requests]


@pytest.mark.parametrize("by_name", [False, True])
@pytest.mark.parametrize(("most", "tried"), [(65536, [32768]), (8192, [32768, 16384, 8192])])
def test_a_servers_low_default_limit_is_raised_and_stays_so(hosted, by_name, most, tried):
    hosted.answer = stopping_at_2048(most)
    model = {"model": "groq/llama"} if by_name else hosted.model
    assert [ask(**model), ask(**model)] == ["Logs", "Logs"]
    assert limits(hosted) == [None, *tried, tried[-1]]


def test_a_limit_that_cannot_be_raised_leaves_a_cut_off_reply(server):
    server.answer = stopping_at_2048(2048)
    with pytest.raises(CutOff):
        ask(**server.model)


def test_a_raised_limit_that_no_longer_fits_the_context_is_left_out(server):
    server.answer = stopping_at_2048(65536)
    ask(**server.model)
    server.reply(error(400, "This model's maximum context length is 40000 tokens"), ANSWER)
    assert (ask(**server.model), limits(server)[-2:]) == ("Logs", [32768, None])


def test_the_users_reply_limit_is_sent_never_raised_and_named(server):
    server.answer = stopping_at_2048(8192)
    assert ask(settings={"max_reply_tokens": 6000}, **server.model) == "Logs"
    with pytest.raises(CutOff, match="max_reply_tokens of 3000"):
        ask(settings={"max_reply_tokens": 3000, "profile": "small"}, config={"max_tokens": 7000}, **server.model)
    with pytest.raises(specbound.SpecboundError, match=r"Change the max_reply_tokens setting.*8192") as raised:
        ask(settings={"max_reply_tokens": 9000}, **server.model)
    assert (limits(server), raised.value.code) == ([6000, 3000, 9000], "input")


def test_the_users_reply_limit_reaches_each_hosted_provider(hosted):
    hosted.answer = lambda seen: ANSWER
    for name in (GPT, CLAUDE, GEMINI):
        ask(model=name, settings={"max_reply_tokens": 900})
    gpt, claude, gemini = hosted.bodies
    assert gpt["max_output_tokens"] == claude["max_tokens"] == gemini["generationConfig"]["maxOutputTokens"] == 900


def test_a_reply_limit_is_spelt_as_a_reasoning_model_asks(server):
    newer = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server.answer = lambda seen: newer if "max_tokens" in seen.body else ANSWER
    assert {ask(settings={"max_reply_tokens": 900}, **server.model) for _ in range(2)} == {"Logs"}
    assert [seen.body.get("max_completion_tokens") for seen in server.requests] == [None, 900, 900]


def test_a_server_that_refuses_any_limit_passes_the_probe_and_the_small_profile(server):
    def answer(seen):
        return (
            error(400, "max_tokens is not supported")
            if "max_tokens" in seen.body
            else Reply(ANSWER, prompt_tokens=4096)
        )

    server.answer = answer
    assert ask("word" * 4000, **server.model) == "Logs"
    assert limits(server) == [None, 16]
    assert ask("word" * 4000, config={"max_tokens": 60}, settings={"profile": "small"}, **server.model) == "Logs"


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


@pytest.mark.parametrize(
    ("settings", "sent"),
    [
        ({}, None),
        ({"temperature": 0.6}, 0.6),
        ({"temperature": 0}, 0),
        ({"profile": "small"}, 0),
        ({"profile": "small", "temperature": 1}, 1),
    ],
)
def test_the_temperature_is_the_servers_own_unless_it_is_set(server, settings, sent):
    server.reply(ANSWER, ANSWER)
    ask(settings=settings, **server.model)
    ask(**server.model)
    assert [seen.body.get("temperature") for seen in server.requests] == [sent, None]


def test_a_small_model_that_thinks_is_not_left_at_0_with_no_limit(server):
    server.reply(Reply("<think>Let me see", finish="length"), ANSWER)
    ask(config={"max_tokens": 60}, settings={"profile": "small"}, **server.model)
    assert not {"temperature", "max_tokens"} & server.requests[1].body.keys()


def test_a_temperature_that_is_set_is_never_dropped(hosted):
    hosted.reply(ANSWER, error(400, "Unsupported parameter: 'temperature'"))
    ask(model=CLAUDE, settings={"temperature": 0.2})
    with pytest.raises(specbound.SpecboundError, match="Change the temperature setting"):
        ask(model=GPT, settings={"temperature": 0.2})
    assert [body["temperature"] for body in hosted.bodies] == [0.2, 0.2]


def test_prices_give_a_cost_behind_a_gateway_and_hold_the_budget(server):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 600}}
    server.answer = lambda seen: Reply(plausible(seen), usage=usage)
    prices = {"input": 2, "output": 10, "cached_input": 0.5}
    for most, is_stopped in [(1, False), (0.002, True)]:
        result = specbound.run(BRIEF, assume=True, settings={"prices": prices, "max_cost": most}, **server.model)
        assert result.usage.cost == pytest.approx(0.0021 * result.usage.calls)
        assert result.written.stopped_reason == ("max_cost of 0.002 was reached" if is_stopped else None)


def test_another_model_of_the_job_has_its_own_sampling_and_prices(server):
    server.answer = lambda seen: Reply(ANSWER, usage={"prompt_tokens": 10, "completion_tokens": 0})
    other = server.model | {"max_reply_tokens": 700, "prices": {"input": 1e6, "output": 0}}
    settings = {"temperature": 1, "roles": {"reviewer": other}}
    with open_job(settings=settings, **server.model) as job, job.on_model(job.settings.roles["reviewer"]):
        dspy.Predict("question -> answer")(question="What?")
    assert (limits(server), "temperature" in server.requests[0].body, job.usage.cost) == ([700], False, 10)


def test_the_flags_set_sampling_and_prices(server, tmp_path, capsys):
    server.answer = lambda seen: Reply(plausible(seen), usage={"prompt_tokens": 1000, "completion_tokens": 100})
    (tmp_path / "brief.md").write_text(BRIEF)
    command = ["finalize", str(tmp_path / "brief.md"), "-o", str(tmp_path / "out"), "--no-trace", "--json"]
    command += ["--model", "openai/scripted", "--base-url", server.url]
    assert main([*command, "--temperature", "0", "--max-reply-tokens", "5000", "--prices", "3, 15"]) == 0
    assert json.loads(capsys.readouterr().out)["usage"]["cost"] == pytest.approx(0.0045 * len(server.requests))
    assert (server.requests[0].body["temperature"], limits(server)[0]) == (0, 5000)
    for bad in ("3", "3,much", "3,-1", "nan,1"):
        assert main([*command, "--prices", bad]) == 2
        assert "prices" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "variable", "address", "path"),
    [
        (CLAUDE, "ANTHROPIC_BASE_URL", "http://{}", "/v1/messages"),
        (CLAUDE, "ANTHROPIC_BASE_URL", "http://{}/anthropic/", "/anthropic/v1/messages"),
        (CLAUDE, "ANTHROPIC_API_BASE", "http://{}/v1", "/v1/messages"),
        ("ollama/llama3.2", "OLLAMA_API_BASE", "http://{}", "/v1/chat/completions"),
        ("ollama_chat/llama3.2", "OLLAMA_API_BASE", "{}", "/v1/chat/completions"),
        (GEMINI, "GEMINI_BASE_URL", "http://{}", "/v1beta/models/gemini-3.6-flash:generateContent"),
    ],
)
def test_a_bare_host_in_a_providers_variable_works_and_an_error_names_it(
    hosted, monkeypatch, name, variable, address, path
):
    host = urlsplit(hosted.url).netloc
    monkeypatch.setenv(variable, address.format(host))
    hosted.reply(ANSWER, error(404, "Not found"))
    assert (ask(model=name), hosted.requests[0].path) == ("Logs", path)
    with pytest.raises(specbound.SpecboundError, match=f"at http://{host}/.* was not found"):
        ask(model=name)


def test_a_password_in_a_providers_variable_is_refused_and_not_shown(hosted, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", hosted.url.replace("//", "//me:tulip@"))
    with pytest.raises(specbound.SpecboundError, match="ANTHROPIC_BASE_URL") as raised:
        ask(model=CLAUDE)
    assert "tulip" not in str(raised.value)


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


@pytest.fixture
def no_client(monkeypatch):
    """DSPy looks for a credential only when it builds a provider's client, and here it cannot."""
    monkeypatch.setattr(router.LMRouter, "lm", lambda *args, **options: pytest.fail("a client was asked for"))


@pytest.mark.parametrize(
    "name", ["claude-code:sonnet", "claude_code/sonnet", "openai-codex:gpt-6", "vertex:gemini-3", "bedrock-chat:nova"]
)
def test_a_provider_that_uses_another_programs_sign_in_is_refused_by_name(no_client, name):
    with pytest.raises(specbound.SpecboundError, match="another program's sign-in") as raised:
        specbound.lm(name, settings={"api_key": "made-up"})
    assert raised.value.code == "input"


@pytest.mark.parametrize("name", ["claude-code:sonnet", "openai-codex:gpt-6", "xai/grok-4"])
def test_so_is_a_dspy_lm_for_one(no_client, name):
    with pytest.raises(specbound.SpecboundError, match="another program's sign-in"):
        specbound.lm(dspy.LM(name))


@pytest.mark.parametrize(
    ("name", "variable"),
    [("xai/grok-4", "XAI_API_KEY"), ("grok-4", "XAI_API_KEY"), ("azure/x", "AZURE_OPENAI_API_KEY")],
)
def test_a_provider_that_would_fall_back_on_a_sign_in_needs_its_key(no_client, monkeypatch, name, variable):
    with pytest.raises(specbound.SpecboundError, match=f"Set {variable}") as raised:
        specbound.lm(name)
    assert raised.value.code == "access"
    monkeypatch.setenv(variable, "made-up")
    assert specbound.lm(name).kwargs["api_key"] == "made-up"


@pytest.mark.parametrize(
    ("name", "address"),
    [("bedrock/nova", "bedrock-runtime"), ("vertex_ai/gemini-3", "aiplatform"), ("mistral/large", "api.mistral.ai")],
)
def test_a_name_from_another_library_is_told_the_way_and_the_names_that_work(no_client, name, address):
    with pytest.raises(
        specbound.SpecboundError, match=rf"base URL https://{address}.*agent.*anthropic, azure.*openrouter"
    ):
        specbound.lm(name)
