"""From a result to files, a summary and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from specbound.api.spec_folder import SpecFolder
from specbound.cli.arguments import STDIN
from specbound.cli.summary import summary
from specbound.cli.terminal import show_note, show_result
from specbound.files.deliverable import deliverable_files
from specbound.files.folder import REQUIREMENTS_MD, RESULT, TASKS
from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.rules import using_rules
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import AnyResult, is_done, parts
from specbound.signatures.requirements import Finalized
from specbound.signatures.settings import Settings
from specbound.signatures.written import Run


def default_folder(request: Path) -> Path:
    return Path("out", "stdin" if request == STDIN else request.stem)


@contextmanager
def open_folder(path: Path | None, settings: Settings, *inputs: Path | None) -> Iterator[SpecFolder | None]:
    """Hold the output folder, if any. An error says what the files in it are, so that none is mistaken."""
    with using_rules(rule_additions(settings)), SpecFolder(path, inputs) if path else nullcontext() as folder:
        try:
            yield folder
        except SpecboundError as error:
            if folder and (folder.path / RESULT).exists():
                whose = "this run's work so far" if folder.has_saved else "an earlier run's files, unchanged"
                error.args = (f"{error} {path} holds {whose}.",)
            raise


def deliver(result: AnyResult, folder: SpecFolder | None, *, as_json: bool, stderr: bool = False) -> int:
    """Save and show a result. It is shown even if saving fails, as it may have taken minutes and money."""
    saved: list[Path] = []
    try:
        if folder:
            _save(result, folder, saved)
    finally:
        show_result(result, summary(result, saved, stderr=stderr), as_json=as_json, stderr=stderr)
    if folder and parts(result)[0]:
        show_note(*(one.message for name in (REQUIREMENTS_MD, TASKS) for one in folder.edited[name].findings(name)))
    if folder and folder.moved_to:
        show_note(f"The earlier files are in {folder.moved_to}")
    return 0 if is_done(result) else 1


def save_requirements(folder: SpecFolder, finalized: Finalized) -> None:
    """Keep what is finished before the design begins. A rerun goes on from it."""
    _save(Run(finalized=finalized, usage=finalized.usage), folder, [])


def _save(result: AnyResult, folder: SpecFolder, saved: list[Path]) -> None:
    files = folder.files_of(result, folder.changes_in(result))
    _, written = parts(result)
    try:
        if written and written.document and written.contract.file_count:
            files |= deliverable_files(written.document)
    finally:
        saved += folder.save(files)
