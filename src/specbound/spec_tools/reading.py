"""A request in any form: text, a file, or the folder of a spec-driven tool."""

from pathlib import Path
from typing import Literal

from specbound.files.edited_text import read_resolved
from specbound.files.results import refuse_without_result
from specbound.files.sources import read_source
from specbound.files.text import read_text
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.program.reading.layout import laid_out
from specbound.program.requirements.intake import refuse_unreadable
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Finding
from specbound.signatures.source import MAX_CHARS, Source, as_source
from specbound.spec_tools import kiro, openspec, speckit
from specbound.spec_tools.headed_blocks import outline, unwrap_export

Tool = Literal["speckit", "kiro", "openspec"]
# Where each tool keeps its folders, seen from the root of a project or from a folder on the way.
_PLACES = ("*", "specs/*", ".kiro/specs/*", "openspec", "openspec/changes/*")


def load_source(request: str | Path) -> Source:
    """The text with its blocks. A tool's format is known by its headings, so the text alone reads the same again."""
    if not isinstance(request, Path):
        source = as_source(request)
    elif request.is_dir():
        source = Source(text="\n\n".join(read_resolved(path).rstrip() for path in spec_files(request)) + "\n")
    else:
        source = read_source(request, MAX_CHARS)
    refuse_unreadable(source.text)
    if not source.blocks:
        source = source.model_copy(update={"text": without_embedded_files(source.text)})
    source = laid_out(source)
    if (broken := source.text.find("\ufffd")) >= 0:
        message = "The text was saved with characters lost, here and wherever � stands."
        hint = "Export it again as UTF-8."
        source.findings.append(
            Finding(code="not-read", severity="warning", message=message, hint=hint, start=broken, end=broken + 1)
        )
    placed = outline(source)
    for tool in (speckit, kiro, openspec):
        if tool.is_spec(placed):
            tool.mark(placed, source.text)
            unwrap_export(source, placed)
            source.blocks = [one.block for one in placed if not one.is_joined]
            break
    return source


def tool_of(folder: Path) -> Tool | None:
    if (folder / "requirements.md").is_file() or (folder / "bugfix.md").is_file():
        return "kiro"
    files = openspec.spec_files(folder)
    if files and any(openspec.REQUIREMENT.search(read_text(path)) for path in files):
        return "openspec"
    return "speckit" if (folder / "spec.md").is_file() else None


def spec_files(folder: Path) -> list[Path]:
    """The files that hold a folder's requirements. A design and tasks say how they are met, and are not among them."""
    refuse_without_result(folder)
    if not (tool := tool_of(folder)):
        inside = sorted({path for place in _PLACES for path in folder.glob(place) if path.is_dir() and tool_of(path)})
        named = f" Name one of: {', '.join(map(str, inside[:10]))}." if inside else " Name a file in it."
        raise SpecboundError(f"{folder} is a folder, and not one of Spec Kit, Kiro or OpenSpec.{named}")
    names = {"speckit": ["spec.md"], "kiro": ["requirements.md", "bugfix.md"], "openspec": ["proposal.md"]}[tool]
    own = [folder / name for name in names if (folder / name).is_file()]
    return [*own, *openspec.spec_files(folder)] if tool == "openspec" else own
