"""What changed between two specs. It needs no model."""

from pathlib import Path
from typing import TypeAlias

from specbound.signatures.changes import Diff
from specbound.signatures.outcome import parts
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec
from specbound.signatures.written import Run

SpecLike: TypeAlias = str | Path | Finalized | Run


def diff(old: SpecLike, new: SpecLike) -> Diff:
    """The items that were added, removed and changed, and the sections and tasks that rest on them.

    Each side is a result, or the path of a result, an output folder with its hand edits, a spec folder or a request.
    """
    from specbound.program.spec.staleness import changes_since

    before, after = _spec(old), _spec(new)
    documented = before._replace(design=before.design or after.design, tasks=before.tasks or after.tasks)
    return changes_since(documented, after.finalized)


def _spec(given: SpecLike) -> Spec:
    from specbound.api.specs import read_spec
    from specbound.files.results import read_result

    if not isinstance(given, str | Path):
        finalized, written = given.finalized if isinstance(given, Run) else given, parts(given)[1]
        return Spec(finalized, written.document if written else None, is_ours=True)
    path = Path(given)
    if path.suffix == ".json" and path.name != "requirements.json":
        return _spec(read_result(path))
    return read_spec(path)
