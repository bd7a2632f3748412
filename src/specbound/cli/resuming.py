"""Going on from an earlier result."""

from pathlib import Path

from specbound.files.answers import read_answers
from specbound.files.folder import ANSWERS, latest_result
from specbound.files.results import read_previous
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import Finalized


def read_resumption(
    text: str, answers: Path | None, previous: Path | None, out: Path | None
) -> tuple[dict[str, str] | None, Finalized | None]:
    """The answers, and the result that asked the questions: as named, beside its form, or in the output folder."""
    given = read_answers(answers) if answers else None
    if previous:
        return given, read_previous(previous)
    if answers is None:
        return None, None
    if answers.name == ANSWERS and (beside := latest_result(answers.parent)):
        return given, read_previous(beside)
    for folder in filter(None, (out, answers.parent)):
        # Nothing ties these answers to that result, so it counts only if it was made from the same text.
        if (saved := latest_result(folder)) and (earlier := _if_readable(saved)) and earlier.source.startswith(text):
            return given, earlier
    return given, None


def _if_readable(path: Path) -> Finalized | None:
    try:
        return read_previous(path)
    except SpecboundError:
        return None
