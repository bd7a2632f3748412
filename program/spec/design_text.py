"""Reads a design's sections, and the citations by number that earlier releases wrote."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from specbound.metrics.text.document import Document
from specbound.metrics.text.references import Reference
from specbound.metrics.text.spans import replaced

# What a person is shown as the title of the text before the first section.
OPENING = "(opening)"


def sections_of(design: str) -> dict[str, str]:
    """Each level-2 section with its heading, by title. Joined, they are the design; "" is what stands before them."""
    cuts = [("", 0), *((one.title, one.start) for one in Document(design).sections if one.level == 2)]
    sections: dict[str, str] = {}
    for (title, start), (_, end) in pairwise([*cuts, ("", len(design))]):
        while title in sections:
            title += " (again)"
        sections[title] = design[start:end]
    return sections


def numbered_citations(text: str, numbers: Mapping[int, str] | None) -> Iterator[Reference]:
    """Each `[n]` in order, with its span in the text. `numbers` gives the id that each cites."""
    # Most texts cite by id, and need no parsing.
    if not (numbers and re.search(r"[\[【［]\W*\d", text)):
        return
    document = Document(text)
    for citation in (citation for sentence in document.sentences for citation in sentence.citations):
        known = tuple(numbers[number] for number in citation.numbers if number in numbers)
        unknown = tuple(f"[{number}]" for number in citation.numbers if number not in numbers)
        yield Reference(*document.span(citation.low, citation.high), known, unknown)


def citing_ids(text: str, numbers: Mapping[int, str] | None) -> str:
    """The text with ids in place of each `[n]`, which means nothing outside its own folder."""
    known = (one for one in numbered_citations(text, numbers) if one.ids and not one.unknown)
    return replaced(text, (((one.start, one.end), f"[{', '.join(one.ids)}]") for one in known))
