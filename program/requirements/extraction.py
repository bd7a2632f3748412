"""A strong model reads the statements: one call for each chunk, and one repair of what code could not verify."""

import json
from dataclasses import replace
from functools import partial

import dspy

from specbound.metrics.fidelity import key_stems, new_figures, new_names, title_faults
from specbound.metrics.repair import Settled, settle
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import content_stems
from specbound.program.context import side_by_side, stage
from specbound.program.requirements.baseline import Baseline
from specbound.program.requirements.ledger import Passage, Reading, chunks, shortened, warning
from specbound.program.requirements.proposals import Checked, Checker
from specbound.program.requirements.questions import question_id
from specbound.program.runtime.job import current_job
from specbound.signatures.errors import PromptTooLong
from specbound.signatures.prompts.requirements import ExtractRequirements, ProposedItem, RepairRequirements
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Clarification

_SMALLEST_CHUNK = 1_500
_LONGEST_ATTEMPT = 4_000
_ASSUME_ABOVE = 0.6
_MOST_ASSUMPTIONS = 8


class Extractor(dspy.Module):
    """Returns `reading`. Whatever the model skips, garbles or never reads is kept as the rules made it."""

    def __init__(self) -> None:
        super().__init__()
        self.extract = dspy.Predict(ExtractRequirements)
        self.repair = dspy.Predict(RepairRequirements)

    def forward(self, passages: list[Passage], baselines: dict[str, Baseline], context: str = "") -> dspy.Prediction:
        reading = Reading()
        with stage("extract"):
            for part in side_by_side(
                partial(self._read, baselines, context), chunks(passages, current_job().profile.chunk_chars)
            ):
                reading.add(part)
        return dspy.Prediction(reading=reading)

    def _read(self, baselines: dict[str, Baseline], context: str, chunk: list[Passage]) -> Reading:
        checker, ids = Checker(chunk, baselines), [passage.id for passage in chunk]
        size = sum(len(passage.text) for passage in chunk)
        can_halve = size > _SMALLEST_CHUNK and len(chunk) > 1
        reading = Reading()

        def extract(_: Settled[Checked]) -> Checked:
            reply = self.extract(statements=_listed(chunk), context=context)
            reading.add(_overview(reply, chunk, context))
            return checker.check(reply["items"], reply.background, ids)

        def repair(settled: Settled[Checked]) -> Checked | None:
            latest = settled.trials[-1]
            if isinstance(latest.bad_reply, PromptTooLong) or (can_halve and _is_too_large(settled)):
                return None
            first = latest.value or Checked(faults={id_: [] for id_ in ids})
            faults = [f"{id_}: {fault}" for id_, found in first.faults.items() for fault in found]
            attempt = (
                latest.bad_reply.text
                if latest.bad_reply
                else json.dumps([one.model_dump() for one in first.refused], ensure_ascii=False)
            )
            with stage("repair"):
                reply = self.repair(
                    statements=_listed(chunk, set(first.faults)),
                    attempt=attempt[:_LONGEST_ATTEMPT],
                    faults=latest.bad_reply.reason if latest.bad_reply else "\n".join(faults),
                )
            second = checker.check(reply["items"], reply.background, list(first.faults))
            return replace(second, items=first.items + second.items, unsourced=first.unsourced + second.unsourced)

        settled = settle([("extract", extract), ("repair", repair)], Checked.report)
        if settled.best is None and not settled.stopped_reason and can_halve and _is_too_large(settled):
            return self._read_halves(baselines, context, chunk)
        checked = settled.best.value if settled.best else None
        if checked is None:
            cause = settled.stopped_reason or "; ".join(
                dict.fromkeys(one.bad_reply.reason for one in settled.trials if one.bad_reply)
            )
            return _unread(chunk, baselines, cause)
        reading.add(_kept(checked, chunk, baselines))
        reading.stopped_reason = settled.stopped_reason
        return reading

    def _read_halves(self, baselines: dict[str, Baseline], context: str, chunk: list[Passage]) -> Reading:
        middle = len(chunk) // 2
        reading = self._read(baselines, context, chunk[:middle])
        if reading.unread_cause:
            # Smaller chunks did not help, so more of them would only cost more.
            return _unread(chunk, baselines, reading.unread_cause)
        reading.add(self._read(baselines, context, chunk[middle:]))
        return reading


def _is_too_large(settled: Settled[Checked]) -> bool:
    bad = settled.trials[0].bad_reply if settled.trials else None
    return bad is not None and (isinstance(bad, PromptTooLong) or "length limit" in bad.reason)


def _listed(chunk: list[Passage], wanted: set[str] | None = None) -> str:
    lines, heading = [], ""
    for index, passage in enumerate(chunk):
        if wanted is not None and passage.id not in wanted:
            continue
        if passage.statement.heading != heading:
            heading = passage.statement.heading
            lines.append(f"# {shortened(heading, 300)}")
        if wanted is not None and index and chunk[index - 1].id not in wanted:
            lines.append(f"[{shortened(chunk[index - 1].text, 300)}]")
        lines.append(f"{passage.id}: {passage.text}" + " (out of scope)" * (passage.kind == "non_goal"))
    return "\n".join(lines)


def _overview(reply: dspy.Prediction, chunk: list[Passage], context: str) -> Reading:
    """The parts of a reply that are not items, as far as the text bears them out."""
    source = " ".join([context, *dict.fromkeys(text for one in chunk for text in (one.statement.heading, one.text))])
    stems, ids = content_stems(source), {passage.id for passage in chunk}
    title, summary = " ".join(reply.title.split()), " ".join(reply.summary.split())
    summary = summary[: max((end for _, end in sentence_spans(summary)[:3]), default=0)]
    words = key_stems(summary)
    is_true = (
        not new_figures(summary, source)
        and not new_names(summary, source)
        and len(words & stems) > max(1, len(words) / 3)
    )
    reading = Reading(
        title="" if title_faults(title, source) else title,
        summaries={chunk[0].id: summary if is_true and len(summary) < 800 else ""},
        stakeholders=[shortened(role, 60) for role in reply.stakeholders if content_stems(role) & stems],
    )
    for asked in reply.questions:
        text = shortened(asked.question, 400)
        if text.endswith(("?", "？", "؟")) or (" " in text and "?" in text):
            about = [id_ for id_ in asked.statements if id_ in ids]
            default = shortened(asked.default, 300).rstrip(".") or None
            reading.questions.append(
                Clarification(
                    id=question_id(text), question=text, severity=asked.severity, default=default, statements=about
                )
            )
    for guess in reply.assumptions[:_MOST_ASSUMPTIONS]:
        text, reason = shortened(guess.text, 300).rstrip("."), shortened(guess.reason, 300).rstrip(".")
        if len(content_stems(text)) < 2:
            continue
        if _ASSUME_ABOVE < guess.confidence <= 1 and reason:
            reading.assumptions.append(f"{text} (reason: {reason}).")
        else:
            reading.questions.append(
                Clarification(id=question_id(text), question=f'Is this right: "{text}"?', context=reason)
            )
    return reading


def _kept(checked: Checked, chunk: list[Passage], baselines: dict[str, Baseline]) -> Reading:
    reading = Reading(items=list(checked.items))
    for passage in chunk:
        if passage.id in checked.faults:
            reading.items += baselines[passage.id].items
            message = (
                f"The model's version of {passage.id} was refused: {shortened(checked.faults[passage.id][0], 300)}."
            )
            reading.findings.append(warning("kept-as-written", message, "The author's words stand.", passage.statement))
    reading.questions = [
        _wanted(item) for item in checked.unsourced if len(content_stems(item.text)) > 1 or item.text[:1].isupper()
    ]
    return reading


def _wanted(item: ProposedItem) -> Clarification:
    text = shortened(item.text).rstrip(".")
    asks = "Should this be left out" if item.kind == "non_goal" else "Is this wanted"
    context = "The model proposed it, and the request does not say so. It is not a requirement unless you confirm it."
    return Clarification(id=question_id(text), question=f'{asks}: "{text}"?', context=context)


def _unread(chunk: list[Passage], baselines: dict[str, Baseline], cause: str) -> Reading:
    first, last = chunk[0].statement, chunk[-1].statement
    message = (
        f"The model did not read characters {first.start} to {last.end} ({first.id} to {last.id}): {cause.rstrip('.')}."
    )
    hint = "Rules filed this part in the author's words. Review it, or run again."
    return Reading(
        items=[item for passage in chunk for item in baselines[passage.id].items],
        findings=[Finding(code="unread", message=message, hint=hint, start=first.start, end=last.end)],
        stopped_reason=message,
        unread_cause=cause,
    )
