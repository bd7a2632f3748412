"""Makes items of statements. A strong model does so with one call and one repair for each part."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

import dspy

from specbound.metrics.repair import RepairHistory, repair_loop
from specbound.program.context import has_model, model_decides, model_name, side_by_side, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.passages import Passage, needs_person, shortened
from specbound.program.requirements.classifying import as_written, beyond_the_classifier
from specbound.program.requirements.prompt_inputs import (
    chunks,
    fits_one_call,
    guesses_in,
    inputs_for,
    with_nearest,
    with_neighbours,
)
from specbound.program.requirements.proposals import overview_in
from specbound.program.requirements.request import Request
from specbound.program.requirements.reruns import digest
from specbound.program.requirements.verification import Reading, Verifier, is_declared, report_on
from specbound.signatures.errors import CutOff, PromptTooLong
from specbound.signatures.extraction import Extraction
from specbound.signatures.prompts.requirements import ExtractRequirements, NumberedStatement, RepairRequirements

_SMALLEST_CHUNK = 1_500
_FEW = 10  # Statements.
_KEPT_CONFIDENCE = 0.5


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
        reader = _ChunkReader(self, request)
        if model_decides():
            is_due = any(one.is_readable or not (done or one.role == "heading") for one in changed)
            read = partial(reader.read, sees_all=fits_one_call(request.passages))
            with stage("extract"):
                parts = side_by_side(read, chunks(changed) if is_due else [])
        else:
            with stage("classify"):
                parts = [_classified(request, changed)]
            parts[0].findings += beyond_the_classifier(request.passages, done)
        joined = _with_earlier(request, parts, changed)
        joined.model = model_name() if model_decides() or (has_model() and not done) else earlier.model
        joined.digests = {one.id: digest(one) for one in request.passages}
        return dspy.Prediction(extraction=joined, shown=reader.shown, repairs=sum(reader.repairs))


class _ChunkReader:
    """Has the model read the chunks of one request, and notes what it was `shown` and the `repairs` of each."""

    def __init__(self, calls: Extractor, request: Request) -> None:
        self.calls, self.request = calls, request
        self.shown: list[set[str]] = []
        self.repairs: list[int] = []

    def read(self, chunk: list[Passage], sees_all: bool = False) -> Extraction:
        request, ids = self.request, dict.fromkeys(passage.id for passage in chunk)
        is_edit = bool(request.earlier.read) and len(chunk) <= _FEW and not any(one.is_answer for one in chunk)
        if is_edit and len(request.passages) > 3 * _FEW:
            shown, compared = with_nearest(request.passages, ids), {*ids, *request.earlier.read}
        else:
            shown = request.passages if sees_all else with_neighbours(request.passages, ids)
            compared = {passage.id for passage in shown}
        verifier, replies = Verifier(shown, request.context.text), list[dspy.Prediction]()
        can_shrink = sum(len(passage.text) for passage in shown) > _SMALLEST_CHUNK and (len(chunk) > 1 or sees_all)

        def extract(history: RepairHistory[dict[str, Reading]]) -> dict[str, Reading]:
            inputs = inputs_for(shown, ids)
            inputs["surrounding"] += guesses_in(request.earlier, {one.id for one in request.answers})
            for failed in (one for trial in history.trials for one in trial.report.findings):
                note = f"Your last reply was not used: {failed.message}. {failed.hint}"
                inputs["surrounding"].append(NumberedStatement(id=failed.code, text=note, form="note"))
            replies.append(reply := self.calls.extract(**inputs, context=request.context))
            return verifier.verify(reply["items"], ids, {*reply.background, *_withdrawals(reply, shown)})

        def repair(history: RepairHistory[dict[str, Reading]]) -> dict[str, Reading] | None:
            [first] = history.trials
            if isinstance(first.bad_reply, PromptTooLong) or (can_shrink and isinstance(first.bad_reply, CutOff)):
                return None
            with stage("repair"):
                if first.value is None:
                    # Only a whole reply has conflicts and questions, so an unreadable one is asked for again in full.
                    return extract(history)
                wanted = {id_: one for id_, one in first.value.items() if one.faults or one.doubts}
                attempt = [proposal for one in wanted.values() for proposal in one.proposals]
                reply = self.calls.repair(**inputs_for(shown, wanted), attempt=attempt, findings=first.report.findings)
            second = verifier.verify(reply["items"], wanted, reply.background)
            for id_, one in second.items():
                one.proposals = one.proposals or wanted[id_].proposals
            return first.value | second

        history = repair_loop([("extract", extract), ("repair", repair)], report_on, badness=lambda _: (0,))
        bad = [trial.bad_reply for trial in history.trials if trial.bad_reply]
        self.repairs.append(len(history.trials[1:]))
        if history.best and history.best.value:
            self.shown.append(compared)
            overview = overview_in(replies[-1], verifier.unsourced, shown, request.context.text)
            overview.withdrawn = _withdrawals(replies[-1], shown)
            return _joined([overview, _kept(history.best.value, request, chunk, history.stopped_reason)])
        if can_shrink and not history.stopped_reason and isinstance(bad[0], PromptTooLong | CutOff):
            return self._read_halves(chunk)
        return _unread(request, chunk, history.stopped_reason or "; ".join(dict.fromkeys(one.reason for one in bad)))

    def _read_halves(self, chunk: list[Passage]) -> Extraction:
        middle = (len(chunk) + 1) // 2
        first, rest = self.read(chunk[:middle]), chunk[middle:]
        if not rest:
            return first
        second = self.read(rest) if first.read else _unread(self.request, rest, "a smaller part had failed too")
        return _joined([first, second]).model_copy(update={"summary": ""})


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


def _kept(
    readings: dict[str, Reading], request: Request, chunk: list[Passage], stopped_reason: str | None
) -> Extraction:
    """Where the model's version has a fault still, the author's words stand."""
    kept, to_classify = Extraction(), []
    used = {id_ for one in readings.values() if not one.faults for item in one.items for id_ in item.statements}
    for passage in chunk:
        reading, version = readings[passage.id], f"The model's version of {passage.id}"
        kept.findings += reading.findings
        if reading.faults and reading.proposals:
            kept.items.append(as_written(passage, reading.proposals[0].kind, _KEPT_CONFIDENCE))
        elif reading.faults or (is_declared(passage) and passage.id not in used):
            to_classify.append(passage)
        else:
            kept.items += reading.items
        if reading.faults:
            message = f"{version} was refused: {shortened(stopped_reason or reading.faults[0], 300).rstrip('.')}."
            if passage.speaker or stopped_reason:
                kept.findings.append(needs_person("unread", message, "Check what was meant.", [passage]))
                continue
            kept.findings.append(passage.finding("kept-as-written", message, "The author's words stand."))
        elif reading.doubts:
            message = f"{version} stands, though {shortened(reading.doubts[0], 400)}."
            kept.findings.append(passage.finding("reading-doubted", message, "Compare the two."))
        kept.read.append(passage.id)
    return _joined([kept, _classified(request, to_classify)])


def _unread(request: Request, chunk: list[Passage], cause: str) -> Extraction:
    span = f"characters {chunk[0].start} to {chunk[-1].end} ({chunk[0].id} to {chunk[-1].id})"
    hint = "This part was classified with no language model, in the author's words. Review it, or run again."
    unread = needs_person("unread", f"The model did not read {span}: {cause.rstrip('.')}.", hint, chunk)
    return _classified(request, chunk).model_copy(update={"findings": [unread]})
