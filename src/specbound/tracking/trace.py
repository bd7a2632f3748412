"""One finished job as a tree of spans, with the facts that a search or an audit needs at its root."""

import json
import secrets
from dataclasses import dataclass, field
from importlib import metadata
from itertools import groupby
from typing import Any

from dspy.clients.call_result import response_text
from pydantic_core import to_json

from specbound.program.runtime.meter import Call
from specbound.signatures.contract import Contract
from specbound.signatures.prompts.requirements import PROMPT_VERSION
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized, Meta
from specbound.signatures.usage import Spend, Usage
from specbound.signatures.written import Run, Written
from specbound.tracking.digest import Digest, Step, codes_of
from specbound.tracking.privacy import Mask, masked, sha256
from specbound.tracking.store import active_run, chosen_experiment
from specbound.tracking.stored_trace import Ruling, Span, Trace


@dataclass
class JobRecord:
    """All that is known of a job. It ends with a `result` or an `error`."""

    name: str
    text: str
    start_ns: int
    end_ns: int = 0
    model: str = ""
    pipeline: Any = None
    calls: list[Call] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    result: Finalized | Written | Run | Contract | None = None
    error: Exception | None = None
    trace_id: str = field(default_factory=lambda: f"tr-{secrets.token_hex(16)}")

    @property
    def finalized(self) -> Finalized | None:
        result = self.result.finalized if isinstance(self.result, Run) else self.result
        return result if isinstance(result, Finalized) else None

    @property
    def written(self) -> Written | None:
        result = self.result.written if isinstance(self.result, Run) else self.result
        return result if isinstance(result, Written) else None

    @property
    def outcome(self) -> str:
        if isinstance(self.result, Contract):
            return "ok"
        return self.written.verdict if self.written else self.finalized.status if self.finalized else "error"

    def point_result_at(self, trace_id: str | None) -> None:
        if self.finalized and self.finalized.requirements:
            self.finalized.requirements.meta.trace_id = trace_id
        if self.written:
            self.written.provenance.trace_id = trace_id


def trace_of(job: JobRecord, mask: Mask) -> Trace:
    root, run = span_tree(job, mask), active_run()
    tokens, cost = spend_attributes(job.usage)
    metadata = {
        "mlflow.trace_schema.version": "3",
        "mlflow.trace.tokenUsage": json.dumps(tokens),
        **({"mlflow.trace.cost": json.dumps(cost)} if cost else {}),
        **({"mlflow.sourceRun": run.info.run_id} if run else {}),
        **digest_of(job).as_metadata(),
    }
    return Trace(job.trace_id, chosen_experiment(), job.outcome, tags_of(job), metadata, root, _rulings(job, mask))


def _rulings(job: JobRecord, mask: Mask) -> list[Ruling]:
    """One for each part of the result, and one for each gate that the last draft failed."""
    rulings = []
    if finalized := job.finalized:
        is_done = finalized.status in {"ok", "partially_ok"}
        rulings.append(Ruling("requirements_ready", is_done, finalized.status))
    if written := job.written:
        errors = written.report.errors
        rulings.append(Ruling("gates_passed", written.verdict == "PASS", ", ".join(codes_of(errors))))
        for code in codes_of(errors):
            rulings.append(Ruling(code, False, "\n".join(mask(one.message) for one in errors if one.code == code)))
    return rulings


def tags_of(job: JobRecord) -> dict[str, str]:
    return {
        "job": job.name,
        "outcome": job.outcome,
        "model": job.model,
        "input_sha256": sha256(job.text),
        "prompt_version": PROMPT_VERSION,
        "prompts_sha256": _prompts_hash(job.pipeline) if job.pipeline else "",
        "schema_version": Meta.model_fields["schema_version"].default,
        "specbound_version": metadata.version("specbound"),
    }


def _prompts_hash(pipeline: Any) -> str:
    """Tells one compiled program from another, which share a prompt version."""
    prompts = [
        (name, one.signature.instructions, list(map(dict, one.demos))) for name, one in pipeline.named_predictors()
    ]
    return sha256(to_json(prompts, fallback=str).decode())


def digest_of(job: JobRecord) -> Digest:
    steps = (
        [Step(step=one.step, errors=codes_of(one.report.errors)) for one in job.written.attempts] if job.written else []
    )
    findings = codes_of(job.finalized.findings) if job.finalized else []
    return Digest(outcome=job.outcome, findings=findings, attempts=steps, usage=job.usage)


def span_tree(job: JobRecord, mask: Mask) -> Span:
    """Model calls under their stages, then each validation. Gates are not timed, so their spans have no length."""
    failure = f"{type(job.error).__name__}: {mask(str(job.error))}" if job.error else None
    root = Span(
        job.name, "CHAIN", job.start_ns, job.end_ns, {"text": mask(job.text)}, masked(job.result, mask), failure
    )
    root.attributes = {**tags_of(job), "usage": job.usage.model_dump()}
    # Stages that run side by side, such as specialists, have their calls interleaved.
    for stage, group in groupby(sorted(job.calls, key=lambda call: call.stage), lambda call: call.stage):
        calls = sorted((_call_span(call, mask) for call in group), key=lambda span: span.start_ns)
        spend = job.usage.stages.get(stage, Spend()).model_dump()
        end = max(call.end_ns for call in calls)
        root.children.append(Span(stage, "CHAIN", calls[0].start_ns, end, attributes=spend, children=calls))
    rulings: list[tuple[str, Any]] = []
    if finalized := job.finalized:
        report = masked(Report(findings=finalized.findings, skipped=finalized.skipped), mask)
        repairs = finalized.usage.stages.get("repair", Spend()).calls
        rulings.append(("validate requirements", {"status": finalized.status, "repairs": repairs, "report": report}))
    if written := job.written:
        rulings += [(f"gates: {attempt.step}", masked(attempt, mask)) for attempt in written.attempts]
    for place, (name, ruling) in enumerate(rulings):
        moment = job.end_ns - (len(rulings) - place) * 1000
        root.children.append(Span(name, "GUARDRAIL", moment, moment, outputs=ruling))
    return root


def spend_attributes(spend: Spend) -> tuple[dict[str, int], dict[str, float] | None]:
    """Tokens and cost under the names that MLflow's pages read."""
    read, written = spend.prompt_tokens, spend.completion_tokens
    tokens = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    return tokens, None if spend.cost is None else {"total_cost": spend.cost}


def _call_span(call: Call, mask: Mask) -> Span:
    turns = [("system", call.request.system), *((message.role, message.text) for message in call.request.messages)]
    inputs = {"messages": [{"role": role, "content": mask(text)} for role, text in turns if text]}
    outputs = None
    if response := call.response:
        reply = json.dumps(response.tool_calls[0].input, ensure_ascii=False) if response.tool_calls else None
        outputs = {"reply": mask(reply or response_text(response) or ""), "finish_reason": response.finish_reason}
    tokens, cost = spend_attributes(call.spend)
    attributes = {"mlflow.llm.model": call.model, "mlflow.chat.tokenUsage": tokens, "mlflow.llm.cost": cost}
    return Span("call", "LLM", call.start_ns, call.end_ns, inputs, outputs, call.error, attributes)
