"""Tells a sentence that builds a thing from one that rules it out, weighs it or asks about it."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, Term, concepts_of, listed_concepts
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.words import is_plural, negation_spans, stem

# Sentences, each with a span of its own words.
Places: TypeAlias = Iterator[tuple[Sentence, Span]]
_NEAR = 4
_MOST_OF = 0.75
_COORDINATION = re.compile(r"[,;:|]| (?:and|or|but|while) ")
_TURN = re.compile(r";| (?:but|while|whereas|although|though|however|because) |, (?:and|so) (?=\w+ \w+ \w)")
# "Without an account, visitors pay" and "patients who have no cash pay" deny only the account and the cash.
_SPENT_NEGATION = re.compile(
    r"without [^,]*,|\A(?:to|rather than|instead of|unlike) [^,]*,(?! (?:\w+,|or|and) )"
    r"|\bwho (?:\w+ )?(?:no|not|cannot|\w+n't) (?:\w+ )+|\bwith no (?:\w+ ){2,}"
)
# "Rejected orders" and "legacy data" describe a thing, and turn nothing down.
_DESCRIBING = re.compile(r"(?:\A|(?<=the )|(?<=for )|(?<=all ))(?:rejected|blocked|refused)(?= [a-z]+s\b)")
_RESERVATION = re.compile(r"(?: [\w.]+){0,2} (?:offers|gives|has|provides|lets|allows)\b.* (?:but|though|however)\b")
_LEAVING = re.compile(r"\b(?:migrat|mov|import|switch|copi|copy|convert)\w* (?:\w+ ){0,4}(?:from|off) (?:the )?\Z")
# "Avoiding cash" denies only what follows at once, as "avoiding cash by taking cards" shows.
_PARTICIPLE = re.compile(r"\b(\w+ing) (?:the |any |all |(?:\w+ ){1,5}from \w+ing )?\Z")
_EXPLANATION = re.compile(r" [-–] |—|[;(]|\. | (?:because|since|as it|as they) |, (?:only|just|so|but|we|it|use)\b")
_SUBJECT_DENIES = re.compile(r"(?:the|this|our) (?:\w+ ){1,2}(?:(?:will|does|do) not|won't|doesn't|has no|needs no) ")


def _excludes(words: str) -> bool:
    found = phrases("scope", "exclusions").search(words)
    return found is not None and not words.endswith(("not ", "no longer ", "never "), 0, found.start())


def _titles_above(subject: Subject, sentence: Sentence) -> Iterator[str]:
    """The headings, lead-ins and table header over a sentence. The document's own title says too little."""
    document = subject.document
    for section in sentence.section.lineage() if sentence.section else ():
        if section.level > 1 or section is sentence.section or document.is_json:
            yield section.key
    yield from (words.replace("-", " ") for words in document.lead_ins(sentence.block))
    if header := sentence.block.header:
        yield document.folded[slice(*header.cells[0])].replace("-", " ")


def is_under(subject: Subject, sentence: Sentence, key: str) -> bool:
    # "Goals and non-goals" holds both kinds.
    titles = (title for title in _titles_above(subject, sentence) if not re.match(r"(?:goals|(?:in )?scope) ", title))
    return any(map(phrases("scope", key).search, titles))


def _is_listed_as_excluded(subject: Subject, sentence: Sentence) -> bool:
    lead_ins = (words for words in subject.document.lead_ins(sentence.block) if words.endswith(":"))
    is_introduced = any(negation_spans(words) or _excludes(words) for words in lead_ins)
    return is_introduced or is_under(subject, sentence, "exclusion_titles")


def _part_around(folded: str, span: Span) -> str:
    """The part of a sentence, between its turns, that holds the span."""
    turns = [match.start() for match in _TURN.finditer(folded)]
    start = max((turn for turn in turns if turn < span[0]), default=0)
    return folded[start : min((turn for turn in turns if turn >= span[1]), default=len(folded))]


def is_set_aside(subject: Subject, sentence: Sentence, required: list[Meaning]) -> bool:
    """Whether a sentence names a requirement only to leave it out."""
    if any(one.denies or _excludes(one.folded) for one in required):
        return False
    if not _excludes(sentence.folded):
        return is_under(subject, sentence, "exclusion_titles")
    terms = (term for term in subject.meanings[sentence].terms if any(term.concept in one.concepts for one in required))
    return all(_excludes(_part_around(sentence.folded, (term.start, term.end))) for term in terms)


def is_asserted(subject: Subject, sentence: Sentence) -> bool:
    """Whether a sentence says how things are to be, and does not ask, suppose, weigh or leave out."""
    words = sentence.folded
    if (
        sentence.block.kind == "heading"
        or words.endswith("?")
        or _excludes(words)
        or phrases("scope", "asides").search(words)
    ):
        return False
    is_supposed = re.search(r"(?:\A|[,;:|] )(?:if|should|unless|otherwise|in case)\b", words)
    is_aside = any(is_under(subject, sentence, key) for key in ("aside_titles", "weighing_titles"))
    return not (is_supposed or is_aside or _is_listed_as_excluded(subject, sentence))


@from_rules
def _denials_after() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    verb, denial = either(listed("words", "auxiliaries")), either(listed("meaning", "denials"))
    predicate = rf"(?:{verb} (?:\w+ly )?(?:not|never|(?:be )?{denial})\b|\w+n't\b|cannot\b)(?! optional)"
    return (
        re.compile(rf" ?(?:\w+ )?{predicate}|[\w ]{{0,20}}(?:[:|(—–]| -) ?(?:(?:no|not|none|never|n/a|{denial})\b|❌)"),
        re.compile(rf"(?:(?! (?:that|which|so|but|who|{verb}) )[\w ,'/-]){{0,80}} {predicate}"),
        re.compile(rf"\b{verb}\b"),
    )


def _is_denied(meaning: Meaning, span: Span) -> bool:
    clause = meaning.clause_at(span[0])
    before = _SPENT_NEGATION.sub("", _DESCRIBING.sub("", meaning.folded[clause.start : span[0] + 1])[:-1])
    if negation_spans(before + meaning.folded[slice(*span)]) or phrases("meaning", "denials").search(before):
        return True
    if any(phrases("scope", key).search(before[-30:]) for key in ("contrasts", "wishes")):
        return True
    if _LEAVING.search(before[-60:]):
        return True
    if (governing := _PARTICIPLE.search(before[-60:])) and stem(governing[1]) in map(
        stem, listed("meaning", "denials")
    ):
        return True
    at_once, after_list, verb = _denials_after()
    # In "A, B and C are not offered" each is the subject, which no verb precedes.
    is_subject = not verb.search(before) and not phrases("scope", "building_verbs").search(before)
    return bool(at_once.match(meaning.folded, span[1]) or (is_subject and after_list.match(meaning.folded, span[1])))


def _is_weighed(subject: Subject, sentence: Sentence, span: Span) -> bool:
    """Whether the sentence names a thing only to argue about it."""
    words, column = sentence.folded, subject.document.column_title(sentence.block, sentence.low + span[0])
    if _excludes(column) or phrases("scope", "aside_columns").search(column):
        return True
    part = _DESCRIBING.sub("", _part_around(words, span))
    asides = phrases("scope", "asides").findall(part)
    if any(aside not in words[slice(*span)] for aside in asides) or is_under(subject, sentence, "aside_titles"):
        return True
    clause = subject.meanings[sentence].clause_at(span[0])
    taking_up = phrases("scope", "taking_up")
    if taking_up.search(words, clause.start, span[0]) or taking_up.search(column):
        return False
    if re.fullmatch(r" ?(?:an? |\w+ (?:and|or) )?", words[clause.start : span[0]]) and (
        phrases("scope", "appraisals").search(words, span[1], span[1] + 30) or _RESERVATION.match(words, span[1])
    ):
        return True
    is_bare = words[clause.start : clause.end].strip(" |") == words[slice(*span)]
    is_taken_up = (is_bare and not column) or taking_up.search(words, span[0], min(span[1] + 12, clause.end))
    return not is_taken_up and is_under(subject, sentence, "weighing_titles")


def is_meant(subject: Subject, sentence: Sentence, span: Span) -> bool:
    """Whether the sentence adopts what it names at this span of its own words."""
    document, meaning, block = subject.document, subject.meanings[sentence], sentence.block
    clause, part = meaning.clause_at(span[0]), _part_around(sentence.folded, span)
    is_supposed = clause.is_condition and not sentence.folded[clause.start :].lstrip(" ,").startswith("when")
    if is_supposed or sentence.folded.endswith("?") or _is_denied(meaning, span):
        return False
    label = sentence.folded[: span[0]].rpartition(": ")[0]
    is_listed = _excludes(label) and not re.search(r";| but | (?:is|are|we) ", sentence.folded[len(label) :])
    if is_listed or _excludes(part) or _is_weighed(subject, sentence, span):
        return False
    if block.kind == "heading" and sentence.section and sentence.section.blocks:
        opening = fold(document.words_of(sentence.section.blocks[0])).partition(". ")[0]
        if _excludes(opening) or negation_spans(opening):
            return False
    after_subject = sentence.folded[clause.start : span[0]].partition(" ")[2]
    builds = not block.item and phrases("scope", "building_verbs").search(after_subject)
    return bool(builds) or not _is_listed_as_excluded(subject, sentence)


def _subject_of(words: str) -> frozenset[str]:
    return concepts_of(phrases("scope", "framing").sub(" ", words))


def _stated(excluded: str) -> str:
    """A non-goal or a prohibition without its label, its reasons and its subject."""
    label, _, rest = _EXPLANATION.split(fold(excluded))[0].partition(": ")
    stated = rest if rest and not _subject_of(label) else label
    if (denial := _SUBJECT_DENIES.match(stated)) and _subject_of(stated[denial.end() :]):
        return stated[denial.end() :]
    return stated


def thing_of(excluded: str) -> str:
    """What is ruled out, without the words that rule it out: "gift cards" of "Gift cards are out of scope"."""
    stated = _stated(excluded)
    terms = [term for term in Meaning(stated).terms if term.concept in _subject_of(stated)]
    return stated[terms[0].start : terms[-1].end] if terms else stated


@from_rules
def _topics_of(excluded: str) -> list[frozenset[str]]:
    """The things that a non-goal or a prohibition rules out, each as its concepts."""
    stated = _stated(excluded)
    parts = re.split(r",| (?:or|and|nor) |/", stated)
    topics = list(map(_subject_of, parts))
    # In "SMS or email reminders" the last word belongs to both.
    if list(map(len, topics)) == [1, 2] and " or " in stated and not is_plural(parts[0].split()[-1]):
        topics[0] |= {[term.concept for term in Meaning(parts[1]).terms if term.concept in topics[1]][-1]}
    return list(filter(None, topics)) or list(filter(None, [concepts_of(stated)]))


@from_rules
def _instances(topic: frozenset[str]) -> list[frozenset[str]]:
    entries = rules("scope")["instances"].items()
    known = [concepts_of(example) for name, examples in entries if concepts_of(name) == topic for example in examples]
    field = topic - listed_concepts("scope", "activities")
    return known + [field | {part} for part in listed_concepts("scope", "parts") if field and field != topic]


def _is_other_sense(meaning: Meaning, term: Term) -> bool:
    """ "A shared cache" is not the feature "sharing", and "finds the next job" is not "search"."""
    word, after = meaning.folded[term.start : term.end], meaning.folded[term.end : term.end + 5]
    is_passive = meaning.folded.endswith((" is ", " are ", " be "), 0, term.start)
    is_adjective = word.endswith("ed") and re.match(" [a-z]", after) and not is_passive
    return bool(is_adjective) or (stem(word) != term.concept and after.startswith((" a ", " an ", " the ")))


def _runs(meaning: Meaning, topic: frozenset[str], excluded: str) -> Iterator[Span]:
    """Each close run of words that holds the topic; a long topic may lack one in four."""
    lookalikes = [
        one.span() for one in phrases("scope", "lookalikes").finditer(meaning.folded) if one[0] not in excluded
    ]
    runs: list[list[Term]] = []
    for term in meaning.terms:
        if term.concept not in topic or any(start <= term.start < end for start, end in lookalikes):
            continue
        last = runs[-1][-1] if runs else None
        if last and term.place - last.place <= _NEAR and not _COORDINATION.search(meaning.folded, last.end, term.start):
            runs[-1].append(term)
        elif len(topic) > 1 or not _is_other_sense(meaning, term):
            runs.append([term])
    return ((run[0].start, run[-1].end) for run in runs if len({one.concept for one in run}) >= _MOST_OF * len(topic))


def building(subject: Subject, excluded: str) -> Places:
    """Where the author's sentences adopt what these words rule out."""
    required = subject.sources_of("requirement").values()
    for named in _topics_of(excluded):
        # An instance that a requirement asks for is not what the author ruled out.
        instances = (one for one in _instances(named) if one and not any(one <= source.concepts for source in required))
        for topic in (named, *instances):
            for sentence in subject.holding(topic, _MOST_OF):
                spans = _runs(subject.meanings[sentence], topic, fold(excluded))
                yield from ((sentence, span) for span in spans if is_meant(subject, sentence, span))
