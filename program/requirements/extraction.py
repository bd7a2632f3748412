"""A strong model reads the statements: one call for each chunk, and one repair of what code could not verify."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import dspy

from specbound.metrics.fidelity import title_faults
from specbound.metrics.repair import Settled, settle
from specbound.metrics.text.words import content_stems
from specbound.program.context import decides, has_model, model_name, side_by_side, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.findings import needs_person, shortened, warning
from specbound.program.reading.passages import Passage
from specbound.program.requirements.conversation import unfollowed_discussion
from specbound.program.requirements.overview import checked_summary, chunks
from specbound.program.requirements.questions import question_id
from specbound.program.requirements.request import Request, extracts
from specbound.program.requirements.rule_items import items_by_statement
from specbound.program.requirements.verification import NEAR, Verified, Verifier
from specbound.signatures.errors import CutOff, PromptTooLong
from specbound.signatures.prompts.requirements import ExtractRequirements, NumberedStatement, RepairRequirements
from specbound.signatures.report import Finding, Report
from specbound.signatures.requirements import Conflict, Context, Extraction, Item, Kind, Question

_SMALLEST_CHUNK = 1_500
_STRAY_SHARE = 0.05
_ASSUME_ABOVE = 0.6
_MOST_ASSUMPTIONS = 8


class _Part(NamedTuple):
    """What came of one chunk. `shown` holds the statements that the model saw side by side."""

    extraction: Extraction
    shown: list[set[str]]
    repairs: int


class Extractor(dspy.Module):
    """Returns `extraction`; `shown`, the groups of statements that the model saw together; and the count of `repairs`.

    Whatever the model skips, garbles or never reads is kept as the rules made it. `extract` and `repair` may be any
    modules with the signatures `ExtractRequirements` and `RepairRequirements`.
    """

    def __init__(self, extract: dspy.Module | None = None, repair: dspy.Module | None = None) -> None:
        super().__init__()
        self.extract = extract or BoundPredict(ExtractRequirements)
        self.repair = repair or BoundPredict(RepairRequirements)

    def forward(self, request: Request) -> dspy.Prediction:
        earlier, by_rule, done = request.earlier, items_by_statement(request.rule_items), set(request.earlier.read)
        readable = [passage for passage in request.passages if passage.is_readable]
        changed = [passage for passage in readable if passage.id not in done]
        if extracts():
            visible = [passage for passage in request.passages if passage.is_readable or passage.withdrawn]
            with stage("extract"):
                parts = side_by_side(partial(self._read, visible, by_rule, request.context), chunks(changed))
        else:
            items = [item for passage in changed for item in by_rule.get(passage.id, [])]
            findings = [*_foreign_text(changed, len(readable)), *unfollowed_discussion(changed)]
            parts = [_Part(Extraction(items=items, findings=findings), [], 0)]
        joined = _joined([earlier, *(part.extraction for part in parts)])
        if done or len(parts) > 1:
            # What was written of one part is no overview of the whole.
            joined.title, joined.summary = earlier.title or joined.title * (not done), earlier.summary
        joined.model = model_name() if extracts() or (has_model() and not done) else earlier.model
        shown = [group for part in parts for group in part.shown]
        return dspy.Prediction(extraction=joined, shown=shown, repairs=sum(part.repairs for part in parts))

    def _read(
        self, visible: list[Passage], by_rule: Mapping[str, list[Item]], context: Context, chunk: list[Passage]
    ) -> _Part:
        ids = [passage.id for passage in chunk]
        shown = _with_neighbours(visible, ids)
        verifier, replies = Verifier(shown, by_rule), list[dspy.Prediction]()
        can_halve = len(chunk) > 1 and sum(len(passage.text) for passage in chunk) > _SMALLEST_CHUNK

        def extract(_: Settled[Verified]) -> Verified:
            replies.append(reply := self.extract(**_inputs(shown, ids), context=context))
            return verifier.verify(reply["items"], ids, reply.background, list(_withdrawals(reply, shown)))

        def repair(settled: Settled[Verified]) -> Verified | None:
            latest = settled.trials[-1]
            if isinstance(latest.bad_reply, PromptTooLong) or (can_halve and isinstance(latest.bad_reply, CutOff)):
                return None
            first = latest.value or Verified(faults={id_: [] for id_ in ids})
            wanted = list(first.faults)
            with stage("repair"):
                inputs = _inputs(_with_neighbours(shown, wanted), wanted)
                reply = self.repair(**inputs, attempt=first.refused, findings=latest.report.findings)
            second = verifier.verify(reply["items"], wanted, reply.background, [])
            items = [*first.items, *(item for item in second.items if item not in first.items)]
            unsourced, findings = first.unsourced + second.unsourced, first.findings + second.findings
            return Verified(items, second.faults, second.refused, unsourced, findings, second.partial)

        settled = settle([("extract", extract), ("repair", repair)], Verified.report, badness=_statements_at_fault)
        repairs = sum(trial.step == "repair" for trial in settled.trials)
        if settled.best and settled.best.value:
            overview = _overview(replies[0], shown, context) if replies else Extraction()
            kept = _kept(settled.best.value, chunk, by_rule, settled.stopped_reason)
            return _Part(_joined([overview, kept]), [{passage.id for passage in shown}] * len(replies), repairs)
        bad = [trial.bad_reply for trial in settled.trials if trial.bad_reply]
        if can_halve and not settled.stopped_reason and isinstance(bad[0], PromptTooLong | CutOff):
            return self._read_halves(visible, by_rule, context, chunk)
        cause = settled.stopped_reason or "; ".join(dict.fromkeys(one.reason for one in bad))
        return _Part(_unread(chunk, by_rule, cause), [], repairs)

    def _read_halves(
        self, visible: list[Passage], by_rule: Mapping[str, list[Item]], context: Context, chunk: list[Passage]
    ) -> _Part:
        middle = len(chunk) // 2
        first = self._read(visible, by_rule, context, chunk[:middle])
        if first.extraction.read:
            second = self._read(visible, by_rule, context, chunk[middle:])
        else:
            second = _Part(_unread(chunk[middle:], by_rule, "a smaller part had failed too"), [], 0)
        joined = _joined([first.extraction, second.extraction]).model_copy(update={"summary": ""})
        return _Part(joined, first.shown + second.shown, first.repairs + second.repairs)


def _foreign_text(passages: list[Passage], of: int) -> list[Finding]:
    """A stray line in another language is kept as it is. More than that cannot be left unread."""
    foreign = [passage.statement for passage in passages if passage.foreign]
    if len(foreign) <= of * _STRAY_SHARE:
        return []
    message = (
        f"{len(foreign)} of {of} statements are not in English, which is all that the embedded models read. "
        "Name a stronger model with --model."
    )
    return [
        needs_person(
            "not-checked", message, "The items are the author's words, unchecked.", foreign[0], foreign[-1].end
        )
    ]


def _statements_at_fault(report: Report) -> tuple[int]:
    return (len({finding.requirement for finding in report.errors}),)


def _with_neighbours(passages: list[Passage], ids: Sequence[str]) -> list[Passage]:
    wanted = set(ids)
    near = {at + step for at, one in enumerate(passages) if one.id in wanted for step in range(-NEAR, NEAR + 1)}
    return [passage for at, passage in enumerate(passages) if at in near]


def _inputs(shown: list[Passage], ids: Sequence[str]) -> dict[str, list[NumberedStatement]]:
    wanted = set(ids)
    return {
        "statements": _numbered([passage for passage in shown if passage.id in wanted]),
        "surrounding": _numbered([passage for passage in shown if passage.id not in wanted]),
    }


def _numbered(passages: list[Passage]) -> list[NumberedStatement]:
    headings = [passage.statement.heading for passage in passages]
    return [
        NumberedStatement(
            id=one.id,
            text=one.text,
            heading=shortened(heading, 300) * (heading != above),
            speaker=one.speaker,
            out_of_scope=one.kind == "non_goal",
            withdrawn=one.withdrawn,
        )
        for one, heading, above in zip(passages, headings, ["", *headings], strict=False)
    ]


def _joined(parts: list[Extraction]) -> Extraction:
    """Lists are joined, and of each text the first is kept."""
    joined = Extraction()
    for part in parts:
        for name, value in part:
            own = getattr(joined, name)
            setattr(
                joined,
                name,
                own + value if isinstance(own, list) else own | value if isinstance(own, dict) else own or value,
            )
    return joined


def _withdrawals(reply: dspy.Prediction, shown: list[Passage]) -> dict[str, str]:
    """Only a later statement takes one back, and never a requirement that the author has numbered."""
    places = {passage.id: at for at, passage in enumerate(shown) if passage.is_readable and not passage.is_one_item}
    return {
        one.statement: one.by
        for one in reply.withdrawn
        if places.get(one.statement, len(shown)) < places.get(one.by, 0)
    }


def _overview(reply: dspy.Prediction, shown: list[Passage], context: Context) -> Extraction:
    """The parts of a reply that are not items, as far as the text bears them out."""
    said = [*context.existing_systems, context.user_persona, context.notes]
    source = " ".join([*said, *dict.fromkeys(text for one in shown for text in (one.statement.heading, one.text))])
    stems, places = content_stems(source), {passage.id: at for at, passage in enumerate(shown)}
    title = " ".join(reply.title.split())
    overview = Extraction(
        title="" if title_faults(title, source) else title,
        summary=checked_summary(reply.summary, source),
        stakeholders=[shortened(role, 60) for role in reply.stakeholders if content_stems(role) & stems],
        withdrawn=_withdrawals(reply, shown),
    )
    for one in reply.conflicts:
        if one.first != one.second and {one.first, one.second} <= places.keys():
            first, second = sorted((one.first, one.second), key=places.__getitem__)
            said_of = {"reason": shortened(one.reason, 400), "recommendation": shortened(one.recommendation, 400)}
            overview.conflicts.append(Conflict(first=first, second=second, verdict="certain", **said_of))
    for asked in reply.questions:
        text = shortened(asked.question, 400)
        if text.endswith(("?", "？", "؟")) or (" " in text and "?" in text):
            overview.questions.append(
                Question(
                    id=question_id(text),
                    question=text,
                    severity=asked.severity,
                    default=shortened(asked.default, 300).rstrip(".") or None,
                    statements=[id_ for id_ in asked.statements if id_ in places],
                    subject=text,
                )
            )
    for guess in reply.assumptions[:_MOST_ASSUMPTIONS]:
        text, reason = shortened(guess.text, 300).rstrip("."), shortened(guess.reason, 300).rstrip(".")
        if len(content_stems(text)) > 1 and _ASSUME_ABOVE < guess.confidence <= 1 and reason:
            overview.assumptions.append(f"{text} (reason: {reason}).")
        elif len(content_stems(text)) > 1:
            overview.questions.append(_proposal("Is this right", text, reason))
    return overview


def _proposal(asks: str, text: str, context: str, kind: Kind | None = None) -> Question:
    question = f'{asks}: "{text}"?'
    return Question(
        id=question_id(text), question=question, context=context, subject=question, proposal=text, kind=kind
    )


def _kept(
    verified: Verified, chunk: list[Passage], by_rule: Mapping[str, list[Item]], stopped_reason: str | None
) -> Extraction:
    passages = {passage.id: passage for passage in chunk}
    kept = Extraction(findings=verified.findings)
    for item in verified.items:
        main, ruled = passages.get(item.statements[0]), by_rule.get(item.statements[0], [])
        if main and main.is_one_item and ruled:
            # The author's own requirement stays one item, in their words.
            item = ruled[0].model_copy(update={"kind": item.kind, "criteria": item.criteria})
        elif not decides("file") and len({one.kind for one in ruled}) == 1:
            item = item.model_copy(update={"kind": ruled[0].kind})
        kept.items.append(item)
    kept.items += [item for item in verified.partial if not passages[item.statements[0]].is_one_item]
    for id_, faults in verified.faults.items():
        passage = passages[id_]
        kept.items += by_rule.get(id_, [])
        message = (
            f"The model's version of {id_} was refused: {shortened(stopped_reason or faults[0], 300).rstrip('.')}."
        )
        if passage.speaker or stopped_reason:
            kept.findings.append(needs_person("unread", message, "Check what was meant.", passages.pop(id_).statement))
        else:
            kept.findings.append(warning("kept-as-written", message, "The author's words stand.", passage.statement))
    kept.read = list(passages)
    why = "The model proposed it, and the request does not say so. It is not a requirement unless you confirm it."
    for one in verified.unsourced:
        if len(content_stems(one.text)) > 1 or one.text[:1].isupper():
            asks = "Should this be left out" if one.kind == "non_goal" else "Is this wanted"
            kept.questions.append(_proposal(asks, shortened(one.text).rstrip("."), why, one.kind))
    return kept


def _unread(chunk: list[Passage], by_rule: Mapping[str, list[Item]], cause: str) -> Extraction:
    first, last = chunk[0].statement, chunk[-1].statement
    span = f"characters {first.start} to {last.end} ({first.id} to {last.id})"
    hint = "Rules filed this part in the author's words. Review it, or run again."
    return Extraction(
        items=[item for passage in chunk for item in by_rule.get(passage.id, [])],
        findings=[
            needs_person("unread", f"The model did not read {span}: {cause.rstrip('.')}.", hint, first, last.end)
        ],
    )
