"""What real servers do apart from the usual, replayed in the shapes that their documents and users report."""

import asyncio
import threading
from typing import Annotated

import dspy
import pydantic
import pytest

import specbound
from specbound.models import open_job
from specbound.program.predictor import BoundPredict
from specbound.program.runtime.job_budget import JobBudget
from specbound.signatures.errors import BadReply, CutOff, ModelUnavailable, PromptTooLong
from tests.production.support import ANSWER, ask
from tests.scripted import Reply


def refusal(message, status=400):
    return Reply(status=status, body={"error": {"message": message, "type": "invalid_request_error", "code": None}})


def form(seen):
    return "tool" if "tools" in seen.body else seen.body.get("response_format", {}).get("type", "prompt")


def lm_at(server):
    return dspy.LM("openai/scripted", api_base=server.url, api_key="none", model_type="chat")


DEEPSEEK = {
    "json_schema": refusal("This response_format type is unavailable now"),
    "tool": refusal("deepseek-reasoner does not support this tool_choice"),
}
NO_FORMATS = DEEPSEEK | {"json_object": refusal("deepseek-reasoner does not support Json Output.")}
LM_STUDIO = {
    "tool": Reply(
        status=400, body={"error": "Invalid tool_choice type: 'object'. Supported string values: none, auto"}
    ),
    "json_object": Reply(status=400, body={"error": "'response_format.type' must be 'json_schema' or 'text'"}),
}


@pytest.mark.parametrize("profile", ["strong", "small"])
@pytest.mark.parametrize(
    ("refused", "as_function", "forms"),
    [
        (DEEPSEEK, False, ["json_schema", "json_object"]),
        (DEEPSEEK, True, ["tool", "json_schema", "json_object"]),
        (NO_FORMATS, False, ["json_schema", "json_object", "prompt"]),
        (LM_STUDIO, True, ["tool", "json_schema"]),
    ],
)
def test_a_refused_form_gives_way_to_the_next_and_is_not_sent_again(server, refused, as_function, forms, profile):
    server.answer = lambda seen: refused.get(form(seen), ANSWER)
    model = server.model | {"settings": {"function_calling": as_function, "profile": profile}}

    assert [ask(**model), ask(**model)] == ["Logs", "Logs"]
    assert list(map(form, server.requests)) == [*forms, forms[-1]]
    assert forms[-1] == "json_schema" or server.requests[-1].prompt.count('"required": ["answer"]') == 1

    server.reply({"other": "x"})
    with pytest.raises(BadReply, match="schema"):
        ask(**model)


def test_deepseek_is_reached_by_its_name(server, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "made-up")
    monkeypatch.setenv("DEEPSEEK_BASE_URL", server.url)
    server.answer = lambda seen: DEEPSEEK.get(form(seen), ANSWER)
    assert ask(model="deepseek/deepseek-chat") == "Logs"


@pytest.mark.parametrize("said", ["Invalid schema for response_format 'reply'", "Schema is too complex"])
def test_one_refused_schema_does_not_loosen_later_calls(server, said):
    server.reply(refusal(said), ANSWER, ANSWER)
    assert [ask(**server.model), ask(**server.model)] == ["Logs", "Logs"]
    assert list(map(form, server.requests)) == ["json_schema", "json_object", "json_schema"]


@pytest.mark.parametrize("option", ["temperature", "logprobs"])
def test_a_refused_option_is_left_out(server, option):
    server.answer = lambda seen: refusal(f"Unsupported parameter: '{option}'") if option in seen.body else ANSWER
    assert ask(config={"temperature": 0.5, "logprobs": True, "top_logprobs": 4}, **server.model) == "Logs"


@pytest.mark.parametrize("served", ["openai/gpt-oss-20b", "gpt-oss-20b"])
def test_a_name_is_found_with_its_prefix_or_without(server, served):
    def vllm(seen):
        error = {"message": f"The model `{seen.body['model']}` does not exist.", "type": "NotFoundError", "code": 404}
        return ANSWER if seen.body["model"] == served else Reply(status=404, body={"object": "error", **error})

    server.answer = vllm
    assert {ask(model="openai/gpt-oss-20b", base_url=server.url) for _ in range(3)} == {"Logs"}
    assert [seen.body["model"] for seen in server.requests[1:]] == [served] * (len(server.requests) - 1)


def quota_error(message):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "36s"}]
    return {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}}


@pytest.mark.parametrize("route", ["name", "base_url", "dspy.LM"])
def test_geminis_wait_is_read_from_the_body(server, monkeypatch, route):
    pauses = []
    monkeypatch.setattr(JobBudget, "pause", lambda meter, seconds: pauses.append(seconds))
    monkeypatch.setenv("GEMINI_API_KEY", "made-up")
    monkeypatch.setenv("GEMINI_BASE_URL", server.url)
    error = quota_error("You exceeded your current quota." + (" Please retry in 36.0s." if route == "dspy.LM" else ""))
    server.answer = lambda seen: Reply(status=429, body=[error] if route == "base_url" else error)
    name = "gemini/gemini-3.6-flash"

    with pytest.raises(ModelUnavailable, match="exceeded your current quota"):
        ask(**{"name": {"model": name}, "base_url": server.model, "dspy.LM": {"model": dspy.LM(name)}}[route])
    assert pauses == [36, 36]


@pytest.mark.parametrize(
    "message",
    ["Your credit balance is too low to access the API.", "You have reached your specified API usage limits."],
)
def test_anthropics_empty_account_is_a_lasting_fault(server, monkeypatch, message):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    server.reply(
        Reply(status=400, body={"type": "error", "error": {"type": "invalid_request_error", "message": message}})
    )
    with pytest.raises(ModelUnavailable, match=f"no credit left \\({message[:-1]}") as raised:
        ask(model="anthropic/claude-haiku-4-5")
    assert raised.value.lasting


@pytest.mark.parametrize(
    ("tokens", "context", "kept"), [(4200, 4096, 4096), (6000, 4096, 4095), (4100, 4096, 2050), (7500, 5000, 5000)]
)
def test_a_prompt_that_ollama_cut_is_noticed_however_small_the_cut(server, tokens, context, kept):
    server.answer = lambda seen: Reply(ANSWER, prompt_tokens=kept if len(seen.prompt) // 4 > context else None)
    with pytest.raises(PromptTooLong, match="OLLAMA_CONTEXT_LENGTH"):
        ask("word" * tokens, **server.model)
    assert ask("word" * 3000, **server.model) == "Logs"


def test_a_whole_prompt_whose_count_is_round_by_chance_is_accepted(server):
    server.reply(Reply(ANSWER, prompt_tokens=4096), Reply("{", finish="length", prompt_tokens=4130))
    assert ask("word" * 4000, **server.model) == "Logs"


@pytest.mark.parametrize(
    "spent",
    [
        Reply("", finish="length", message={"reasoning_content": "Let me see"}),
        Reply("<think>Let me see", finish="length"),
        Reply('{"ans', finish="length", usage={"completion_tokens_details": {"reasoning_tokens": 58}}),
    ],
)
def test_a_thinking_model_gets_no_reply_limit(server, spent):
    server.answer = lambda seen: spent if "max_tokens" in seen.body else ANSWER
    small = server.model | {"settings": {"profile": "small"}, "config": {"max_tokens": 60}}
    assert ([ask(**small), ask(**small)], len(server.requests)) == (["Logs", "Logs"], 3)


def test_a_small_model_that_loops_keeps_its_limit(server):
    server.reply(Reply('{"answer": "and and and', finish="length"))
    with pytest.raises(CutOff):
        ask(config={"max_tokens": 60}, settings={"profile": "small"}, **server.model)


@pytest.mark.parametrize("by_lm", [False, True])
@pytest.mark.parametrize("finish", ["error", "abort", "insufficient_system_resource"])
def test_a_reply_that_the_server_broke_off_is_rejected_even_if_it_parses(server, finish, by_lm):
    server.reply(Reply(ANSWER, finish=finish))
    with pytest.raises(BadReply, match=finish):
        ask(**({"model": lm_at(server)} if by_lm else server.model))


def test_the_cost_that_the_server_bills_is_used(server):
    server.answer = lambda seen: Reply(ANSWER, usage={"cost": 0.25})
    with open_job(settings={"max_cost": 1}, **server.model) as job:
        for _ in range(2):
            dspy.Predict("question -> answer")(question="What?")
    assert job.usage.cost == 0.5


@pytest.mark.parametrize(
    ("variables", "settings", "named"),
    [
        ({"SPECBOUND_API_KEY": "one-one", "OPENAI_API_KEY": "two-two"}, {}, "key in SPECBOUND_API_KEY"),
        ({"OPENAI_API_KEY": "one-one"}, {}, "key in OPENAI_API_KEY"),
        ({"OPENAI_API_KEY": "two-two"}, {"api_key": "one-one"}, "key in the api_key setting"),
        ({}, {}, "set OPENAI_API_KEY"),
    ],
)
def test_a_refusal_names_the_key_that_was_used_and_the_servers_cause(server, monkeypatch, variables, settings, named):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    server.reply(refusal(f"Your region is not served {'one-one' if variables else ''}", 403))
    with pytest.raises(ModelUnavailable, match=f"region is not served.*{named}") as raised:
        ask(settings=settings, **server.model)
    assert "one-one" not in str(raised.value)


def test_a_variable_that_dspy_chose_is_named_and_its_key_hidden(server, monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "one-one")
    monkeypatch.setenv("GEMINI_BASE_URL", server.url)
    server.reply(Reply(status=403, body={"error": {"message": "one-one is blocked", "status": "PERMISSION_DENIED"}}))
    with pytest.raises(ModelUnavailable, match=r"\[key\] is blocked.*GOOGLE_API_KEY"):
        ask(model="gemini/gemini-3.6-flash")


def test_azures_missing_endpoint_is_not_blamed_on_the_key(monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "made-up")
    for name in ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_RESOURCE", "AZURE_API_BASE", "AZURE_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(ModelUnavailable, match="AZURE_OPENAI_ENDPOINT") as raised:
        ask(model="azure/deployment")
    assert "key" not in str(raised.value)


@pytest.mark.parametrize("by_lm", [False, True])
def test_cancelled_jobs_that_were_waiting_for_a_connection_send_nothing(server, by_lm):
    full, over = threading.Event(), threading.Event()
    server.answer = lambda seen: (len(server.requests) >= 100 and full.set(), over.wait(60), "{}")[-1]
    program = specbound.Program(**({"model": lm_at(server)} if by_lm else server.model))
    program.warm_up()
    before = set(threading.enumerate())

    async def cancel():
        tasks = [asyncio.create_task(program.afinalize("Members can borrow a tool.")) for _ in range(120)]
        await asyncio.to_thread(full.wait, 60)
        await asyncio.sleep(0.3)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    asyncio.run(cancel())
    over.set()
    for thread in set(threading.enumerate()) - before:
        if "process_request" not in thread.name:
            thread.join(20)
    assert len(server.requests) == 100


def test_a_stored_reply_is_counted_once_in_a_job_and_keeps_its_logprobs(server, tmp_path):
    logprobs = {"content": [{"token": "L", "logprob": -0.5, "bytes": [76], "top_logprobs": []}]}
    choice = {"message": {"role": "assistant", "content": '{"answer": "L"}'}, "finish_reason": "stop"}
    server.reply(Reply(body={"model": "x", "choices": [choice | {"logprobs": logprobs}]}))
    for _ in range(2):
        with open_job(settings={"reply_cache": tmp_path}, **server.model) as job:
            replies = [dspy.Predict("question -> answer", logprobs=True)(question="What?") for _ in range(2)]
        assert ([reply.logprobs[0].logprob for reply in replies], job.usage.calls) == ([-0.5, -0.5], 1)


def test_a_model_from_lm_serves_our_predictors_and_the_users_with_no_job(server):
    lm = specbound.lm(**server.model, settings={"profile": "small"})
    server.reply({"answer": ["a"]}, {"answer": ["a", "b"]}, "Hello", {"answer": "Logs"})
    narrow = {"answer": Annotated[list[str], pydantic.Field(max_length=1)]}
    with dspy.context(lm=lm):
        assert BoundPredict("question -> answer")(question="What?", narrow=narrow).answer == ["a"]
        with pytest.raises(BadReply, match="schema"):
            BoundPredict("question -> answer")(question="What?", narrow=narrow)
    assert server.requests[0].schema["properties"]["answer"]["maxItems"] == 1
    assert "Hello" in str(asyncio.run(lm.acall("Hi")))
    assert (ask(model=lm), server.requests[-1].question) == ("Logs", "Question: What is kept?")
