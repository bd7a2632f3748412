"""OpenSpec: each `### Requirement:` is a requirement, known by its name, and its scenarios test it."""

import re
from pathlib import Path

from specbound.files.text import read_text
from specbound.spec_tools.headed_blocks import HeadedBlock

REQUIREMENT = re.compile(r"(?mi)^#+ *requirement: ")
_DELTA = r"(?-i:ADDED|MODIFIED|REMOVED|RENAMED) requirements$"


def spec_files(folder: Path) -> list[Path]:
    """The specs of a change or a project, or that of one capability. Any file with requirements is one."""
    if folder.name == "specs" and folder.resolve().parent.joinpath("changes").is_dir():
        return _specs_in(folder)
    return [*folder.glob("spec.md"), *_specs_in(folder / "specs")]


def _specs_in(folder: Path) -> list[Path]:
    files = filter(Path.is_file, sorted(folder.rglob("*.md")))
    return [path for path in files if path.name == "spec.md" or REQUIREMENT.search(read_text(path))]


def is_spec(placed: list[HeadedBlock]) -> bool:
    headings = [one for one in placed if one.block.shape == "heading"]
    is_main = any(one.opening == "Purpose" for one in headings) and any(
        one.opening == "Requirements" for one in headings
    )
    return any(one.under(_DELTA) for one in headings) or (
        is_main and any(one.under("requirement: ") for one in headings)
    )


def mark(placed: list[HeadedBlock], text: str) -> None:
    body = None
    for one in placed:
        block, named = one.block, one.under("requirement: (.*)")
        if one.under("(?-i:RENAMED) requirements$"):
            body, block.shape = None, "aside"
        elif block.shape == "heading" and named and named.string == one.opening:
            body, block.label = None, "-".join(re.findall(r"[^\W_]+", named[1].lower()))
        elif not named:
            if not re.match(r"(?:CON|DEP|NG)-\d", one.opening):
                one.set_aside()
        elif block.shape in ("field", "scenario") or one.under("scenario"):
            body = None
        elif body:
            body.join(one)
        elif block.shape != "heading":
            body, block.shape = one, "paragraph"
