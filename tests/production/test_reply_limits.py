"""The limit on a reply's length: the server's own, and the user's."""

import pytest

import specbound
from specbound.signatures.errors import CutOff
from tests.production.support import ANSWER, CLAUDE, GEMINI, GPT, ask, error, limits
from tests.scripted import Reply

pytestmark = pytest.mark.usefixtures("loopback_only")


def stopping_at_2048(most):
    def answer(seen):
        limit = seen.body.get("max_tokens", 2048)
        if limit > most:
            return error(400, f"`max_tokens` must be less than or equal to `{most}`")
        return ANSWER if limit >= 5000 else Reply('{"ans', finish="length", usage={"completion_tokens": limit})

    return answer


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
