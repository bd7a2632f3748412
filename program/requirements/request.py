"""The request as the stage works on it: numbered statements, answers, and what still holds of an earlier run."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from specbound.metrics.text.masking import mask, masked_findings, masked_in
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.program.context import decides, model_name, stage
from specbound.program.reading.passages import Passage
from specbound.program.reading.segmenting import segment
from specbound.program.requirements.answers import with_answers
from specbound.program.requirements.assembly import items_by_statement
from specbound.program.requirements.classifying import classify
from specbound.program.requirements.ids import numbered_statements
from specbound.program.requirements.intake import (
    as_answers,
    as_context,
    as_previous,
    questions_asked,
    refuse_unreadable,
)
from specbound.program.requirements.older_results import rekeyed, retired_questions
from specbound.program.requirements.questions import possible_questions
from specbound.program.requirements.reruns import carried_over, earlier_questions
from specbound.signatures.extraction import Extraction
from specbound.signatures.items import Item, Kind, Statement
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Answer, Context, Finalized
from specbound.signatures.source import Source, as_source


@dataclass(frozen=True)
class Request:
    """`source` is `text` followed by the answers. `earlier` is a model's work on the statements that are unchanged."""

    text: str
    source: str
    passages: list[Passage]
    context: Context
    answers: list[Answer]
    findings: list[Finding]
    previous: Finalized | None
    earlier: Extraction

    @cached_property
    def classified(self) -> Extraction:
        """What the classifier makes of it. A statement that gave an item before still does, unless it has moved."""
        headings = {one.id: one.statement.heading for one in self.passages}
        before = self.previous.statements if self.previous else []
        asking = {one.id for one in before if one.kind != "background" and headings.get(one.id) == one.heading}
        return classify(self.passages, asking)


def extracts() -> bool:
    """Whether the model is trusted to make the items. A smaller one copies lines and loses their ids."""
    return decides("extract")


def segmented_request(
    text: str | Source,
    context: Context | Mapping[str, Any] | str | None = None,
    answers: Mapping[str, Any] | str | None = None,
    previous: Finalized | Mapping[str, Any] | None = None,
) -> Request:
    """Check the arguments, and cut the text into statements. No language model is called."""
    refuse_unreadable(text)
    previous, document = as_previous(previous), as_source(text)
    if not document.blocks:
        document = document.model_copy(update={"text": without_embedded_files(document.text)})
    context = previous.context if previous and context is None else as_context(context)
    text, context, given = mask((document.text, context, as_answers(answers, previous, document.text)))
    with stage("segment"):
        passages = numbered_statements(segment(document.model_copy(update={"text": text})), previous)
    asked = possible_questions(passages) if given else []
    earlier = [*retired_questions(questions_asked(previous), text), *earlier_questions(previous, passages)]
    questions = {question.id: question for question in [*earlier, *asked]}
    answered = with_answers(text, rekeyed(given, asked, previous), questions, is_read=extracts())
    added = numbered_statements(answered.passages, previous, taken=(passage.id for passage in passages))
    passages = [*passages, *added]
    return Request(
        text=text,
        source=answered.source,
        passages=passages,
        context=context,
        answers=answered.records,
        findings=[
            *document.findings,
            *masked_findings(answered.source),
            *masked_in(context, "the context"),
            *answered.findings,
        ],
        previous=previous,
        earlier=carried_over(previous, passages, model_name() if extracts() else None),
    )


def statements_in_force(request: Request, items: list[Item], *, reworded: bool = False) -> list[Statement]:
    """The statements behind the items, in the author's words unless they are wanted as `reworded` in the items.

    Speech says too little alone, and what a person has edited outranks the request, so for those the items speak.
    """
    edits = request.previous.edits if request.previous else []
    passages, by_statement = {one.id: one for one in request.passages}, items_by_statement(items)
    lead_ins = {one.lead_in.id for one in request.passages if one.lead_in}
    for item in [] if reworded else items:
        by_statement |= {id_: [item] for id_ in item.statements if id_ not in by_statement and id_ not in lead_ins}
    statements = []
    cut = {id_ for edit in edits if edit.before and not edit.after for id_ in edit.before.statements}
    for id_, own in by_statement.items():
        passage, words = passages.get(id_), " ".join(item.text for item in own)
        kind: Kind = next((item.kind for item in own if item.kind != "non_goal"), "non_goal")
        if passage is None:
            statements.append(Statement(id=id_, start=0, end=0, text=words, kind=kind))
        else:
            is_edited = id_ in cut or any(item.by_hand for item in own)
            text = words if reworded or passage.speaker or is_edited else passage.text
            heading = "" if passage.lead_in else passage.section
            statements.append(passage.statement.model_copy(update={"text": text, "kind": kind, "heading": heading}))
    return sorted(statements, key=lambda one: one.start)
