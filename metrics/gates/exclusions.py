"""Tells a sentence that builds a thing from one that rules it out, weighs it or asks about it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, Term, concepts_of
from specbound.metrics.text.rules import either, from_rules, listed, phrases, rules
from specbound.metrics.text.words import negation_spans

_NEAR = 4
_COORDINATION = re.compile(r"[,;:|]| (?:and|or|but|while) ")


@from_rules
def _denied_after() -> re.Pattern[str]:
    """What denies the words before it: "... is not offered", "...: no"."""
    verb = either(listed("words", "auxiliaries"))
    denial = either(listed("meaning", "denials"))
    return re.compile(
        rf"(?:[\w ,'/-]{{0,60}}? )??(?:{verb} (?:\w+ly )?(?:not|never|(?:be )?{denial})\b|\w+n't\b|cannot\b)"
        rf"|[\w ]{{0,20}}(?:[:|(—–]| -) ?(?:no\b|not\b|none\b|never\b|n/a|❌|{denial})"
    )


def _under_title(subject: Subject, sentence: Sentence, key: str) -> bool:
    """Whether a heading, a list's lead-in, a label or a table's header is one of the titles."""
    titles, document = phrases("scope", key), subject.document
    above = [section.key for section in sentence.section.lineage()] if sentence.section else []
    if len(above) > 1 and not document.is_json and sentence.section and [*sentence.section.lineage()][-1].level == 1:
        above.pop()
    lead = sentence.block.lead
    while lead and lead.kind == "paragraph":
        words = document.folded[lead.low : lead.high].rpartition(". ")[2]
        if words.endswith(":") or lead.item:
            above.append(words.replace("-", " "))
            if key == "exclusion_titles" and words.endswith(":") and (negation_spans(words) or _excludes(words)):
                return True
        lead = lead.lead
    if header := sentence.block.header:
        above.append(document.folded[slice(*header.cells[0])].replace("-", " "))
    # "Goals and non-goals" holds both kinds.
    return any(titles.search(title) and not re.match(r"(?:goals|scope|in scope) ", title) for title in above)


def _excludes(words: str) -> bool:
    found = phrases("scope", "exclusions").search(words)
    return bool(found) and not re.search(r"(?:not|no longer|never) \Z", words[: found.start() if found else 0])


def _part_around(folded: str, span: Span) -> str:
    """The part of a sentence, between its turns, that holds the span."""
    turns = [
        match.start()
        for match in re.finditer(r";| (?:but|while|whereas|although|though|however) |, and (?=\w+ \w+ \w)", folded)
    ]
    start = max((turn for turn in turns if turn < span[0]), default=0)
    return folded[start : min((turn for turn in turns if turn >= span[1]), default=len(folded))]


def is_set_aside(subject: Subject, sentence: Sentence, required: list[Meaning]) -> bool:
    """Whether a sentence names a requirement only to leave it out."""
    meaning = subject.meanings[sentence]
    wanted = frozenset[str]().union(*(one.concepts for one in required))
    if any(_excludes(one.folded) for one in required):
        return False
    if _excludes(sentence.folded):
        return all(
            _excludes(_part_around(sentence.folded, (t.start, t.end))) for t in meaning.terms if t.concept in wanted
        )
    return _under_title(subject, sentence, "exclusion_titles")


def is_meant(subject: Subject, sentence: Sentence, span: Span) -> bool:
    """Whether the sentence adopts what it names at this span of its own words."""
    folded, document = sentence.folded, subject.document
    clause = subject.meanings[sentence].clause_at(span[0])
    before, part = folded[clause.start : span[0]], _part_around(folded, span)
    negations = negation_spans(folded[clause.start : span[1]])
    # "Without an account, visitors pay online" denies only the account.
    is_denied = any(
        not re.match(r"without [^,]*,|no [^,]*, \w+ \w", folded[clause.start + at : span[0]]) for at, _ in negations
    )
    if is_denied or phrases("meaning", "denials").search(before) or phrases("scope", "contrasts").search(before[-30:]):
        return False
    after = _denied_after().match(folded, span[1])
    if (
        after
        and not re.search(r" (?:and|that|which|so|but|who)\b.* \w+ \w+ |, (?:and|which|so|but)\b", after[0])
        and (len(concepts_of(before)) <= 1 or not after[0].strip()[:1].isalpha() or len(after[0].split()) <= 3)
    ):
        return False
    if clause.is_condition or folded.endswith("?") or _excludes(part) or phrases("scope", "asides").search(part):
        return False
    if _excludes(document.column_title(sentence.block, sentence.low + span[0])) or _under_title(
        subject, sentence, "aside_titles"
    ):
        return False
    if sentence.block.kind == "heading" and sentence.section and sentence.section.blocks:
        opening = document.folded[sentence.section.blocks[0].low : sentence.section.blocks[0].high].partition(". ")[0]
        if _excludes(opening) or negation_spans(opening):
            return False
    builds = not sentence.block.item and phrases("scope", "building_verbs").search(before.partition(" ")[2])
    return bool(builds) or not _under_title(subject, sentence, "exclusion_titles")


@from_rules
def _instances() -> list[tuple[frozenset[str], list[frozenset[str]]]]:
    entries = rules("scope")["instances"].items()
    return [(concepts_of(name), [concepts_of(phrase) for phrase in examples]) for name, examples in entries]


def topics_of(excluded: str) -> list[frozenset[str]]:
    """The things that a non-goal or a prohibition rules out, each as its concepts."""
    folded = Meaning(excluded).folded
    # What follows a dash or "because" explains the non-goal, and is not part of it.
    stated = re.split(
        r" [-–] |—|[;(]|\. | (?:because|since|as it|as they) |, (?:only|just|so|but|we|it|use)\b", folded
    )[0]
    label, _, rest = stated.partition(": ")
    stated = rest if rest and _excludes(label) else label
    if denial := re.match(
        r"(?:the |this |our )(?:\w+ ){1,2}(?:(?:will|does|do|is) not|won't|doesn't|has no|needs no) (?=\w)", stated
    ):
        stated = stated[denial.end() :] if concepts_of(stated[denial.end() :]) - _framing() else stated
    parts = re.split(r",| (?:or|and|nor) |/", stated)
    topics = [concepts_of(part) - _framing() for part in parts]
    # In "SMS or email reminders" the last word belongs to both.
    if len(topics) == 2 and len(topics[0]) == 1 and len(topics[1]) == 2 and " or " in stated and " no " not in parts[1]:
        head = [term.concept for term in Meaning(parts[1]).terms if term.concept in topics[1]][-1]
        is_noun = parts[0].rstrip().endswith("s") and not parts[0].rstrip().endswith(("sms", "ios"))
        topics[0] |= set() if is_noun else {head}
    return [topic for topic in topics if topic] or [topic for topic in [concepts_of(stated)] if topic]


@from_rules
def _framing() -> frozenset[str]:
    return concepts_of(" ".join(listed("scope", "framing")))


def with_instances(topics: Iterable[frozenset[str]]) -> Iterator[frozenset[str]]:
    for topic in topics:
        yield topic
        yield from (example for name, examples in _instances() if name == topic for example in examples)


def _runs(meaning: Meaning, topic: frozenset[str]) -> Iterator[list[Term]]:
    """Each close run of words that holds the topic; a long topic may lack one in four."""
    hits = [term for term in meaning.terms if term.concept in topic]
    run = hits[:1]
    for previous, term in [*pairwise(hits), (hits[-1], None)]:
        between = meaning.folded[previous.end : term.start] if term else ""
        if term and term.place - previous.place <= _NEAR and not _COORDINATION.search(between):
            run.append(term)
            continue
        if len({one.concept for one in run}) >= 0.75 * len(topic):
            yield run
        run = [term] if term else []


def mentions(subject: Subject, topic: frozenset[str]) -> Iterator[tuple[Sentence, Span]]:
    """Where the author's sentences adopt a topic."""
    for sentence, meaning in subject.meanings.items():
        if len(meaning.concepts & topic) < 0.75 * len(topic):
            continue
        for run in _runs(meaning, topic):
            span = run[0].start, run[-1].end
            # "A shared cache" is not the feature "sharing".
            is_adjective = (
                len(topic) == 1
                and re.match(r"\w+ed [a-z]", meaning.folded[span[0] :][:30])
                and not re.search(r"\b(?:is|are|be|been) \Z", meaning.folded[max(0, span[0] - 6) : span[0]])
            )
            if not is_adjective and is_meant(subject, sentence, span):
                yield sentence, span
                break
