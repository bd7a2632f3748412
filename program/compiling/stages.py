"""The parts of the pipeline that can be compiled: how each runs on a labelled row, and how it is scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from specbound.metrics.fidelity import criterion_faults
from specbound.metrics.text.words import WORD
from specbound.metrics.writing_labels import score_section, score_writing
from specbound.program.compiling import rows, scores
from specbound.program.compiling.rows import Row
from specbound.program.compiling.scores import Score
from specbound.program.compiling.tuning import Demo
from specbound.program.pipeline import Pipeline
from specbound.program.profile import Decision
from specbound.program.requirements.filing import file_by_rules
from specbound.program.requirements.pronouns import pronouns
from specbound.program.requirements.splitting import may_be_compound, opening_of
from specbound.program.runtime.job import current_job
from specbound.program.writing.asking import Round
from specbound.program.writing.brief import Brief
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import as_evidence
from specbound.signatures.requirements import Finalized, Statement
from specbound.signatures.written import Written

WHOLE = "all"
# The least score of a long job whose calls may become demos. A short job must be wholly right.
_GOOD = 0.75
_SHARE_OF_THE_DESIGN = 0.4


@dataclass(frozen=True)
class Step:
    """One call of a predictor. `outputs` is None after an unusable reply."""

    predictor: str
    inputs: dict[str, Any]
    outputs: dict[str, Any] | None


@dataclass(frozen=True)
class Outcome:
    """`sound` holds the calls that are fit to be demos: right the first time, and used as they came."""

    score: Score
    sound: Sequence[Step] = ()


@dataclass(frozen=True)
class Stage:
    """`play` runs a row, while the list that it is given fills with the calls. `demos` come from a row's labels."""

    name: str
    dataset: str
    shape: type[rows.Labelled]
    play: Callable[[Pipeline, Row, list[Step]], Outcome]
    demos: Callable[[Row], dict[str, Demo]] = lambda row: {}
    decision: Decision | None = None
    small_only: bool = False


def _if_right(score: Score, steps: Sequence[Step], least: float = 1) -> Outcome:
    return Outcome(score, steps if score.value >= least and all(step.outputs for step in steps) else ())


def _wording(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    worded = pipeline.finalizer.wording.reworder(sentence=row["sentence"], before=row["before"])
    return _if_right(scores.of_wording(worded["items"], worded.faults, row), [] if worded.faults else steps)


def _wording_demos(row: Row) -> dict[str, Demo]:
    sentence, items = row["sentence"], [item["text"] for item in row["items"]]
    if len(items) < 2 or pronouns(sentence) or opening_of(sentence)[0] or not may_be_compound(sentence):
        return {}
    return {"finalizer.wording.reworder.divide": {"sentence": sentence, "items": items}}


def _criteria(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    test = pipeline.finalizer.wording.criteria(requirement=row["requirement"])
    return _if_right(scores.of_criterion([test.given, test.when, test.then], test.faults, row), steps)


def _criteria_demos(row: Row) -> dict[str, Demo]:
    parts = [row["given"], row["when"], row["then"]]
    refusals = criterion_faults("Given {}, when {}, then {}.".format(*parts), row["requirement"])
    if not all(parts) or scores.of_criterion(parts, refusals, row).value < 1:
        return {}
    return {"finalizer.wording.criteria.write": {name: row[name] for name in ("requirement", "given", "when", "then")}}


def _section_brief(row: Row) -> tuple[Brief, list[int]]:
    """Code chooses a section's passages before the model words them, so the labels stand in for that choice."""
    numbers = sorted({cited["source"] for cited in row["passage"]})
    return Brief(row["goal"], Contract(), as_evidence(row["evidence"])), numbers


def _section(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    brief, numbers = _section_brief(row)
    written = pipeline.writer.steps.sections(turn=Round(brief, {}, [], 0), title=row["section"], numbers=numbers)
    scored = score_section(written.passage, row)
    # A second call means that part of the first reply was refused.
    return _if_right(Score(scored.score, scored.feedback), steps if len(steps) == 1 else [], _GOOD)


def _section_demos(row: Row) -> dict[str, Demo]:
    brief, numbers = _section_brief(row)
    if score_section([(cited["source"], cited["sentence"]) for cited in row["passage"]], row).score < _GOOD:
        return {}
    evidence = "\n".join(f"[{number}] {brief.passages[number]}" for number in numbers)
    demo = {"pack": brief.pack, "section": row["section"], "evidence": evidence, "passage": row["passage"]}
    return {"writer.steps.sections.word": demo}


def _decided(chosen: object, wanted: object, steps: list[Step], why: str = "", unanswered: bool = False) -> Outcome:
    """Rules stand in for a model that gives no answer. Their answer must not count as the model's."""
    if unanswered or not all(step.outputs for step in steps):
        return Outcome(Score(0, "The reply held no answer that could be used."))
    return _if_right(scores.of_choice(chosen, wanted, why), steps)


def _file(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    filed = pipeline.finalizer.filer(statements=[(row["text"], "")])
    return _decided(filed.filed[0].kind, row["kind"], steps, unanswered=bool(filed.skipped))


def _file_demos(row: Row) -> dict[str, Demo]:
    statement = {"number": 1, "text": row["text"], "heading": ""}
    return {"finalizer.filer.file": {"statements": [statement], "kinds": [{"number": 1, "kind": row["kind"]}]}}


def _conflict(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    texts = [row["first"], row["second"]]
    kinds = [filed.kind for filed in file_by_rules([(text, "") for text in texts], None)]
    statements = [
        Statement(
            id=f"S{number}", start=0, end=len(text), text=text, kind="functional" if kind == "background" else kind
        )
        for number, (text, kind) in enumerate(zip(texts, kinds, strict=True), 1)
    ]
    found = pipeline.finalizer.conflicts(statements=statements)
    said = ("no conflict", "a conflict")
    return _decided(said[bool(found.conflicts)], said[row["conflict"]], steps, row["why"], bool(found.skipped))


def _conflict_demos(row: Row) -> dict[str, Demo]:
    pair = {"number": 1, "first": row["first"], "second": row["second"]}
    advice = "Keep one of the two, or say when each applies." if row["conflict"] else ""
    verdict = {"number": 1, "reason": row["why"], "conflict": row["conflict"], "recommendation": advice}
    return {"finalizer.conflicts.judge": {"pairs": [pair], "verdicts": [verdict]}} if row["why"] else {}


def _route(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    return _decided(pipeline.writer.architect.router(request=row["request"]).request_type, row["request_type"], steps)


def _finalize(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    return _finalized(pipeline.finalizer(text=row["text"]).finalized, row, steps)


def _finalized(finalized: Finalized, row: Row, steps: Sequence[Step]) -> Outcome:
    repairs = sum(step.predictor.endswith(".repair") for step in steps)
    score = scores.of_requirements(finalized, row, repairs)
    if current_job().profile.name == "small":
        steps = [step for step in steps if _reached_requirements(step, finalized)]
    return _if_right(score, [] if repairs else steps, _GOOD)


def _write(pipeline: Pipeline, row: Row, steps: list[Step], *, council: bool) -> Outcome:
    given = {"contract": as_contract(row["contract"]), "evidence": as_evidence(row["evidence"])}
    written = pipeline.writer(request=row["request"], council=council, **given).written
    scored = score_writing(written, row)
    return _written(written, Score(scored.score, scored.feedback), steps)


def _written(written: Written, score: Score, steps: Sequence[Step]) -> Outcome:
    if current_job().profile.name == "small":
        said = _words(f"{written.draft} {written.provenance.council}")
        steps = [step for step in steps if _is_among(step.outputs, said)]
    return _if_right(score, steps if written.verdict == "PASS" and len(written.attempts) == 1 else [], _GOOD)


def _whole(pipeline: Pipeline, row: Row, steps: list[Step]) -> Outcome:
    run = pipeline(text=row["text"]).run
    early = _finalized(run.finalized, row, [step for step in steps if step.predictor.startswith("finalizer.")])
    if row["status"] == ["needs_clarification"] or (run.written is None and run.finalized.status in row["status"]):
        return early
    late = Outcome(Score(0, "No design was written."))
    if run.written:
        writing = [step for step in steps if step.predictor.startswith("writer.")]
        late = _written(run.written, scores.of_design(run.written, row), writing)
    value = (1 - _SHARE_OF_THE_DESIGN) * early.score.value + _SHARE_OF_THE_DESIGN * late.score.value
    told = f"Requirements: {early.score.feedback}\nDesign: {late.score.feedback}"
    return Outcome(Score(value, told), [*early.sound, *late.sound])


def _reached_requirements(step: Step, finalized: Finalized) -> bool:
    """Code refuses a small model's replies one by one, and the run can still score well."""
    found, outputs = finalized.requirements, step.outputs
    if found is None or not outputs:
        return False
    if "noun" in outputs:
        resolved = [finding.message for finding in finalized.findings if finding.code == "pronoun-resolved"]
        return _is_among(outputs, _words(" ".join(resolved)))
    if "items" in outputs:
        items = [_words(item.description) for item in found.functional_requirements]
        items += [_words(item.description) for item in found.non_functional_requirements]
        parts = [_words(part) for part in outputs["items"]]
        return len(set(parts)) > 1 and all(any(item.endswith(part) for item in items) for part in parts)
    if "title" in outputs:
        return _is_among(outputs, _words(found.title))
    tests = [_words(one.description) for one in found.acceptance_criteria]
    return "then" in outputs and _words("given {given} when {when} then {then}".format(**outputs)) in tests


def _is_among(outputs: Any, words: str) -> bool:
    texts = [_words(text) for text in texts_in(outputs)]
    return bool(texts) and all(text.strip() and text in words for text in texts)


def _words(text: str) -> str:
    return f" {' '.join(WORD.findall(text.casefold()))} "


def texts_in(value: Any) -> Iterator[str]:
    """Every string in plain JSON data, keys aside."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts_in(part)


STAGES = {
    stage.name: stage
    for stage in (
        Stage(WHOLE, "requests", rows.RequestRow, _whole),
        Stage("finalize", "requests", rows.RequestRow, _finalize),
        Stage("write", "writing", rows.WritingRow, partial(_write, council=False)),
        Stage("council", "writing", rows.WritingRow, partial(_write, council=True)),
        Stage("wording", "wording", rows.WordingRow, _wording, _wording_demos, small_only=True),
        Stage("criteria", "criteria", rows.CriterionRow, _criteria, _criteria_demos, small_only=True),
        Stage("section", "sections", rows.SectionRow, _section, _section_demos, small_only=True),
        Stage("file", "statements", rows.StatementRow, _file, _file_demos, decision="file"),
        Stage("conflict", "pairs", rows.PairRow, _conflict, _conflict_demos, decision="conflict"),
        Stage("route", "routing", rows.RoutingRow, _route, decision="route"),
    )
}


def stage_named(name: str | None) -> Stage:
    """None is the whole program."""
    if stage := STAGES.get(WHOLE if name is None else str(name).strip().lower()):
        return stage
    raise SpecboundError(f"There is no stage {name!r}. Use one of: {', '.join(STAGES)}.")
