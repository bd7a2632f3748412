"""The text of a file that a person edits. Its secrets go no further, and stay in the file."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from specbound.files.text import read_text
from specbound.metrics.text.document import Document
from specbound.metrics.text.masking import MASKED, masked_findings
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Finding

# A line of "=" alone is also the underline of a heading.
_MERGE_MARKER = re.compile(r"(?m)^[ \t]*(?:<{7}|\|{7}|>{7}(?! *>))(?!\S)|^(?:> ){6}> [\w/.-]+\r?$")
_STILL_THE_SAME_LINE = 0.5


def read_resolved(path: Path) -> str:
    """The text of a file, unless a merge has left two versions in it."""
    text = read_text(path)
    if marker := _MERGE_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise SpecboundError(f"{path}, line {line} is a merge marker. Resolve the conflict. The file is left as it is.")
    return text


def refuse_unmerged(text: str) -> None:
    """Refuse a document that has a merge marker outside a code block."""
    markers = [marker.start() for marker in _MERGE_MARKER.finditer(text)]
    document = Document(text if markers else "")
    shown = [document.lines_of(block) for block in document.blocks if block.kind == "code"]
    for place in (place for place in markers if not any(start <= place < end for start, end in shown)):
        line = text.count("\n", 0, place) + 1
        raise SpecboundError(f"The document's line {line} is a merge marker. Resolve the conflict.")


def without_marks(text: str) -> str:
    """A form to compare masked texts in, as the marks of one secret differ with what else was masked."""
    return MASKED.sub(lambda marks: re.sub(r"[^\r\n]", "\0", marks[0]), text)


def same_lines(first: str, second: str) -> bool:
    """Whether two masked texts differ only in their marks and line ends."""
    one, other = ([line.rstrip() for line in without_marks(text).rstrip().splitlines()] for text in (first, second))
    return one == other


def fits_mask(masked: str, typed: str) -> bool:
    """Whether the two are the same but for what is masked."""
    return len(masked) == len(typed) and all(a in (b, "\0") for a, b in zip(without_marks(masked), typed, strict=True))


class EditedText(NamedTuple):
    """A file's text as it was typed, and masked. Only `masked` may be passed on."""

    typed: str
    masked: str

    def findings(self, name: str) -> list[Finding]:
        """A warning for each secret. Marks that the file had already are no news."""
        new = "".join(b if a != b or b == "\n" else " " for a, b in zip(self.typed, self.masked, strict=True))
        return masked_findings(new, name)

    def restored(self, text: str) -> str:
        """A new version of the masked text, with each secret back in the line that held it, if that is still there."""
        if self.typed == self.masked:
            return text
        waiting = defaultdict(list)
        for masked, typed in zip(without_marks(self.masked).split("\n"), self.typed.split("\n"), strict=True):
            if "\0" in masked:
                waiting[masked].append(typed)
        lines, shapes, changed = text.split("\n"), without_marks(text).split("\n"), []
        for place, shape in enumerate(shapes):
            if waiting.get(shape):
                lines[place] = waiting[shape].pop(0)
            elif "\0" in shape:
                changed.append(place)
        secrets = [
            (masked, typed[marks.start() : marks.end()])
            for masked, left in waiting.items()
            for typed in left
            for marks in re.finditer("\0+", masked)
        ]
        for place in changed:
            for marks in re.finditer("\0+", shapes[place]):
                fitting = [one for one in secrets if len(one[1]) == len(marks[0])]
                best = max(fitting, key=lambda one: _likeness(one[0], shapes[place]), default=None)
                if best and _likeness(best[0], shapes[place]) >= _STILL_THE_SAME_LINE:
                    secrets.remove(best)
                    lines[place] = lines[place][: marks.start()] + best[1] + lines[place][marks.end() :]
        return "\n".join(lines)


def _likeness(first: str, second: str) -> float:
    """The share of the shorter line that the other has too."""
    shared = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    return sum(block.size for block in shared) / min(len(first), len(second))
