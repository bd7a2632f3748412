"""Reads the text of one block: the id and tags around it, what is struck in it, and its sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from specbound.metrics.text.sentences import sentence_spans
from specbound.program.reading import structure
from specbound.program.reading.lead_ins import cut_run_on
from specbound.program.reading.marks import GONE, blanked, on_one_line, shown, shown_with_struck, struck_spans, unmarked
from specbound.program.reading.plain_lines import OUTLINE
from specbound.program.reading.run_ins import label_length
from specbound.program.reading.structure import DEMAND, LABEL, tag_meaning, without_tags
from specbound.signatures.source import Block


class BlockText(NamedTuple):
    """A span's words, without the id and the tags around them."""

    start: int
    end: int
    text: str
    label: str | None
    tags: Sequence[str] = ()


class Labels:
    """Tells an author's id from a name, by the series of ids that open the blocks of a text."""

    def __init__(self, blocks: Sequence[Block], text: str) -> None:
        openings = (shown_with_struck(text[one.start : min(one.end, one.start + 60)]) for one in blocks)
        labels = filter(None, map(LABEL.match, openings))
        self._prefixes = Counter(structure.prefix_of(label[label.lastgroup or 0]) for label in labels)

    def in_series(self, label: str) -> int:
        """How many blocks open with an id of this one's series."""
        return self._prefixes[structure.prefix_of(label)]

    def split(self, text: str) -> tuple[str | None, str]:
        """The id and the rest. An id is marked or in a series: "S3: files go here" opens with a name."""
        if not (found := LABEL.match(text)) or tag_meaning(label := found[found.lastgroup or 0]):
            return None, text
        is_marked = found["bracketed"] or found["tag"] or "-" in (found["marked"] or "")
        if is_marked or self.in_series(label) > 1 or structure.is_usual_id(label):
            return None if found["tag"] else label, text[found.end() :]
        return None, text


def text_of(block: Block, typed: str, labels: Labels) -> BlockText:
    """What is struck is left out, unless nothing else is asked: then it is what the author withdrew."""
    label, text = labels.split(shown(typed))
    text, tags = without_tags(text)
    struck = struck_spans(typed)
    opens_struck = struck and not re.search(r"\w", labels.split(shown(typed[: struck[0][0]]))[1])
    if opens_struck and (
        re.fullmatch(r"\W*(?:\(.*\)\W*)?", text) or tag_meaning(text.strip("-–— ").split()[0]) == "withdrawn"
    ):
        label, text = labels.split(shown_with_struck(typed))
        # A template's comments only tell how to fill it in.
        text, tags = "" if typed.startswith("<!--") and not DEMAND.search(text) else text, ["withdrawn"]
    elif label and tag_meaning(text) == "withdrawn":
        tags = ["withdrawn"]
    if block.label and not label:
        label, text = block.label, text.removeprefix(f"{block.label} ")
    return BlockText(block.start, block.end, text, label, tags)


def sentences_of(block: Block, typed: str, labels: Labels) -> list[BlockText]:
    """Each has the number of its clause as its label. Together they span the block."""
    visible = blanked(typed, struck_spans(typed))
    # Blank lines inside a block are only where a page header was, and "1." after a colon ends no sentence.
    flat, plain = re.sub(r"[\r\n\f]", " ", visible), unmarked(visible)
    spans = sentence_spans(re.sub(r"(?<= \d)\.|(?<= \d\d)\.", ")", flat) if ": 1. " in flat else flat)
    if spans[1:] and (length := label_length(typed)) >= spans[0][1]:
        spans[:2] = [(spans[0][0], spans[1][1])]
        plain = plain[:length].replace(".", ":") + plain[length:]
    if spans and plain.rstrip(f" {GONE}").endswith(":"):
        spans[-1:] = cut_run_on(flat, *spans[-1])
    sentences: list[BlockText] = []
    number = block.number if "." in block.number else None
    for first, last in spans:
        text = on_one_line(plain[first:last])
        if not sentences or last == spans[-1][1]:
            text = without_tags(text if sentences else labels.split(text)[1])[0]
        # A PDF's numbered clauses often run together in one paragraph.
        if (clause := OUTLINE.match(text)) and clause[0].count(".") > 1:
            number, text = clause[0].rstrip(". "), text[clause.end() :]
        if re.search(r"[^\W_]", text):
            sentences.append(BlockText(block.start + (first if sentences else 0), block.start + last, text, number))
    if sentences:
        sentences[-1] = sentences[-1]._replace(end=block.end)
    return sentences
