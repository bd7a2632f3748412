"""Jobs on a spec that is already written: comparing, tracing and exporting it. They need no model."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from specbound.api.inputs import request_from
from specbound.files.folder import REQUIREMENTS, REQUIREMENTS_MD, RESULT
from specbound.files.requirements_md import with_hand_edits
from specbound.files.results import read_previous, read_result
from specbound.files.text import read_text
from specbound.metrics.text.masking import mask
from specbound.signatures.changes import Diff
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import parts
from specbound.signatures.requirements import Extraction, Finalized
from specbound.signatures.source import Source
from specbound.signatures.tasks import Spec, Trace
from specbound.signatures.written import Run


def diff(old: str | Path | Finalized | Run, new: str | Path | Finalized | Run) -> Diff:
    """The items that were added, removed and changed, and the sections and tasks that rest on them.

    Each side is a result, or the path of a result, an output folder with its hand edits, a spec folder or a request.
    """
    from specbound.program.spec.staleness import changes_since

    before, after = _spec(old), _spec(new)
    documented = before._replace(design=before.design or after.design, tasks=before.tasks or after.tasks)
    return changes_since(documented, after.finalized)


def _spec(given: str | Path | Finalized | Run) -> Spec:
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
    from specbound.files.suites import read_tests
    from specbound.program.spec import trace as tracing

    spec = read_spec(Path(path))
    written = None if code is None else list(read_tests(Path(code)))
    reports = [junit] if isinstance(junit, str | Path) else junit
    if reports is not None and not (reports := list(reports)):
        raise SpecboundError("`junit` names no report. Check that the tests ran.")
    return tracing.trace(spec, written, None if reports is None else read_reports(map(Path, reports)))


def export(folder: str | Path, *, to: str, out: str | Path | None = None) -> list[Path]:
    """Write a spec as a folder of `speckit`, `kiro` or `openspec`, and return its files. None is overwritten."""
    from specbound.api import finalize
    from specbound.formats.exporting import destination, exported_files

    spec = read_spec(Path(folder))
    found = spec.finalized.requirements or finalize(Path(folder), model="none").requirements
    if found is None:
        raise SpecboundError(f"{folder} holds no requirements. Name another folder.")
    name = Path(folder).resolve().name if Path(folder).is_dir() and not spec.is_ours else found.title
    slug = "-".join(re.findall(r"[a-z][a-z0-9]*", name.lower())[:6]) or "feature"
    target = destination(to, slug, None if out is None else Path(out))
    files = {target / name: text for name, text in exported_files(spec, found, to, slug).items()}
    _write_new(files)
    return list(files)


def read_spec(path: Path) -> Spec:
    """An output folder with its hand edits, a tool's folder, or any request. It loads no DSPy."""
    from specbound.formats.reading import spec_files, tool_of

    is_part = path.name in (REQUIREMENTS, REQUIREMENTS_MD) and (path.parent / RESULT).is_file()
    folder = path if path.is_dir() else path.parent
    if (path.is_dir() or is_part) and (folder / RESULT).is_file():
        finalized, is_ours = mask(with_hand_edits(read_previous(folder / RESULT), folder / REQUIREMENTS_MD)), True
    else:
        read = mask(request_from(path))
        finalized, is_ours = (read, True) if isinstance(read, Finalized) else (_by_rule(read), False)
    if not finalized.cited():
        raise SpecboundError(f"{path} holds no requirements. Name an output folder, a spec folder or a request.")
    if not (path.is_dir() or is_part or (tool_of(folder) and path in spec_files(folder))):
        return Spec(finalized, is_ours=is_ours)
    design = _text(folder / "design.md") or _text(folder / "plan.md")
    return Spec(finalized, design, _text(folder / "tasks.md"), is_ours, folder.resolve().name)


def _by_rule(source: Source) -> Finalized:
    """The items alone, as `finalize` gives them with no model."""
    from specbound.program.requirements.assembly import gathered
    from specbound.program.requirements.identity import identified, numbered_statements
    from specbound.program.requirements.rule_items import items_by_rule
    from specbound.program.requirements.segmenting import segment

    passages = numbered_statements(segment(source), None)
    items = identified(gathered(Extraction(items=items_by_rule(passages)), passages), passages, None)
    statements = [passage.statement for passage in passages]
    return Finalized(status="ok", source=source.text, requirements=None, statements=statements, items=items)


def _text(path: Path) -> str | None:
    return mask(read_text(path)) if path.exists() else None


def _write_new(files: dict[Path, str]) -> None:
    """All of them or none."""
    if taken := [str(path) for path in files if os.path.lexists(path)]:
        raise SpecboundError(f"Nothing was written, as this exists: {', '.join(taken)}. Choose another --out.")
    made = []
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
                made.append(path)
                file.write(text)
    except OSError as error:
        for one in made:
            one.unlink()
        raise SpecboundError(f"{path} cannot be written ({error.strerror}). Choose another --out.") from None
