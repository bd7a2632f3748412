"""What `run` is told of an existing system, as evidence of a bounded size, with all that was masked or left out."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from specbound.api.inputs import evidence_from
from specbound.files.edited_text import same_lines
from specbound.files.evidence import read_evidence
from specbound.files.evidence_folder import first_names, unread_warnings
from specbound.files.excerpts import Excerpt, allot_characters, excerpt, list_files, rank_files, shown
from specbound.files.repository import Repository, read_repository
from specbound.metrics.text.masking import mask, masked_findings
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import EXISTING, FILE, Evidence
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Finalized

_LIST = "file list"
_LIST_SHARE = 0.12
_OF_RECORDS = (".json", ".jsonl", ".ndjson", ".yaml", ".yml")


class ChosenEvidence(NamedTuple):
    evidence: list[Evidence]
    findings: list[Finding]


def read_existing(given: Any, request: str) -> Repository:
    """Read the paths and records that `run` is given as evidence.

    Records have no paths. They go by `EV-1` and so on, as a number would shift when a requirement is added.
    """
    if isinstance(given, str):
        raise SpecboundError("Evidence must be a Path, or a list. Write Path(...) for a file or a folder.")
    if isinstance(given, Path):
        given = [given]
    paths = []
    if isinstance(given, Iterable) and not isinstance(given, Mapping | Evidence):
        parts = list(given)
        paths = [part for part in parts if isinstance(part, Path)]
        given = [part for part in parts if not isinstance(part, Path)]
    records = evidence_from(given, request)
    files = []
    for path in paths:
        if found := _records_in(path):
            records += found
        else:
            files.append(path)
    repository = read_repository(files) if files else Repository()
    for number, record in enumerate(records, 1):
        repository.texts[f"EV-{number}"] = f"{record.ref}: {record.snippet}" if record.ref else record.snippet
    if paths and not repository.texts:
        reasons = "".join(f" {finding.message}" for finding in _unread(repository))
        raise SpecboundError(f"{', '.join(map(str, paths))} holds no text to read.{reasons} Name another path.")
    return repository


def _records_in(path: Path) -> list[Evidence]:
    """Other JSON or YAML, such as an API's description, is a file like any other."""
    if path.is_file() and path.suffix.lower() in _OF_RECORDS:
        with suppress(SpecboundError):
            return read_evidence(path)
    return []


def choose_evidence(finalized: Finalized, repository: Repository, room: int) -> ChosenEvidence:
    """Choose at most `room` characters of evidence.

    A file is masked whole before it is cut, as a cut could part a key from its label.
    """
    # Saved requirements have no source, and a person may have added to them.
    items = [item.text for item in finalized.items if item.by_hand or not finalized.source]
    request = "\n".join([finalized.source, *items, *finalized.context.existing_systems, finalized.context.notes])
    ranks = rank_files(repository, request)
    # The request is often saved in the folder, and would match itself best.
    copies = [name for name in ranks if len(repository.texts[name]) < 2 * len(request)]
    for name in (name for name in copies if same_lines(repository.texts[name], finalized.request)):
        del ranks[name]
    list_room = int(room * _LIST_SHARE) if repository.paths else 0
    sizes = allot_characters(
        repository, ranks, request, room - min(list_room, sum(len(path) + 4 for path in repository.paths))
    )
    texts = mask({name: repository.texts[name] for name in sizes})
    pieces = {name: excerpt(texts[name], request, size) for name, size in sizes.items()}
    paths = set(repository.paths)
    evidence = [
        Evidence(snippet=shown(texts[name], found), source=EXISTING, ref=FILE + name if name in paths else name)
        for name, found in pieces.items()
    ]
    if paths:
        names = list_files(repository.paths, ranks, sizes, list_room)
        evidence.insert(0, Evidence(snippet=names, source=EXISTING, ref=_LIST, inventory="\n".join(repository.paths)))
    findings = [finding for name, found in pieces.items() for finding in _masks(name, found)]
    parts = [name for name, size in sizes.items() if size < len(texts[name])]
    findings += _left_out([name for name in ranks if name not in sizes], parts, len(sizes), room)
    return ChosenEvidence(mask(evidence), mask([*findings, *_unread(repository)]))


def _masks(name: str, pieces: list[Excerpt]) -> Iterator[Finding]:
    for piece in pieces:
        yield from masked_findings("\n" * (piece.first - 1) + piece.text, name)


def _left_out(others: list[str], parts: list[str], count: int, room: int) -> Iterator[Finding]:
    said = [f"Only in part: {first_names(parts)}."] if parts else []
    if others:
        said.append(f"Not shown, nearest to the request first: {first_names(others)}.")
    if said:
        yield Finding(
            code="evidence-unread",
            severity="warning",
            message=f"{count:,} of {count + len(others):,} files fit in {room:,} characters. {' '.join(said)}",
            hint="If one of them matters, name it in the request, or give it with another --evidence.",
        )


def _unread(repository: Repository) -> list[Finding]:
    return unread_warnings(repository.unread, "To have a text file read all the same, give it with another --evidence.")
