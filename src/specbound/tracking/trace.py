"""One finished job as a trace: plain data in MLflow's format, which can be made without loading MLflow."""

import json
import secrets
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib import metadata
from operator import attrgetter, itemgetter
from typing import Any

from dspy.clients.call_result import response_text

from specbound.program.optimize.modules import digest_of
from specbound.program.runtime.job_budget import RecordedCall
from specbound.signatures.contract import Contract
from specbound.signatures.outcome import AnyResult, is_done, outcome, parts
from specbound.signatures.prompts.requirements import PROMPT_VERSION
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Meta
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Spend, Usage
from specbound.signatures.written import Written
from specbound.tracking.audit import AttemptCodes, JobCodes
from specbound.tracking.privacy import Filter, redacting, sha256, without_text
from specbound.tracking.store import active_run, chosen_experiment

_PREVIEW_CHARACTERS = 200


@dataclass
class JobRecord:
    """All that is known of a job. It ends with a `result` or an `error`. `events` has each event's time and value."""

    name: str
    text: str
    start_ns: int
    end_ns: int = 0
    model: str = ""
    pipeline: Any = None
    calls: list[RecordedCall] = field(default_factory=list)
    events: list[tuple[int, Any]] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    result: AnyResult | Contract | None = None
    error: Exception | None = None

    @property
    def parts(self) -> tuple[Finalized | None, Written | None]:
        return parts(self.result) if isinstance(self.result, AnyResult) else (None, None)

    @property
    def outcome(self) -> str:
        return outcome(self.result) if isinstance(self.result, AnyResult) else "ok" if self.result else "error"

    def point_result_at(self, trace_id: str | None) -> None:
        finalized, written = self.parts
        if finalized and finalized.requirements:
            finalized.requirements.meta.trace_id = trace_id
        if written:
            written.provenance.trace_id = trace_id


def trace_of(job: JobRecord, trace_id: str, settings: Settings) -> dict[str, Any]:
    """The trace, for `outbox.send`. It holds text only with the setting `store_text`."""
    result, exchanges = job.result and job.result.model_dump(), list(map(_exchange, job.calls))
    stored = redacting([job.text, result, str(job.error), exchanges], settings) if settings.store_text else without_text
    tags = {
        "job": job.name,
        "outcome": job.outcome,
        "model": job.model,
        "input_sha256": sha256(job.text),
        "prompt_version": PROMPT_VERSION,
        "prompts_sha256": digest_of(job.pipeline) if job.pipeline else "",
        "schema_version": Meta.model_fields["schema_version"].default,
        "specbound_version": metadata.version("specbound"),
    }
    spans: list[dict[str, Any]] = []

    def add(name: str, kind: str, parent: str | None, start_ns: int, end_ns: int, **more: Any) -> str:
        attributes = more.get("attributes", {}) | {"mlflow.traceRequestId": trace_id, "mlflow.spanType": kind}
        attributes |= {f"mlflow.span{side.title()}": stored(more.get(side)) or None for side in ("inputs", "outputs")}
        span: dict[str, Any] = {
            "name": name,
            "context": {"trace_id": trace_id[-32:], "span_id": (span_id := secrets.token_hex(8))},
            "parent_id": parent,
            "start_time": start_ns,
            "end_time": end_ns,
            "status_code": "ERROR" if more.get("error") else "OK",
            "status_message": more.get("error") or "",
            "attributes": {key: _as_json(value) for key, value in attributes.items() if value is not None},
            "events": [],
        }
        spans.append(span)
        return span_id

    error = job.error and f"{type(job.error).__name__}: {stored(str(job.error))}"
    whole = {"inputs": {"text": job.text}, "outputs": result, "attributes": tags | {"usage": job.usage.model_dump()}}
    root, verdicts = add(job.name, "CHAIN", None, job.start_ns, job.end_ns, error=error, **whole), list(_verdicts(job))
    for name, moment, outputs in verdicts:
        add(name, "GUARDRAIL", root, moment, moment, outputs=outputs)
    for calls in _stages(job.calls, [moment for _, moment, _ in verdicts]):
        spend, end_ns = Spend(), max(call.end_ns for call in calls)
        for call in calls:
            spend.add(call.spend)
        stage = add(calls[0].stage, "CHAIN", root, calls[0].start_ns, end_ns, attributes=spend.model_dump())
        for call in calls:
            known = {"mlflow.llm.model": call.model} | _spent(call.spend, "chat.tokenUsage", "llm.cost")
            add("call", "LLM", stage, call.start_ns, call.end_ns, error=call.error, attributes=known, **_exchange(call))
    info = {
        "request_time": job.start_ns // 10**6,
        "execution_duration": (job.end_ns - job.start_ns) // 10**6,
        "request_preview": stored(job.text)[:_PREVIEW_CHARACTERS],
        "response_preview": job.outcome,
        "tags": tags | {"mlflow.traceName": job.name},
        "trace_metadata": _metadata(job),
    }
    trace = {
        "id": trace_id,
        "experiment": chosen_experiment(),
        "state": "ERROR" if job.error else "OK",
        "info": info,
        "spans": sorted(spans, key=itemgetter("start_time")),
        "assessments": list(_assessments(job, stored if settings.store_text else lambda message: "")),
    }
    return dict(json.loads(_as_json(trace)))


def _as_json(value: Any) -> str:
    """Half of a surrogate pair is valid in Python and in JSON, but in no database."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace").decode()


def _metadata(job: JobRecord) -> dict[str, str]:
    finalized, written = job.parts
    attempts = written.attempts if written else []
    codes = JobCodes(
        outcome=job.outcome,
        findings=sorted({one.code for one in finalized.findings}) if finalized else [],
        attempts=[AttemptCodes(step=one.step, errors=_error_codes(one.report)) for one in attempts],
        usage=job.usage,
    )
    spent = {name: json.dumps(value) for name, value in _spent(job.usage, "trace.tokenUsage", "trace.cost").items()}
    run = {"mlflow.sourceRun": active_run().info.run_id} if active_run() else {}
    return {"mlflow.trace_schema.version": "3"} | spent | run | codes.as_metadata()


def _error_codes(report: Report) -> list[str]:
    return sorted({finding.code for finding in report.errors})


def _assessments(job: JobRecord, stored: Filter) -> Iterator[tuple[str, bool, str]]:
    """The name, value and reason of one for each part of the result, and for each gate that the last draft failed."""
    finalized, written = job.parts
    if finalized:
        yield "requirements_ready", is_done(finalized), finalized.status
    if written:
        yield "gates_passed", is_done(written), ", ".join(_error_codes(written.report))
        for code in _error_codes(written.report):
            yield code, False, stored("\n".join(one.message for one in written.report.errors if one.code == code))


def _verdicts(job: JobRecord) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """The name, moment and outputs of each validation."""
    (finalized, written), moment = job.parts, job.start_ns
    if finalized:
        moment = next((at for at, value in job.events if isinstance(value, Finalized | Contract)), job.end_ns)
        report = Report(findings=finalized.findings, skipped=finalized.skipped).model_dump()
        repairs = finalized.usage.stages.get("repair", Spend()).calls
        yield "validate requirements", moment, {"status": finalized.status, "repairs": repairs, "report": report}
    if written:
        for attempt in written.attempts:
            # A reply that could not be read never reached the gates: its verdict fell when its call ended.
            moments = [at for at, value in job.events if value == attempt.report] or [call.end_ns for call in job.calls]
            moment = next((at for at in moments if at > moment), moment + 1)
            yield f"gates: {attempt.step}", moment, attempt.model_dump()


def _stages(calls: list[RecordedCall], verdicts: list[int]) -> Iterable[list[RecordedCall]]:
    """The calls of each stage between two verdicts. Stages that run side by side have theirs interleaved."""
    stages: dict[tuple[str, int], list[RecordedCall]] = defaultdict(list)
    for call in sorted(calls, key=attrgetter("start_ns")):
        stages[call.stage, bisect(verdicts, call.start_ns)].append(call)
    return stages.values()


def _exchange(call: RecordedCall) -> dict[str, Any]:
    turns = [("system", call.request.system), *((message.role, message.text) for message in call.request.messages)]
    sides: dict[str, Any] = {"inputs": {"messages": [{"role": role, "content": text} for role, text in turns if text]}}
    if response := call.response:
        reply = _as_json(response.tool_calls[0].input) if response.tool_calls else response_text(response)
        sides["outputs"] = {"reply": reply or "", "finish_reason": response.finish_reason}
    return sides


def _spent(spend: Spend, tokens_key: str, cost_key: str) -> dict[str, Any]:
    """Tokens and cost under the names that MLflow's pages read."""
    read, written = spend.prompt_tokens, spend.completion_tokens
    tokens = {f"mlflow.{tokens_key}": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}}
    return tokens if spend.cost is None else tokens | {f"mlflow.{cost_key}": {"total_cost": spend.cost}}
