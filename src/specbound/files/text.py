"""Opening a file, within the size limit, as bytes or as text."""

import re
from pathlib import Path

from specbound.signatures.errors import SpecboundError

MAX_FILE_BYTES = 50_000_000
# A short Western text with accents and signs scores up to 0.5, and one in another code page 1 or more.
_MOST_ODDITY = 0.6
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise SpecboundError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise SpecboundError(f"{path} is a folder. Name a file in it.") from None
    except OSError as error:
        raise SpecboundError(f"{path} cannot be read ({error.strerror}). Check the path and its rights.") from None
    if len(data) > MAX_FILE_BYTES:
        raise SpecboundError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    return data


def decode(data: bytes, name: str | Path, declared: str | None = None) -> str:
    """The text with its line ends as they are, so that spans point into what the author saved."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes  # Most text is UTF-8, and `check` starts sooner without it.

        encodings = ["utf_16", "cp1252", *filter(None, [declared])]
        text = str(from_bytes(data, cp_isolation=encodings, threshold=_MOST_ODDITY).best() or "\0")
    if "\0" in text:
        raise SpecboundError(f"{name} is binary, or text in an encoding that is not read. Save it as UTF-8 text.")
    return text


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def printable(text: str) -> str:
    """Control characters spelled out, so that no terminal acts on them. Tabs and line ends stay."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
