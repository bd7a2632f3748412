"""From a rough request to validated requirements. Models propose; ids, spans, units and status come from here."""

from collections.abc import Mapping, Sequence
from typing import Any

import dspy

from specbound.program.context import stage
from specbound.program.requirements.answers import with_answers
from specbound.program.requirements.baseline import Baseline, by_rules
from specbound.program.requirements.conflicts import ConflictFinder
from specbound.program.requirements.extraction import Extractor
from specbound.program.requirements.filing import Filed, Filer, file_by_rules
from specbound.program.requirements.identity import number_statements
from specbound.program.requirements.intake import (
    as_answers,
    as_context,
    as_previous,
    questions_asked,
    refuse_unreadable,
)
from specbound.program.requirements.ledger import Passage, Reading, warning
from specbound.program.requirements.outcome import Case, conclude
from specbound.program.requirements.overview import own_title
from specbound.program.requirements.questions import (
    find_doubts,
)
from specbound.program.requirements.segmenting import segment
from specbound.program.requirements.wording import Wording
from specbound.program.runtime.job import current_job
from specbound.signatures.requirements import Context, Finalized, Kind
from specbound.signatures.source import Source, as_source


class Finalizer(dspy.Module):
    """Returns `finalized`. It keeps nothing between calls, so one object serves many threads."""

    def __init__(self) -> None:
        super().__init__()
        self.filer = Filer()
        self.extractor = Extractor()
        self.wording = Wording()
        self.conflicts = ConflictFinder()

    def forward(
        self,
        text: str | Source,
        context: Context | Mapping[str, Any] | str | None = None,
        answers: Mapping[str, Any] | None = None,
        previous: Finalized | Mapping[str, Any] | None = None,
        assume: bool = False,
    ) -> dspy.Prediction:
        source = as_source(text)
        refuse_unreadable(text := source.text)
        previous = as_previous(previous)
        case = Case(text, as_context(context), as_answers(answers, previous), previous, assume)
        with stage("segment"):
            case.passages = segment(source)
            number_statements(case.passages, previous.statements if previous else [])
        baselines = self._baselines(case, case.passages)
        if case.answers:
            baselines |= self._baselines(case, _add_answers(case, baselines))
        case.reading.add(self._read(case, baselines))
        _file_statements(case, baselines)
        self._find_conflicts(case)
        return dspy.Prediction(finalized=conclude(case))

    def _baselines(self, case: Case, passages: list[Passage]) -> dict[str, Baseline]:
        def file(statements: Sequence[tuple[str, str]]) -> list[Filed]:
            if _extracts() and current_job().by_model("file"):
                # The model files as it extracts, so this only checks it, and needs no encoder.
                return file_by_rules(statements, None)
            result = self.filer(statements=statements)
            case.note(result.skipped, result.stopped_reason)
            return list(result.filed)

        return by_rules(passages, file)

    def _read(self, case: Case, baselines: dict[str, Baseline]) -> Reading:
        job = current_job()
        items = [item for baseline in baselines.values() for item in baseline.items]
        if job.lm is None:
            return Reading(items=items)
        if not _extracts():
            result = self.wording(passages=case.passages, items=items, needs_title=not own_title(case.passages))
        else:
            readable = [passage for passage in case.passages if passage.is_readable]
            context = case.context.model_dump_json(exclude_defaults=True).removeprefix("{}")
            result = self.extractor(passages=readable, baselines=baselines, context=context)
            for item in [] if job.by_model("file") else result.reading.items:
                if len(ruled := {one.kind for one in baselines[item.statements[0]].items}) == 1:
                    item.kind = ruled.pop()
        reading: Reading = result.reading
        return reading

    def _find_conflicts(self, case: Case) -> None:
        """Judge the statements, not the items: a model's wording must not make or hide a contradiction."""
        used = {item.statements[0] for item in case.reading.items}
        statements = [
            passage.statement.model_copy(update={"text": passage.text, "heading": passage.section})
            for passage in case.passages
            if passage.id in used or passage.statement.kind != "background"
        ]
        result = self.conflicts(statements=statements)
        case.conflicts = list(result.conflicts)
        by_id = {statement.id: statement for statement in statements}
        for one in result.dismissed:
            message = f"Rules saw a conflict of {one.first} with {one.second}, and the model did not. {one.explanation}"
            case.reading.findings.append(warning("conflict-dismissed", message, "Read both.", by_id[one.second]))
        case.note(result.skipped, result.stopped_reason)


def _extracts() -> bool:
    job = current_job()
    return job.lm is not None and job.profile.name == "strong"


def _add_answers(case: Case, baselines: dict[str, Baseline]) -> list[Passage]:
    doubts = find_doubts(case.passages, [item for baseline in baselines.values() for item in baseline.items])
    asked = {question.id: question.question for question in doubts.questions} | questions_asked(case.previous)
    answered = with_answers(case.text, case.answers, asked, doubts)
    case.source, case.records = answered.source, answered.records
    taken = {passage.id for passage in case.passages}
    number_statements(answered.passages, case.previous.statements if case.previous else [], taken)
    case.passages = [*case.passages, *answered.passages]
    return answered.passages


def _file_statements(case: Case, baselines: dict[str, Baseline]) -> None:
    """A statement has the kind of its items. One that only lends them a word or a lead-in stays background."""
    kinds: dict[str, list[Kind]] = {}
    for item in case.reading.items:
        for id_ in item.statements:
            if id_ == item.statements[0] or (id_ in baselines and baselines[id_].items):
                kinds.setdefault(id_, []).append(item.kind)
    for passage in case.passages:
        if own := kinds.get(passage.id):
            passage.statement.kind = baselines[passage.id].kind if baselines[passage.id].kind in own else own[0]
