"""What a server's response says, once it is known to be whole."""

import json
import re
from collections.abc import Iterator
from typing import Any

from specbound.signatures.errors import BadReply, CutOff

_THOUGHT = r"(?:think|thinking|reasoning|thought)>"
_REASONING = re.compile(rf"\A.*</{_THOUGHT}", re.DOTALL | re.IGNORECASE)
_OPEN_REASONING = re.compile(rf"\A\s*<{_THOUGHT}", re.IGNORECASE)
# DSPy reads a reason that it does not know as a normal end. These are OpenRouter's, vLLM's, DeepSeek's and Z.AI's.
_BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "network_error"}


def whole_text(response: Any) -> str:
    """The reply's text, or `BadReply` if it was cut off, refused or empty."""
    text = _text(response)
    if is_cut_off(response):
        raise CutOff("the reply was cut off at the model's length limit", text)
    if response.finish_reason == "content_filter" or any(part.type == "refusal" for part in response.message.parts):
        raise BadReply("the model refused to answer", text)
    reasons = [response.finish_reason, *(choice.get("finish_reason") for choice in _raw(response, "choices"))]
    if broken := next((reason for reason in reasons if reason in _BROKEN_OFF), None):
        raise BadReply(f"the server broke off the reply ({broken})", text)
    if not text.strip():
        raise BadReply("the reply was empty")
    return text


def is_cut_off(response: Any) -> bool:
    """Whether the reply met the length limit. DSPy hides that behind "tool_call", so the raw reason is read too."""
    reasons = {response.finish_reason, *(choice.get("finish_reason") for choice in _raw(response, "choices"))}
    return bool(reasons & {"length", "model_length"})


def tokens_written(response: Any) -> int:
    return response.usage.output_tokens or len(_text(response)) // 4


def has_thought(response: Any) -> bool:
    """Whether tokens went on reasoning, be it shown, counted or only missing from the text."""
    text = _text(response)
    is_shown = any(part.type == "thinking" for part in response.message.parts)
    return bool(is_shown or response.usage.reasoning_tokens or not text.strip() or _without_reasoning(text) != text)


def json_in(text: str) -> Any:
    """The JSON object that a reply ends with. Nothing is repaired by guessing."""
    answer = _without_reasoning(text)
    if "{" not in answer:
        raise BadReply("the reply held no JSON object", text)
    try:
        return json.loads(answer[answer.index("{") : answer.rfind("}") + 1], strict=False)
    except (ValueError, RecursionError):
        raise BadReply("the reply was broken or cut off, and is not valid JSON", text) from None


def _without_reasoning(text: str) -> str:
    answer = text if text.lstrip().startswith("{") else _REASONING.sub("", text)
    return "" if _OPEN_REASONING.match(answer) else answer


def _text(response: Any) -> str:
    if not response.tool_calls:
        return response.text or ""
    # DSPy repairs broken arguments, so they are read as the server sent them.
    calls = [call for choice in _raw(response, "choices") for call in choice["message"].get("tool_calls") or ()]
    typed = [call.get("function", call).get("arguments") for call in (*calls, *_raw(response, "output"))]
    return next((one for one in typed if isinstance(one, str)), json.dumps(response.tool_calls[0].input))


def _raw(response: Any, key: str) -> Iterator[dict[str, Any]]:
    return (entry for entry in (response.provider_data or {}).get(key) or () if isinstance(entry, dict))
