"""Makes items of statements. A strong model does so with one call and one repair for each part."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import dspy

from specbound.metrics.repair import Settled, settle
from specbound.program.context import has_model, model_name, side_by_side, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.findings import needs_person, shortened, warning
from specbound.program.reading.passages import Passage
from specbound.program.requirements.classifier_limits import beyond_the_classifier
from specbound.program.requirements.classifying import as_written
from specbound.program.requirements.prompt_inputs import (
    chunks,
    fits_one_call,
    guesses_in,
    inputs_for,
    with_nearest,
    with_neighbours,
)
from specbound.program.requirements.proposals import overview_in, questions_on
from specbound.program.requirements.request import Request, extracts
from specbound.program.requirements.reruns import digest
from specbound.program.requirements.verification import Verified, Verifier, is_declared
from specbound.signatures.errors import CutOff, PromptTooLong
from specbound.signatures.extraction import Extraction
from specbound.signatures.prompts.requirements import ExtractRequirements, NumberedStatement, RepairRequirements

_SMALLEST_CHUNK = 1_500
_FEW = 10  # Statements.
_KEPT_CONFIDENCE = 0.5


class _ChunkResult(NamedTuple):
    """What came of one chunk. `shown` holds the statements that the model saw side by side."""

    extraction: Extraction
    shown: list[set[str]]
    repairs: int


class Extractor(dspy.Module):
    """Returns `extraction`; `shown`, the groups of statements that the model saw together; and the count of `repairs`.

    Whatever the model skips, garbles or never reads is kept as the classifier makes it. `extract` and `repair` may be
    any modules with the signatures `ExtractRequirements` and `RepairRequirements`.
    """

    def __init__(self, extract: dspy.Module | None = None, repair: dspy.Module | None = None) -> None:
        super().__init__()
        self.extract = extract or BoundPredict(ExtractRequirements)
        self.repair = repair or BoundPredict(RepairRequirements)

    def forward(self, request: Request) -> dspy.Prediction:
        earlier, done = request.earlier, set(request.earlier.read)
        changed = [one for one in request.passages if one.id not in earlier.digests]
        if extracts():
            is_due = any(one.is_readable or not (done or one.role == "heading") for one in changed)
            sees_all = fits_one_call(request.passages)
            with stage("extract"):
                parts = side_by_side(partial(self._read, request, sees_all), chunks(changed) if is_due else [])
        else:
            with stage("classify"):
                classified = _classified(request, changed)
            classified.findings = beyond_the_classifier(request.passages, done)
            parts = [_ChunkResult(classified, [], 0)]
        joined = _with_earlier(request, [part.extraction for part in parts], changed)
        joined.model = model_name() if extracts() or (has_model() and not done) else earlier.model
        joined.digests = {one.id: digest(one) for one in request.passages}
        shown = [group for part in parts for group in part.shown]
        return dspy.Prediction(extraction=joined, shown=shown, repairs=sum(part.repairs for part in parts))

    def _read(self, request: Request, sees_all: bool, chunk: list[Passage]) -> _ChunkResult:
        ids = dict.fromkeys(passage.id for passage in chunk)
        is_edit = bool(request.earlier.read) and len(chunk) <= _FEW and not any(one.is_answer for one in chunk)
        if is_edit and len(request.passages) > 3 * _FEW:
            shown, compared = with_nearest(request.passages, ids), {*ids, *request.earlier.read}
        else:
            shown = request.passages if sees_all else with_neighbours(request.passages, ids)
            compared = {passage.id for passage in shown}
        verifier, replies = Verifier(shown, request.context.text), list[dspy.Prediction]()
        is_long = sum(len(passage.text) for passage in shown) > _SMALLEST_CHUNK
        can_shrink = is_long and (len(chunk) > 1 or sees_all)

        def extract(settled: Settled[Verified]) -> Verified:
            inputs = inputs_for(shown, ids)
            inputs["surrounding"] += guesses_in(request.earlier, {one.id for one in request.answers})
            for failed in (one for trial in settled.trials for one in trial.report.findings):
                note = f"Your last reply was not used: {failed.message}. {failed.hint}"
                inputs["surrounding"].append(NumberedStatement(id=failed.code, text=note, form="note"))
            replies.append(reply := self.extract(**inputs, context=request.context))
            return verifier.verify(reply["items"], ids, {*reply.background, *_withdrawals(reply, shown)})

        def repair(settled: Settled[Verified]) -> Verified | None:
            latest = settled.trials[-1]
            if isinstance(latest.bad_reply, PromptTooLong) or (can_shrink and isinstance(latest.bad_reply, CutOff)):
                return None
            with stage("repair"):
                # Only a whole reply has conflicts and questions, so an unreadable one is asked for again in full.
                return extract(settled) if latest.value is None else self._repaired(latest.value, shown, verifier)

        settled = settle([("extract", extract), ("repair", repair)], Verified.report, badness=lambda _: (0,))
        repairs = sum(trial.step == "repair" for trial in settled.trials)
        if settled.best and settled.best.value:
            overview = overview_in(replies[-1], shown, request.context.text)
            overview.withdrawn = _withdrawals(replies[-1], shown)
            kept = _kept(settled.best.value, request, chunk, settled.stopped_reason)
            return _ChunkResult(_joined([overview, kept]), [compared], repairs)
        bad = [trial.bad_reply for trial in settled.trials if trial.bad_reply]
        if can_shrink and not settled.stopped_reason and isinstance(bad[0], PromptTooLong | CutOff):
            return self._read_halves(request, chunk)
        cause = settled.stopped_reason or "; ".join(dict.fromkeys(one.reason for one in bad))
        return _ChunkResult(_unread(request, chunk, cause), [], repairs)

    def _repaired(self, first: Verified, shown: list[Passage], verifier: Verifier) -> Verified:
        """The repair takes the place of every item of a statement, so that none stands beside its replacement."""
        wanted = first.doubts | first.faults
        attempt = [proposal for id_ in wanted for proposal in first.proposals.get(id_, [])]
        reply = self.repair(**inputs_for(shown, wanted), attempt=attempt, findings=first.report().findings)
        second = verifier.verify(reply["items"], wanted, reply.background)
        starts = {one.statement.start for one in shown if one.id in wanted}
        return Verified(
            items=[*(item for item in first.items if item.statements[0] not in wanted), *second.items],
            faults=second.faults,
            doubts=second.doubts,
            proposals=first.proposals | second.proposals,
            unsourced=first.unsourced + second.unsourced,
            findings=[*(one for one in first.findings if one.start not in starts), *second.findings],
        )

    def _read_halves(self, request: Request, chunk: list[Passage]) -> _ChunkResult:
        middle = (len(chunk) + 1) // 2
        first = self._read(request, False, chunk[:middle])
        if not chunk[middle:]:
            return first
        if first.extraction.read:
            second = self._read(request, False, chunk[middle:])
        else:
            second = _ChunkResult(_unread(request, chunk[middle:], "a smaller part had failed too"), [], 0)
        joined = _joined([first.extraction, second.extraction]).model_copy(update={"summary": ""})
        return _ChunkResult(joined, first.shown + second.shown, first.repairs + second.repairs)


def _joined(parts: Sequence[Extraction]) -> Extraction:
    """Lists and mappings are joined, and of each text the first is kept."""
    joined = Extraction()
    for part in parts:
        for name, value in part:
            own = getattr(joined, name)
            if isinstance(own, list):
                own += value
            elif isinstance(own, dict):
                own |= value
            elif not own:
                setattr(joined, name, value)
    return joined


def _with_earlier(request: Request, parts: list[Extraction], changed: list[Passage]) -> Extraction:
    earlier, new = request.earlier.model_copy(), _joined(parts)
    ranked = zip_longest(*(part.questions for part in parts))
    new.questions = [question for rank in ranked for question in rank if question]
    if parts[1:]:
        # What one part leaves open, another may settle.
        new.summary, new.questions = "", [one.model_copy(update={"severity": "optional"}) for one in new.questions]
    if earlier.read:
        # Otherwise each round of answers would bring three more questions.
        edited = {one.id for one in changed if not one.is_answer}
        new.questions = [one for one in new.questions if one.proposal or not edited.isdisjoint(one.statements)]
        new.assumptions = new.assumptions if edited else []
        if not fits_one_call(request.passages):
            new.title = new.summary = ""
    assumed = enumerate(earlier.assumptions, 1)
    earlier.assumptions = [line for number, line in assumed if f"A{number}" not in new.withdrawn]
    answered, ids = {one.id for one in request.answers}, {one.id for one in request.passages}
    earlier.questions = [one for one in earlier.questions if one.id in answered or one.id not in new.withdrawn]
    new.withdrawn = {id_: by for id_, by in new.withdrawn.items() if id_ in ids}
    return _joined([earlier, new])


def _withdrawals(reply: dspy.Prediction, shown: Sequence[Passage]) -> dict[str, str]:
    ids, declared = {one.id for one in shown}, {one.id for one in shown if is_declared(one)}
    answers = {one.id for one in shown if one.is_answer}
    return {
        one.statement: one.by
        for one in reply.withdrawn
        if one.by in ids and one.by != one.statement and (one.statement not in declared or one.by in answers)
    }


def _classified(request: Request, passages: Sequence[Passage]) -> Extraction:
    """What the classifier makes of these statements."""
    if not passages:
        return Extraction()
    whole, ids = request.classified, {one.id for one in passages}
    return Extraction(
        items=[item for item in whole.items if item.statements[0] in ids],
        doubted=[id_ for id_ in whole.doubted if id_ in ids],
        questions=[one for one in whole.questions if one.statements[0] in ids],
    )


def _kept(verified: Verified, request: Request, chunk: list[Passage], stopped_reason: str | None) -> Extraction:
    """Where the model's version has a fault still, the author's words stand."""
    kept = Extraction(findings=verified.findings, questions=questions_on(verified.unsourced))
    kept.items = [item for item in verified.items if item.statements[0] not in verified.faults]
    used = {id_ for item in kept.items for id_ in item.statements}
    to_classify = [one for one in chunk if is_declared(one) and one.id not in used and one.id not in verified.faults]
    for passage in chunk:
        faults = verified.faults.get(passage.id)
        if faults and (proposed := verified.proposals.get(passage.id)):
            kept.items.append(as_written(passage, proposed[0].kind, _KEPT_CONFIDENCE))
        elif faults:
            to_classify.append(passage)
        cause = shortened(stopped_reason or faults[0], 300).rstrip(".") if faults else ""
        message = f"The model's version of {passage.id} was refused: {cause}."
        if faults and (passage.speaker or stopped_reason):
            kept.findings.append(needs_person("unread", message, "Check what was meant.", passage.statement))
            continue
        if faults:
            kept.findings.append(warning("kept-as-written", message, "The author's words stand.", passage.statement))
        elif doubts := verified.doubts.get(passage.id):
            message = f"The model's version of {passage.id} stands, though {shortened(doubts[0], 400)}."
            kept.findings.append(warning("reading-doubted", message, "Compare the two.", passage.statement))
        kept.read.append(passage.id)
    return _joined([kept, _classified(request, to_classify)]) if to_classify else kept


def _unread(request: Request, chunk: list[Passage], cause: str) -> Extraction:
    first, last = chunk[0].statement, chunk[-1].statement
    span = f"characters {first.start} to {last.end} ({first.id} to {last.id})"
    hint = "This part was classified with no language model, in the author's words. Review it, or run again."
    unread = needs_person("unread", f"The model did not read {span}: {cause.rstrip('.')}.", hint, first, last.end)
    return _classified(request, chunk).model_copy(update={"findings": [unread]})
