"""The model `agent`: each request is a file, and the user's coding agent writes the reply beside it.

Both are named by a hash of the request. So a rerun finds the replies that it has, and a changed request finds none.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import dspy
from dspy import lm15
from jsonschema import Draft202012Validator

from specbound.files.agent_folder import exchange_folder, make_private, write_private
from specbound.files.text import read_text
from specbound.models.agent_request import request_text
from specbound.models.chat_server import SharedEngine
from specbound.program.profile import Profile
from specbound.program.runtime.job import Model
from specbound.program.runtime.replies import json_in
from specbound.program.runtime.reply_schema import Schema
from specbound.signatures.errors import BadReply, SpecboundError
from specbound.signatures.settings import Settings
from specbound.signatures.waiting import AGENT, OpenRequest, Unanswered, Waiting

_MOST_FAULTS = 5
# An optimiser's own prompts ask for plain text.
_PLAIN_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


def agent_model(settings: Settings, profile: Profile) -> Model:
    lm = dspy.LM(AGENT, engine=_AgentEngine(exchange_folder(settings)), cache=False, num_retries=0)
    return Model(AGENT, lm, profile, explain=lambda error: getattr(error, "message", str(error)))


def can_wait(main: object, settings: Settings) -> bool:
    """Whether the agent has any part in a job."""
    return AGENT in [main, *_other_models(settings)]


def with_replies_kept(main: str, settings: Settings) -> Settings:
    """Turn on the reply cache if the agent shares a job with another model.

    Each exchange starts the job again. Another model in it must then say the same, and be paid once.
    """
    if settings.reply_cache or not can_wait(main, settings) or not _other_models(settings):
        return settings
    make_private(folder := exchange_folder(settings))
    return settings.model_copy(update={"reply_cache": folder})


@contextmanager
def waiting_as_error() -> Iterator[None]:
    """Turn a missing reply into `Waiting` at the edge of a job, where the caller must be able to catch it."""
    try:
        yield
    except Unanswered as stop:
        raise Waiting(stop.requests) from None


def _other_models(settings: Settings) -> list[Any]:
    return [choice.model for choice in (settings.fallback_model, *settings.roles.values()) if choice]


class _AgentEngine(SharedEngine):
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def complete(self, request: Any) -> Any:
        given = request.tools[0].parameters if request.tools else (request.config.response_format or {}).get("schema")
        schema = given or _PLAIN_TEXT
        stage = getattr(dspy.settings.get("specbound_job"), "stage", "request")
        asked = self._files_for(request, schema, stage)
        try:
            reply = _checked_reply(asked.reply, schema)
        except BadReply as bad:
            is_new = not (asked.request.exists() or asked.reply.exists())
            self._put(asked.request, request_text(request, schema, asked))
            raise Unanswered([asked if is_new else replace(asked, fault=bad.reason)]) from None
        message = lm15.Message.assistant(json.dumps(reply, ensure_ascii=False) if given else reply["text"])
        return lm15.Response(id=None, model=AGENT, message=message, finish_reason="stop", usage=lm15.Usage())

    def _files_for(self, request: Any, schema: Schema, stage: str) -> OpenRequest:
        question = [request.system, [one.text for one in request.messages], request.config.temperature, schema]
        key = hashlib.sha256(json.dumps(question).encode()).hexdigest()[:12]
        name = f"{re.sub(r'[^A-Za-z0-9]+', '-', stage)}-{key}"
        return OpenRequest(self._folder / f"{name}.md", self._folder / f"{name}.json", stage in ("review", "judge"))

    def _put(self, path: Path, text: str) -> None:
        try:
            make_private(self._folder)
            write_private(path, text)
        except OSError as error:
            message = f"Requests cannot be written in {self._folder} ({error.strerror}). Fix that, or work elsewhere."
            raise dspy.LMConfigurationError(message) from None


def _checked_reply(path: Path, schema: Schema) -> Any:
    """The reply, if the job can use it. One that it cannot never reaches the job, and so costs no repair."""
    if not path.exists():
        raise BadReply("the reply is missing")
    try:
        text = read_text(path)
    except SpecboundError as error:
        raise BadReply(str(error).rstrip(".")) from None
    reply = _json_in(text)
    faults = [_in_words(error) for error in Draft202012Validator(schema).iter_errors(reply)]
    if faults:
        raise BadReply(f"the reply does not follow the schema ({'; '.join(faults[:_MOST_FAULTS])})")
    # The adapter holds a reply to more than its schema can say.
    if parse := dspy.settings.get("specbound_parse"):
        parse(text)
    return reply


def _json_in(text: str) -> Any:
    if not text.strip():
        raise BadReply("the reply is empty")
    try:
        return json_in(text)
    except BadReply as bad:
        try:
            json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            raise BadReply(f"the reply is half written or is not valid JSON ({error})") from None
        raise bad


def _in_words(error: Any) -> str:
    said = error.message if len(error.message) <= 200 else f"{error.message[:60]} … {error.message[-130:]}"
    return f"{'.'.join(map(str, error.absolute_path)) or 'at the top'}: {said}"
