"""The files that a document delivers, as files."""

from pathlib import PurePosixPath, PureWindowsPath

from specbound.files.folder import DELIVERABLE
from specbound.metrics.gates.files import delivered_files
from specbound.signatures.errors import SpecboundError

_MAX_NAME_BYTES = 200


def deliverable_files(document: str) -> dict[str, str]:
    """The files in a document, by their names in the folder. A model chose the names, so none is trusted."""
    files: dict[str, str] = {}
    taken: list[PurePosixPath] = []
    for name, text in delivered_files(document):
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
