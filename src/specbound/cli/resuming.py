"""Going on from an earlier result."""

from pathlib import Path

from specbound.files.answers import read_answers
from specbound.files.folder import ANSWERS
from specbound.files.results import last_result, read_previous, with_edits_beside
from specbound.signatures.requirements import Finalized


def read_resumption(
    answers: Path | None, previous: Path | None, out: Path | None
) -> tuple[dict[str, str] | None, Finalized | None]:
    """The answers, and the result to go on from: as named, beside the form that asked, or the output folder's.

    It carries the hand edits of its `requirements.md`.
    """
    given = read_answers(answers) if answers else None
    if previous:
        return given, with_edits_beside(previous, read_previous(previous))
    folders = [answers.parent if answers and answers.name == ANSWERS else None, out]
    last = next(filter(None, map(last_result, filter(None, folders))), None)
    return given, last and with_edits_beside(*last)
