import socket
from typing import Literal

import dspy
import pydantic
import pytest

from specbound import SpecboundError
from specbound.models import open_job
from specbound.signatures.errors import BadReply, PromptTooLong
from tests.scripted import Reply

KEY = "very-secret-value-123"


def ask(question="What is kept?", **model):
    with open_job(**model):
        return dspy.Predict("question -> answer")(question=question).answer


def test_the_schema_that_is_sent_has_every_reference_written_out(server):
    class Owner(pydantic.BaseModel):
        name: str

    class Rota(pydantic.BaseModel):
        first: Owner = pydantic.Field(description="On call")
        by_day: dict[str, Owner]
        pair: tuple[Owner, Owner]

    owner = {"name": "Desk"}
    server.reply(rota={"first": owner, "by_day": {"Monday": owner}, "pair": [owner, owner]})
    with open_job(**server.model):
        dspy.Predict(dspy.Signature({"rota": (Rota, dspy.OutputField())}))()
    rota = server.requests[0].schema["properties"]["rota"]["properties"]
    assert (rota["first"]["description"], rota["first"]["required"]) == ("On call", ["name"])
    for part in (rota["by_day"]["additionalProperties"], *rota["pair"]["prefixItems"]):
        assert list(part["properties"]) == ["name"]


def test_choices_are_sent_in_their_own_order_whatever_was_asked_before(server):
    server.answer = lambda seen: {"colour": "red"}
    with open_job(**server.model):
        for choices in (Literal["red", "green"], Literal["green", "red"]):
            dspy.Predict(dspy.Signature({"colour": (choices, dspy.OutputField())}))()
    assert [seen.schema["properties"]["colour"]["enum"][0] for seen in server.requests] == ["red", "green"]


def test_the_schema_goes_to_chat_completions_with_the_named_providers_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.reply({"answer": "Logs"}, {"answer": "Logs"})
    assert ask(**server.model) == "Logs"
    ask(model="Qwen/Qwen3-8B", base_url=server.url)
    named, other = server.requests
    assert (named.path, named.body["model"], named.headers["authorization"]) == (
        "/v1/chat/completions",
        "scripted",
        f"Bearer {KEY}",
    )
    assert named.body["response_format"]["json_schema"]["strict"] is True
    assert other.body["model"] == "Qwen/Qwen3-8B"
    assert KEY not in other.headers["authorization"]


def test_a_setting_sends_the_schema_as_a_function(server):
    server.reply(answer="Logs")
    assert ask(settings={"function_calling": True}, **server.model) == "Logs"
    assert "response_format" not in server.requests[0].body
    assert server.requests[0].fields == ["answer"]


@pytest.mark.parametrize("as_function", [False, True])
@pytest.mark.parametrize("by_lm", [False, True])
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply('{"answer": "Keep logs 36', finish="length"), "cut off"),
        (Reply('{"answer": "Keep logs 36"}', finish="length"), "cut off"),
        (Reply('{"answer": "Keep logs 36'), "cut off"),
        (Reply('{"other": "x"}'), "schema"),
        (Reply(""), "empty"),
        (Reply("", message={"content": None, "refusal": "No."}), "refused"),
    ],
)
def test_no_reply_is_mended_by_guessing(server, reply, reason, by_lm, as_function):
    server.reply(reply)
    lm = dspy.LM("openai/scripted", api_base=server.url, api_key="none", model_type="chat")
    with pytest.raises(BadReply, match=reason):
        ask(settings={"function_calling": as_function}, **({"model": lm} if by_lm else server.model))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        Reply('<think>Perhaps {"answer": "draft"}</think>\n{"answer": "final"}'),
        Reply('```json\n{"answer": "final"}\n```'),
        Reply('{"answer": "final"}', message={"reasoning_content": '{"answer": "draft"}'}),
    ],
)
def test_only_the_answer_is_read(server, reply):
    server.reply(reply)
    assert ask(**server.model) == "final"


def test_reasoning_that_never_ends_is_no_answer(server):
    server.reply('<think>Perhaps {"answer": "draft"}')
    with pytest.raises(BadReply):
        ask(**server.model)


@pytest.mark.parametrize(
    "reply", [Reply({"answer": "x"}, prompt_tokens=2048), Reply("exceeds the available context size", status=400)]
)
def test_a_prompt_that_the_server_did_not_read_whole_is_reported(server, reply):
    server.reply(reply)
    with pytest.raises(PromptTooLong):
        ask("word " * 8000, **server.model)


def test_a_users_cached_lm_does_not_replay_a_rejected_reply(server):
    lm = dspy.LM("openai/scripted", api_base=server.url, api_key="none", model_type="chat", cache=True)
    server.reply("rubbish", {"answer": "Logs"})
    with pytest.raises(BadReply):
        ask(model=lm)
    assert ask(model=lm) == "Logs"
    assert lm.history == []


def test_a_named_folder_replays_whole_replies_only(server, tmp_path):
    server.reply("rubbish", {"answer": "Logs"})
    model = server.model | {"settings": {"reply_cache": tmp_path}}
    with pytest.raises(BadReply):
        ask(**model)
    assert [ask(**model), ask(**model)] == ["Logs", "Logs"]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("status", "calls", "remedy"),
    [(401, 1, r"\[key\]\). Check the key in the api_key"), (404, 2, "offers: scripted"), (500, 3, "Try again")],
)
def test_a_failing_server_gives_one_line_with_the_usage_and_no_key(server, status, calls, remedy):
    server.answer = lambda seen: Reply(f"Bad things\nhappened to {KEY}", status=status)
    with pytest.raises(SpecboundError, match=remedy) as raised:
        ask(settings={"api_key": KEY}, **server.model)
    assert KEY not in str(raised.value)
    assert "\n" not in str(raised.value)
    assert len(server.requests) == calls
    assert raised.value.usage.calls == (1 if status == 404 else calls)  # The other form of the name is the same call.


def test_a_server_that_is_down_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        with pytest.raises(SpecboundError, match="No answer from openai/x at http://127"):
            ask(model="openai/x", base_url=url)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({"model": "nonsense"}, "Unknown model"),
        ({"model": "nobody/nothing"}, "Unknown model"),
        ({"model": 7}, "dspy.LM"),
        ({"model": "local:absent.gguf"}, "no model file"),
        ({"model": "local", "base_url": "http://127.0.0.1/v1"}, "uses no server"),
        ({"model": "openai/x", "base_url": "localhost:8000"}, "must look like"),
        ({"model": "openai/gpt-6-luna"}, "OPENAI_API_KEY"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(model, cause):
    with pytest.raises(SpecboundError, match=cause):
        ask(**model)
