"""The files of an existing system: which there are, the text of each, and why any was not read."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from specbound.files.evidence_folder import IGNORED, relative_name, walk
from specbound.files.sources import READERS, SAVE_AS, source_text
from specbound.files.text import read_text
from specbound.metrics.gates.files import programming_languages
from specbound.signatures.errors import SpecboundError

MAX_FILES = 100_000
MAX_CHARACTERS = 200_000_000
_LARGEST_TEXT, _LARGEST_DOCUMENT = 1_000_000, 20_000_000


@dataclass
class Repository:
    """The files of an existing system.

    `paths` names all that exists and is not ignored. A folder that was not entered ends in a slash.
    `named` holds the files that the caller gave one by one, and `unread` the paths under each reason.
    """

    paths: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    named: list[str] = field(default_factory=list)
    unread: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def is_code(name: str) -> bool:
    return name.rpartition(".")[2].lower() in programming_languages()


def read_repository(given: Sequence[Path]) -> Repository:
    """Read files and folders. Paths are relative to the one folder given, or to the folder that holds them all."""
    for path in given:
        if not path.exists():
            raise SpecboundError(f"{path} does not exist. Check the path.")
    roots = [Path(os.path.abspath(path)) for path in given]  # noqa: PTH100  A link keeps the name that it was given by.
    base = Path(os.path.commonpath([root if root.is_dir() else root.parent for root in roots]))
    found, files = Repository(), dict[str, Path]()
    for root in roots:
        for path, reason in walk(root) if root.is_dir() else [(root, "")]:
            name = relative_name(path, base)
            if reason and path.name != ".gitignore":
                found.unread[reason].append(name)
            elif not reason:
                files[name] = path
            if reason != IGNORED:
                found.paths.append(name)
            if len(found.paths) > MAX_FILES:
                raise SpecboundError(f"{root} holds over {MAX_FILES:,} files. Name the folders that matter.")
    found.paths = sorted(set(found.paths))
    found.named = [relative_name(root, base) for root in roots if not root.is_dir()]
    has_code, size = any(map(is_code, files)), 0
    for name, path in sorted(files.items()):
        text, reason = (source_text(path), "") if name in found.named else _text_or_reason(path, has_code)
        if reason:
            found.unread[reason].append(name)
        if text.strip():
            found.texts[name] = text.replace("\r\n", "\n").replace("\r", "\n")
        if (size := size + len(text)) > MAX_CHARACTERS:
            raise SpecboundError(
                f"{base} holds over {MAX_CHARACTERS // 10**6} MB of text. Name the folders that matter."
            )
    return found


def _text_or_reason(path: Path, has_code: bool) -> tuple[str, str]:
    """A file's text, or why it is passed over. Among code, a web page is a template, and is read as it is written."""
    suffix = path.suffix.lower()
    reader = READERS.get(suffix)
    is_document = reader is not None and reader != "delimited" and not (has_code and reader == "web_page")
    if suffix in SAVE_AS:
        return "", "in an old or unsupported format"
    if not os.access(path, os.R_OK):
        return "", "not readable"
    if (size := path.stat().st_size) > (_LARGEST_DOCUMENT if is_document else _LARGEST_TEXT):
        return "", "too large"
    try:
        return source_text(path) if is_document and size else read_text(path), ""
    except SpecboundError:
        return "", "empty, damaged or in need of the files extra" if is_document else "binary"
