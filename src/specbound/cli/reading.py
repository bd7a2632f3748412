"""Arguments that name a file or standard input."""

import sys
from pathlib import Path

from specbound.files.answers import read_answers
from specbound.files.folder import ANSWERS, latest_result
from specbound.files.inputs import read_source
from specbound.files.results import read_previous
from specbound.files.text import MAX_FILE_BYTES, decode
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import Finalized

STDIN = Path("-")


def read_argument(path: Path) -> str:
    if path != STDIN:
        return read_source(path)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SpecboundError(f"Standard input is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    if not (text := decode(data, "Standard input")).strip():
        raise SpecboundError("Standard input is empty. Pipe text in, or name a file.")
    return text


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
