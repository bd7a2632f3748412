"""Notices a prompt of which the server read only a part."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dspy import lm15

from specbound.program.runtime.provider_errors import RequestRefused
from specbound.signatures.errors import BadReply, PromptTooLong

_SMALLEST_CONTEXT_TOKENS = 1024
# English takes 4 or 5 characters a token. Past the first figure a part may have been dropped; past the second it was.
_DOUBTFUL_CHARACTERS_PER_TOKEN, _MOST_CHARACTERS_PER_TOKEN = 5.5, 8
_PADDING = "\n" + "0 " * 32


def ensure_read_whole(request: Any, response: Any, send: Callable[[Any], Any] | None) -> None:
    """Raise `PromptTooLong` if the server read only a part of the prompt.

    Ollama drops what passes its context size with no error, and counts only what it kept.
    That count is the context size, or half of it and a few tokens. As a whole prompt can have such a count by chance, a
    doubt is settled by one short call with a longer prompt: a server that cuts counts no more than before.
    """
    read = response.usage.input_tokens or 0
    if read < _SMALLEST_CONTEXT_TOKENS:
        return
    texts = [request.system or "", *(message.text or "" for message in request.messages)]
    per_token = sum(map(len, texts)) / read
    is_round = read > 2 * _SMALLEST_CONTEXT_TOKENS - 2 and any((read - few).bit_count() == 1 for few in range(-1, 4))
    if per_token <= _MOST_CHARACTERS_PER_TOKEN:
        if not (send and (is_round or per_token > _DOUBTFUL_CHARACTERS_PER_TOKEN)):
            return
        messages = (*request.messages[:-1], lm15.Message.user(texts[-1] + _PADDING))
        try:
            longer = send(replace(request, messages=messages, config=replace(request.config, max_tokens=16)))
        except (RequestRefused, BadReply):
            return  # A server that cuts would have taken this as it took the first.
        if (longer.usage.input_tokens or 0) > read:
            return
    raise PromptTooLong(
        f"the server read only {read} tokens of a longer prompt; raise its context size, as with OLLAMA_CONTEXT_LENGTH"
    )
