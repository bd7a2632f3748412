"""Going on from an earlier result."""

from pathlib import Path

from specbound.files.answers import read_answers
from specbound.files.folder import ANSWERS
from specbound.files.results import last_finalized, read_previous
from specbound.signatures.requirements import Finalized


def read_resumption(
    answers: Path | None, previous: Path | None, out: Path | None
) -> tuple[dict[str, str] | None, Finalized | None]:
    """The answers, and the result to go on from: as named, beside the form that asked, or the output folder's."""
    given = read_answers(answers) if answers else None
    if previous:
        return given, read_previous(previous)
    folders = [answers.parent if answers and answers.name == ANSWERS else None, out]
    return given, next(filter(None, map(last_finalized, filter(None, folders))), None)
