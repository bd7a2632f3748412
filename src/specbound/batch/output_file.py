"""The output file, which is also the only record of what is finished."""

import json
import os
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from specbound.batch.rows import Fingerprints, InputRow, JobName, digest
from specbound.disk import replacing
from specbound.metrics.text.masking import mask
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import AnyResult, is_done, outcome
from specbound.signatures.record import Record
from specbound.signatures.usage import Usage

_OPENING = b'{"format_version": 1, "id": '


class OutputRow(Record):
    """One line of a batch's output.

    `outcome` is the result's verdict or status, or "error". `done` says that no person is needed.
    `setup` holds a hash of each choice that shaped the result, such as the model. Version 0.1 wrote none.
    """

    format_version: Literal[1] = 1
    id: int | str
    job: JobName
    fingerprint: str
    outcome: str
    done: bool
    error: str | None
    usage: Usage
    result: dict[str, Any] | None
    setup: dict[str, str] = Field(default_factory=dict)


class OutputFile:
    """A batch's output. `outcomes` and `undone` count the input's rows in it, from this run and earlier ones."""

    def __init__(self, path: Path, job: JobName, setup: Mapping[str, Any]) -> None:
        self.path, self.job = path.resolve() if path.is_symlink() else path, job
        self.setup = {name: digest(choice) for name, choice in setup.items() if choice}
        self.without_setup = 0
        self.finished: set[str] = set()
        self.outcomes: Counter[str] = Counter()
        self.undone = 0
        self._lock = threading.Lock()
        self._torn = False

    @contextmanager
    def resumed(self, fingerprints: Fingerprints, retry_failed: bool) -> Iterator[None]:
        """Lock the file and learn what is finished. The lock ends with the process, however that ends."""
        if self.path.exists() and not self.path.is_file():
            raise SpecboundError(f"{self.path} is not a plain file. Give --out a file's name, such as results.jsonl.")
        with self._writing():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            held = FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=0).acquire()
        with held:
            with self._writing():
                self._resume(fingerprints, retry_failed)
            yield

    def _resume(self, fingerprints: Fingerprints, retry_failed: bool) -> None:
        """Nothing in the file changes until all of it has been found in order."""
        again: set[int] = set()
        whole_bytes, line = 0, b""
        with self.path.open("a+b") as file:
            file.seek(0)
            for number, line in enumerate(file, 1):
                if (row := self._read(line, number)) is None and not line.endswith(b"\n"):
                    break
                whole_bytes += len(line)
                if row is None or str(row.id) not in fingerprints:
                    continue
                changed = row.fingerprint not in fingerprints[str(row.id)]
                if retry_failed and not row.done and (changed or row.outcome != "needs_clarification"):
                    again.add(number)
                elif changed:
                    remedy = "Give it a new id, or choose another --out" if row.done else "Add --retry-failed"
                    raise SpecboundError(f"The row {row.id!r} has changed since {self.path} got its result. {remedy}.")
                elif str(row.id) in self.finished:
                    raise SpecboundError(f"{self.path}, line {number} repeats the id {row.id!r}. Remove one of them.")
                else:
                    self._ensure_same_setup(row)
                    self._count(row)
            if whole_bytes < file.seek(0, os.SEEK_END):
                file.truncate(whole_bytes)
            elif line and not line.endswith(b"\n"):
                file.write(b"\n")
        if again:
            with replacing(self.path) as staged, self.path.open("rb") as old, staged.open("wb") as new:
                new.writelines(line for number, line in enumerate(old, 1) if number not in again)

    def append(self, given: InputRow, result: AnyResult | SpecboundError) -> None:
        row = OutputRow(
            id=given.id,
            job=self.job,
            fingerprint=given.fingerprint,
            usage=result.usage,
            setup=self.setup,
            **_ending(result),
        )
        line = json.dumps(row.model_dump(mode="json")).encode() + b"\n"
        with self._lock, self._writing():
            # After a failed write, as on a full disk, another row would be joined to half of one.
            if not self._torn:
                self._torn = True
                with self.path.open("ab") as file:
                    file.write(line)
                self._torn = False
                self._count(row)

    def _ensure_same_setup(self, row: OutputRow) -> None:
        if not row.setup:
            self.without_setup += 1
        elif names := sorted({name for name, _ in row.setup.items() ^ self.setup.items()}):
            again = "" if row.done else ", or add --retry-failed if every row failed"
            raise SpecboundError(
                f"The row {row.id!r} in {self.path} was made with a different {' and '.join(names)}. "
                f"Give the earlier options to finish that batch, or choose another --out to do the rows anew{again}."
            )

    def _count(self, row: OutputRow) -> None:
        self.finished.add(str(row.id))
        self.outcomes[row.outcome] += 1
        if not row.done:
            self.undone += 1

    def _read(self, line: bytes, number: int) -> OutputRow | None:
        """None for a blank line, and for a last line that a kill cut short."""
        try:
            row = OutputRow.model_validate(json.loads(line))
        except (ValueError, RecursionError) as error:
            is_cut = not line.endswith(b"\n") and _OPENING.startswith(line[: len(_OPENING)])
            if not line.strip() or (is_cut and not isinstance(error, ValidationError)):
                return None
            raise SpecboundError(
                f"{self.path}, line {number} is not a row that this version of batch writes. Choose another --out."
            ) from None
        if row.job != self.job:
            raise SpecboundError(f"{self.path} holds results of {row.job}, not of {self.job}. Choose another --out.")
        return row

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise SpecboundError(
                f"Another batch is writing to {self.path}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise SpecboundError(
                f"{self.path} cannot be written ({error.strerror}). Fix that, and run it again."
            ) from None


def _ending(result: AnyResult | SpecboundError) -> dict[str, Any]:
    if isinstance(result, SpecboundError):
        return {"outcome": "error", "done": False, "error": mask(str(result)), "result": None}
    return {
        "outcome": outcome(result),
        "done": is_done(result),
        "error": None,
        "result": result.model_dump(mode="json"),
    }
