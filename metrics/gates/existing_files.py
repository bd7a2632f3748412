"""Citations of the files of an existing system."""

import re
from difflib import get_close_matches
from html import unescape
from pathlib import PurePosixPath

from specbound.metrics.gates.context import CheckContext, Faults, GateFault
from specbound.metrics.text.plain_text import plainly
from specbound.signatures.evidence import EXISTING, FILE

# A path may hold brackets of its own, as app/[id]/page.tsx does, and a formatter may have escaped any of them.
# TypeScript's `{ [file: string]: number }` is no citation.
_BRACKETED = re.compile(r"(?=(\[((?:[^\[\]]|\[\[?[^\[\]\n]*\]?\]){1,600})\])(?!: *\w+ *[;}]))")
_CITATION = re.compile(r"(?i)file: ?(.+)")
_PLACE = re.compile(r"(?:[:#]L?\d+(?:[-–]L?\d+)?|,? \(?lines? \d+(?:[-–]\d+)?\)?)\Z")
_BETWEEN = re.compile(r"(?i)[,;] *(?:file: ?)?")


def unknown_file(context: CheckContext) -> Faults:
    """A file or folder is cited as existing, and the evidence has no such path.

    Runs with the evidence of [an existing system](existing-systems.md). `[file: PATH]` is the citation, with or
    without a line number. A path in backticks alone claims nothing, so that is how a new file is named.

    given: {evidence: [{snippet: "class Order: ...", source: existing, ref: "file: shop/models.py"}]}
    flagged: "The Order in [file: shop/orders.py] gets a status."
    accepted: "The Order in [file: shop/models.py] gets a status, which the new `shop/refunds.py` sets."
    """
    existing = [one for one in context.evidence if one.source == EXISTING]
    if not existing:
        return
    files = {path.rstrip("/") for one in existing for path in one.inventory.split("\n") if path}
    files |= {one.ref.removeprefix(FILE) for one in existing if one.ref and one.ref.startswith(FILE)}
    known = files | {str(folder) for path in files for folder in PurePosixPath(path).parents}
    code = [context.document.lines_of(block) for block in context.code]
    # The text is read as typed: rendered, the underscores of __init__.py would be lost.
    for found in _BRACKETED.finditer(context.document.text):
        citation, span = _CITATION.fullmatch(" ".join(plainly(unescape(found[2])).split())), found.span(1)
        if not citation or citation[1] in known or _path(citation[1]) in known or context.is_rendered(span):
            continue
        if any(start <= span[0] < end for start, end in code):
            continue
        for path in (path for path in map(_path, _BETWEEN.split(citation[1])) if path and path not in known):
            yield GateFault(f"The existing system has no {path}.", _hint(path, files), span)


def _path(cited: str) -> str:
    path = re.sub(r"[`\\]", "", cited).strip().replace("**init**", "__init__")
    return _PLACE.sub("", path).removeprefix("./").rstrip("/")


def _hint(path: str, files: set[str]) -> str:
    namesakes = sorted(one for one in files if one.rpartition("/")[2] == path.rpartition("/")[2])
    nearest = get_close_matches(path, namesakes, cutoff=0) or get_close_matches(path, sorted(files), cutoff=0.75)
    cite = f"Cite one that exists, such as {' or '.join(nearest)}" if nearest else "Cite one that exists"
    return f"{cite}. If this one is new, say so, and put its path in backticks."
