"""Writes each job to the store once it is over, so that tracing can neither slow a stage nor lose a result."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from specbound.signatures.errors import SpecboundError
from specbound.signatures.events import EventKind, EventValue, listener
from specbound.signatures.settings import Settings
from specbound.signatures.waiting import Waiting
from specbound.tracking import outbox
from specbound.tracking.store import StoreUnavailable, active_span, is_open, open_store, tracking_uri
from specbound.tracking.trace import JobRecord, trace_of

_REST_AFTER_FAILURE_SECONDS = 60

# SQLite takes one writer at a time.
_writing = threading.Lock()
_failed_at: dict[str, float] = {}


@contextmanager
def recorded(name: str, text: str, settings: Settings) -> Iterator[JobRecord]:
    """The block fills in the record. It is written if the settings ask for it, also when the block raises."""
    record, follower = JobRecord(name, text, time.time_ns()), listener.get()

    def listen(kind: EventKind, value: EventValue) -> None:
        record.events.append((time.time_ns(), value))
        if follower:
            follower(kind, value)

    token = listener.set(listen)
    try:
        yield record
    except Waiting:  # The job will be made again, and is recorded once, when it ends.
        raise
    except Exception as error:
        record.error = error
        raise
    finally:
        listener.reset(token)
        # After Ctrl-C there is neither, and nobody wants to wait.
        if settings.trace and (record.result is not None or record.error is not None):
            record.end_ns = time.time_ns()
            _save(record, settings)


def open_store_meanwhile() -> None:
    """Load MLflow while a job waits for its server. A failure is left for the write to report."""
    uri = tracking_uri()

    def load() -> None:
        with suppress(StoreUnavailable), open_store(uri):
            pass

    if not (is_open() or uri in _failed_at or outbox.is_in_use()):
        threading.Thread(target=load, daemon=True).start()


def _save(record: JobRecord, settings: Settings) -> None:
    uri, parent = tracking_uri(), active_span()
    with _writing:
        if uri in _failed_at and time.monotonic() < _failed_at[uri] + _REST_AFTER_FAILURE_SECONDS:
            return
        trace_id = parent.trace_id if parent else f"tr-{secrets.token_hex(16)}"
        record.point_result_at(trace_id)
        try:
            outbox.send(trace_of(record, trace_id, settings), parent)
            _failed_at.pop(uri, None)
        except SpecboundError as error:
            record.point_result_at(None)
            if uri not in _failed_at:
                logging.getLogger("specbound").warning("Results are kept, but not traced. %s", error)
            _failed_at[uri] = time.monotonic()
