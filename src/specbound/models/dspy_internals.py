"""The only imports from `dspy._vendor`. `dspy.lm15` exports none of these, and DSPy is held to one minor version.

- The transport: DSPy's error drops the parts of a body in which Gemini, vLLM and OpenRouter give cause or wait.
- The registry: only it tells a provider that takes a key from one that would read another program's sign-in.
- The prefixes: an error lists the providers that can be named.
"""

from dspy._vendor.lm15.registry import lookup
from dspy._vendor.lm15.router import LITELLM_PROVIDER_PREFIXES
from dspy._vendor.lm15.transports import StdlibTransport, TransportResponse

__all__ = ["LITELLM_PROVIDER_PREFIXES", "StdlibTransport", "TransportResponse", "lookup"]
