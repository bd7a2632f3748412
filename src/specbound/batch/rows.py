"""The rows of a batch, from JSONL or CSV, and the arguments that each gives its job."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from specbound.files.csv_rows import csv_rows
from specbound.files.structured import parse
from specbound.files.text import MAX_FILE_BYTES, one_line, read_text
from specbound.metrics.text.masking import mask
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import AnyResult

JobName = Literal["finalize", "write", "run"]
# By id, they tell whether a row has changed. Version 0.1 hashed before masking, so a row with a secret has two.
Fingerprints = dict[str, tuple[str, ...]]

# A row never chooses the model, its server or the settings.
ARGUMENTS: dict[JobName, tuple[str, ...]] = {
    "finalize": ("text", "context", "answers", "previous"),
    "write": ("text", "request", "contract", "evidence", "track", "council", "output_mode", "transparency_mode"),
    "run": ("text", "answers", "previous", "assume", "contract", "council", "context", "evidence"),
}
_SWITCHES = frozenset({"assume", "council", "transparency_mode"})
_RECORDS = frozenset({"answers", "previous", "contract", "evidence"})
_TEXT_OR_RECORD = frozenset({"context", "request"})
_TABLES = {".csv", ".tsv"}
_SWITCH = TypeAdapter(bool)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class InputRow:
    """A row of a batch. `place` is "line 7" or "row 7". `key` is the id as text, as a sheet cannot tell 7 from "7"."""

    id: str | int
    place: str
    given: dict[str, Any]
    ignored: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return str(self.id)

    @property
    def fingerprint(self) -> str:
        """A hash of the masked row. Unmasked, a short secret could be guessed from it and the rest of the text."""
        return digest(mask(self.given))

    def given_to(self, job: Callable[..., AnyResult], **options: Any) -> AnyResult | SpecboundError:
        """The job's result for this row, or its error. Whatever one row holds, the others can go on."""
        try:
            arguments = {name: _typed(name, value) for name, value in self.given.items()}
            if {"text", "request"} <= arguments.keys():
                raise SpecboundError("The row has both text and request. Keep one.")
            text = arguments.pop("request", None) or arguments.pop("text", "")
            return job(text, **arguments, **options)
        except SpecboundError as error:
            return error
        except Exception as error:
            return SpecboundError(f"Unexpected {type(error).__name__}: {one_line(error)[:300]}", code="internal")


def survey(path: Path, job: JobName) -> tuple[Fingerprints, list[str]]:
    """The rows' fingerprints, and the fields that the job ignores. A fault is found before anything is paid for."""
    fingerprints: Fingerprints = {}
    ignored: dict[str, None] = {}
    has_text = False
    for row in read_rows(path, job):
        if row.key in fingerprints:
            first = next(earlier for earlier in read_rows(path, job) if earlier.key == row.key)
            raise SpecboundError(
                f"{path}, {row.place}: the id {row.key[:60]!r} is also in {first.place}. Make each id unique."
            )
        for name in row.ignored:
            if name not in ignored and (meant := get_close_matches(name, ARGUMENTS[job], n=1, cutoff=0.85)):
                raise SpecboundError(f"{path}, {row.place}: {name!r} is no argument of {job}. Rename it {meant[0]!r}.")
            ignored[name] = None
        fingerprints[row.key] = tuple({row.fingerprint, digest(row.given)})
        has_text = has_text or "text" in row.given or "request" in row.given
    if not has_text:
        raise SpecboundError(f"{path} has no row with text. Give each row an id and a text.")
    return fingerprints, list(ignored)


def rows_as_surveyed(path: Path, job: JobName, fingerprints: Fingerprints) -> Iterator[InputRow]:
    """The rows again, or an error once they are not those that the survey found."""
    changed = SpecboundError(f"{path} changed while the batch was reading it. Restore it, and run the same command.")
    keys = iter(fingerprints)
    try:
        for row in read_rows(path, job):
            if row.key != next(keys, None) or digest(row.given) not in fingerprints[row.key]:
                raise changed
            yield row
    except SpecboundError:
        raise changed from None
    if next(keys, None) is not None:
        raise changed


def read_rows(path: Path, job: JobName) -> Iterator[InputRow]:
    for place, pairs in _table_rows(path) if path.suffix.lower() in _TABLES else _json_rows(path):
        fields: dict[str, Any] = {}
        for spelled, value in pairs:
            name = _name(spelled)
            if name in fields and name in ("id", *ARGUMENTS[job]):
                raise SpecboundError(f"{path}, {place}: {name!r} is given twice. Keep one.")
            if value is not None and value != "":
                fields[name] = value
        id_ = fields.pop("id", None)
        if isinstance(id_, bool) or not isinstance(id_, str | int):
            raise SpecboundError(f"{path}, {place} has no id. Give it one, as text or a whole number.")
        given = {name: value for name, value in fields.items() if name in ARGUMENTS[job]}
        yield InputRow(id_, place, given, tuple(name for name in fields if name not in given))


def _json_rows(path: Path) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
    if path.exists() and not path.is_file():
        raise SpecboundError(f"{path} is not a plain file, and a batch reads its rows twice. Save them in a file.")
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_FILE_BYTES), ""), 1):
                if line.strip():
                    fields = parse(line, "JSON", f"{path}, line {number}")
                    if not isinstance(fields, dict):
                        raise SpecboundError(f"{path}, line {number} is no JSON object. Put one row on each line.")
                    yield f"line {number}", list(fields.items())
    except UnicodeDecodeError:
        raise SpecboundError(f"{path} is not UTF-8 text. Save it as JSONL in UTF-8, or as CSV.") from None
    except OSError as error:
        raise SpecboundError(f"{path} cannot be read ({error.strerror}). Check the path and its rights.") from None


def _table_rows(path: Path) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
    rows = iter(csv_rows(read_text(path), path))
    header = next((row for row in rows if "id" in map(_name, row)), None)
    if header is None:
        raise SpecboundError(f"{path} has no column named id. Add a header row with id and text.")
    for number, row in enumerate(rows, 1):
        place = f"row {number} below the header"
        if any(cell and not name for name, cell in zip(header, row, strict=True)):
            raise SpecboundError(f"{path}, {place} has a cell under no column name. Put quotes around its text.")
        if row != header:
            yield place, list(zip(header, row, strict=True))


def _name(spelled: str) -> str:
    return re.sub(r"[\s-]+", "_", spelled.strip().lower())


def _typed(name: str, value: Any) -> Any:
    """A table's cells are all text, so switches and records are read from their spelling."""
    if name in _SWITCHES:
        try:
            return _SWITCH.validate_python(value)
        except ValidationError:
            raise SpecboundError(f"{name} must be true or false.") from None
    if isinstance(value, str) and (name in _RECORDS or (name in _TEXT_OR_RECORD and re.match(r'\s*\{\s*"', value))):
        return parse(value, "JSON", f"The row's {name}")
    return value
