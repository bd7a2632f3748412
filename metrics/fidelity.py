"""Whether reworded requirements say what their source says. The same checks drive fallback, repair and scoring."""

import re
from collections.abc import Sequence

from specbound.metrics.meaning.comparing import compare
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.novelty import key_stems, new_figures, new_names
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import fold, phrases
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD, clause_spans, content_stems, is_negated

_MOST_NEW_WORDS = 0.34
_LEAST_KEPT_WORDS, _LEAST_EXTRACTED_WORDS = 0.7, 0.3
# Where words differ by more than that, the entailment model must find the meaning kept.
_ENTAILED = 0.5
_COMPARISON = re.compile(r"(?i)\b([a-z]+er) than((?: [a-z'’]+){1,3})")
_LIST_JOINT = re.compile(r"[,;] | and | or ")
_ASIDE = re.compile(r"(?=[,;(] ?|(?<=[.?!)]) | (?:because|but|though|so) )")
_SPEAKER = re.compile(r"(?:\A|(?<=[.?!] ))[A-Z][a-z]+: ")
_PRONOUN = re.compile(r"(?i)(?:\A|[.:,] )(?:it|we|they|this|that|anything|everything)\b")
_ONLY, _SHOULD = re.compile(r"(?i)\bonly\b"), re.compile(r"(?i)\bshould\b")
_EXCLUSIVE = re.compile(r"(?i)\b(?:(?<!not )only|unless|except)\b")
_CONDITION = re.compile(r"(?i)\b(?:if|when|whenever|once|until|before|after|where|(?<!, )while|upon)\b")


def additions(item: str, source: str, context: str = "", *, excluded: bool = False) -> list[str]:
    """What an item says that its source does not. `context` may lend it nouns and names, and never figures.

    An `excluded` item names what is left out, so it need not follow from the source.
    """
    if _is_copy(item, source):
        return []
    if figures := new_figures(item, source):
        return [f"the figure {figure!r} is not in the source" for figure in figures]
    limits = {(figure.number, figure.comparator) for figure in read_quantities(source)}
    if moved := [one.text for one in read_quantities(item) if (one.number, one.comparator) not in limits]:
        return [f"the limit on {moved[0]!r} is not the source's"]
    faults = [f"the name {name!r} is not in the source" for name in new_names(item, f"{source} {context}")]
    stems, own = key_stems(item) or content_stems(item), content_stems(source)
    # Where the author says "it" or "we", an item has to name its subject.
    named = (
        next((stem for word in WORD.findall(item) for stem in key_stems(word)), "") if _PRONOUN.search(source) else ""
    )
    new = stems - own - content_stems(context) - {named}
    # A non-goal is a few words, and one of them may be the noun that its author left unsaid.
    if not stems & own or len(new) - excluded > _MOST_NEW_WORDS * len(stems):
        faults.append("its words are not the source's")
    if _ONLY.search(item) and not _EXCLUSIVE.search(source):
        return [*faults, "it adds 'only'"]
    if excluded or not is_readable(source):
        return faults
    # Talk often turns on itself, so an item is held against the sentence that it shares most with.
    nearest = max(
        (source[start:end] for start, end in sentence_spans(source)),
        key=lambda one: len(stems & content_stems(one)),
        default="",
    )
    (compared,) = compare([(nearest, item)], restating=True)
    # People say "should" for what they require, and a requirement says "shall".
    is_suspect = compared.is_suspect and not _SHOULD.search(f"{nearest} {item}")
    if is_suspect or (compared.goes_against and (nearest == source or not _entails(source, item))):
        return [*faults, compared.difference]
    return [] if not faults or _entails(source, item) else faults


def _is_copy(text: str, source: str) -> bool:
    return WORD.findall(fold(text)) == WORD.findall(fold(source))


def _entails(premise: str, hypothesis: str) -> bool:
    return is_readable(hypothesis) and relate([(premise, hypothesis)])[0].entails >= _ENTAILED


def _without_chat(source: str, kept: frozenset[str]) -> str:
    """The source without the remarks that no item took up: parts that speak of the speaker and demand nothing."""

    def is_remark(part: str) -> bool:
        stems, folded = key_stems(part), fold(part)
        is_chat = phrases("meaning", "chat").search(folded) and not phrases("meaning", "demands").search(folded)
        return bool(is_chat) and 2 * len(stems & kept) <= len(stems) and not read_quantities(part)

    parts = _ASIDE.split(_SPEAKER.sub("", source))
    return "".join(part for part in parts if not is_remark(part)).strip(" ,") or source


def omissions(items: Sequence[str], source: str, *, every_action: bool = True, excluded: bool = False) -> list[str]:
    """What the source says that no item does. Without `every_action`, an item may keep only the source's point."""
    joined = " ".join(f"{item.rstrip('.')}." for item in items if item)
    if figures := new_figures(source, joined):
        return [f"the figure {figure!r} is lost" for figure in figures]
    kept = content_stems(joined)
    source = _without_chat(source, kept)
    faults, stems = [f"the name {name!r} is lost" for name in new_names(source, joined)], key_stems(source)
    is_whole = every_action or len(clause_spans(source)) == 1
    if not excluded and is_whole and is_negated(source) and not is_negated(joined):
        faults.append("the negation is lost")
    for marker in (_EXCLUSIVE, _CONDITION) if every_action and not excluded else ():
        if (found := marker.search(source)) and not marker.search(joined):
            faults.append(f"the condition {found[0]!r} is lost")
    is_extract = excluded or (not every_action and key_stems(joined) <= stems)
    # A new word is taken to stand for one that went. Whether it may is for `additions` to say.
    held = len(stems & kept) + len(key_stems(joined) - stems)
    if held < (_LEAST_EXTRACTED_WORDS if is_extract else _LEAST_KEPT_WORDS) * len(stems):
        faults.append("too many of its words are lost")
    elif every_action or excluded:
        entries = _LIST_JOINT.split(source)
        for entry in entries[1:] if every_action or " and " in source or " or " in source else ():
            own = key_stems(entry) - key_stems(entries[0])
            if own and len(own & kept) < len(own) / 2:
                faults.append(f"{entry.strip(' .')!r} is lost")
    return [] if not faults or _entails(joined, source) else faults


def keeps_one_part(item: str, source: str, *, excluded: bool = False) -> bool:
    """Whether the item holds all of one part of a longer sentence, with any condition that may bind that part."""
    parts, stems = re.split(r"[,;] ", source), key_stems(item)
    is_bound = not excluded and any(marker.search(source) for marker in (_EXCLUSIVE, _CONDITION))
    nearest = max(parts, key=lambda part: len(stems & key_stems(part)))
    return len(parts) > 1 and not is_bound and not omissions([item], nearest, every_action=False, excluded=excluded)


def unasked_for(items: Sequence[str], source: str, context: str = "") -> list[int]:
    """The items that bring words of their own, and no word of the source that a faithful item does not hold."""
    stems, own = [key_stems(item) for item in items], content_stems(source)
    known = own | content_stems(context)
    faithful = {stem for held in stems if held <= known for stem in held}
    return [index for index, held in enumerate(stems) if faithful and held - known and held & own <= faithful]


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
