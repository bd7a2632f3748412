"""Works through the unfinished rows, a few at a time, and holds only those in memory."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from specbound.batch.output_file import OutputFile
from specbound.batch.rows import InputRow
from specbound.signatures.errors import ModelUnavailable, SpecboundError
from specbound.signatures.outcome import is_done
from specbound.signatures.usage import Usage
from specbound.signatures.waiting import OpenRequest, Waiting

# Past this many in a row, the server is down and the rest would only be marked as failed.
MOST_OUTAGES = 20
# No further row is begun once the agent has this many requests to answer.
_MOST_OPEN_REQUESTS = 32


class Runner:
    """Calls a program's `finalize`, `write` or `run` for each row. `usage` is the spend of this run."""

    def __init__(self, job: Callable[..., Any], output: OutputFile, on_row: Callable[[], None]) -> None:
        self.usage = Usage()
        self._job, self._output, self._on_row = job, output, on_row
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._outages = 0
        self._open_requests: list[OpenRequest] = []

    def run(self, rows: Iterable[InputRow], concurrency: int) -> None:
        """Do the unfinished rows.

        A fault that every row would meet stops the run. Rows cut short by that, or by Ctrl-C, stay unfinished.
        """
        waiting = (row for row in rows if row.key not in self._output.finished)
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
        result = row.given_to(self._job, cancelled=self._stopped)
        if isinstance(result, Waiting):
            self._open_requests.extend(result.requests)
            return
        with self._lock:
            for stage, spend in result.usage.stages.items():
                self.usage.record(stage, spend)
            if result.usage.calls:
                self._outages = self._outages + 1 if isinstance(result, ModelUnavailable) else 0
            outages = self._outages
        if isinstance(result, ModelUnavailable) and result.lasting:
            raise result
        if self._stopped.is_set() and (isinstance(result, SpecboundError) or not is_done(result)):
            return
        self._output.append(row, result)
        self._on_row()
        if isinstance(result, SpecboundError) and outages >= MOST_OUTAGES:
            raise SpecboundError(
                f"{outages} rows in a row failed: {result} Then run again with --retry-failed.", code=result.code
            )
