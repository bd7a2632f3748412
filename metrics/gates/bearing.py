"""Whether a sentence of a design has to do with the requirement that it cites."""

import re
from collections import Counter
from statistics import median

from specbound.metrics.gates.subject import Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of
from specbound.metrics.text.rules import either, from_rules, listed
from specbound.metrics.text.snippets import snippet_of
from specbound.metrics.text.words import content_stems

# The likeness at which a sentence is on a requirement's subject, and at which it is surely so.
_RELATED, _CLOSE = 0.15, 0.45
_UNRELATED = 0.1
# Among this many requirements, what most of them have in common shows nothing.
_MANY = 6
_INSIDE_A_NAME = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|_")


@from_rules
def _actor() -> re.Pattern[str]:
    actor = rf"(?:\w+s|{either(listed('scope', 'actors'))})"
    return re.compile(rf"(?i)\A(?:(?:the|an?|each|every|only) )?{actor} (?:{either(listed('words', 'auxiliaries'))} )?")


def _demand(requirement: str) -> str:
    """A requirement without its actor, whom every sentence of a design may name."""
    rest = _actor().sub("", requirement)
    return _INSIDE_A_NAME.sub(" ", rest if concepts_of(rest) else requirement)


def spread_of(subject: Subject) -> Counter[str]:
    """How many requirements hold each concept."""
    return Counter(meant for source in subject.sources_of("requirement").values() for meant in source.concepts)


def _commonplace(subject: Subject) -> frozenset[str]:
    most = max(_MANY / 2, len(subject.sources_of("requirement")) / 4)
    return frozenset(meant for meant, times in subject.shared(spread_of).items() if times > most)


def is_beside_the_point(subject: Subject, sentence: Sentence, number: int) -> bool:
    """Whether the sentence only echoes a few of the requirement's words, or is just another requirement."""
    said, source = subject.said(sentence), subject.sources[number - 1]
    ours, theirs = content_stems(_demand(said.text)), content_stems(_demand(source.text))
    if sentence.citations and ours <= theirs and 2 * len(ours) < min(len(theirs), _MANY) and not said.figures:
        return True
    others = subject.sources_of("requirement").values()
    return not source.concepts <= said.concepts and any(said.concepts == other.concepts for other in others)


def only_names_its_subject(subject: Subject, sentence: Sentence, number: int) -> bool:
    """Whether, without the words that they share, the sentence has nothing to do with what the requirement asks."""
    said, demand = subject.said(sentence), Meaning(_demand(subject.sources[number - 1].text))
    shared = said.concepts & subject.sources[number - 1].concepts
    is_half = 2 * len(demand.concepts & shared) >= len(demand.concepts)
    if is_half or len(shared) > 1 or any(map(snippet_of(demand.text).gives, said.figures)):
        return False
    ours, theirs = (
        " ".join(one.text[term.start : term.end] for term in one.terms if term.concept not in shared)
        for one in (said, demand)
    )
    return bool(subject.models(ours, theirs).relevance([_INSIDE_A_NAME.sub(" ", ours)], [theirs]).max() < _UNRELATED)


def bears_on(subject: Subject, sentence: Sentence, number: int) -> bool:
    """The two share telling words, or are alike in meaning, and more so than the sentence is like most requirements."""
    source, block = subject.sources[number - 1], sentence.block
    words = _INSIDE_A_NAME.sub(" ", subject.said(sentence).text)
    measures = (figure for figure in subject.said(sentence).figures if figure.kind != "count" or figure.noun)
    if any(map(source.gives, measures)):
        return True
    demand = concepts_of(_demand(source.text))
    telling = demand - subject.shared(_commonplace) or demand
    if len(telling & concepts_of(words)) >= min(len(telling), 1 + (len(telling) > 4)):
        return True
    # A citation may stand for its whole paragraph, or for a list item with the line that leads to it.
    lead = subject.document.words_of(block.lead) if block.lead and block.lead.item else ""
    texts = [words, _INSIDE_A_NAME.sub(" ", f"{lead} {subject.document.words_of(block)}".strip())]
    models, required = subject.models(source.text, *texts), subject.sources_of("requirement").values()
    own = models.relevance(texts, [_demand(one.text) for one in source.sentences[:40]]).max(axis=1)
    if len(required) < _MANY or own.max() >= _CLOSE:
        return bool(own.max() >= _RELATED)
    usual = map(median, models.relevance(texts, [_demand(one.text) for one in required]))
    return any(alike >= max(_RELATED, least) for alike, least in zip(own, usual, strict=True))
