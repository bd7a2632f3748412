"""Whatever people bring, as the text that the pipeline reads and that spans point into."""

import io
import re
import zipfile
from importlib import import_module
from pathlib import Path

from specbound.files.text import decode, one_line, read_bytes
from specbound.signatures.errors import SpecboundError
from specbound.signatures.source import Source

# To add a kind of file, write a module in `readers/` with `read(data, path)`, and name it here. Take it out of
# `SAVE_AS` if it is there. Any other file is read as text.
READERS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".docx": "word",
    ".pdf": "pdf",
    ".html": "web_page",
    ".htm": "web_page",
    ".xhtml": "web_page",
    ".eml": "mail",
    ".vtt": "captions",
    ".srt": "captions",
}
SAVE_AS = {
    ".doc": ".docx",
    ".rtf": ".docx",
    ".odt": ".docx",
    ".xls": ".xlsx",
    ".ods": ".xlsx",
    ".pptx": ".pdf",
    ".msg": ".eml",
    ".mht": ".html",
    ".mhtml": ".html",
}
MAX_UNPACKED_BYTES = 200_000_000
# No file of these kinds takes more bytes than this for a character of its text, pictures and tags apart.
_BYTES_PER_CHAR = {"delimited": 2, "web_page": 2, "captions": 5, "excel": 10, "word": 25}
_NOT_TEXT = re.compile(rb"(?is)<(script|style|svg)\b.*?(?:</\1|\Z)|<[^<>]*+>|\s\s+")


def read_source(path: Path, longest: int | None = None) -> Source:
    """Read a file: text and Markdown as they are, and other kinds as Markdown of at most `longest` characters."""
    source = convert(path, longest)
    if not source.text.strip():
        raise SpecboundError(f"{path} is empty. Give a file with text in it.")
    return source


def source_text(path: Path) -> str:
    """The text of a file, for a job that has no use for its blocks. What a converted file strikes is left out."""
    source = read_source(path)
    if not source.blocks:
        return source.text
    from specbound.program.reading.marks import blanked, struck_spans

    return blanked(source.text, struck_spans(source.text), "")


def convert(path: Path, longest: int | None = None) -> Source:
    data, suffix = read_bytes(path), path.suffix.lower()
    if suffix in SAVE_AS:
        raise SpecboundError(f"{path}: {suffix} files are not read. Save it as {SAVE_AS[suffix]}.")
    reader = "pdf" if data.startswith(b"%PDF-") else READERS.get(suffix)
    if not reader or not data:
        return Source(text=decode(data, path))
    from specbound.files.readers.boxes import with_choices
    from specbound.files.readers.parts import compose
    from specbound.files.readers.tables import with_headers

    try:
        _check_size(data, reader, path, longest)
        parts = import_module(f"specbound.files.readers.{reader}").read(data, path)
        return compose(with_headers(with_choices(parts)), path, longest)
    except SpecboundError:
        raise
    except ImportError:
        raise SpecboundError(
            f"Reading {path} needs the files extra. In Specbound's source folder, run pip install '.[files]'."
        ) from None
    except Exception as error:  # The parsers raise dozens of unrelated types for a damaged file.
        cause = one_line(error)[:100] or type(error).__name__
        raise SpecboundError(f"{path} is damaged, locked or not a {suffix} file ({cause}). Save it again.") from error


def _check_size(data: bytes, reader: str, path: Path, longest: int | None) -> None:
    """Refuse a file that is too long before it is parsed, which takes far more time and memory."""
    size = len(_NOT_TEXT.sub(b"", data) if reader == "web_page" else data)
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise SpecboundError(f"{path} unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
        size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    if longest and reader in _BYTES_PER_CHAR and size > (most := longest * _BYTES_PER_CHAR[reader]):
        raise SpecboundError(f"{path} is too long: its content takes over {most // 10**6} MB. Split it.")
