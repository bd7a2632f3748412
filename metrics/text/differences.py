"""How a sentence differs from its source, as far as code can tell: the second signal beside the entailment model."""

import re
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from specbound.metrics.text.meaning import Meaning, concepts_of
from specbound.metrics.text.quantities import supports
from specbound.metrics.text.rules import either, from_rules, listed, phrases, rules
from specbound.metrics.text.words import WORD, stem

_ONLY = re.compile(r"\b(?<!not )(?:only|alone|solely|exclusively)\b")
_ALL = re.compile(r"\b(?:all|always|any|anyone|every|everyone)\b")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w+#]+")
# "The Refund Service", the label "Email Worker:" and "SHALL" are no rivals to a name.
_PART_OF_A_DESIGN = re.compile(
    r"\A[A-Z]\w*(?: [A-Z]\w*){1,3}(?=:)|"
    r"(?i:\bthe) [A-Z]\w+(?: [A-Z]\w+)*(?= \w)|\b(?:SHALL|MUST|SHOULD|MAY|NOT|WHEN|THEN|IF|THE|AND)\b"
)
_NUMBERED_LABEL = re.compile(r"\b([A-Z][A-Za-z]*)\d+\b")
_OPPOSING_PREFIXES = ("un", "non", "in", "dis", "a", "de")
_QUALIFIER_END = re.compile(r"[,;:()]| then | - |\Z")
_LONGEST_EXCHANGE = 40


class Difference(NamedTuple):
    """Without the model's agreement, a `sign` shows nothing, a `doubt` is a warning, and a `fault` is an error."""

    words: str
    weight: Literal["sign", "doubt", "fault"] = "sign"


@from_rules
def _scales() -> list[dict[str, re.Pattern[str]]]:
    return [
        {step: re.compile(rf"(?<![\w-]){either(words)}(?![\w'-])") for step, words in scale.items()}
        for scale in rules("meaning")["scales"].values()
    ]


@from_rules
def _scale_concepts() -> frozenset[str]:
    scales = rules("meaning")["scales"].values()
    return concepts_of(", ".join(word for scale in scales for words in scale.values() for word in words))


def _says_no_more(sentence: Meaning, source: Meaning) -> bool:
    """Whether the sentence is in the source's own words, so that a small difference is all that tells them apart."""
    said = sentence.concepts - _scale_concepts()
    return bool(said) and len(said - source.concepts) <= len(said) // 5


def _in_same_words(sentence: Meaning, source: Meaning) -> bool:
    return _says_no_more(sentence, source) and _says_no_more(source, sentence)


def _negation(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    for one, other, words in ((sentence, source, "adds"), (source, sentence, "drops")):
        for denied in (clause.denied for clause in one.clauses if clause.denied and not clause.is_condition):
            is_stated = 2 * len(denied & other.concepts) >= len(denied)
            if is_stated and not any(denied & clause.denied for clause in other.clauses):
                yield Difference(f"it {words} a negation")


def _steps(scale: dict[str, re.Pattern[str]], one: Meaning) -> dict[str, str]:
    return {step: found[0] for step, pattern in scale.items() if (found := pattern.search(one.folded))}


def _degree(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    """Must for may, will for might, or all for some. "Must not" and "may not" are the same."""
    is_close, is_plain = _says_no_more(sentence, source), not source.denies and not sentence.denies
    for scale in _scales() if is_close else ():
        theirs, ours, (first, *_, last) = _steps(scale, source), _steps(scale, sentence), scale
        if theirs and ours and theirs.keys().isdisjoint(ours):
            words = f'it says "{min(ours.values())}" where the source says "{min(theirs.values())}"'
            is_alone, is_far = is_plain and _in_same_words(sentence, source), {*theirs, *ours} == {first, last}
            yield Difference(words, "sign" if not is_alone else "fault" if is_far else "doubt")
        elif theirs and not ours and first not in theirs and "can" not in theirs.values():
            yield Difference(f'it drops "{min(theirs.values())}"')
    if is_close and _ALL.search(sentence.folded) and not _ALL.search(source.folded):
        yield Difference("it says of all what the source does not")
    is_only, was_only = (bool(_ONLY.search(one.folded)) for one in (sentence, source))
    if is_only and not was_only:
        yield Difference('it adds "only"')
    elif was_only and not is_only and (is_close or _ALL.search(sentence.folded)):
        yield Difference('it drops "only"')


def _is_exchange(first: list[str], second: list[str]) -> bool:
    """Whether the second is the first with two runs of words exchanged, around words that are no mere "and" or "is"."""
    kept = [place for place, (one, other) in enumerate(zip(first, second, strict=True)) if one != other]
    for start in range(max(0, kept[0] - 2), kept[0] + 1) if kept else ():
        for end in range(kept[-1] + 1, min(len(first), kept[-1] + 3) + 1):
            for left, right in combinations(range(start + 1, end), 2):
                if second[start:end] == first[right:end] + first[left:right] + first[start:left]:
                    return not listed("meaning", "joiners").issuperset(first[left:right])
    return False


def _places(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    """Two things have changed places: who does what to whom, or what comes first."""
    words = "it has two things the other way round"
    theirs, ours = (
        [stem(word) for word in WORD.findall(one.folded) if word not in ("a", "an", "the")]
        for one in (source, sentence)
    )
    if sorted(theirs) == sorted(ours) and len(ours) < _LONGEST_EXCHANGE and _is_exchange(theirs, ours):
        yield Difference(words, "doubt")
    shared = source.concepts & sentence.concepts
    orders = [
        list(dict.fromkeys(term.concept for term in one.terms if term.concept in shared)) for one in (source, sentence)
    ]
    is_passive = [bool(re.search(r"\w(?:ed|en) by\b", one.folded)) for one in (source, sentence)]
    if _in_same_words(sentence, source) and (orders[0] != orders[1]) == (is_passive[0] == is_passive[1]):
        yield Difference(words)


def _opposite(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    # The stem of "paid" is no part of "unpaid".
    theirs, ours = (
        {form: word for word in WORD.findall(one.folded) for form in {stem(word), word}} for one in (source, sentence)
    )
    pairs = [
        (stem(one), stem(other)) for pair in rules("meaning")["opposites"].items() for one, other in permutations(pair)
    ]
    for word in (word for word in ours.keys() ^ theirs.keys() if len(word) > 3):
        pairs += [pair for prefix in _OPPOSING_PREFIXES for pair in ((word, prefix + word), (prefix + word, word))]
    for one, other in sorted(pairs):
        if one in ours.keys() - theirs.keys() and other in theirs.keys() - ours.keys():
            yield Difference(f'it says "{ours[one]}" where the source says "{theirs[other]}"')


def _name(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    theirs, ours = (
        [name for name in _NAME.findall(_PART_OF_A_DESIGN.sub("", one.text)) if not concepts_of(name) <= other.concepts]
        for one, other in ((source, sentence), (sentence, source))
    )
    # To speak of P3 alone puts nothing in the place of P1, unless it brings a label of its own.
    if not any(map(_NUMBERED_LABEL.fullmatch, ours)):
        series = {label[1] for label in _NUMBERED_LABEL.finditer(sentence.text) if label[0] in source.text}
        theirs = [name for name in theirs if _NUMBERED_LABEL.sub(r"\1", name) not in series]
    if theirs and ours:
        yield Difference(f'it names "{ours[-1]}" where the source names "{theirs[0]}"')


def _figure(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    # "Uploads over 10 MB are rejected" keeps a ceiling of 10 MB.
    is_plain = not any(clause.denied or clause.is_condition for one in (source, sentence) for clause in one.clauses)
    for figure in sentence.figures:
        alike = [one for one in source.figures if one.kind == figure.kind]
        signs = {one.comparator[0] for one in alike if supports(one, figure)}
        if alike and not signs:
            yield Difference(f'it says "{figure.text}" where the source says "{alike[0].text}"')
        elif len(signs) == 1 and {figure.comparator[0], *signs} == {"<", ">"} and is_plain:
            words = f'it turns the limit on "{figure.text}" round'
            yield Difference(words, "fault" if _in_same_words(sentence, source) else "sign")
    periods = rules("units")["periods"]
    theirs, ours = (
        {periods[word] for word in WORD.findall(one.folded) if word in periods} for one in (source, sentence)
    )
    if theirs and ours and theirs.isdisjoint(ours):
        yield Difference(f"it says every {min(ours)} where the source says every {min(theirs)}", "doubt")
    for mark in sentence.marks:
        if (others := list(filter(mark.is_like, source.marks))) and not any(one.gives(mark) for one in others):
            yield Difference(f"it gives another {mark.kind}")


def _qualifier(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    """The sentence is what is left of the source without its "if" or "except"."""
    for kind in ("exception", "condition"):
        for opening in phrases("meaning", f"{kind}_openers").finditer(source.folded):
            end = next(_QUALIFIER_END.finditer(source.folded, opening.end())).start()
            # A qualifier binds only its own part of the sentence.
            before = re.split(r";|, (?:and|but)\b", source.text[: opening.start()])[-1]
            rule = Meaning(f"{before} {re.split(r';|, (?:and|but) ', source.text[end:])[0]}")
            qualifier = Meaning(source.text[opening.end() : end])
            own = qualifier.concepts - rule.concepts
            is_kept = own & sentence.concepts or any(
                supports(one, other) for one in qualifier.figures for other in sentence.figures
            )
            is_qualified = any(
                phrases("meaning", f"{key}_openers").search(sentence.folded) for key in ("exception", "condition")
            )
            if (own or qualifier.figures) and not is_kept and not is_qualified and _in_same_words(sentence, rule):
                words = f'it drops the {kind} "{source.text[opening.start() : end].strip(" .")}"'
                yield Difference(words, "fault" if kind == "exception" else "doubt")


def _cause(source: Meaning, sentence: Meaning) -> Iterator[Difference]:
    def cause(one: Meaning) -> frozenset[str]:
        opening = phrases("meaning", "cause_openers").search(one.folded)
        return concepts_of(re.split(r"[,;]| while | and ", one.text[opening.end() :])[0]) if opening else frozenset()

    theirs, ours = cause(source), cause(sentence)
    if ours and theirs and ours.isdisjoint(theirs) and not ours.isdisjoint(source.concepts):
        yield Difference("it gives another cause", "doubt")
    elif ours and not theirs:
        yield Difference("it adds a cause")


def differences(source: Meaning, sentence: Meaning) -> list[Difference]:
    """All that code can see, the weightiest first."""
    kinds = (_qualifier, _cause, _figure, _negation, _degree, _opposite, _places, _name)
    found = [difference for kind in kinds for difference in kind(source, sentence)]
    return sorted(found, key=lambda one: ("fault", "doubt", "sign").index(one.weight))


def replacement(source: Meaning, sentence: Meaning) -> str:
    """In words, the one or two things that a sentence has put in the place of its source's, if all else is the same."""
    ours, theirs = (
        [one.text[term.start : term.end] for term in one.terms if term.concept not in other.concepts]
        for one, other in ((sentence, source), (source, sentence))
    )
    if 0 < len(ours) <= 2 and 0 < len(theirs) <= 3 and len(sentence.concepts & source.concepts) >= len(ours):
        return f'it says "{" ".join(ours)}" where the source says "{" ".join(theirs)}"'
    return ""
