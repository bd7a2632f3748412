"""Whether reworded requirements say what their source says. The same checks drive fallback, repair and scoring."""

import re
from collections.abc import Sequence

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import fold
from specbound.metrics.text.words import WORD, clause_spans, content_stem, content_stems, is_negated, negation_spans

# Words that a requirement may gain or lose without changing what it asks.
_FILLER = content_stems(
    "system app application tool service software product platform user users allow enable support provide need want "
    "like require use able possible get make sure really currently maybe ideally obviously something thing things way "
    "anyone anybody everyone someone people ensure latter former likewise ditto exceed take we'd i'd it'll oh ok"
)
_MOST_NEW_WORDS = 0.34
_LEAST_KEPT_WORDS = 0.7
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_NAME = re.compile(r"(?<![.!?:] )(?<!^)\b[A-Z]\w+|\b\w[a-z]*[A-Z]\w*")
_COMPARISON = re.compile(r"(?i)\b([a-z]+er) than((?: [a-z'’]+){1,3})")
_LIST_JOINT = re.compile(r"[,;] | and | or ")
_EXCLUSIVE = re.compile(r"(?i)\b(?:(?<!not )only|unless|except)\b")
_CONDITION = re.compile(r"(?i)\b(?:if|when|whenever|once|until|before|after|where|(?<!, )while|upon)\b")


def key_stems(text: str) -> frozenset[str]:
    return content_stems(text) - _FILLER


def new_figures(text: str, source: str) -> list[str]:
    """The numbers of `text` that the source does not have, as typed and with the same unit."""
    known = {(figure.number, figure.unit, figure.per) for figure in read_quantities(source)}
    digits = set(_DIGITS.findall(source))
    numbers = {number for number, _, _ in known}
    changed = [
        figure.text
        for figure in read_quantities(text)
        if (figure.number, figure.unit, figure.per) not in known
        and (figure.number in numbers or figure.in_words or figure.kind != "count")
    ]
    return changed or [number for number in _DIGITS.findall(text) if number not in digits]


def moved_limits(text: str, source: str) -> list[str]:
    """The limits that `text` draws on another side of the source's figure: "£500 or more" for "over £500"."""
    known = read_quantities(source)
    return [
        figure.text
        for figure in read_quantities(text)
        if (signs := {one.comparator for one in known if one.number == figure.number} - {"="})
        and figure.comparator not in {"=", *signs}
    ]


def new_names(text: str, source: str) -> list[str]:
    known = content_stems(source) | _FILLER
    return [name for name in _NAME.findall(text) if not content_stems(name) <= known]


def additions(item: str, source: str, context: str = "", *, excluded: bool = False) -> list[str]:
    """What an item says that its source does not. `context` may lend it nouns and names, and never figures.

    An `excluded` item names what is left out, so it need not repeat the source's "not".
    """
    faults = [f"the figure {figure!r} is not in the source" for figure in new_figures(item, source)]
    faults += [f"the name {name!r} is not in the source" for name in new_names(item, f"{source} {context}")]
    limits = {(figure.number, figure.comparator) for figure in read_quantities(source)}
    if not faults and (moved := [f.text for f in read_quantities(item) if (f.number, f.comparator) not in limits]):
        faults.append(f"the limit on {moved[0]!r} is not the source's")
    stems, own = key_stems(item) or content_stems(item), content_stems(source)
    if not stems & own or len(stems - own - content_stems(context)) > _MOST_NEW_WORDS * len(stems):
        faults.append("its words are not the source's")
    if not excluded and not faults and _is_reversed(item, source):
        faults.append("it adds or drops a negation")
    if re.search(r"(?i)\bonly\b", item) and not _EXCLUSIVE.search(source):
        faults.append("it adds 'only'")
    return faults


def omissions(items: Sequence[str], source: str, *, every_action: bool = True, excluded: bool = False) -> list[str]:
    """What the source says that no item does. Without `every_action`, an item may drop the chat around its point."""
    joined = " . ".join(items)
    kept, stems = content_stems(joined), key_stems(source)
    faults = [f"the figure {figure!r} is lost" for figure in new_figures(source, joined)]
    faults += [f"the name {name!r} is lost" for name in new_names(source, joined)]
    if (
        not excluded
        and is_negated(source)
        and not is_negated(joined)
        and (every_action or len(clause_spans(source)) == 1)
    ):
        faults.append("the negation is lost")
    for marker in (_EXCLUSIVE, _CONDITION) if every_action else ():
        if (found := marker.search(source)) and not marker.search(joined):
            faults.append(f"the condition {found[0]!r} is lost")
    # Words may go as chat, or be swapped for others, but not both.
    is_extract = not every_action and key_stems(joined) <= stems
    if len(stems & kept) < (0.3 if is_extract else _LEAST_KEPT_WORDS) * len(stems):
        faults.append("too many of its words are lost")
    elif every_action or excluded:
        entries = _LIST_JOINT.split(source)
        for entry in entries[1:] if every_action or " and " in source or " or " in source else ():
            own = key_stems(entry) - key_stems(entries[0])
            if own and len(own & kept) < len(own) / 2:
                faults.append(f"{entry.strip(' .')!r} is lost")
    return faults


def passengers(items: Sequence[str], source: str, context: str = "") -> list[int]:
    """The items that bring words of their own, and no word of the source that a faithful item does not hold."""
    stems, own = [key_stems(item) for item in items], content_stems(source)
    known = own | content_stems(context)
    faithful = {stem for held in stems if held <= known for stem in held}
    return [index for index, held in enumerate(stems) if held - known and held & own <= faithful]


def _is_reversed(item: str, source: str) -> bool:
    """Whether a word is denied in one text, and only ever affirmed in the other."""
    (denied, affirmed), (source_denied, source_affirmed) = _polarity(item), _polarity(source)
    if is_negated(item):
        return not is_negated(source) or bool(denied and denied <= _unnegated(source))
    return bool(affirmed & (source_denied - source_affirmed))


def _polarity(text: str) -> tuple[set[str], set[str]]:
    """The first word after each negation, and all the others."""
    denied, affirmed = set[str](), set[str]()
    for start, end in clause_spans(text):
        clause = fold(text[start:end])
        ends = [stop for _, stop in negation_spans(clause)]
        for word in WORD.finditer(clause):
            if (stem := content_stem(word[0])) and stem not in _FILLER:
                (denied if ends and ends[0] <= word.start() else affirmed).add(stem)
                ends = [stop for stop in ends if stop > word.start()]
    return denied, affirmed


def _unnegated(text: str) -> set[str]:
    """The words that stand only in clauses with no negation."""
    clauses = [text[start:end] for start, end in clause_spans(text)]
    negated = {stem for clause in clauses if is_negated(clause) for stem in key_stems(clause)}
    return set(key_stems(text) - negated)


def criterion_faults(criterion: str, requirement: str) -> list[str]:
    """A test may bring its own everyday words. It may not bring a figure or a name, or test something else."""
    faults = [f"the figure {figure!r} is not in the requirement" for figure in new_figures(criterion, requirement)]
    faults += [f"the figure {figure!r} is not tested" for figure in new_figures(requirement, criterion)]
    faults += [f"the name {name!r} is not in the requirement" for name in new_names(criterion, f"{requirement} given")]
    stems = key_stems(requirement)
    if len(stems & content_stems(criterion)) < max(1, len(stems) / 2):
        faults.append("it does not test this requirement")
    if _turns_a_comparison(criterion, requirement):
        faults.append("it turns the requirement's comparison round")
    if fold(criterion).strip(" .") == fold(requirement).strip(" ."):
        faults.append("it only copies the requirement")
    return faults


def _turns_a_comparison(text: str, source: str) -> bool:
    """A door wider than the load is not a load wider than the door."""
    against = {word.lower(): content_stems(rest) for word, rest in _COMPARISON.findall(source)}
    compared = ((against.get(word.lower()), content_stems(rest)) for word, rest in _COMPARISON.findall(text))
    return any(wanted and said and not wanted & said for wanted, said in compared)


def title_faults(title: str, source: str) -> list[str]:
    faults = [f"the figure {figure!r} is not in the source" for figure in new_figures(title, source)]
    stems = key_stems(title)
    if len(title.split()) > 8 or len(title) > 100:
        faults.append("it is too long")
    if len(stems & content_stems(source)) < max(1, len(stems) / 2):
        faults.append("its words are not the source's")
    return faults
