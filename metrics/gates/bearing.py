"""Whether a sentence of a design has to do with the requirement that it cites."""

import re
from typing import TypeAlias

from specbound.metrics.gates.subject import Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import concepts_of
from specbound.metrics.text.rules import either, from_rules, listed

# A sentence, and the number of the evidence that it cites.
Link: TypeAlias = tuple[Sentence, int]
# The likeness at which a sentence is on a requirement's subject. One that cites many must come closer to each.
_RELATED, _CLOSE, _MANY = 0.17, 0.35, 4


@from_rules
def _actor() -> re.Pattern[str]:
    return re.compile(rf"(?i)\A(?:(?:the|an?|each|every|only) )?\w+ (?:{either(listed('words', 'auxiliaries'))} )?")


def _demand(requirement: str) -> str:
    """A requirement without its actor, whom every sentence of a design may name."""
    rest = _actor().sub("", requirement)
    return rest if concepts_of(rest) else requirement


def _surroundings(subject: Subject, sentence: Sentence) -> list[str]:
    """A citation may stand for its whole paragraph, or for a list item with the line that leads to it."""
    block = sentence.block
    lead = subject.document.words_of(block.lead) if block.lead and block.lead.item else ""
    return list(dict.fromkeys([subject.said(sentence).text, f"{lead} {subject.document.words_of(block)}".strip()]))


def bearing(subject: Subject, links: list[Link]) -> set[Link]:
    """The links whose two ends share words, or else are alike in meaning."""
    related, open_links = set(), []
    for sentence, number in links:
        demand = concepts_of(_demand(subject.sources[number - 1].text))
        shared = demand & subject.said(sentence).concepts
        if len(shared) >= min(len(demand), 1 + (len(demand) > 4 or len(sentence.cited) >= _MANY)):
            related.add((sentence, number))
        else:
            open_links.append((sentence, number))
    for sentence, number in open_links:
        source, texts = subject.sources[number - 1], _surroundings(subject, sentence)
        whole = [one.text for one in source.sentences[:40]]
        models, least = subject.models(source.text, *texts), _CLOSE if len(sentence.cited) >= _MANY else _RELATED
        if (
            min(models.relevance(texts, whole).max(), models.relevance(texts, list(map(_demand, whole))).max() + 0.05)
            >= least
        ):
            related.add((sentence, number))
    return related
