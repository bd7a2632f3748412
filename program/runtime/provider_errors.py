"""Reads what a provider's error means: which of our errors it is, and how long to wait before another try."""

import re
from typing import Any

import dspy

from specbound.program.runtime.job import Model
from specbound.signatures.errors import BadReply, ErrorCode, ModelUnavailable, PromptTooLong
from specbound.signatures.usage import Usage

_OVERFLOW = re.compile(r"context (?:size|length|window)|exceed_context|prompt is too long", re.IGNORECASE)
# Gemini and Azure report a refusal as an error.
_REFUSAL_CODES = {"SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "promptFeedback", "content_filter"}
# Anthropic reports an empty account, a spending limit and a closed account as it does a bad request.
_NO_CREDIT = re.compile(r"credit balance is too low|API usage limits|organization has been disabled", re.IGNORECASE)
# Gemini's wait, as its message words it. A user's own `dspy.LM` passes on no more of the reply than that.
_WAIT_IN_WORDS = re.compile(r"retry in (\d+(?:\.\d+)?)s\b")


class RequestRefused(ModelUnavailable):
    """The server rejected the request itself. `said` is its message, which may quote a key and is never shown."""

    said = ""


class TemporaryFailure(ModelUnavailable):
    """The same request may succeed later. `wait` is the seconds that the server asks for."""

    wait = 0.0


def as_our_error(error: Any, model: Model, usage: Usage) -> Exception:
    # DSPy goes by a message's words before its status, so it takes a limit on tokens a minute for a full context.
    if _NO_CREDIT.search(str(error)):
        error = dspy.LMBillingError(error.message)
    elif error.status == 429 and not isinstance(error, dspy.LMBillingError):
        error = dspy.LMRateLimitError(error.message, status=429, retry_after=error.retry_after)
    elif isinstance(error, dspy.ContextWindowExceededError) or _OVERFLOW.search(str(error)):
        return PromptTooLong("the prompt is longer than the model's context")
    if getattr(error, "provider_code", None) in _REFUSAL_CODES:
        return BadReply("the model refused to answer")
    code, message = _code_of(error), model.explain(error)
    is_lasting = code in {"input", "access"}
    if isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError):
        refusal = RequestRefused(message, is_lasting, usage, code)
        refusal.said = error.message
        return refusal
    if is_lasting or not dspy.is_retryable_lm_error(error):
        return ModelUnavailable(message, is_lasting, usage, code)
    failure, worded = TemporaryFailure(message, False, usage, code), _WAIT_IN_WORDS.search(str(error))
    failure.wait = error.retry_after or (float(worded[1]) if worded else 0)
    return failure


def _code_of(error: Any) -> ErrorCode:
    if isinstance(error, dspy.LMAuthError | dspy.LMBillingError | dspy.LMNotConfiguredError):
        return "access"
    if isinstance(error, dspy.LMRateLimitError):
        return "rate_limit"
    if isinstance(error, dspy.LMConfigurationError | dspy.LMUnsupportedModelError) or error.status == 404:
        return "input"
    return "rejected" if isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError) else "outage"
