"""Gets a trace into the store: at once, inside the host's own trace, or after a command has ended.

Loading MLflow takes seconds, so a command leaves its traces in a folder, and a process of their own stores them.
That holds for our own store alone. Whoever names a store may read it next, or end the machine, and so is waited for.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from specbound.disk import private_folder, replacing
from specbound.tracking.store import (
    StoreUnavailable,
    default_uri,
    experiment_id,
    in_store,
    is_open,
    open_store,
    tracking_uri,
)

# None outside a command. Inside one, the traces that it has left so far.
_left: list[Path] | None = None


def send(trace: dict[str, Any], parent: Any) -> None:
    """Store a trace from `trace_of`. With a `parent` span, it joins the host's trace, and the host sends it."""
    if parent:
        import mlflow

        with open_store():
            info, spans = _entities(trace | {"info": {"request_time": 0}}, "")
            mlflow.add_trace(mlflow.entities.Trace(info, mlflow.entities.TraceData(spans)), parent)
            for assessment in info.assessments:
                mlflow.log_assessment(parent.trace_id, assessment)
    elif not _leave(trace):
        in_store(lambda client: _write(client, trace))


def _write(client: Any, trace: dict[str, Any]) -> None:
    """The one use of a class that MLflow does not document.

    Its documented calls send through the process's tracer, which is the host's and may point at another store. They
    also choose the trace's id, which a command needs before MLflow is loaded, and do not report a failed write.
    """
    from mlflow.tracing.client import TracingClient

    experiment, tracing = experiment_id(client, trace["experiment"]), TracingClient(client.tracking_uri)
    info, spans = _entities(trace, experiment)
    tracing.start_trace(info)
    tracing.log_spans(experiment, spans)


def _entities(trace: dict[str, Any], experiment: str) -> tuple[Any, list[Any]]:
    from mlflow.entities import AssessmentSource, Feedback, Span, TraceInfo, TraceLocation, TraceState

    source, place = AssessmentSource("CODE", "specbound"), TraceLocation.from_experiment_id(experiment)
    info = TraceInfo(trace["id"], place, state=TraceState(trace["state"]), **trace["info"])
    info.assessments = [
        Feedback(name, passed, source=source, trace_id=trace["id"], rationale=reason or None)
        for name, passed, reason in trace["assessments"]
    ]
    return info, [Span.from_dict(span) for span in trace["spans"]]


@contextmanager
def traces_stored_afterwards() -> Iterator[None]:
    """For the command line, whose process this is."""
    global _left
    _left = []
    try:
        yield
    finally:
        if _left:
            silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            # -P, or a file in the user's working directory could be imported in place of a module.
            subprocess.Popen([sys.executable, "-P", "-m", __name__], start_new_session=True, **silent)  # type: ignore[call-overload]
        _left = None


def is_in_use() -> bool:
    return _left is not None and tracking_uri() == default_uri() and not is_open()


def _leave(trace: dict[str, Any]) -> bool:
    """Whether the trace was left here. After a delivery that failed, the command waits, and so hears of the fault."""
    if _left is None or not is_in_use():
        return False
    try:
        folder = private_folder("data", "outbox")
        if (folder / "failed").exists():
            deliver()
        with replacing(path := folder / f"{trace['id']}.trace") as staged:
            staged.write_text(json.dumps(trace), encoding="utf-8")
    except OSError:
        return False
    _left.append(path)
    return True


def deliver() -> None:
    """Store every trace that is waiting. One that cannot be stored stays for the next time."""
    from filelock import FileLock

    if tracking_uri() != default_uri():
        return
    folder = private_folder("data", "outbox")
    with FileLock(folder / "lock"):
        for path in sorted(folder.glob("*.trace")):
            try:
                with open_store() as client:
                    _write(client, json.loads(path.read_bytes()))
            except StoreUnavailable:
                (folder / "failed").touch()
                raise
            path.unlink()
        (folder / "failed").unlink(missing_ok=True)


if __name__ == "__main__":
    deliver()
