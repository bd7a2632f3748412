"""The ways in which a sentence goes against a locked decision, other than by a figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specbound.metrics.gates.exclusions import Places, building, is_meant
from specbound.metrics.gates.lexicon import sibling_labels
from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of, listed_concepts, opposes
from specbound.metrics.text.quantities import read_unwrapped
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.words import find_folded, negation_spans

_NAMED = re.compile(
    r"\b(in|on|with|through|via|by|using|uses?|is) (?:the )?([A-Z][\w.+#-]*\w)(?=[.,;]| \[| for | and |$)"
)
_MAY = r"(?:can|may|(?:is|are) (?:allowed|able) to)"


class _Choice(NamedTuple):
    """A mention of one `entry` of a `group` of rivals."""

    span: Span
    group: str
    entry: str


@from_rules
def _spellings() -> dict[str, list[tuple[str, str, str]]]:
    spellings: dict[str, list[tuple[str, str, str]]] = {}
    for group, entries in rules("scope")["rivals"].items():
        for entry in entries:
            for spelling in entry.split("/"):
                spellings.setdefault(fold(spelling), []).append((spelling, group, entry))
    return spellings


@from_rules
def _any_choice() -> re.Pattern[str]:
    return re.compile(rf"\b(?<![.-])({either(_spellings())})s?(?![\w+#])")


def _choices_in(meaning: Meaning) -> list[_Choice]:
    return [
        _Choice(match.span(), group, entry)
        for match in _any_choice().finditer(meaning.folded)
        for spelling, group, entry in _spellings()[match[1]]
        # "Go to the page" names no language.
        if spelling.islower()
        or (
            meaning.text.startswith(spelling, match.start())
            and not re.match(r"\w+ (?:to|the|a|live)\b", meaning.folded)
        )
    ]


def _adopted(decision: Meaning) -> list[_Choice]:
    def is_adopted(choice: _Choice) -> bool:
        before = decision.folded[decision.clause_at(choice.span[0]).start : choice.span[0]]
        return not negation_spans(before) and not phrases("scope", "contrasts").search(before)

    return list(filter(is_adopted, _choices_in(decision)))


def _chosen(subject: Subject) -> dict[Sentence, list[_Choice]]:
    document = subject.document
    naming = (document.sentence_at(match.start()) for match in _any_choice().finditer(document.folded))
    return {
        sentence: _choices_in(subject.meanings[sentence]) for sentence in set(naming) if sentence in subject.meanings
    }


def _purpose(decision: Meaning) -> list[str]:
    """What a choice is made for, as "orders" in "Orders are stored in PostgreSQL". Nothing, if for everything."""
    choices = _choices_in(decision)
    naming = concepts_of(" ".join(f"{decision.text[slice(*choice.span)]} {choice.group}" for choice in choices))
    general = naming | listed_concepts("scope", "general_purposes")
    return [term.concept for term in decision.terms if term.concept not in general]


def _is_same_purpose(decision: Meaning, sentence: Sentence, meaning: Meaning, rival: _Choice) -> bool:
    side_uses = rules("scope")["side_uses"].get(rival.group, [])
    if rival.entry == "redis" or rival.group != "database":
        aside = concepts_of(" ".join(side_uses)) & meaning.concepts
        if aside - decision.concepts:
            return False
    purpose = _purpose(decision)
    if not purpose:
        return rival.group not in listed("scope", "mixable") or "only" in decision.folded
    terms = meaning.clause_at(rival.span[0]).terms
    is_whole = sentence.block.kind == "row" or len(terms) < 2
    return purpose[0] in (meaning.concepts if is_whole else {term.concept for term in terms})


def _rivals(subject: Subject, decision: Meaning, others: list[Meaning]) -> Places:
    """Another choice of the same group, for the same purpose."""
    adopted = _adopted(decision)
    groups, locked = {choice.group for choice in adopted}, {choice.entry for choice in adopted}
    for sentence, choices in subject.shared(_chosen).items() if adopted else ():
        meaning = subject.meanings[sentence]
        for rival in (choice for choice in choices if choice.group in groups and choice.entry not in locked):
            is_locked_too = any(
                rival.entry in (choice.entry for choice in _adopted(other))
                and _is_same_purpose(other, sentence, meaning, rival)
                for other in others
            )
            # A sentence that keeps the choice names its rival for comparison, unless it adds one to an "only".
            keeps_choice = any(
                choice.entry in locked and is_meant(subject, sentence, choice.span) for choice in choices
            )
            is_added = re.search(r"\b(?:and|both|also|or) (?:\w+ )?\Z", meaning.folded[: rival.span[0]])
            if is_locked_too or (keeps_choice and not (is_added and "only" in decision.folded)):
                continue
            if _is_same_purpose(decision, sentence, meaning, rival) and is_meant(subject, sentence, rival.span):
                yield sentence, rival.span


def _other_names(subject: Subject, decision: Meaning) -> Places:
    """The decision's own sentence with another name in the place of the chosen one."""
    named = _NAMED.search(decision.text)
    if not named:
        return
    chosen = concepts_of(named[2])
    frame = decision.concepts - chosen
    for sentence in subject.holding(frame):
        meaning = subject.meanings[sentence]
        for other in _NAMED.finditer(meaning.text) if not chosen & meaning.concepts else ():
            is_listed = fold(other[2]) in _spellings() and fold(named[2]) in _spellings()
            is_same_frame = other[1] == named[1] and (
                len(frame) > 1 or meaning.concepts - concepts_of(other[2]) == frame
            )
            if is_same_frame and not is_listed and is_meant(subject, sentence, other.span(2)):
                yield sentence, other.span(2)


def _other_roles(sentence: Sentence, allowed: str) -> Iterator[Span]:
    title = rf"(?:[A-Z][\w-]+ ){{0,2}}(?=[A-Z])(?i:{either(listed('scope', 'role_words'))})\b"
    for role in re.finditer(title, sentence.text):
        words = [word for word in fold(role[0]).split() if word not in listed("words", "function_words")]
        name, initials = " ".join(words), "".join(word[0] for word in words[-2:])
        is_listed = any(find_folded(allowed, spelled) for spelled in (" ".join(words[-2:]), initials))
        # Alone at the start of a sentence or cell, "Lead" may be a verb and "Owner" a column.
        is_title = len(words) > 1 or name != fold(role[0]) or name == "scribe"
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


def _contradictions(subject: Subject, decision: Meaning) -> Places:
    """What a prohibition rules out, or the denial of what was decided."""
    for clause in decision.clauses if decision.denies else ():
        words = decision.text[clause.start : clause.end]
        if clause.denied and not clause.is_condition and not read_unwrapped(words):
            yield from building(subject, words)
    for sentence in subject.holding(decision.concepts, 0):
        meaning = subject.meanings[sentence]
        if len(meaning.concepts - decision.concepts) > 1:
            continue
        is_statement = not sentence.folded.endswith("?") and sentence not in subject.document.figures
        if is_statement and opposes(meaning, decision) and not any(clause.is_condition for clause in meaning.clauses):
            yield sentence, (0, len(sentence.text))


def against(subject: Subject, decision: Meaning, others: list[Meaning]) -> Places:
    """Where the document goes against a decision. `others` are the other locked decisions."""
    yield from _rivals(subject, decision, others)
    yield from _other_names(subject, decision)
    yield from _outside_the_only(subject, decision)
    yield from _contradictions(subject, decision)
