"""Checks what the caller gave, before any model is loaded or called."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from specbound.metrics.text.masking import mask
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.requirements import REPLY, Context, Finalized
from specbound.signatures.source import MAX_CHARS, Source

_LONGEST_ANSWER = 10_000
_QUESTION_ID = re.compile(r"Q-[0-9a-f]{6}")

Given = TypeVar("Given", bound=Record)


def refuse_unreadable(text: object) -> None:
    """Raise `SpecboundError` for a request that is not text, is empty or is past the limit."""
    text = text.text if isinstance(text, Source) else text
    if not isinstance(text, str):
        raise SpecboundError(f"The request must be text or a Path, not {type(text).__name__}.")
    if len(text := without_embedded_files(text)) > MAX_CHARS:
        raise SpecboundError(f"The request has {len(text):,} characters, and the limit is {MAX_CHARS:,}. Split it.")
    if not re.search(r"[^\s\ufeff\u200b]", text):
        raise SpecboundError("The request is empty. Describe what should be built.")
    if re.search(r"[\x00\ud800-\udfff]", text):
        raise SpecboundError("The request holds binary data or broken characters. Save it as UTF-8 text.")


def as_context(context: Context | Mapping[str, Any] | str | None) -> Context:
    if isinstance(context, str):
        return Context(notes=context)
    if isinstance(context, Mapping) and isinstance(context.get("existing_systems"), str):
        context = {**context, "existing_systems": [context["existing_systems"]]}
    notes = context.get("notes") if isinstance(context, Mapping) else None
    if isinstance(context, Mapping) and isinstance(notes, list) and all(isinstance(note, str) for note in notes):
        context = {**context, "notes": "\n\n".join(notes)}
    return _read(Context, context or {}, "context", f"Its keys are {', '.join(Context.model_fields)}.")


def as_previous(previous: Finalized | Mapping[str, Any] | None) -> Finalized | None:
    remedy = "Pass the whole result of an earlier finalize."
    return None if previous is None else _read(Finalized, previous, "previous", remedy)


def as_answers(answers: Mapping[str, Any] | str | None, previous: Finalized | None, text: str) -> dict[str, str]:
    """Earlier answers and then the new ones, by question id. One left blank is no answer."""
    answers = {REPLY: answers} if isinstance(answers, str) else answers
    if answers is not None and not isinstance(answers, Mapping):
        raise SpecboundError("Answers must map a question's id to its answer, or be one reply in free text.")
    merged = {answer.id: answer.answer for answer in previous.answers} if previous else {}
    asked = [*merged, *questions_asked(previous)]
    for key, answer in (answers or {}).items():
        if answer is None or not str(answer).strip():
            continue
        if key != REPLY and key not in asked and not _may_be_asked(str(key), text, previous):
            known = f"The ids are {', '.join(asked)}." if asked else "Use the ids in `clarifications`."
            raise SpecboundError(f"No question has the id {str(key)[:40]!r}. {known}")
        if isinstance(answer, Mapping | list) or len(str(answer)) > _LONGEST_ANSWER:
            raise SpecboundError(f"The answer to {key} must be plain text of at most {_LONGEST_ANSWER:,} characters.")
        said = " ".join(({True: "yes", False: "no"}[answer] if isinstance(answer, bool) else str(answer)).split())
        if key == REPLY:
            # A later reply adds to an earlier one.
            replies = {text: id_ for id_, text in merged.items() if id_.startswith(REPLY)}
            key = replies.get(mask(said)) or (f"{REPLY}-{len(replies) + 1}" if replies else REPLY)
        merged[key] = said
    return merged


def _may_be_asked(id_: str, text: str, previous: Finalized | None) -> bool:
    """A new or changed text may set off questions that are not on record yet."""
    is_new = previous is None or mask(text).split() != previous.request.split()
    return is_new and bool(_QUESTION_ID.fullmatch(id_))


def questions_asked(previous: Finalized | None) -> dict[str, str]:
    """The text of every question on record, by id."""
    if previous is None:
        return {}
    open_questions = [
        *(previous.requirements.clarifications if previous.requirements else []),
        *previous.later_questions,
    ]
    answered = {answer.id: answer.question for answer in previous.answers}
    return answered | {question.id: question.question for question in open_questions}


def _read(model: type[Given], value: object, name: str, remedy: str) -> Given:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise SpecboundError(f"`{name}` is not valid: {first_fault(error)}. {remedy}") from None
