"""Reads the text of one block: the id and tags around it, what is struck in it, and its sentences."""

import re
from collections import Counter
from collections.abc import Sequence

from specbound.metrics.text.sentences import sentence_spans
from specbound.program.reading.marks import blanked, on_one_line, shown, shown_with_struck, struck_spans, unmarked
from specbound.program.reading.passages import Passage
from specbound.program.reading.plain_lines import OUTLINE
from specbound.program.reading.structure import (
    DEMAND,
    LABEL,
    is_named_section,
    is_usual_id,
    prefix_of,
    section_meaning,
    tag_meaning,
    without_tags,
)
from specbound.signatures.source import Block

_NAME = r"[A-Za-z][A-Za-z'’&/-]*+(?: [A-Za-z'’&/-]++){0,3}"
# A heading that runs into its paragraph. After a colon, a phrase needs its label: "Performance: under 2 s".
_RUN_IN = re.compile(
    rf"(?:\A|(?<=[.!?]\s)|(?<=[.!?]\r\n))(?:(?P<mark>\*{{1,3}}|_{{1,2}})(?P<stressed>{_NAME})(?:\.(?P=mark)|(?P=mark)\.)"
    rf"\s++(?=\S)|[*_]{{0,3}}(?P<plain>{_NAME})[*_]{{0,3}}:[*_]{{0,3}} ++(?=[A-Z][a-z]*+(?:\s++[^\s.]++){{2}}))"
)
# The stop after one stressed word, as in "**Loans.** Members can borrow", ends no sentence.
_TOPIC = re.compile(r"\A([*_]{1,3}[A-Za-z/&-]++[*_]{0,3})\.(?=[*_]{0,3}\s++\S)(?:(?<=[*_]\.)|(?=[*_]))")


class BlockReader:
    """Tells an author's id from a name, by the series of ids that open the blocks of the text."""

    def __init__(self, blocks: Sequence[Block], text: str) -> None:
        openings = (shown_with_struck(text[one.start : min(one.end, one.start + 60)]) for one in blocks)
        labels = filter(None, map(LABEL.match, openings))
        self.series, self._text = Counter(prefix_of(label[label.lastgroup or 0]) for label in labels), text

    def typed(self, block: Block) -> str:
        return self._text[block.start : block.end]

    def split(self, text: str) -> tuple[str | None, str]:
        """The id and the rest. An id is marked or in a series: "S3: files go here" opens with a name."""
        if not (found := LABEL.match(text)) or tag_meaning(label := found[found.lastgroup or 0]):
            return None, text
        is_marked = found["bracketed"] or found["tag"] or "-" in (found["marked"] or "")
        if is_marked or self.series[prefix_of(label)] > 1 or is_usual_id(label):
            return None if found["tag"] else label, text[found.end() :]
        return None, text

    def whole(self, block: Block) -> Passage:
        """The block as one passage. What is struck is left out, unless that is all: then the author withdrew it."""
        typed = self.typed(block)
        label, text = self.split(shown(typed))
        text, tags = without_tags(text)
        struck = struck_spans(typed)
        opens_struck = struck and not re.search(r"\w", self.split(shown(typed[: struck[0][0]]))[1])
        if opens_struck and (
            re.fullmatch(r"\W*(?:\(.*\)\W*)?", text) or tag_meaning(text.strip("-–— ").split()[0]) == "withdrawn"
        ):
            label, text = self.split(shown_with_struck(typed))
            # A template's comments only tell how to fill it in.
            text, tags = "" if typed.startswith("<!--") and not DEMAND.search(text) else text, ["withdrawn"]
        elif label and tag_meaning(text) == "withdrawn":
            tags = ["withdrawn"]
        if block.label and not label:
            label, text = block.label, text.removeprefix(f"{block.label} ")
        return Passage(block.start, block.end, text, label=label, tags=tags)

    def sentences(self, block: Block) -> list[Passage]:
        """Each has the number of its clause as its label. Together they span the block."""
        visible = _TOPIC.sub(r"\1:", blanked(self.typed(block), struck_spans(self.typed(block))))
        # Blank lines inside a block are only where a page header was, and "1." after a colon ends no sentence.
        flat, plain = re.sub(r"[\r\n\f]", " ", visible), unmarked(visible)
        spans = sentence_spans(re.sub(r"(?<= \d)\.|(?<= \d\d)\.", ")", flat) if ": 1. " in flat else flat)
        found: list[Passage] = []
        number = block.number if "." in block.number else None
        for first, last in spans:
            text = on_one_line(plain[first:last])
            if not found or last == spans[-1][1]:
                text = without_tags(text if found else self.split(text)[1])[0]
            # A PDF's numbered clauses often run together in one paragraph.
            if (clause := OUTLINE.match(text)) and clause[0].count(".") > 1:
                number, text = clause[0].rstrip(". "), text[clause.end() :]
            if re.search(r"[^\W_]", text):
                start = block.start + first if found else block.start
                found.append(Passage(start, block.start + last, text, label=number, continues=bool(found)))
        if found:
            found[-1].end = block.end
        return found

    def run_in_headings(self, block: Block) -> list[tuple[int, int]]:
        """The spans of openings such as "**Problem.** " in plain prose. What has an id or struck words is one piece."""
        typed = self.typed(block)
        if block.shape != "paragraph" or block.label or block.speaker or block.purpose or struck_spans(typed):
            return []
        spans = [found.span() for found in _RUN_IN.finditer(typed) if _names_section(found)]
        return [(block.start + start, block.start + end) for start, end in spans if not LABEL.match(shown(typed[:60]))]


def _names_section(found: re.Match[str]) -> bool:
    """ "Rejected: The claim goes back" is a case, and no section of rejected ideas."""
    name = found["stressed"] or found["plain"]
    meaning = section_meaning(name)
    if meaning in ("background", "description", "withdrawn", "criteria") or tag_meaning(name) == "withdrawn":
        return False
    if tag_meaning(name) or meaning == "non_goal":
        return bool(found["stressed"])
    return is_named_section(name) or bool(meaning)
