"""Checks that a server read the whole prompt and sent a whole reply, and reads that reply."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from dspy import lm15

from specbound.program.runtime.provider_errors import RequestRefused
from specbound.signatures.errors import BadReply, CutOff, PromptTooLong

_THOUGHT = r"(?:think|thinking|reasoning|thought)>"
_REASONING = re.compile(rf"\A.*</{_THOUGHT}", re.DOTALL | re.IGNORECASE)
_OPEN_REASONING = re.compile(rf"\A\s*<{_THOUGHT}", re.IGNORECASE)
# DSPy reads a reason that it does not know as a normal end. These are OpenRouter's, vLLM's, DeepSeek's and Z.AI's.
_BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "network_error"}
_SMALLEST_CONTEXT_TOKENS = 1024
# English takes 4 or 5 characters a token. Past the first figure a part may have been dropped; past the second it was.
_DOUBTFUL_CHARACTERS_PER_TOKEN, _MOST_CHARACTERS_PER_TOKEN = 5.5, 8
_PADDING = "\n" + "0 " * 32


def ensure_read_whole(request: Any, response: Any, send: Callable[..., Any] | None) -> None:
    """Raise `PromptTooLong` if the server read only a part of the prompt.

    Ollama drops what passes its context size with no error, and counts only what it kept.
    That count is the context size, or half of it and a few tokens. As a whole prompt can have such a count by chance, a
    doubt is settled by one short call with a longer prompt: a server that cuts counts no more than before.
    """
    read = response.usage.input_tokens or 0
    if read < _SMALLEST_CONTEXT_TOKENS:
        return
    per_token = prompt_length(request) / read
    is_round = read > 2 * _SMALLEST_CONTEXT_TOKENS - 2 and any((read - few).bit_count() == 1 for few in range(-1, 4))
    if per_token <= _MOST_CHARACTERS_PER_TOKEN:
        if not (send and (is_round or per_token > _DOUBTFUL_CHARACTERS_PER_TOKEN)):
            return
        messages = (*request.messages[:-1], lm15.Message.user(request.messages[-1].text + _PADDING))
        try:
            longer = send(replace(request, messages=messages), max_tokens=16)
        except (RequestRefused, BadReply):
            return  # A server that cuts would have taken this as it took the first.
        if (longer.usage.input_tokens or 0) > read:
            return
    raise PromptTooLong(
        f"the server read only {read} tokens of a longer prompt; raise its context size, as with OLLAMA_CONTEXT_LENGTH"
    )


def prompt_length(request: Any) -> int:
    return len(request.system or "") + sum(len(message.text or "") for message in request.messages)


def whole_text(response: Any) -> str:
    """The reply's text, or `BadReply` if it was cut off, refused or empty."""
    text = _text(response)
    if is_cut_off(response):
        raise CutOff("the reply was cut off at the model's length limit", text)
    if response.finish_reason == "content_filter" or any(part.type == "refusal" for part in response.message.parts):
        raise BadReply("the model refused to answer", text)
    if broken := _finish_reasons(response) & _BROKEN_OFF:
        raise BadReply(f"the server broke off the reply ({min(broken)})", text)
    if not text.strip():
        raise BadReply("the reply was empty")
    return text


def is_cut_off(response: Any) -> bool:
    return bool(_finish_reasons(response) & {"length", "model_length"})


def _finish_reasons(response: Any) -> set[Any]:
    """DSPy hides a cut behind "tool_call", so the raw reason is read too."""
    return {response.finish_reason, *(choice.get("finish_reason") for choice in _raw(response, "choices"))}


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
