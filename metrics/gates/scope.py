"""A document keeps out of its non-goals and to its locked decisions."""

import re
from collections.abc import Iterator

from specbound.metrics.gates.exclusions import is_meant, mentions, topics_of, with_instances
from specbound.metrics.gates.lexicon import sibling_labels
from specbound.metrics.gates.limits import breaches
from specbound.metrics.gates.subject import Fault, Faults, Span, Subject, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of, opposes
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.support import Source
from specbound.metrics.text.words import WORD, find_folded, negation_spans

_Places = Iterator[tuple[Sentence, Span]]
_NAMED = re.compile(r"\b(in|on|with|through|via|by|using|uses?|is|to) ([A-Z][\w.+#-]*\w)")
_GENERAL = (
    "store data database build write run host deploy implement language code backend service app primary main single"
)


def _is_required(subject: Subject, topic: frozenset[str]) -> bool:
    """Whether a requirement itself asks for this, so that no document could avoid it."""
    sources = (
        source for source, item in zip(subject.sources, subject.evidence, strict=True) if item.source == "requirement"
    )
    return any(topic <= source.concepts and not Meaning(source.text).denies for source in sources)


def _building(subject: Subject, excluded: str) -> _Places:
    named = topics_of(excluded)
    for topic in with_instances(named):
        if topic in named or not _is_required(subject, topic):
            yield from mentions(subject, topic)


def non_goal_violated(subject: Subject) -> Faults:
    """The document builds what `non_goals` excludes.

    The non-goal is found in its own words, their inflections and synonyms, and by known instances, such as a sign-in
    service for "No user accounts". To deny it, defer it, ask about it or list it as out of scope is accepted.

    given: {contract: {non_goals: [Online payment]}}
    flagged: "Patients pay online when they book."
    accepted: "Online payment is out of scope, so patients pay at the desk."
    """
    for non_goal in subject.contract.non_goals:
        for sentence, span in dict(reversed([*_building(subject, Source(non_goal).text)])).items():
            message = f"This builds the non-goal {quoted(non_goal)}."
            yield Fault(message, "Remove it, or say that it is out of scope.", subject.span(sentence, span))


@from_rules
def _choices() -> dict[str, list[tuple[str, str, str]]]:
    """By its first word, each spelling of a choice, with its group and the choice's entry."""
    choices: dict[str, list[tuple[str, str, str]]] = {}
    for group, entries in rules("scope")["rivals"].items():
        for entry in entries:
            for spelling in entry.split("/"):
                first = WORD.findall(fold(spelling))[0]
                for word in (first, first + "s"):
                    choices.setdefault(word, []).append((spelling, group, entry))
    return choices


def _choices_in(meaning: Meaning) -> Iterator[tuple[Span, str, str]]:
    for word in sorted(_choices().keys() & WORD.findall(meaning.folded)):
        for spelling, group, entry in _choices()[word]:
            for start, end in find_folded(meaning.folded, spelling):
                is_verb = start == 0 and re.match(r" (?:to|the|a|an|live)\b", meaning.folded[end:])
                if spelling.islower() or (meaning.text[start:end] == spelling and not is_verb):
                    yield (start, end), group, entry


def _chosen(subject: Subject) -> dict[Sentence, list[tuple[Span, str, str]]]:
    named = ((sentence, list(_choices_in(meaning))) for sentence, meaning in subject.meanings.items())
    return {sentence: choices for sentence, choices in named if choices}


def _adopted(decision: Meaning) -> list[tuple[Span, str, str]]:
    def is_adopted(start: int) -> bool:
        before = decision.folded[decision.clause_at(start).start : start]
        return not negation_spans(before) and not phrases("scope", "contrasts").search(before)

    return [choice for choice in _choices_in(decision) if is_adopted(choice[0][0])]


def _rivals(subject: Subject, decision: Meaning, others: list[Meaning]) -> _Places:
    """Another choice of the same group, for the same purpose."""
    adopted = _adopted(decision)
    names = frozenset[str]().union(*(concepts_of(decision.text[slice(*span)]) for span, _, _ in _choices_in(decision)))
    purpose = (
        decision.concepts - names - concepts_of(_GENERAL) - concepts_of(" ".join(group for _, group, _ in adopted))
    )
    locked = {entry for _, _, entry in adopted}
    elsewhere = [(other.concepts, {entry for _, _, entry in _adopted(other)}) for other in others]
    for sentence, choices in subject.shared(_chosen).items() if adopted else ():
        meaning = subject.meanings[sentence]
        for span, group, entry in choices:
            if entry in locked or all(group != own for _, own, _ in adopted):
                continue
            clause = meaning.clause_at(span[0])
            near = (
                meaning.concepts
                if sentence.block.kind == "row" or not clause.terms[1:]
                else {t.concept for t in clause.terms}
            )
            first = next((term.concept for term in decision.terms if term.concept in purpose), None)
            is_general = not purpose and (group not in listed("scope", "mixable") or "only" in decision.folded)
            is_side_use = (
                group == "database" and entry == "redis" and phrases("scope", "side_uses").search(meaning.folded)
            )
            is_locked_too = any(
                entry in entries and (is_general or len(about & near) > len(decision.concepts & near))
                for about, entries in elsewhere
            )
            keeps_choice = any(
                other in locked
                and is_meant(subject, sentence, place)
                and " from " + meaning.folded[slice(*place)] not in meaning.folded
                for place, _, other in choices
            ) and not (is_general and "only" in decision.folded and " from " not in meaning.folded)
            if (
                (is_general or first in near)
                and not (is_side_use or is_locked_too or keeps_choice)
                and is_meant(subject, sentence, span)
            ):
                yield sentence, span


def _other_names(subject: Subject, decision: Meaning) -> _Places:
    """The decision's own sentence with another name in the place of the chosen one."""
    named = _NAMED.search(decision.text)
    if not named:
        return
    chosen = concepts_of(decision.text[named.start(2) :])
    frame = decision.concepts - chosen
    for sentence, meaning in subject.meanings.items() if len(frame) >= 2 else ():
        is_known = any(
            entry == own
            for _, _, entry in subject.shared(_chosen).get(sentence, ())
            for _, _, own in _adopted(decision)
        )
        if frame <= meaning.concepts and not chosen & meaning.concepts and not is_known:
            spans = [other.span(2) for other in _NAMED.finditer(meaning.text) if other[1] == named[1]]
            yield from ((sentence, span) for span in spans if is_meant(subject, sentence, span))


def _outside_the_only(subject: Subject, decision: Meaning) -> _Places:
    """A label, role or actor that a decision with "only" leaves out."""
    if not re.search(r"\b(?:only|exactly)\b", decision.folded):
        return
    labels = re.findall(r"\b(?:[A-Za-z]+-?|(?i:sev|tier|level) )\d{1,2}\b", decision.text)
    is_roles = "role" in decision.concepts
    actor = re.match(r"only ([\w ,-]+?) (?:can|may|(?:is|are) (?:allowed|able) to) (.+)", decision.folded)
    title = re.compile(rf"(?:[A-Z][\w-]+ ){{0,2}}(?=[A-Z])(?i:{either(listed('scope', 'role_words'))})\b")
    allowed = fold(" ".join([decision.text, *subject.contract.allowed_terms]))
    for sentence, meaning in subject.meanings.items():
        spans = [span for span, _ in sibling_labels(meaning.folded, labels)] if len(labels) > 1 else []
        for role in title.finditer(meaning.text) if is_roles else ():
            words = [word for word in fold(role[0]).split() if word not in listed("words", "function_words")]
            initials = "".join(word[0] for word in words[-2:])
            is_listed = find_folded(allowed, words[-1]) or find_folded(allowed, initials)
            if not is_listed and (
                len(words) > 1 or (role.start() and sentence.block.kind == "paragraph") or words == ["scribe"]
            ):
                spans.append((role.end() - len(" ".join(words)), role.end()))
        if actor and concepts_of(actor[2]) <= meaning.concepts:
            other = re.search(
                rf"\b({either(listed('scope', 'actors'))}s?) (?:can|may|(?:is|are) (?:allowed|able) to)\b(?!'t| not)",
                meaning.folded,
            )
            if (
                other
                and not concepts_of(actor[1])
                & {term.concept for term in meaning.clause_at(other.start()).terms if term.start < other.end()}
                - concepts_of("")
                or (
                    other
                    and " and " in meaning.folded[: other.start()]
                    and not concepts_of(other[1]) & concepts_of(actor[1])
                )
            ):
                spans.append(other.span(1))
        yield from ((sentence, span) for span in spans if is_meant(subject, sentence, span))


def _contradictions(subject: Subject, decision: Meaning) -> _Places:
    """What a prohibition rules out, or the denial of what was decided."""
    for clause in decision.clauses if decision.denies else ():
        if clause.denied and not clause.is_condition and not Source(decision.text[clause.start : clause.end]).figures:
            yield from _building(subject, decision.text[clause.start : clause.end])
    for sentence, meaning in subject.meanings.items():
        shared = meaning.concepts & decision.concepts
        is_same_topic = shared and len(meaning.concepts - shared) <= 1 and not sentence.folded.endswith("?")
        if is_same_topic and (meaning.denies or not decision.denies) and opposes(meaning, decision):
            if not any(clause.is_condition for clause in meaning.clauses) and sentence not in subject.document.figures:
                yield sentence, (0, len(sentence.text))


def decision_violated(subject: Subject) -> Faults:
    """The document goes against a locked decision or a stated limit.

    It finds a rival to a locked choice, a figure past a limit on the same thing, the denial of a decision, what a
    prohibition rules out, and a label, role or actor outside an "only". Limits come from `locked_decisions`, from the
    request and from evidence of source `requirement` or `policy`. A rival that is turned down is accepted.

    given: {contract: {locked_decisions: [Orders are stored in PostgreSQL, Uploads are at most 10 MB]}}
    flagged: "Orders are stored in MongoDB."
    accepted: "Orders are cached in Redis. Uploads over 10 MB are rejected."
    """
    stated = {decision: Source(decision) for decision in subject.contract.locked_decisions}
    meanings = [Meaning(" ".join(source.text.split())) for source in stated.values()]
    hint = "Keep to the decision, or raise the change as an open question."
    for words, decision in zip(stated, meanings, strict=True):
        others = [other for other in meanings if other is not decision]
        places = [
            *_rivals(subject, decision, others),
            *_other_names(subject, decision),
            *_outside_the_only(subject, decision),
            *_contradictions(subject, decision),
        ]
        for sentence, span in dict(reversed(places)).items():
            yield Fault(f"This goes against the locked decision {quoted(words)}.", hint, subject.span(sentence, span))
    for figure, limit in breaches(subject, list(stated.values())):
        message = f"The figure {quoted(figure.text)} goes against the stated limit {quoted(limit)}."
        yield Fault(message, "Keep within the limit.", subject.document.span(figure.start, figure.end))
