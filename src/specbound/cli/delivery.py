"""From a result to files, a summary and an exit status."""

from pathlib import Path

from specbound.cli.reading import STDIN
from specbound.cli.summary import summary
from specbound.cli.terminal import console, show_json, show_note
from specbound.files.deliverable import deliverable_files
from specbound.files.folder import REPORT, OutputFolder
from specbound.files.results import result_files
from specbound.report import report_html
from specbound.signatures.outcome import AnyResult, is_done, parts


def default_folder(request: Path) -> Path:
    return Path("out", "stdin" if request == STDIN else request.stem)


def open_folder(path: Path, *inputs: Path | None) -> OutputFolder:
    folder = OutputFolder(path, inputs)
    folder.clear()
    return folder


def deliver(result: AnyResult, folder: OutputFolder | None, *, as_json: bool, stderr: bool = False) -> int:
    """Save and show a result. It is shown even if saving fails, as it may have taken minutes and money."""
    saved: list[Path] = []
    try:
        if folder:
            _save(result, folder, saved)
    finally:
        if as_json:
            show_json(result.model_dump(mode="json"))
        else:
            screen = console(stderr=stderr)
            screen.print(summary(result, saved, screen.width), soft_wrap=True)
    if folder and folder.moved_to:
        show_note(f"The earlier files are in {folder.moved_to}")
    return 0 if is_done(result) else 1


def _save(result: AnyResult, folder: OutputFolder, saved: list[Path]) -> None:
    files = result_files(result) | {REPORT: report_html(result)}
    _, written = parts(result)
    try:
        if written and written.document and written.contract.file_count:
            files |= deliverable_files(written.document)
    finally:
        saved += folder.save(files)
