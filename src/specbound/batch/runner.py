"""Works through the unfinished rows, a few at a time, and holds only those in memory."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from specbound.batch.output_file import OutputFile, OutputRow
from specbound.batch.rows import InputRow, JobName
from specbound.files.text import one_line
from specbound.metrics.text.masking import mask
from specbound.signatures.errors import ModelUnavailable, SpecboundError
from specbound.signatures.outcome import is_done, outcome
from specbound.signatures.usage import Usage
from specbound.signatures.waiting import OpenRequest, Waiting

# Past this many in a row, the server is down and the rest would only be marked as failed.
MOST_OUTAGES = 20
# No further row is begun once the agent has this many requests to answer.
_MOST_OPEN_REQUESTS = 32


class Runner:
    """Calls a program's `finalize`, `write` or `run` for each row. `usage` is the spend of this run."""

    def __init__(self, job: JobName, call: Callable[..., Any], ledger: OutputFile, on_row: Callable[[], None]) -> None:
        self.usage = Usage()
        self._job, self._call, self._ledger, self._on_row = job, call, ledger, on_row
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._outages = 0
        self._open_requests: list[OpenRequest] = []

    def run(self, rows: Iterable[InputRow], concurrency: int) -> None:
        """Do the unfinished rows.

        A fault that every row would meet stops the run. Rows cut short by that, or by Ctrl-C, stay unfinished.
        """
        waiting = (row for row in rows if row.key not in self._ledger.finished)
        with ThreadPoolExecutor(concurrency, "specbound") as pool:
            try:
                for worker in as_completed([pool.submit(self._work, waiting) for _ in range(concurrency)]):
                    worker.result()
            finally:
                self._stopped.set()
        if self._open_requests:
            raise Waiting(self._open_requests)

    def _work(self, waiting: Iterator[InputRow]) -> None:
        while not self._stopped.is_set() and len(self._open_requests) < _MOST_OPEN_REQUESTS:
            with self._lock:
                row = next(waiting, None)
            if row is None:
                return
            self._finish(row)

    def _finish(self, row: InputRow) -> None:
        result, failure = None, None
        try:
            text, arguments = row.arguments()
            result = self._call(text, **arguments, cancelled=self._stopped)
        except Waiting as stop:
            self._open_requests.extend(stop.requests)
            return
        except SpecboundError as error:
            failure = error
        except Exception as error:  # Whatever one row holds, the others go on.
            failure = SpecboundError(f"Unexpected {type(error).__name__}: {one_line(error)[:300]}", code="internal")
        usage = result.usage if result else failure.usage if failure else Usage()
        with self._lock:
            for stage, spend in usage.stages.items():
                self.usage.record(stage, spend)
            if usage.calls:
                self._outages = self._outages + 1 if isinstance(failure, ModelUnavailable) else 0
            outages = self._outages
        if isinstance(failure, ModelUnavailable) and failure.lasting:
            raise failure
        done = result is not None and is_done(result)
        if self._stopped.is_set() and not done:
            return
        self._ledger.append(
            OutputRow(
                id=row.id,
                job=self._job,
                fingerprint=row.fingerprint,
                outcome=outcome(result) if result else "error",
                done=done,
                error=mask(str(failure)) if failure else None,
                usage=usage,
                setup=self._ledger.setup,
                result=result and result.model_dump(mode="json"),
            )
        )
        self._on_row()
        if failure and outages >= MOST_OUTAGES:
            raise SpecboundError(
                f"{outages} rows in a row failed: {failure} Then run again with --retry-failed.", code=failure.code
            )
