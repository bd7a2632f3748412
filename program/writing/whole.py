"""Drafting for a model that can write many sections in one call."""

import json
import re
from collections.abc import Sequence
from typing import Any

import dspy

from specbound.program.runtime.job import current_job
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import BLUEPRINT, JSON, Draft, Fault, Parts
from specbound.program.writing.markdown import under_heading
from specbound.program.writing.outline import Heading, Outline
from specbound.signatures.prompts.writing import (
    DraftDesign,
    DraftJson,
    DraftSections,
    RepairComponents,
    RepairSections,
)

_FENCED = re.compile(r"\A\s*```(?:json)?\s*\n(.*)\n\s*```\s*\Z", re.DOTALL)
_JSON_TOKENS = 600


class WholeDrafter(dspy.Module):
    """Fills in the `parts` that are missing or that the `faults` point at. Returns a first draft's `replies`."""

    def __init__(self, draft: Any = DraftSections, design: Any = DraftDesign) -> None:
        super().__init__()
        self.draft = dspy.Predict(draft)
        self.design = dspy.Predict(design)
        self.repair = dspy.Predict(RepairSections)
        self.repair_components = dspy.Predict(RepairComponents)

    def forward(
        self, brief: Brief, outline: Outline, parts: Parts, last: Draft, faults: Sequence[Fault], **inputs: Any
    ) -> dspy.Prediction:
        components = outline.first("components")
        prose = [heading for heading in outline.to_write if heading is not components]
        replies = []
        if last.parts:
            self._mend(brief, components, prose, parts, last, faults)
        else:
            for place, batch in enumerate(_batches(brief, prose) or [[]]):
                designs = components is not None and place == 0
                replies.append(_ask(self.design if designs else self.draft, brief, batch, parts, **inputs))
                if designs:
                    parts[BLUEPRINT] = (replies[0].components, replies[0].flows)
        return dspy.Prediction(replies=replies)

    def _mend(
        self,
        brief: Brief,
        components: Heading | None,
        prose: list[Heading],
        parts: Parts,
        last: Draft,
        faults: Sequence[Fault],
    ) -> None:
        in_blueprint = [one for one in faults if components and (one.key == BLUEPRINT or one.title == components.title)]
        if components and (in_blueprint or not last.body_of(components.title)):
            standing = parts.get(BLUEPRINT) or last.body_of(components.title)
            evidence = brief.quoted(brief.concerning(brief.request, current_job().profile.evidence_chars))
            reply = self.repair_components(
                pack=brief.pack, evidence=evidence, previous=standing, findings=_told(in_blueprint)
            )
            parts[BLUEPRINT] = (reply.components, reply.flows)
        others = [fault for fault in faults if fault not in in_blueprint]
        titles = {fault.title for fault in others}
        for batch in _batches(brief, [one for one in prose if one.title in titles or not last.body_of(one.title)]):
            own = [fault for fault in others if fault.title in {heading.title for heading in batch}]
            previous = {one.title: parts.get(("section", one.title)) or last.body_of(one.title) for one in batch}
            _ask(self.repair, brief, batch, parts, previous=previous, findings=_told(own))


class JsonDrafter(dspy.Module):
    """A JSON document is one part, for any model."""

    def __init__(self) -> None:
        super().__init__()
        self.draft = dspy.Predict(DraftJson)

    def forward(self, brief: Brief, outline: Outline, parts: Parts, last: Draft, faults: Sequence[Fault]) -> None:
        keys = brief.contract.required_sections
        by_keys = {"properties": {key: {} for key in keys}, "required": keys} if keys else {}
        shape = brief.contract.json_schema or {"type": "object", **by_keys}
        document = self.draft(
            pack=brief.pack,
            request=brief.request,
            evidence=brief.quoted(brief.concerning(brief.request, current_job().profile.evidence_chars)),
            shape=shape,
            previous=parts.get(JSON, ""),
            findings=_told(faults),
            config={"narrow": {"document": shape}, "max_tokens": _JSON_TOKENS},
        ).document
        if isinstance(document, str) and shape.get("type") != "string":
            parts[JSON] = _FENCED.sub(r"\1", document).strip()
        else:
            parts[JSON] = json.dumps(document, indent=2, ensure_ascii=False)


def _ask(predictor: Any, brief: Brief, batch: Sequence[Heading], parts: Parts, **inputs: Any) -> Any:
    """Have the predictor write these sections. One that it leaves out is then missing, whatever stood before."""
    topic = " ".join([brief.request, *(f"{one.title} {one.task} {' '.join(one.role.cues)}" for one in batch)])
    # Strict servers refuse a quotation mark in a property's name.
    names = {heading.title.replace('"', "'"): heading for heading in batch}
    shape = {
        "properties": {name: {"type": "string"} for name in names},
        "required": list(names),
        "additionalProperties": False,
    }
    reply = predictor(
        pack=brief.pack,
        request=brief.request,
        evidence=brief.quoted(brief.concerning(topic, current_job().profile.evidence_chars)),
        headings="\n".join(f"- {name}: {_task(brief, heading)}".rstrip(": ") for name, heading in names.items()),
        config={"narrow": {"sections": shape}},
        **inputs,
    )
    written = {name.strip("#*: ").casefold(): body for name, body in reply.sections.items()}
    for name, heading in names.items():
        body = written.get(name.strip("#*: ").casefold(), "")
        parts["section", heading.title] = under_heading(body, heading.title, heading.level)
    return reply


def _batches(brief: Brief, headings: list[Heading]) -> list[list[Heading]]:
    """When the evidence does not fit, each section is written alone, from the passages that concern it."""
    profile = current_job().profile
    fits = sum(map(len, brief.passages.values())) <= profile.evidence_chars
    size = profile.sections_per_call if fits else 1
    return [headings[first : first + size] for first in range(0, len(headings), size)]


def _task(brief: Brief, heading: Heading) -> str:
    if heading.role.name == "files" and brief.contract.file_count:
        return f"Exactly {brief.contract.file_count} files, each a fenced block with its name on the line above."
    return heading.task


def _told(faults: Sequence[Fault]) -> str:
    return "\n".join(dict.fromkeys(f"- {fault}" for fault in faults))
