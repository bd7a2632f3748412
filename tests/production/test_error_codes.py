import pickle

import pytest

import specbound
from tests.scripted import Reply

BRIEF = "Members can borrow a tool."


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Reply("Wrong key", status=401), "access"),
        (Reply("Not in your region", status=403), "access"),
        (Reply("Your credit balance is too low", status=400), "access"),
        (Reply(status=429, body={"error": {"message": "No quota", "code": "insufficient_quota"}}), "access"),
        (Reply("Slow down", status=429), "rate_limit"),
        (Reply("Overloaded", status=503), "outage"),
        (Reply(drop=True), "outage"),
        (Reply("No such model", status=404), "input"),
        (Reply("Bad role", status=400), "rejected"),
    ],
)
def test_the_code_says_how_the_model_failed(server, reply, code):
    server.answer = lambda seen: reply
    with pytest.raises(specbound.SpecboundError) as raised:
        specbound.finalize(BRIEF, **server.model)
    assert raised.value.code == pickle.loads(pickle.dumps(raised.value)).code == code


@pytest.mark.parametrize("bad", [{"text": ""}, {"settings": {"retries": -1}}, {"model": "nobody/nothing"}])
def test_bad_input_has_its_code(bad):
    with pytest.raises(specbound.SpecboundError) as raised:
        specbound.finalize(**{"text": BRIEF, "model": "none"} | bad)
    assert raised.value.code == "input"
