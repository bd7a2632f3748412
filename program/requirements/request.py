"""The request as the stage works on it: numbered statements, answers, and what still holds of an earlier run."""

from dataclasses import dataclass, field
from functools import cached_property

from specbound.program.reading.passages import Passage
from specbound.program.requirements.assembly import items_by_statement
from specbound.program.requirements.classifying import classify
from specbound.signatures.extraction import Extraction
from specbound.signatures.items import Item, Kind, Statement
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Answer, Context, Finalized


@dataclass
class Request:
    """`source` is `text` followed by the answers. `earlier` is a model's work on the statements that are unchanged."""

    text: str
    source: str
    passages: list[Passage]
    context: Context
    previous: Finalized | None
    answers: list[Answer] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    earlier: Extraction = field(default_factory=Extraction)

    @cached_property
    def classified(self) -> Extraction:
        """What the classifier makes of it. A statement that gave an item before still does, unless it has moved."""
        headings = {one.id: one.heading for one in self.passages}
        before = self.previous.statements if self.previous else []
        asking = {one.id for one in before if one.kind != "background" and headings.get(one.id) == one.heading}
        return classify(self.passages, asking)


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
