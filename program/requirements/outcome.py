"""Settles what was read into the result: contradictions, questions, assumptions, confidence and status."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from statistics import fmean

from jsonschema import Draft202012Validator

from specbound.metrics.text.pii import pii_kinds
from specbound.program.requirements.answers import CHOICE_OPENING, declines, loser
from specbound.program.requirements.assembly import assemble, merged
from specbound.program.requirements.conflicts import Conflict
from specbound.program.requirements.identity import request_id
from specbound.program.requirements.ledger import Item, Passage, Reading, chunks, shortened, warning
from specbound.program.requirements.overview import fitted_title, own_title, stakeholders_of, summary_of
from specbound.program.requirements.questions import (
    MOST_QUESTIONS,
    assumed,
    find_doubts,
    nothing_asked,
    question_id,
    ranked,
)
from specbound.program.runtime.job import current_job
from specbound.signatures.prompts.requirements import PROMPT_VERSION
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.requirements import (
    Answer,
    Clarification,
    Context,
    Contradiction,
    ContradictionIssue,
    Finalized,
    Meta,
    Requirements,
    Status,
    requirements_schema,
)

_ENGLISH_ONLY = {
    "vague-wording": "Vague wording",
    "splitting": "Compound sentences, kinds and priorities",
    "conflict-rules": "Contradictions",
}


@dataclass
class Case:
    """Everything known in one call."""

    text: str
    context: Context
    answers: dict[str, str]
    previous: Finalized | None
    assume: bool
    source: str = ""
    passages: list[Passage] = field(default_factory=list)
    records: list[Answer] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    conflicts: list[Conflict] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def note(self, skipped: list[Skipped], stopped_reason: str | None) -> None:
        self.skipped += skipped
        self.reading.stopped_reason = self.reading.stopped_reason or stopped_reason


def conclude(case: Case) -> Finalized:
    passages, reading = {passage.id: passage for passage in case.passages}, case.reading
    source = case.source or case.text
    conflicts = _still_open(case, passages)
    items = merged(reading.items, passages)
    lists = assemble(items, passages, case.previous.requirements if case.previous else None)
    questions = _questions(case, items, [_which(conflict, passages) for conflict in conflicts])
    issues = [_issue(conflict, passages) for conflict in conflicts]
    _note_language(case)
    fragments = _fragments(case, items)
    persona = [case.context.user_persona] if case.context.user_persona else []
    is_blocked = any(question.severity == "blocking" for question in questions)
    requirements = Requirements(
        id=request_id(case.text, current_job().settings.run_id),
        title=fitted_title(reading.title or own_title(case.passages), items),
        summary=next(iter(reading.summaries.values()), "") or summary_of(items) or "The text holds no request.",
        stakeholders=list(
            {role.lower(): role for role in [*persona, *(reading.stakeholders or stakeholders_of(items))]}.values()
        ),
        assumptions=list(dict.fromkeys([*_from_context(case.context), *reading.assumptions])),
        clarifications=questions,
        contradiction=Contradiction(issues=issues) if issues else None,
        confidence=_confidence(items, questions, bool(issues), bool(reading.stopped_reason)),
        meta=_meta(source, fragments),
        **vars(lists),
    )
    _validator().validate(requirements.model_dump(mode="json"))
    status: Status = (
        "partially_ok" if questions or any(one.foreign and one.is_readable for one in case.passages) else "ok"
    )
    if reading.stopped_reason:
        status = "needs_human_review"
    elif issues or is_blocked:
        status = "needs_clarification"
    return Finalized(
        status=status,
        stopped_reason=reading.stopped_reason or (None if items else "The text holds no request."),
        source=source,
        requirements=requirements,
        statements=[passage.statement for passage in case.passages],
        findings=_with_lines(reading.findings, source),
        skipped=list({one.code: one for one in case.skipped}.values()),
        answers=case.records,
        usage=current_job().usage,
    )


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(requirements_schema())


def _which(conflict: Conflict, passages: dict[str, Passage]) -> Clarification:
    first, second = passages[conflict.first].text, passages[conflict.second].text
    return Clarification(
        id=question_id(first, second),
        question=f'{CHOICE_OPENING}: (1) "{shortened(first)}" or (2) "{shortened(second)}"? Answer 1 or 2, or "both".',
        context=conflict.explanation,
        severity="blocking",
        statements=[conflict.first, conflict.second],
    )


def _still_open(case: Case, passages: dict[str, Passage]) -> list[Conflict]:
    """Apply the author's choices: a withdrawn statement becomes background, and the choice goes on record."""
    withdrawn: set[str] = set()
    open_conflicts = []
    for conflict in case.conflicts:
        question = _which(conflict, passages)
        first, second = passages[conflict.first], passages[conflict.second]
        answer = case.answers.get(question.id, "")
        for record in case.records:
            record.question = question.question if record.id == question.id else record.question
        if re.match(r"(?i)(?:keep )?both\b", answer):
            case.reading.assumptions.append(
                f"{first.id} and {second.id} both hold (reason: the answer to {question.id}: {answer})."
            )
        elif answer and (lost := loser(answer, first, second)):
            withdrawn.add(lost.id)
            lost.statement.kind = "background"
            message = f"{lost.id} was withdrawn by the answer to {question.id}."
            case.reading.findings.append(warning("withdrawn", message, "Remove it from the request.", lost.statement))
        else:
            open_conflicts.append(conflict)
            if answer:
                message = f"The answer to {question.id} does not say which statement holds."
                case.reading.findings.append(
                    warning("unclear-answer", message, "Answer 1 or 2, or edit the request.", first.statement)
                )
    case.reading.items = [item for item in case.reading.items if item.statements[0] not in withdrawn]
    return [conflict for conflict in open_conflicts if withdrawn.isdisjoint((conflict.first, conflict.second))]


def _issue(conflict: Conflict, passages: dict[str, Passage]) -> ContradictionIssue:
    places = [", ".join(passages[id_].statement.used_by) or id_ for id_ in (conflict.first, conflict.second)]
    return ContradictionIssue(
        field=" vs ".join(places),
        explanation=conflict.explanation,
        recommendation=conflict.recommendation,
        statements=[conflict.first, conflict.second],
    )


def _questions(case: Case, items: list[Item], choices: list[Clarification]) -> list[Clarification]:
    """The questions to show. Those that do not block, or that `assume` passes, leave their default as an assumption."""
    reading = case.reading
    if not items:
        return [nothing_asked()]
    doubts = find_doubts(case.passages, items)
    reading.findings += doubts.findings
    reading.assumptions += doubts.assumptions
    covered = {
        id_
        for question in [*choices, *doubts.questions]
        if question.severity == "blocking"
        for id_ in question.statements
    }
    proposed = [
        question for question in reading.questions if not question.statements or not covered >= set(question.statements)
    ]
    candidates = ranked([*doubts.questions, *proposed])
    reading.assumptions += [assumed(one) for one in candidates if declines(case.answers.get(one.id, ""))]
    unanswered = [question for question in candidates if question.id not in case.answers]
    for question in unanswered:
        if (question.severity == "optional" and question.default) or (question.severity == "blocking" and case.assume):
            reading.assumptions.append(assumed(question))
            question.severity = "optional"
    questions = [*choices, *unanswered]
    most = 2 if doubts.assumptions and not choices else MOST_QUESTIONS
    for question in unanswered[max(0, most - len(choices)) :]:
        reading.findings.append(warning("not-asked", question.question, f"Only {most} questions are asked at once."))
    for record in case.records:
        if not record.question and all(question.id != record.id for question in [*candidates, nothing_asked()]):
            message = f"No question has the id {record.id}, so its answer was read as part of the request."
            reading.findings.append(warning("unmatched-answer", message, "Pass the earlier result as `previous`."))
    return questions[:most]


def _note_language(case: Case) -> None:
    if foreign := sum(passage.foreign and passage.is_readable for passage in case.passages):
        case.skipped += [
            Skipped(
                code=code, reason=f"{what}: the rules read only English, and {foreign} of the statements are not in it."
            )
            for code, what in _ENGLISH_ONLY.items()
        ]


def _from_context(context: Context) -> list[str]:
    systems = [
        f"{system} exists and can be used (reason: the context lists it)." for system in context.existing_systems
    ]
    return [*systems, f"{context.notes.rstrip('.')} (reason: the context says so)."] if context.notes else systems


def _fragments(case: Case, items: list[Item]) -> list[str]:
    """One summary for each chunk that was read."""
    readable = [passage for passage in case.passages if passage.is_readable]
    starts = {
        chunk[0].id for chunk in chunks(readable, current_job().profile.chunk_chars)
    } | case.reading.summaries.keys()
    by_source: dict[str, list[Item]] = {}
    for item in items:
        by_source.setdefault(item.statements[0], []).append(item)
    groups: dict[str, list[Item]] = {}
    group: list[Item] = []
    for passage in readable:
        if passage.id in starts:
            group = groups[passage.id] = []
        group += by_source.get(passage.id, [])
    return [
        case.reading.summaries.get(id_) or summary_of(own[:1]) or "No new requirements." for id_, own in groups.items()
    ]


def _meta(source: str, fragments: list[str]) -> Meta:
    job = current_job()
    return Meta(
        prompt_version=PROMPT_VERSION,
        model=job.model_name,
        timestamp=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        trace_id=job.trace_id,
        chunk_count=max(1, len(fragments)),
        summary_fragments=fragments if len(fragments) > 1 else [],
        pii=pii_kinds(source),
    )


def _confidence(items: list[Item], questions: list[Clarification], contradicted: bool, stopped: bool) -> float:
    confidence = fmean(item.confidence for item in items) if items else 0.0
    for question in questions:
        confidence *= 0.8 if question.severity == "blocking" else 0.95
    return round(confidence * (0.5 if contradicted or stopped else 1), 2)


def _with_lines(findings: list[Finding], source: str) -> list[Finding]:
    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", source))]
    ordered = sorted(findings, key=lambda finding: finding.start)
    return [finding.model_copy(update={"line": bisect_right(starts, finding.start)}) for finding in ordered]
