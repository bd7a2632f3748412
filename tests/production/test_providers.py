import pkgutil
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from urllib.parse import urlsplit

import dspy
import pytest
from dspy._vendor.lm15.transports import StdlibTransport
from dspy.clients.model_metadata import model_info

import specbound
from specbound.models import open_job
from specbound.program.runtime.reply_schema import for_claude, is_strict
from specbound.signatures import prompts
from specbound.signatures.errors import BadReply
from tests.plausible import plausible
from tests.production.providers import HOSTS, MODELS, RULES, Provider
from tests.scripted import Reply

BRIEF = "Members can borrow a tool and return it. Search must answer within 200 ms. No online payments."
KEY = "tulip-harbour-lantern"
SIGNATURES = [
    value
    for module in pkgutil.iter_modules(prompts.__path__, f"{prompts.__name__}.")
    for value in vars(import_module(module.name)).values()
    if isinstance(value, type) and issubclass(value, dspy.Signature) and value.__module__ == module.name
]
each_provider = pytest.mark.parametrize("name", MODELS)


@pytest.fixture
def provider(monkeypatch):
    """Every request of DSPy's client goes to the loopback server, whichever host it was meant for."""
    server, send = Provider(), StdlibTransport.stream
    server.answer, server.hosts = plausible, set()

    def divert(transport, request):
        meant = urlsplit(request.url)
        server.hosts.add(meant.hostname)
        return send(transport, replace(request, url=server.url.removesuffix("/v1") + meant.path))

    monkeypatch.setattr(StdlibTransport, "stream", divert)
    for name in HOSTS:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", f"{KEY}-{name}")
        monkeypatch.delenv(f"{name.upper()}_BASE_URL", raising=False)
    yield server
    server.close()


def model(name, provider):
    return {"model": MODELS[name], "base_url": None if name in HOSTS else provider.url}


def obey(name, provider):
    assert provider.bodies
    for body in provider.bodies:
        RULES[name](body)


@each_provider
def test_every_signature_follows_the_providers_rules(name, provider):
    provider.answer = lambda seen: "{}"
    with open_job(**model(name, provider)):
        for signature in SIGNATURES:
            with suppress(BadReply):
                dspy.Predict(signature)(**dict.fromkeys(signature.input_fields, "text"))
    assert len(provider.bodies) == len(SIGNATURES) > 10
    obey(name, provider)


@each_provider
@pytest.mark.parametrize("profile", ["strong", "small"])
def test_the_schemas_that_a_council_run_narrows_follow_them_too(name, profile, provider):
    result = specbound.run(BRIEF, assume=True, council=True, settings={"profile": profile}, **model(name, provider))
    obey(name, provider)
    assert result.written.attempts and (profile == "small" or result.written.verdict == "PASS")
    if name == "openai" and profile == "strong":
        assert all(body["text"]["format"]["strict"] for body in provider.bodies)


def test_gpt_5_behind_a_base_url_follows_them(provider):
    specbound.run(BRIEF, assume=True, model=MODELS["openai"], base_url=provider.url)
    obey("openai", provider)


@pytest.mark.parametrize("name", HOSTS)
def test_an_open_schema_of_the_users_is_sent_in_a_form_that_is_accepted(name, provider):
    schema = {"type": "object", "properties": {"tags": {"type": "array", "uniqueItems": True}}}
    written = {"document": {"tags": ["saw"]}}
    provider.answer = lambda seen: written if "allOf" in seen.question else plausible(seen)
    contract = {"response_format": "json", "json_schema": schema}
    assert specbound.write("List the tags.", contract=contract, track="FAST", **model(name, provider)).verdict == "PASS"
    obey(name, provider)


@each_provider
@pytest.mark.parametrize(("finish", "said"), [("length", "cut off"), ("refusal", "refused")])
def test_a_cut_off_reply_or_a_refusal_is_named_even_if_it_parses(name, finish, said, provider):
    provider.answer = lambda seen: Reply(plausible(seen), finish=finish)
    result = specbound.finalize("Members can borrow a tool.", **model(name, provider))
    assert result.status == "needs_human_review" and said in result.stopped_reason


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize("form", ["name", "dspy.LM", "dspy.LM with a bare name"])
def test_a_hosted_model_gets_its_own_key_and_is_priced(name, form, provider):
    bare = MODELS[name].partition("/")[2]
    given = MODELS[name] if form == "name" else dspy.LM(bare if "bare" in form else MODELS[name])
    result = specbound.finalize("Members can borrow a tool.", model=given)
    price = model_info(name, bare)
    assert (result.status, provider.hosts) == ("ok", {HOSTS[name]})
    assert result.usage.cost == pytest.approx(
        1000 * price["input_cost_per_token"] + 100 * price["output_cost_per_token"]
    )
    assert [value.split()[-1] for value in provider.requests[0].headers.values() if KEY in value] == [f"{KEY}-{name}"]


def test_a_cost_budget_stops_a_priced_model(provider):
    result = specbound.run(BRIEF, assume=True, model=MODELS["openai"], settings={"max_cost": 1e-6})
    assert (result.usage.calls, result.written.stopped_reason) == (1, "max_cost of 1e-06 was reached")


def using_rules(part):
    return {"type": "object", "properties": {"a": part}, "required": ["a"], "additionalProperties": False}


@pytest.mark.parametrize(
    "part",
    [
        {"type": "string", "format": "iri"},
        {"type": ["object", "null"]},
        {"type": "array"},
        using_rules({"type": "string"}) | {"patternProperties": {}},
        True,
    ],
)
def test_what_a_strict_mode_refuses_is_not_sent_as_strict(part):
    assert is_strict(using_rules({"type": ["string", "null"]}))
    assert not is_strict(using_rules(part)) and for_claude(using_rules(part)) is None
