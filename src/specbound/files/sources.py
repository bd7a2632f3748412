"""Whatever people bring, as the text that the pipeline reads and that spans point into."""

import io
import unicodedata
import zipfile
from pathlib import Path

from specbound.files.backlogs import backlog_text
from specbound.files.grids import csv_rows, excel_sheets
from specbound.files.text import decode, one_line, read_bytes
from specbound.signatures.errors import SpecboundError

MAX_UNPACKED_BYTES = 200_000_000
CONVERTED_SUFFIXES = frozenset({".html", ".htm", ".xhtml", ".docx", ".pdf", ".csv", ".tsv", ".xlsx", ".xlsm"})
SAVE_AS = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".xls": ".xlsx", ".ods": ".xlsx", ".pptx": ".pdf"}


def read_source(path: Path) -> str:
    """Read a request. Text and Markdown come back as they are; other kinds of file become Markdown."""
    text = source_text(path)
    if not text.strip():
        raise SpecboundError(f"{path} is empty. Give a file with text in it.")
    return text


def source_text(path: Path) -> str:
    data = read_bytes(path)
    suffix = path.suffix.lower()
    if suffix in SAVE_AS:
        raise SpecboundError(f"{path}: {suffix} files are not read. Save it as {SAVE_AS[suffix]}.")
    try:
        text = _convert(data, suffix, path) if data else ""
    except SpecboundError:
        raise
    except ImportError:
        raise SpecboundError(f"Reading {path} needs the files extra: pip install 'specbound[files]'") from None
    except Exception as error:  # The parsers raise dozens of unrelated types for a damaged file.
        cause = one_line(error)[:100] or type(error).__name__
        raise SpecboundError(f"{path} is damaged, locked or not a {suffix} file ({cause}). Save it again.") from error
    return unicodedata.normalize("NFC", text) if suffix in CONVERTED_SUFFIXES else text


def _convert(data: bytes, suffix: str, path: Path) -> str:
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        from specbound.files.pdf import pdf_text

        return pdf_text(data, path)
    if suffix == ".docx":
        from specbound.files.markup import word_text

        return word_text(_within_limit(data, path))
    if suffix in {".xlsx", ".xlsm"}:
        sheets = {name: backlog_text(rows) for name, rows in excel_sheets(_within_limit(data, path)).items()}
        return "\n\n".join(f"## {name}\n\n{text}" if len(sheets) > 1 else text for name, text in sheets.items())
    text = decode(data, path)
    if suffix in {".html", ".htm", ".xhtml"}:
        from specbound.files.markup import html_text

        return html_text(data)
    if suffix in {".csv", ".tsv"}:
        return backlog_text(rows) if (rows := csv_rows(text, path)) else ""
    return text


def _within_limit(archive: bytes, path: Path) -> bytes:
    with zipfile.ZipFile(io.BytesIO(archive)) as parts:
        if sum(part.file_size for part in parts.infolist()) > MAX_UNPACKED_BYTES:
            raise SpecboundError(f"{path} unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
    return archive
