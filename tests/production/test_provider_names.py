"""The address that a provider's name means, and the names that would use another program's sign-in."""

from urllib.parse import urlsplit

import dspy
import pytest
from dspy._vendor.lm15 import router

import specbound
from tests.production.support import ANSWER, CLAUDE, GEMINI, ask, error

pytestmark = pytest.mark.usefixtures("loopback_only")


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
