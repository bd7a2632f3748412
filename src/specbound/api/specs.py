"""Jobs on a spec that is already written: comparing, tracing and exporting it. They need no model."""

import re
from collections.abc import Iterable
from pathlib import Path

from specbound.api.inputs import request_from
from specbound.files.edited_text import EditedText, read_resolved
from specbound.files.folder import ANSWERS, REQUIREMENTS, REQUIREMENTS_MD, RESULT, TASKS
from specbound.files.results import read_result, refuse_without_result
from specbound.files.saved_folder import SavedResult
from specbound.metrics.text.masking import mask, masked_findings
from specbound.signatures.changes import Diff
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import parts
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec, Trace
from specbound.signatures.written import Run


def diff(old: str | Path | Finalized | Run, new: str | Path | Finalized | Run) -> Diff:
    """The items that were added, removed and changed, and the sections and tasks that rest on them.

    Each side is a result, or the path of a result, an output folder with its hand edits, a spec folder or a request.
    """
    return diff_with_notes(old, new)[0]


def diff_with_notes(old: str | Path | Finalized | Run, new: str | Path | Finalized | Run) -> tuple[Diff, list[str]]:
    """As `diff`, with a note for each secret, in which no change can be seen."""
    from specbound.program.spec.staleness import aligned_with_result, changes_since

    before, after = _spec(old), _spec(new)
    if before.is_ours and not after.is_ours and Path(str(new)).is_file():
        after = after._replace(finalized=aligned_with_result(before.finalized, after.finalized))
    elif after.is_ours and not before.is_ours and Path(str(old)).is_file():
        before = before._replace(finalized=aligned_with_result(after.finalized, before.finalized))
    documented = before._replace(design=before.design or after.design, tasks=before.tasks or after.tasks)
    notes = dict.fromkeys(finding.message for finding in (*before.masked, *after.masked))
    return changes_since(documented, after.finalized), list(notes)


def _spec(given: str | Path | Finalized | Run) -> Spec:
    if isinstance(given, str) and "\n" in given:
        raise SpecboundError("diff takes results and paths, not text. Finalize the text, or save it to a file.")
    if isinstance(given, str | Path):
        path = Path(given)
        return _spec(read_result(path)) if path.suffix == ".json" and path.name != REQUIREMENTS else read_spec(path)
    finalized, written = given.finalized if isinstance(given, Run) else given, parts(given)[1]
    return Spec(finalized, written.document if written else None, is_ours=True)


def trace(
    path: str | Path, *, code: str | Path | None = None, junit: str | Path | Iterable[str | Path] | None = None
) -> Trace:
    """Follow the written links from each requirement to its design, tasks and tests. The code is never run.

    `junit` is a report or a folder of them, or several of either.
    """
    from specbound.files.junit import read_reports
    from specbound.files.source_tests import read_tests
    from specbound.program.spec import trace as tracing

    spec = read_spec(Path(path))
    written = None if code is None else list(read_tests(Path(code)))
    reports = [junit] if isinstance(junit, str | Path) else junit
    if reports is not None and not (reports := list(reports)):
        raise SpecboundError("`junit` names no report. Check that the tests ran.")
    traced = tracing.trace(spec, written, None if reports is None else read_reports(map(Path, reports)))
    traced.findings += spec.masked
    return traced


def export(folder: str | Path, *, to: str, out: str | Path | None = None) -> list[Path]:
    """Write a spec as a folder of `speckit`, `kiro` or `openspec`, and return its files. None is overwritten."""
    return export_with_notes(Path(folder), to, None if out is None else Path(out))[0]


def export_with_notes(folder: Path, tool: str, out: Path | None) -> tuple[list[Path], list[str]]:
    """As `export`, with what a person should know of it."""
    from specbound.api import finalize
    from specbound.spec_tools.destination import destination, make_current_feature, write_new
    from specbound.spec_tools.exporting import exported_files

    spec = read_spec(folder)
    if spec.waiting:
        raise SpecboundError(f"{spec.waiting} has edits that the other files lack. Run update first, and then export.")
    found = spec.finalized.requirements or finalize(folder, model="none").requirements
    if found is None:
        raise SpecboundError(f"{folder} holds no requirements. Name another folder.")
    name = folder.resolve().name if folder.is_dir() and not spec.is_ours else found.title
    slug = "-".join(re.findall(r"[a-z][a-z0-9]*", name.lower())[:6]) or "feature"
    target, files = destination(tool, slug, out), exported_files(spec, found, tool, slug)
    write_new(target, files)
    notes = [finding.message for finding in spec.masked]
    if tool == "speckit":
        notes.append(make_current_feature(target))
    return [target / name for name in files], notes


def read_spec(path: Path) -> Spec:
    """An output folder with its hand edits, a tool's folder, or any request. It is masked, and loads no DSPy."""
    from specbound.program.requirements.classifying import items_without_model
    from specbound.spec_tools.reading import spec_files, tool_of

    folder = path if path.is_dir() else path.parent
    if path.name == REQUIREMENTS_MD:
        refuse_without_result(folder)
    is_output = (path.is_dir() or path.name in (REQUIREMENTS, REQUIREMENTS_MD)) and (folder / RESULT).is_file()
    saved, waiting = SavedResult(folder / RESULT) if is_output else None, None
    read = saved.edited if saved else request_from(path)
    if saved and saved.has_waiting_edits(REQUIREMENTS_MD):
        waiting = folder / REQUIREMENTS_MD
    elif saved and saved.waiting_answers:
        waiting = folder / ANSWERS
    has_files = path.is_dir() or is_output or (tool_of(folder) and path in spec_files(folder))
    design = "design.md" if (folder / "design.md").exists() else "plan.md"
    names = [design, TASKS, *([REQUIREMENTS_MD] if is_output else [])] if has_files else []
    typed = {name: read_resolved(folder / name) for name in names if (folder / name).exists()}
    masked, texts = mask((read, typed))
    warnings = [one for name, text in typed.items() for one in EditedText(text, texts[name]).findings(name)]
    if isinstance(masked, Finalized):
        finalized, is_ours = masked, True
    else:
        finalized, is_ours = items_without_model(masked), False
        warnings += masked_findings(masked.text, path.name)
    if not finalized.cited():
        raise SpecboundError(f"{path} holds no requirements. Name an output folder, a spec folder or a request.")
    return Spec(
        finalized, texts.get(design), texts.get(TASKS), is_ours, folder.resolve().name, tuple(warnings), waiting
    )
