"""Puts one prompt to a model, in the strictest form that its server takes.

No list of servers says which that is. A server that refuses a part of a request is asked again without it, and the
process remembers. Whatever was sent, the reply is checked against the whole schema.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import dspy
from dspy import lm15
from dspy.clients.requests import build_request

from specbound.program.runtime import sending
from specbound.program.runtime.cut_prompts import ensure_read_whole
from specbound.program.runtime.job import Job
from specbound.program.runtime.model import Model
from specbound.program.runtime.provider_errors import RequestRefused
from specbound.program.runtime.replies import has_thought, is_cut_off, tokens_written
from specbound.program.runtime.reply_schema import Schema, for_claude, is_strict
from specbound.signatures.errors import CutOff, ModelUnavailable, PromptTooLong, SpecboundError

_FIXED_TEMPERATURE = re.compile(r"(?:^|/)(?:gpt-[5-9]|o\d)|claude")
_FORMAT_WORDS = r"response.?format|json.?(?:schema|object|output|mode)|structured.?output|schema|grammar"
# Each part that a request can do without, and the words by which servers name it when they refuse it.
_PARTS = {
    "temperature": "temperature",
    "logprobs": "log.?prob",
    "max_tokens": r"max.?(?:completion|output)?.?tokens",
    "cache": "cache.?control",
    "tool": r"tool|function",
    "json_schema": _FORMAT_WORDS,
    "json_object": _FORMAT_WORDS,
}
_SETTING_OF = {"temperature": "temperature", "max_tokens": "max_reply_tokens"}
_ABOUT_THIS_SCHEMA = re.compile(r"invalid schema|too (?:complex|large|many)", re.IGNORECASE)
# A limit cannot be sent from the start: some servers refuse a high one, and some count it against a rate limit.
_REPLY_LIMITS = (32_768, 16_384, 8_192, 4_096)
_LOWEST_DEFAULT_LIMIT = 256
# About the 1,024 tokens below which Anthropic caches nothing.
_SHORTEST_CACHED_CHARACTERS = 4_000

Send = Callable[[Any], Any]


@dataclass(frozen=True)
class PromptToSend:
    """A prompt, with its options and the schema of its reply.

    `schema_note` joins the prompt if the schema can be sent in no other way. Later calls may repeat `opening`.
    """

    prompt: Any
    options: dict[str, Any]
    schema: Schema
    schema_note: str
    opening: str


@dataclass
class ServerLimits:
    """What this process has learnt of one model on one server."""

    left_out: set[str] = field(default_factory=set)
    reply_limit: int | None = None


_server_limits: defaultdict[tuple[str, str], ServerLimits] = defaultdict(ServerLimits)


def ask(job: Job, lm: Any, question: PromptToSend) -> Any:
    """The model's response, or the reason why no form of the request got one."""
    model, limits = job.model, _server_limits[job.model.server, lm.model]
    always_sent = model.chosen & {"temperature"}
    without = (limits.left_out | _never_sent(job, lm)) - always_sent
    send = partial(sending.send, job, lm)
    learned: set[str] = set()
    has_guessed = False
    while True:
        request = _request(model, lm, question, without)
        try:
            response = _with_room(request, send, limits)
        except RequestRefused as refusal:
            if part := _part_named(refusal, request, model, without):
                without.add(part)
                if not _ABOUT_THIS_SCHEMA.search(refusal.said):
                    learned.add(part)
            elif refusal.code == "rejected" and not has_guessed and {"tool", "json_schema"} & {*_parts_of(request)}:
                # Gemini refuses a schema with large arrays, and names no cause.
                without |= {"tool", "json_schema"}
                has_guessed = True
            else:
                raise
            continue
        # A reply limit is sized to stop a small model's loops. A thinking model spends it before it begins to answer,
        # and without it would loop at temperature 0.
        is_limited = _is_limited(model, lm, question.options, without)
        if is_limited and not model.embedded and is_cut_off(response) and has_thought(response):
            learned |= {"max_tokens", "temperature"}
            without |= learned - always_sent
            continue
        limits.left_out |= learned
        if is_cut_off(response) and not is_limited and "max_tokens" in model.chosen:
            raise CutOff(
                f"the reply was cut off at max_reply_tokens of {request.config.max_tokens}", response.text or ""
            )
        if not model.embedded:
            ensure_read_whole(request, response, send if model.server or "ollama" in lm.model else None)
        return response


def _never_sent(job: Job, lm: Any) -> set[str]:
    parts = {"tool"} if job.model.embedded or not job.settings.function_calling else set()
    if not job.model.embedded and _FIXED_TEMPERATURE.search(lm.model):
        parts |= {"temperature", "logprobs", "max_tokens"}
    return parts | ({"max_tokens"} if job.profile.name == "strong" else set())


def _is_limited(model: Model, lm: Any, options: dict[str, Any], without: set[str]) -> bool:
    """Whether the stage's own reply limit is sent. It never raises the user's."""
    if not options.get("max_tokens") or "max_tokens" in without:
        return False
    return "max_tokens" not in model.chosen or bool(options["max_tokens"] < lm.kwargs.get("max_tokens", 0))


def _request(model: Model, lm: Any, question: PromptToSend, without: set[str]) -> Any:
    options = {name: value for name, value in question.options.items() if name.removeprefix("top_") not in without}
    if not _is_limited(model, lm, options, without):
        options.pop("max_tokens", None)
    # None also removes the model's own default, which is right for all but a limit that the user gave it.
    options |= dict.fromkeys(without & {"temperature", "logprobs"})
    try:
        plain = build_request(lm, question.prompt, options)
    except (dspy.LMError, ImportError) as error:
        raise SpecboundError(model.explain(error)) from None
    request = _with_schema(plain, question, without, "claude" in lm.model)
    is_marked = model.needs_cache_mark and "cache" not in without
    return _with_cache_mark(request, question.opening) if is_marked else request


def _with_schema(request: Any, question: PromptToSend, without: set[str], is_claude: bool) -> Any:
    config, schema = request.config, question.schema
    if "tool" not in without:
        tool = lm15.FunctionTool(name="reply", description="Give your answer.", parameters=schema)
        choice = lm15.ToolChoice(mode="required", allowed=("reply",))
        return replace(request, tools=(tool,), config=replace(config, tool_choice=choice))
    if "json_schema" not in without and (sent := for_claude(schema) if is_claude else schema):
        wanted = {"type": "json_schema", "name": "reply", "schema": sent, "strict": is_strict(sent)}
        return replace(request, config=replace(config, response_format=wanted))
    if "json_object" not in without and not is_claude:
        config = replace(config, response_format={"type": "json_object"})
    *examples, asked = request.messages
    if not asked.text.endswith(question.schema_note):
        asked = lm15.Message.user(f"{asked.text}\n\n{question.schema_note}")
    return replace(request, messages=(*examples, asked), config=config)


def _with_cache_mark(request: Any, opening: str) -> Any:
    """A mark goes at the end of a message, so a long opening gets one of its own. Anthropic joins the two again."""
    if request.config.cache is not None:
        return request
    *shared, asked = request.messages
    if len(opening) >= _SHORTEST_CACHED_CHARACTERS and asked.text.startswith(opening):
        shared.append(lm15.Message.user(opening))
        asked = lm15.Message.user(asked.text.removeprefix(opening))
    cache = lm15.CacheConfig(prefix_until_index=len(shared) - 1) if shared else lm15.CacheConfig(prefix="stable")
    return replace(request, messages=(*shared, asked), config=replace(request.config, cache=cache))


def _with_room(request: Any, send: Send, limits: ServerLimits) -> Any:
    """Given no limit, Groq and some gateways stop at a low one of their own. They get the highest that they take."""
    if request.config.max_tokens is not None:
        return send(request)

    def up_to(limit: int) -> Any:
        return send(replace(request, config=replace(request.config, max_tokens=limit)))

    if known := limits.reply_limit:
        # With a longer prompt, the limit may no longer fit the context.
        with suppress(RequestRefused, PromptTooLong):
            return up_to(known)
    response = send(request)
    if not is_cut_off(response) or (written := tokens_written(response)) < _LOWEST_DEFAULT_LIMIT:
        return response
    for limit in _REPLY_LIMITS:
        if written < limit < (known or limit + 1):
            with suppress(RequestRefused, PromptTooLong):
                response, limits.reply_limit = up_to(limit), limit
                break
    return response


def _part_named(refusal: RequestRefused, request: Any, model: Model, without: set[str]) -> str | None:
    named = (part for part in _parts_of(request) if re.search(_PARTS[part], refusal.said, re.IGNORECASE))
    part = next(named, None)
    if part and part in model.chosen:
        raise ModelUnavailable(f"Change the {_SETTING_OF[part]} setting: {refusal}", True, refusal.usage, "input")
    return None if part in without else part


def _parts_of(request: Any) -> list[str]:
    config = request.config
    sent = {
        "temperature": config.temperature is not None,
        "logprobs": config.logprobs is not None,
        "max_tokens": config.max_tokens is not None,
        "cache": config.cache is not None,
        "tool": bool(request.tools),
        (config.response_format or {}).get("type"): True,
    }
    return [part for part in _PARTS if sent.get(part)]
