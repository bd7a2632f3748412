"""The files that a document delivers, as files."""

import re
from pathlib import PurePosixPath, PureWindowsPath

from markdown_it import MarkdownIt

from specbound.files.folder import DELIVERABLE
from specbound.metrics.checking import parse
from specbound.metrics.gates.files import _name_of
from specbound.metrics.gates.subject import Subject
from specbound.signatures.errors import SpecboundError
from specbound.signatures.written import Written

_MAX_NAME_BYTES = 200


def deliverable_files(written: Written) -> dict[str, str]:
    """The files in a document, by their names in the folder. A model chose the names, so none is trusted."""
    files: dict[str, str] = {}
    taken: list[PurePosixPath] = []
    for name, text in _named_files(written).items():
        path = PurePosixPath(name.replace("\\", "/"))
        folded = PurePosixPath(str(path).casefold())
        if not _stays_inside(path):
            fault = "would leave the folder, or is not a plain file name"
        elif any(folded.is_relative_to(other) or other.is_relative_to(folded) for other in taken):
            fault = "clashes with another file's"
        else:
            files[f"{DELIVERABLE}/{path}"] = text
            taken.append(folded)
            continue
        raise SpecboundError(f"The name {name!r} {fault}, so no file was unpacked. Copy them from the document.")
    return files


def _stays_inside(path: PurePosixPath) -> bool:
    name = str(path)
    odd_part = any(not part.strip(". ") or part.lower() == ".git" for part in path.parts)
    plain = name.isprintable() and ":" not in name and len(name.encode()) <= _MAX_NAME_BYTES
    return bool(path.parts) and plain and not odd_part and not name.startswith("~") and not PureWindowsPath(name).anchor


def _named_files(written: Written) -> dict[str, str]:
    """The exact text of each block that the `file-count` gate counts: the first under each name."""
    text = written.draft
    subject = Subject(parse(text), written.contract, [], "", written.provenance.rendered, frozenset())
    line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]
    fences = [
        (line_starts[token.map[0]], line_starts[token.map[1]], token.content)
        for token in MarkdownIt().parse(text)
        if token.type == "fence" and token.map
    ]
    files: dict[str, str] = {}
    blocks = subject.document.blocks
    for above, block in zip([None, *blocks], blocks, strict=False):
        if block.info is not None and not subject.is_rendered(block) and (name := _name_of(subject, block, above)):
            at, _ = subject.document.lines_of(block)
            files.setdefault(name, "".join(content for start, end, content in fences if start <= at < end))
    return files
