"""Arguments that name a file or standard input."""

import sys
from pathlib import Path

from specbound.files.sources import source_text
from specbound.files.text import MAX_FILE_BYTES, decode
from specbound.signatures.errors import SpecboundError

STDIN = Path("-")


def request_argument(path: Path) -> str | Path:
    """What to hand a job: the path, which it reads by its kind, or the text of standard input."""
    return read_argument(path) if path == STDIN else path


def read_argument(path: Path) -> str:
    if path != STDIN:
        return source_text(path)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SpecboundError(f"Standard input is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    if not (text := decode(data, "Standard input")).strip():
        raise SpecboundError("Standard input is empty. Pipe text in, or name a file.")
    return text
