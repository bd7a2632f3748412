"""The sentence that opens a list, and how much of it belongs to each entry."""

import re

from specbound.metrics.text.words import is_negated
from specbound.program.reading import structure
from specbound.program.reading.passages import Passage
from specbound.program.reading.scopes import is_story
from specbound.program.reading.structure import tag_meaning
from specbound.program.reading.vocabulary import HAS_MODAL
from specbound.signatures.source import Block

OPEN_LEAD_IN = re.compile(
    r"(?i)\b(?:to|not|never|can|cannot|can't|may|must|shall|should|will|won't|be)(?: [a-z]+ly)?:?\Z"
)
_RUN_ON, _WHOLE_ENTRY = 15, 4  # Words.
_JOINT = re.compile(r"; | [-–—]{1,2} |, (?:and so|and|but|so) ")


def opens_list(text: str, following: Block) -> bool:
    return text.endswith(":") or (
        following.shape == "item" and text.endswith((" to", " must", " shall", " can", " not"))
    )


def cut_run_on(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Of a long lead-in, only the last clause belongs to each entry. The rest is a statement of its own."""
    joints = list(_JOINT.finditer(text, start, end)) if len(text[start:end].split()) > _RUN_ON else []
    joints = [one for one in joints if HAS_MODAL.search(" ".join(text[one.end() : end].split()[1:]))]
    return [(start, joints[-1].start()), (joints[-1].end(), end)] if joints else [(start, end)]


def join_lead_in(lead: Passage, passage: Passage) -> None:
    """ "Guests cannot:" is part of each entry below it. "Must have:" is only their heading."""
    text, words = passage.text, passage.text.split()
    is_open = OPEN_LEAD_IN.search(lead.text)
    is_heading = structure.is_named_section(lead.text) or tag_meaning(lead.text) or not _demands(lead)
    is_sentence = is_story(text) or HAS_MODAL.search(" ".join(words[:5]))
    # A long sentence that only announces its list would drown each entry, unless the entry is a mere fragment.
    only_announces = len(lead.text.split()) > _RUN_ON and not is_open and not is_negated(lead.text)
    if not (is_heading or is_sentence or (only_announces and len(words) >= _WHOLE_ENTRY)):
        rest = text[0].lower() + text[1:] if is_open and words[0][1:].islower() else text
        passage.text, passage.lead_in = f"{lead.text.rstrip(':') if is_open else lead.text} {rest}", lead.statement


def _demands(lead: Passage) -> bool:
    """A modal in a clause such as "points that will help the reader" binds nobody."""
    return bool(HAS_MODAL.search(re.sub(r"\b(?:that|which) (?:will|can|may)\b", "", lead.text)))
