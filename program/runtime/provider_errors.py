"""Reads what a provider's error means: which of our errors it is, and how long to wait before another try."""

import re
from typing import Any

import dspy

from specbound.program.runtime.model import Model
from specbound.signatures.errors import BadReply, ErrorCode, ModelUnavailable, PromptTooLong
from specbound.signatures.usage import Usage

_OVERFLOW_SIGNS = ("context size", "context length", "context window", "exceed_context", "prompt is too long")
# Gemini and Azure report a refusal as an error.
_REFUSAL_CODES = {"SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "promptFeedback", "content_filter"}
# Anthropic reports an empty account, a spending limit and a closed account as it does a bad request.
_NO_CREDIT = re.compile(r"credit balance is too low|API usage limits|organization has been disabled", re.IGNORECASE)
# Gemini's wait, as its message words it. A user's own `dspy.LM` passes on no more of the reply than that.
_WAIT_IN_WORDS = re.compile(r"retry in (\d+(?:\.\d+)?)s\b")


class RequestRefused(ModelUnavailable):
    """The server rejected the request itself. `said` is its message, which may quote a key and is never shown."""

    said = ""


def as_our_error(error: Any, model: Model, usage: Usage) -> Exception:
    error = _reclassified(error)
    if _is_overflow(error):
        return PromptTooLong("the prompt is longer than the model's context")
    if getattr(error, "provider_code", None) in _REFUSAL_CODES:
        return BadReply("the model refused to answer")
    code = _code_of(error)
    is_lasting = code in {"input", "access"}
    if not isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError):
        return ModelUnavailable(model.explain(error), is_lasting, usage, code)
    refusal = RequestRefused(model.explain(error), is_lasting, usage, code)
    refusal.said = error.message
    return refusal


def is_transient(error: Any) -> bool:
    """Whether the same request may succeed later."""
    if not isinstance(error, dspy.LMError):
        return False
    error = _reclassified(error)
    if _is_overflow(error) or getattr(error, "provider_code", None) in _REFUSAL_CODES:
        return False
    return _code_of(error) not in {"input", "access"} and dspy.is_retryable_lm_error(error)


def wait_asked(error: Any) -> float:
    """The seconds that the server asks us to wait, or 0."""
    worded = _WAIT_IN_WORDS.search(str(error))
    return getattr(error, "retry_after", None) or (float(worded[1]) if worded else 0)


def _reclassified(error: Any) -> Any:
    """DSPy goes by a message's words before its status, so it takes a limit on tokens a minute for a full context."""
    if _NO_CREDIT.search(str(error)):
        return dspy.LMBillingError(error.message)
    if error.status == 429 and not isinstance(error, dspy.LMBillingError):
        return dspy.LMRateLimitError(error.message, status=429, retry_after=error.retry_after)
    return error


def _is_overflow(error: Any) -> bool:
    is_worded = any(sign in str(error).lower() for sign in _OVERFLOW_SIGNS)
    return error.status != 429 and (is_worded or isinstance(error, dspy.ContextWindowExceededError))


def _code_of(error: Any) -> ErrorCode:
    if isinstance(error, dspy.LMAuthError | dspy.LMBillingError | dspy.LMNotConfiguredError):
        return "access"
    if isinstance(error, dspy.LMRateLimitError):
        return "rate_limit"
    if isinstance(error, dspy.LMConfigurationError | dspy.LMUnsupportedModelError) or error.status == 404:
        return "input"
    return "rejected" if isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError) else "outage"
