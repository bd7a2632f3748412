"""The temperature that is sent, and the cost of a call at the user's prices."""

import json

import dspy
import pytest

import specbound
from specbound.cli import main
from specbound.models import open_job
from tests.plausible import plausible
from tests.production.support import ANSWER, BRIEF, CLAUDE, GPT, ask, error, limits
from tests.scripted import Reply

pytestmark = pytest.mark.usefixtures("loopback_only")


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
