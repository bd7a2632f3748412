"""A team's finished documents as demos of the drafter."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import dspy

from specbound.metrics.text.document import Document
from specbound.program.optimize.candidate import Candidate, Prompt, as_demo
from specbound.program.optimize.conversions import writing_row
from specbound.program.writing.outline import CLOSING
from specbound.signatures.errors import BudgetSpent, SpecboundError
from specbound.signatures.sections import Section


class _FinishedDocument(dspy.Adapter):
    """Answers the drafter from a finished document, in place of a model, and stops the writer at any other call."""

    def __init__(self, text: str) -> None:
        super().__init__()
        sections = Document(text).sections
        level = 2 if any(one.level == 2 for one in sections) else min((one.level for one in sections), default=0)
        self.sections = {one.title: text[one.body_start : one.end].strip() for one in sections if one.level == level}
        # Code writes the closing sections, so the drafter must not learn to.
        self.sections = {title: body for title, body in self.sections.items() if body and title not in CLOSING}
        self.sections = self.sections or {"Answer": text.strip()}

    def __call__(self, lm: Any, lm_kwargs: Any, signature: Any, demos: Any, inputs: dict[str, Any]) -> Any:
        if "write" not in inputs or inputs.get("attempt"):
            raise BudgetSpent("only the first draft is needed")
        titles = [task.title for task in inputs["write"] if task.title in self.sections]
        return [{"sections": [Section(title=title, text=self.sections[title]) for title in titles]}]


def with_finished_documents(candidate: Candidate, rows: Sequence[Any]) -> Candidate:
    """The writer itself makes each demo's inputs, so that they are shown as a real call's are. No model is called."""
    pipeline, prompts = candidate.pipeline(), dict(candidate.prompts)
    names = {id(predictor): name for name, predictor in pipeline.named_predictors()}
    for row in (writing_row(row) if "text" in row else row for row in rows):
        adapter, trace = _FinishedDocument(row["document"]), list[Any]()
        contract = {**row["contract"], "required_sections": list(adapter.sections)}
        # A document whose headings break the row's own contract makes no demo.
        with dspy.context(adapter=adapter, trace=trace), suppress(SpecboundError):
            pipeline.writer(request=row["request"], evidence=row["evidence"], contract=contract, track="FAST")
        for predictor, inputs, outputs in (call for call in trace if call[2].get("sections")):
            answered = [task for task in inputs["write"] if task.title in adapter.sections]
            name, demo = names[id(predictor)], as_demo(predictor.signature, {**inputs, **outputs, "write": answered})
            prompts[name] = Prompt(instructions=prompts[name].instructions, demos=[*prompts[name].demos, demo])
    return candidate.with_prompts(prompts)
