"""A trace as plain data, which needs no MLflow, and the two ways in which it gets there."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from specbound.tracking.store import experiment_id, open_store

_PREVIEW_CHARACTERS = 200


@dataclass
class Span:
    name: str
    kind: str
    start_ns: int
    end_ns: int
    inputs: Any = None
    outputs: Any = None
    error: str | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    children: list["Span"] = field(default_factory=list)


@dataclass
class Ruling:
    """What MLflow shows as an assessment of the trace."""

    name: str
    passed: bool
    why: str


@dataclass
class Trace:
    id: str
    experiment: dict[str, str]
    outcome: str
    tags: dict[str, str]
    metadata: dict[str, str]
    root: Span
    rulings: list[Ruling]


def write(client: Any, trace: Trace) -> None:
    """MLflow's usual calls go through one tracer for the whole process, which is the host's. These do not."""
    from mlflow import entities
    from mlflow.tracing.client import TracingClient

    experiment, root = experiment_id(client, trace.experiment), trace.root
    info = entities.TraceInfo(
        trace_id=trace.id,
        trace_location=entities.TraceLocation.from_experiment_id(experiment),
        request_time=root.start_ns // 10**6,
        execution_duration=(root.end_ns - root.start_ns) // 10**6,
        state=entities.TraceState.ERROR if root.error else entities.TraceState.OK,
        request_preview=_storable(root.inputs["text"][:_PREVIEW_CHARACTERS]),
        response_preview=trace.outcome,
        tags={"mlflow.traceName": root.name, **trace.tags},
        trace_metadata=trace.metadata,
        assessments=list(_assessments(trace)),
    )
    tracing = TracingClient(client.tracking_uri)
    tracing.start_trace(info)
    tracing.log_spans(experiment, [entities.Span.from_dict(span) for span in _flattened(root, trace.id, None)])


def nest_under(parent: Any, trace: Trace) -> None:
    """Add the spans and rulings to the trace that the host has under way. The host's tracer sends them."""
    import mlflow

    def add(span: Span, above: Any) -> None:
        attributes = {name: value for name, value in span.attributes.items() if value is not None}
        live = mlflow.start_span_no_context(
            span.name, span.kind, above, span.inputs, attributes, start_time_ns=span.start_ns
        )
        for child in span.children:
            add(child, live)
        live.end(span.outputs, status="ERROR" if span.error else "OK", end_time_ns=span.end_ns)

    add(trace.root, parent)
    with open_store():
        for assessment in _assessments(trace):
            mlflow.log_assessment(trace.id, assessment)


def _assessments(trace: Trace) -> Iterator[Any]:
    from mlflow.entities import AssessmentSource, Feedback

    source = AssessmentSource("CODE", "specbound")
    for one in trace.rulings:
        yield Feedback(one.name, one.passed, source=source, trace_id=trace.id, rationale=_storable(one.why) or None)


def _flattened(span: Span, trace_id: str, parent_id: str | None) -> Iterator[dict[str, Any]]:
    span_id = secrets.token_hex(8)
    attributes = span.attributes | {
        "mlflow.traceRequestId": trace_id,
        "mlflow.spanType": span.kind,
        "mlflow.spanInputs": span.inputs,
        "mlflow.spanOutputs": span.outputs,
    }
    yield {
        "name": span.name,
        "context": {"trace_id": trace_id.removeprefix("tr-"), "span_id": span_id},
        "parent_id": parent_id,
        "start_time": span.start_ns,
        "end_time": span.end_ns,
        "status_code": "ERROR" if span.error else "OK",
        "status_message": _storable(span.error or ""),
        "attributes": {
            name: _storable(json.dumps(value, ensure_ascii=False))
            for name, value in attributes.items()
            if value is not None
        },
        "events": [],
    }
    for child in span.children:
        yield from _flattened(child, trace_id, span_id)


def _storable(text: str) -> str:
    """Half of a surrogate pair is valid in Python and in JSON, but in no database."""
    return text.encode("utf-8", "replace").decode()
