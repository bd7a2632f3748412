"""Puts one prompt to a model, in the strictest form that its server takes.

No list of servers says which that is. A server that refuses a part of a request is asked again without it, and the
process remembers. Whatever was sent, the reply is checked against the whole schema.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import dspy
from dspy import lm15
from dspy.clients.requests import build_request

from specbound.program.runtime import sending
from specbound.program.runtime.job import Job, Model
from specbound.program.runtime.provider_errors import RequestRefused
from specbound.program.runtime.replies import ensure_read_whole, has_thought, is_cut_off, tokens_written
from specbound.program.runtime.reply_schema import ReplyType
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
_FORMS_WITH_A_SCHEMA = {"tool", "json_schema"}
_SETTING_OF = {"temperature": "temperature", "max_tokens": "max_reply_tokens"}
_ABOUT_THIS_SCHEMA = re.compile(r"invalid schema|too (?:complex|large|many)", re.IGNORECASE)
# A limit cannot be sent from the start: some servers refuse a high one, and some count it against a rate limit.
_REPLY_LIMITS = (32_768, 16_384, 8_192, 4_096)
_LOWEST_DEFAULT_LIMIT = 256
# About the 1,024 tokens below which Anthropic caches nothing.
_SHORTEST_CACHED_CHARACTERS = 4_000


@dataclass
class ServerLimits:
    """What this process has learnt of one model on one server."""

    left_out: set[str] = field(default_factory=set)
    reply_limit: int | None = None


_server_limits: defaultdict[tuple[str, str], ServerLimits] = defaultdict(ServerLimits)


@dataclass
class PromptToSend:
    """A prompt for a model, with its options and the type of its reply. Later calls may repeat `opening`."""

    job: Job
    lm: Any
    prompt: Any
    options: dict[str, Any]
    reply: ReplyType
    opening: str

    def ask(self) -> Any:
        """The model's response, or the reason why no form of the request got one."""
        model, limits = self.job.model, _server_limits[self.job.model.server, self.lm.model]
        always_sent = model.chosen & {"temperature"}
        without = (limits.left_out | self._never_sent()) - always_sent
        learned: set[str] = set()
        while True:
            request = self._request(without)
            try:
                response = self._with_room(request, limits)
            except RequestRefused as refusal:
                if (part := _part_named(refusal, request, model)) and part not in without:
                    without.add(part)
                    if not _ABOUT_THIS_SCHEMA.search(refusal.said):
                        learned.add(part)
                elif refusal.code == "rejected" and (_FORMS_WITH_A_SCHEMA - without) & {*_parts_of(request)}:
                    # Gemini refuses a schema with large arrays, and names no cause.
                    without |= _FORMS_WITH_A_SCHEMA
                else:
                    raise
                continue
            # A reply limit is sized to stop a small model's loops. A thinking model spends it before it begins to
            # answer, and without it would loop at temperature 0.
            if model.embedded or not (self._is_limited(without) and is_cut_off(response) and has_thought(response)):
                break
            learned |= {"max_tokens", "temperature"}
            without |= learned - always_sent
        limits.left_out |= learned
        if is_cut_off(response) and "max_tokens" in model.chosen and not self._is_limited(without):
            limit = request.config.max_tokens
            raise CutOff(f"the reply was cut off at max_reply_tokens of {limit}", response.text or "")
        if not model.embedded:
            ensure_read_whole(request, response, self._send if model.server or "ollama" in self.lm.model else None)
        return response

    def _send(self, request: Any, **config: Any) -> Any:
        return sending.send(self.job, self.lm, _configured(request, **config))

    def _never_sent(self) -> set[str]:
        job = self.job
        parts = {"tool"} if job.model.embedded or not job.settings.function_calling else set()
        if not job.model.embedded and _FIXED_TEMPERATURE.search(self.lm.model):
            parts |= {"temperature", "logprobs", "max_tokens"}
        return parts | ({"max_tokens"} if job.profile.name == "strong" else set())

    def _is_limited(self, without: set[str]) -> bool:
        """Whether the stage's own reply limit is sent. It never raises the user's."""
        if not (limit := self.options.get("max_tokens")) or "max_tokens" in without:
            return False
        return "max_tokens" not in self.job.model.chosen or bool(limit < self.lm.kwargs.get("max_tokens", 0))

    def _request(self, without: set[str]) -> Any:
        options = {name: value for name, value in self.options.items() if name.removeprefix("top_") not in without}
        if not self._is_limited(without):
            options.pop("max_tokens", None)
        # None also removes the model's own default, which is right for all but a limit that the user gave it.
        options |= dict.fromkeys(without & {"temperature", "logprobs"})
        try:
            request = self._with_schema(build_request(self.lm, self.prompt, options), without)
        except (dspy.LMError, ImportError) as error:
            raise SpecboundError(self.job.model.explain(error)) from None
        is_marked = self.job.model.needs_cache_mark and "cache" not in without and request.config.cache is None
        return _with_cache_mark(request, self.opening) if is_marked else request

    def _with_schema(self, request: Any, without: set[str]) -> Any:
        is_claude = "claude" in self.lm.model
        if "tool" not in without:
            tool = lm15.FunctionTool(name="reply", description="Give your answer.", parameters=self.reply.schema)
            choice = lm15.ToolChoice(mode="required", allowed=("reply",))
            return _configured(replace(request, tools=(tool,)), tool_choice=choice)
        if "json_schema" not in without and (wanted := self.reply.claude_format if is_claude else self.reply.format):
            return _configured(request, response_format=wanted)
        if "json_object" not in without and not is_claude:
            request = _configured(request, response_format={"type": "json_object"})
        *examples, asked = request.messages
        if not asked.text.endswith(self.reply.note):
            asked = lm15.Message.user(f"{asked.text}\n\n{self.reply.note}")
        return replace(request, messages=(*examples, asked))

    def _with_room(self, request: Any, limits: ServerLimits) -> Any:
        """Given no limit, Groq and some gateways stop at a low one of their own. They get the highest they take."""
        if request.config.max_tokens is not None:
            return self._send(request)
        if known := limits.reply_limit:
            # With a longer prompt, the limit may no longer fit the context.
            with suppress(RequestRefused, PromptTooLong):
                return self._send(request, max_tokens=known)
        response = self._send(request)
        if not is_cut_off(response) or (written := tokens_written(response)) < _LOWEST_DEFAULT_LIMIT:
            return response
        for limit in _REPLY_LIMITS:
            if written < limit < (known or limit + 1):
                with suppress(RequestRefused, PromptTooLong):
                    response, limits.reply_limit = self._send(request, max_tokens=limit), limit
                    break
        return response


def _configured(request: Any, **config: Any) -> Any:
    return replace(request, config=replace(request.config, **config)) if config else request


def _with_cache_mark(request: Any, opening: str) -> Any:
    """A mark goes at the end of a message, so a long opening gets one of its own. Anthropic joins the two again."""
    *shared, asked = request.messages
    if len(opening) >= _SHORTEST_CACHED_CHARACTERS and asked.text.startswith(opening):
        shared.append(lm15.Message.user(opening))
        asked = lm15.Message.user(asked.text.removeprefix(opening))
    cache = lm15.CacheConfig(prefix_until_index=len(shared) - 1) if shared else lm15.CacheConfig(prefix="stable")
    return _configured(replace(request, messages=(*shared, asked)), cache=cache)


def _part_named(refusal: RequestRefused, request: Any, model: Model) -> str | None:
    part = next((one for one in _parts_of(request) if re.search(_PARTS[one], refusal.said, re.IGNORECASE)), None)
    if part and part in model.chosen:
        raise ModelUnavailable(f"Change the {_SETTING_OF[part]} setting: {refusal}", True, refusal.usage, "input")
    return part


def _parts_of(request: Any) -> list[str]:
    form = "tool" if request.tools else (request.config.response_format or {}).get("type")
    return [part for part in _PARTS if part == form or getattr(request.config, part, None) is not None]
