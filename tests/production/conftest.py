import os
from urllib.parse import urlsplit

import pytest
from dspy._vendor.lm15.transports import StdlibTransport

from tests.production.providers import Provider


@pytest.fixture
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
