"""The priority that a statement's key word gives it, where there is no tag and no strong model."""

from specbound.program.reading.vocabulary import phrase_pattern, rules
from specbound.signatures.requirements import Priority


def worded_priority(text: str) -> Priority:
    wording: dict[Priority, str] = rules("priorities")["wording"]
    return next((priority for priority, words in wording.items() if phrase_pattern(words).search(text)), "medium")
