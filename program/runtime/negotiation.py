"""Puts one prompt to a model, in the strictest form that its server takes.

No list of servers says which that is. A server that refuses a part of a request is asked again without it, and the
process remembers. Whatever was sent, the reply is checked against the whole schema.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import dspy
from dspy import lm15
from dspy.clients.requests import build_request

from specbound.program.runtime.job import Job
from specbound.program.runtime.meter import RequestRefused
from specbound.program.runtime.replies import has_thought, is_cut_off
from specbound.program.runtime.reply_schema import Schema, for_claude, is_strict
from specbound.signatures.errors import PromptTooLong, SpecboundError

_FIXED_TEMPERATURE = re.compile(r"(?:^|/)(?:gpt-[5-9]|o\d)|claude")
_FORMAT_WORDS = r"response.?format|json.?(?:schema|object|output|mode)|structured.?output|schema|grammar"
# Each part that a request can do without, and the words by which servers name it when they refuse it.
_PARTS = {
    "temperature": "temperature",
    "logprobs": "log.?prob",
    "tool": r"tool|function",
    "json_schema": _FORMAT_WORDS,
    "json_object": _FORMAT_WORDS,
}
_ABOUT_THIS_SCHEMA = re.compile(r"invalid schema|too (?:complex|large|many)", re.IGNORECASE)
_SMALLEST_CONTEXT_TOKENS = 1024
# English takes 4 or 5 characters a token. Past the first figure a part may have been dropped; past the second it was.
_DOUBTFUL_CHARACTERS_PER_TOKEN, _MOST_CHARACTERS_PER_TOKEN = 5.5, 8
_PADDING = "\n" + "0 " * 32

_left_out: defaultdict[tuple[str, str], set[str]] = defaultdict(set)


def ask(job: Job, lm: Any, prompt: Any, options: dict[str, Any], schema: Schema, schema_note: str) -> Any:
    """The model's response. `schema_note` joins the prompt if the schema can be sent in no other way."""
    known = _left_out[job.model.server, lm.model]
    without = known | _never_sent(job, lm)
    send = partial(job.meter.send, job.model, lm, stage=job.stage)
    learned: set[str] = set()
    while True:
        try:
            plain = build_request(lm, prompt, _options(options, without))
        except (dspy.LMError, ImportError) as error:
            raise SpecboundError(job.model.explain(error)) from None
        request = _with_schema(plain, schema, schema_note, without, "claude" in lm.model)
        try:
            response = send(request)
        except RequestRefused as refusal:
            named = (part for part in _parts_of(request) if re.search(_PARTS[part], refusal.said, re.IGNORECASE))
            if not (part := next(named, None)) or part in without:
                raise
            without.add(part)
            learned |= set() if _ABOUT_THIS_SCHEMA.search(refusal.said) else {part}
            continue
        # A reply limit is sized to stop a small model's loops. A thinking model spends it before it begins to answer.
        is_limited = "max_tokens" in options and "max_tokens" not in without and not job.model.embedded
        if is_limited and is_cut_off(response) and has_thought(response):
            without.add("max_tokens")
            learned.add("max_tokens")
            continue
        known |= learned
        if not job.model.embedded:
            _ensure_read_whole(request, response, send if job.model.server or "ollama" in lm.model else None)
        return response


def _never_sent(job: Job, lm: Any) -> set[str]:
    parts = {"tool"} if job.model.embedded or not job.settings.function_calling else set()
    if not job.model.embedded and _FIXED_TEMPERATURE.search(lm.model):
        parts |= {"temperature", "logprobs", "max_tokens"}
    return parts | ({"max_tokens"} if job.profile.name == "strong" else set())


def _options(options: dict[str, Any], without: set[str]) -> dict[str, Any]:
    """None also removes the model's own default, which is right for all but a limit that the user gave it."""
    kept = {name: value for name, value in options.items() if name.removeprefix("top_") not in without}
    return kept | dict.fromkeys(without & {"temperature", "logprobs"})


def _with_schema(request: Any, schema: Schema, note: str, without: set[str], is_claude: bool) -> Any:
    config = request.config
    if "tool" not in without:
        tool = lm15.FunctionTool(name="reply", description="Give your answer.", parameters=schema)
        choice = lm15.ToolChoice(mode="required", allowed=("reply",))
        return replace(request, tools=(tool,), config=replace(config, tool_choice=choice))
    if "json_schema" not in without and (sent := for_claude(schema) if is_claude else schema):
        wanted = {"type": "json_schema", "name": "reply", "schema": sent, "strict": is_strict(sent)}
        return replace(request, config=replace(config, response_format=wanted))
    if "json_object" not in without and not is_claude:
        config = replace(config, response_format={"type": "json_object"})
    system = request.system or ""
    return replace(request, system=system if note in system else f"{system}\n\n{note}", config=config)


def _parts_of(request: Any) -> list[str]:
    config = request.config
    sent = {
        "temperature": config.temperature is not None,
        "logprobs": config.logprobs is not None,
        "tool": bool(request.tools),
        (config.response_format or {}).get("type"): True,
    }
    return [part for part in _PARTS if sent.get(part)]


def _ensure_read_whole(request: Any, response: Any, send: Callable[[Any], Any] | None) -> None:
    """Ollama drops what passes its context size with no error, and counts only what it kept.

    That count is the context size, or half of it and a few tokens. As a whole prompt can have such a count by chance,
    a doubt is settled by one short call with a longer prompt: a server that cuts counts no more than before.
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
        longer = send(replace(request, messages=messages, config=replace(request.config, max_tokens=16)))
        if (longer.usage.input_tokens or 0) > read:
            return
    raise PromptTooLong(
        f"the server read only {read} tokens of a longer prompt; raise its context size, as with OLLAMA_CONTEXT_LENGTH"
    )
