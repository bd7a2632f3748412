"""Jobs on a spec that is already written: tracing it and exporting it. They need no model."""

from pathlib import Path

from specbound.files.folder import RESULT
from specbound.files.junit import read_junit
from specbound.files.results import read_previous
from specbound.files.text import read_text
from specbound.signatures.errors import SpecboundError
from specbound.signatures.tasks import Spec, Trace


def trace(path: str | Path, *, code: str | Path | None = None, junit: str | Path | None = None) -> Trace:
    """Follow the written links from each requirement to its design, tasks and tests. The code is never run."""
    from specbound.files.suites import read_tests
    from specbound.program.spec import trace as tracing

    spec = read_spec(Path(path))
    written = None if code is None else list(read_tests(Path(code)))
    return tracing.trace(spec, written, None if junit is None else read_junit(Path(junit)))


def read_spec(path: Path) -> Spec:
    if not (path / RESULT).is_file():
        raise SpecboundError(f"{path} holds no requirements.")
    return Spec(read_previous(path / RESULT), _text(path / "design.md"), _text(path / "tasks.md"), True)


def _text(path: Path) -> str | None:
    return read_text(path) if path.exists() else None
