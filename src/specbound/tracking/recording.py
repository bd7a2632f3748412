"""Writes each job to the store once it is over, so that tracing can neither slow a stage nor lose a result."""

import json
import logging
import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import Settings
from specbound.tracking.privacy import Mask, hashed, redactor
from specbound.tracking.store import StoreUnavailable, experiment_id, is_open, open_store, tracking_uri
from specbound.tracking.trace import JobRecord, Span, digest_of, span_tree, spend_attributes, tags_of

_REST_AFTER_FAILURE_SECONDS = 60
_PREVIEW_CHARACTERS = 200

# SQLite takes one writer at a time.
_writing = threading.Lock()
_failed_at: dict[str, float] = {}


@contextmanager
def recorded(name: str, text: str, settings: Settings) -> Iterator[JobRecord]:
    """The block fills in the record. It is written if the settings ask for it, also when the block raises."""
    record = JobRecord(name, text, time.time_ns())
    try:
        yield record
    except Exception as error:
        record.error = error
        raise
    finally:
        # After Ctrl-C there is neither, and nobody wants to wait.
        if settings.trace and (record.result is not None or record.error is not None):
            record.end_ns = time.time_ns()
            _save(record, settings)


def open_store_meanwhile() -> None:
    """Load MLflow while a job waits for its server. A failure is left for the write to report."""

    def load() -> None:
        with suppress(StoreUnavailable), open_store():
            pass

    if not is_open() and tracking_uri() not in _failed_at:
        threading.Thread(target=load, daemon=True).start()


def _save(record: JobRecord, settings: Settings) -> None:
    uri = tracking_uri()
    with _writing:
        if uri in _failed_at and time.monotonic() < _failed_at[uri] + _REST_AFTER_FAILURE_SECONDS:
            return
        record.point_result_at(record.trace_id)
        try:
            with open_store() as client:
                _write(client, record, _mask(record, settings))
            _failed_at.pop(uri, None)
        except SpecboundError as error:
            record.point_result_at(None)
            if uri not in _failed_at:
                logging.getLogger("specbound").warning("Results are kept, but not traced. %s", error)
            _failed_at[uri] = time.monotonic()


def _mask(record: JobRecord, settings: Settings) -> Mask:
    if not settings.store_text:
        return hashed
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    span_tree(record, collect)
    choices = [*settings.roles.values(), *filter(None, [settings.fallback_model])]
    given = [settings.api_key, *settings.api_keys.values(), *(choice.api_key for choice in choices)]
    in_environment = [value for name, value in os.environ.items() if name.endswith("_API_KEY")]
    return redactor(texts, [*(key.get_secret_value() for key in given if key), *in_environment])


def _write(client: Any, record: JobRecord, mask: Mask) -> None:
    """MLflow's usual calls go through one tracer for the whole process, which is the host's. These do not."""
    from mlflow import entities
    from mlflow.tracing.client import TracingClient

    experiment, root = experiment_id(client), span_tree(record, mask)
    tokens, cost = spend_attributes(record.usage)
    info = entities.TraceInfo(
        trace_id=record.trace_id,
        trace_location=entities.TraceLocation.from_experiment_id(experiment),
        request_time=record.start_ns // 10**6,
        execution_duration=(record.end_ns - record.start_ns) // 10**6,
        state=entities.TraceState.ERROR if record.error else entities.TraceState.OK,
        request_preview=_storable(root.inputs["text"][:_PREVIEW_CHARACTERS]),
        response_preview=record.outcome,
        tags={"mlflow.traceName": record.name, **tags_of(record)},
        trace_metadata={
            "mlflow.trace_schema.version": "3",
            "mlflow.trace.tokenUsage": json.dumps(tokens),
            **({"mlflow.trace.cost": json.dumps(cost)} if cost else {}),
            **digest_of(record).as_metadata(),
        },
    )
    tracing = TracingClient(client.tracking_uri)
    tracing.start_trace(info)
    tracing.log_spans(experiment, [entities.Span.from_dict(span) for span in _flattened(root, record.trace_id, None)])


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
