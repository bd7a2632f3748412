"""Writing a program file."""

from pathlib import Path

from specbound.disk import replacing
from specbound.signatures.errors import SpecboundError


def write_program(path: Path, text: str | None) -> None:
    """Write the file whole or not at all. With no text, only find out whether it could be written."""
    if path.is_dir():
        raise SpecboundError(f"{path} is a folder. Name a file, such as program.json.")
    try:
        with replacing(path) as staged:
            if text is not None:
                staged.write_bytes(text.encode("utf-8"))
    except OSError as error:
        raise SpecboundError(f"{path} cannot be written ({error.strerror}). Choose another path.") from None
