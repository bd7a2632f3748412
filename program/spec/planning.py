"""Has the writer plan tasks for the requirements that have none."""

import re
from collections.abc import Iterator
from typing import Any

from specbound.metrics.document_types import PLAN, document_type
from specbound.metrics.text.citations import cited, with_markers_as
from specbound.program.spec.staleness import sections_of
from specbound.program.writing.design_inputs import design_inputs
from specbound.program.writing.outline import CLOSING
from specbound.program.writing.plan import DESIGN_PART, SO_FAR
from specbound.program.writing.task_list import order_faults, read_tasks, render_task
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Report
from specbound.signatures.tasks import Spec, Task
from specbound.signatures.written import Written

_KEPT_TERMS = {"forbidden_terms", "forbidden_content", "glossary", "locked_decisions", "non_goals", "style_rules"}


def plan_tasks(writer: Any, spec: Spec, terms: Contract) -> Written:
    """Have the writer add tasks for each requirement that has none.

    `document` is the spec's tasks as they stand, followed by new ones for each requirement that has none.
    A task no longer counts for a requirement that made it stale.
    """
    existing = spec.tasks or ""
    entries = read_tasks(existing, spec.ids, spec.numbers)
    served = {id_ for one in entries for id_ in one.task.requirements if f" {id_} was " not in f" {one.task.stale}"}
    contract = Contract(**terms.model_dump(include=_KEPT_TERMS))
    inputs = design_inputs(spec.finalized, contract)
    shape = {"request_type": PLAN, "required_sections": document_type(PLAN).contract.required_sections}
    contract = inputs["contract"].model_copy(update=shape)
    if (faults := list(order_faults(existing, entries))) or served >= set(spec.ids):
        return Written(
            verdict="FAIL" if faults else "PASS",
            document=None if faults else existing,
            draft=existing,
            contract=contract,
            report=Report(findings=faults),
        )
    evidence = [one for one in inputs["evidence"] if one.source != "background"]
    for one in spec.finalized.cited():
        source = "background" if one.id in served else "requirement"
        evidence[one.number - 1] = Evidence(snippet=one.text, source=source, ref=one.id)
    evidence += _design_evidence(spec)
    if entries:
        brief = (Task(**one.task.model_dump(include={"number", "text", "done", "stale"})) for one in entries)
        evidence.append(Evidence(snippet="\n".join(map(render_task, brief)), source="background", ref=SO_FAR))
    request = inputs["request"].replace("Design this system", "Plan the building of this system", 1)
    written: Written = writer(request=request, contract=contract, evidence=evidence, finalized=spec.finalized).written
    if written.document and existing.strip():
        end = len(existing[: entries[-1].end if entries else None].rstrip())
        new = "\n" + written.document[read_tasks(written.document, spec.ids)[0].start :].rstrip()
        written.document = existing[:end] + new.replace("\n", "\r\n" if "\r\n" in existing else "\n") + existing[end:]
    return written


def _design_evidence(spec: Spec) -> Iterator[Evidence]:
    """Its sections, citing by id as the tasks do."""
    ids = spec.numbers or {}
    for title, text in sections_of(spec.design or "").items():
        if title and title not in CLOSING:
            text = with_markers_as(text, lambda marker: "".join(f"[{ids.get(n, n)}]" for n in sorted(cited(marker))))
            ref = DESIGN_PART + "-".join(re.findall(r"\w+", title.lower()))
            yield Evidence(snippet=text.lstrip("# ").strip(), source="background", ref=ref)
