"""The ways in which a sentence goes against a locked decision, other than by a figure."""

import re
from collections.abc import Iterator

from specbound.metrics.gates.choices import other_versions, rivals
from specbound.metrics.gates.exclusions import Places, building, is_meant
from specbound.metrics.gates.lexicon import sibling_labels
from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of
from specbound.metrics.text.quantities import read_unwrapped
from specbound.metrics.text.rules import either, fold, listed, phrases
from specbound.metrics.text.words import find_folded

_MAY = r"(?:can|may|(?:is|are) (?:allowed|able) to)"


def _other_roles(sentence: Sentence, allowed: str) -> Iterator[Span]:
    title = rf"(?:[A-Z][\w-]+ ){{0,2}}(?=[A-Z])(?i:{either(listed('scope', 'role_words'))})\b"
    for role in re.finditer(title, sentence.text):
        words = [word for word in fold(role[0]).split() if word not in listed("words", "function_words")]
        name, initials = " ".join(words), "".join(word[0] for word in words[-2:])
        is_listed = any(find_folded(allowed, spelled) for spelled in (" ".join(words[-2:]), initials))
        # Alone at the start of a sentence or cell, "Lead" may be a verb and "Owner" a column.
        is_title = len(words) > 1 or name != fold(role[0])
        if is_title and not is_listed:
            yield role.end() - len(name), role.end()


def _other_actors(meaning: Meaning, actors: str, action: str) -> Iterator[Span]:
    if concepts_of(action) <= meaning.concepts:
        allowed = concepts_of(actors)
        for other in re.finditer(
            rf"(\w+ )?\b({either(listed('scope', 'actors'))}s?) {_MAY}\b(?!'t| not)", meaning.folded
        ):
            if not allowed & concepts_of(other[0]):
                yield other.span(2)


def _outside_the_only(subject: Subject, decision: Meaning) -> Places:
    """A label, role or actor that a decision with "only" leaves out."""
    if not re.search(r"\b(?:only|exactly)\b", decision.folded):
        return
    labels = re.findall(r"\b(?:[A-Za-z]+-?|(?i:sev|tier|level) )\d{1,2}\b", decision.text)
    permission = re.match(rf"only ([\w ,-]+?) {_MAY} (.+)", decision.folded)
    allowed = fold(", ".join([decision.text, *subject.contract.allowed_terms]))
    for sentence, meaning in subject.meanings.items():
        spans = [span for span, _ in sibling_labels(meaning.folded, labels)] if len(labels) > 1 else []
        spans += _other_roles(sentence, allowed) if "role" in decision.concepts else ()
        spans += _other_actors(meaning, permission[1], permission[2]) if permission else ()
        yield from ((sentence, span) for span in spans if is_meant(subject, sentence, span))


def _prohibited(subject: Subject, decision: Meaning) -> Places:
    for clause in decision.clauses if decision.denies else ():
        words = decision.text[clause.start : clause.end]
        if clause.denied and not clause.is_condition and not read_unwrapped(words):
            yield from building(subject, words)


def _is_other_time(decision: Meaning, sentence: Sentence) -> bool:
    """What is ruled out "after shipping" is free "before shipping"."""
    ours, theirs = (set(re.findall(r"\b(?:before|after)\b", one.folded)) for one in (decision, sentence))
    return decision.denies and bool(ours and theirs) and ours.isdisjoint(theirs)


def _enforces(subject: Subject, decision: Meaning, sentence: Sentence) -> bool:
    """Whether the sentence cites the prohibition itself, and says what is refused."""
    is_cited = any(subject.sources[number - 1].has_sentence(decision) for number in subject.known(sentence.cited))
    return is_cited and bool(phrases("meaning", "denials").search(sentence.folded))


def against(subject: Subject, decision: Meaning, others: list[Meaning]) -> Places:
    """Where the document goes against a decision. `others` are the other locked decisions."""
    yield from rivals(subject, decision, others)
    yield from other_versions(subject, decision)
    yield from _outside_the_only(subject, decision)
    for sentence, span in _prohibited(subject, decision):
        if not _is_other_time(decision, sentence) and not _enforces(subject, decision, sentence):
            yield sentence, span
