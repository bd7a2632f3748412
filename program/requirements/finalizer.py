"""From a rough request to validated requirements. Models propose; ids, spans, units and status come from code."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import dspy

from specbound.metrics.text.masking import mask, masked_findings, masked_in
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.program.context import model_decides, model_name, on_its_model, stage
from specbound.program.numbering import number_statements
from specbound.program.public_module import PublicModule
from specbound.program.reading.segmenting import segment
from specbound.program.requirements.answers import add_answer
from specbound.program.requirements.assembly import gathered
from specbound.program.requirements.conflicts.finder import NOT_JUDGED, ConflictFinder
from specbound.program.requirements.criteria import CriterionWriter, with_criteria
from specbound.program.requirements.extraction import Extractor
from specbound.program.requirements.intake import (
    as_answers,
    as_context,
    as_previous,
    questions_asked,
    refuse_unreadable,
)
from specbound.program.requirements.older_results import rekeyed, retired_questions
from specbound.program.requirements.overview import Summarizer, with_summary
from specbound.program.requirements.questions import possible_questions
from specbound.program.requirements.request import Request, statements_in_force
from specbound.program.requirements.reruns import carried_over, earlier_questions
from specbound.program.requirements.result import conclude
from specbound.program.spec.merging import merge_edits, newly_edited
from specbound.signatures.changes import Side
from specbound.signatures.extraction import Extraction
from specbound.signatures.items import Edit, Item
from specbound.signatures.requirements import Context, Finalized
from specbound.signatures.source import Source, as_source
from specbound.signatures.waiting import in_turn


class Finalizer(PublicModule):
    """Returns `finalized`, and the count of `repairs`. With no model configured, the classifier does the work.

    Each part may be a module of your own with the same call. It keeps nothing between calls, so one object serves
    many threads.
    """

    def __init__(
        self,
        extractor: dspy.Module | None = None,
        criteria: dspy.Module | None = None,
        summarizer: dspy.Module | None = None,
        conflicts: dspy.Module | None = None,
    ) -> None:
        super().__init__()
        self.extractor = extractor or Extractor()
        self.criteria = criteria or CriterionWriter()
        self.summarizer = summarizer or Summarizer()
        self.conflicts = conflicts or ConflictFinder()

    @on_its_model
    def forward(
        self,
        text: str | Source,
        context: Context | Mapping[str, Any] | str | None = None,
        answers: Mapping[str, Any] | str | None = None,
        previous: Finalized | Mapping[str, Any] | None = None,
        assume: bool = False,
        prefer: Side | None = None,
    ) -> dspy.Prediction:
        refuse_unreadable(text)
        previous, source = as_previous(previous), as_source(text)
        if not source.blocks:
            source = source.model_copy(update={"text": without_embedded_files(source.text)})
        context = previous.context if previous and context is None else as_context(context)
        request = _request(source, context, as_answers(answers, previous, source.text), previous)
        read = self.extractor(request=request)
        extraction = with_criteria(read.extraction, request, self.criteria)
        items, edits = _finished(request, extraction, prefer)
        independent: list[Callable[[], Any]] = [
            partial(with_summary, extraction, request, len(read.shown), self.summarizer),
            partial(self._conflicts, request, extraction, items, read.shown),
        ]
        extraction, found = in_turn(independent)
        extraction = extraction.model_copy(
            update={"conflicts": found.verdicts, "findings": [*extraction.findings, *found.findings]}
        )
        if any(one.verdict == "repeat" for one in found.verdicts):
            items, edits = _finished(request, extraction, prefer)
        finalized = conclude(request, extraction, items, found.skipped, assume)
        finalized.edits = edits
        return dspy.Prediction(finalized=finalized, repairs=read.repairs)

    def _conflicts(
        self, request: Request, extraction: Extraction, items: list[Item], shown: list[set[str]]
    ) -> dspy.Prediction:
        """Search only where no model has looked: in this run, or in the last one at what reads the same now."""
        previous, edited = request.previous, set[str]()
        known = [one for one in extraction.conflicts if one.verdict != "dismissed"]
        if previous:
            # The model reads the request, and so not what a person has made of it.
            by_hand = {id_ for item in items if item.by_hand for id_ in item.statements or [item.id]}
            shown, edited = [group - by_hand for group in shown], newly_edited(previous)
            known = [
                one for one in known if one in request.earlier.conflicts or by_hand.isdisjoint((one.first, one.second))
            ]
            was_compared = previous.status != "needs_human_review" and all(
                one.code != NOT_JUDGED for one in previous.skipped
            )
            if was_compared and request.earlier.read:
                shown.append({*request.earlier.read, *(item.id for item in previous.items)} - edited)
        # A run that needs a person anyway spends nothing more.
        with dspy.context(lm=None if extraction.has_errors else dspy.settings.lm):
            return self.conflicts(
                statements=statements_in_force(request, items, reworded=model_decides()),
                known=[one for one in known if edited.isdisjoint((one.first, one.second))],
                compared=shown,
            )


def _request(source: Source, context: Context, answers: dict[str, str], previous: Finalized | None) -> Request:
    """Mask the inputs, and cut the text and the answers into statements. No language model is called."""
    text, context, answers = mask((source.text, context, answers))
    with stage("segment"):
        number_statements(passages := segment(source.model_copy(update={"text": text})), previous)
    request, added = Request(text, text, passages, context, previous), []
    asked = possible_questions(passages) if answers else []
    earlier = [*retired_questions(questions_asked(previous), text), *earlier_questions(previous, passages)]
    questions = {question.id: question for question in [*earlier, *asked]}
    for id_, answer in rekeyed(answers, asked, previous).items():
        added += add_answer(request, id_, answer, questions.get(id_))
    number_statements(added, previous, taken=(passage.id for passage in passages))
    request.passages += added
    request.findings[:0] = [*source.findings, *masked_findings(request.source), *masked_in(context, "the context")]
    request.earlier = carried_over(previous, text, request.passages, model_name() if model_decides() else None)
    return request


def _finished(request: Request, extraction: Extraction, prefer: Side | None) -> tuple[list[Item], list[Edit]]:
    items = gathered(extraction, request.passages, request.previous)
    return merge_edits(items, [one.statement for one in request.passages], request.previous, prefer)
