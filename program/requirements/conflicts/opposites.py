"""Properties and choices that exclude each other, as `data/opposites.yaml` lists them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, product

from specbound.metrics.text.rules import fold
from specbound.metrics.text.words import is_negated
from specbound.program.classifier import plain, whole_words
from specbound.program.reading.vocabulary import entries, rules
from specbound.program.requirements.conflicts.claims import Claim, listed_terms, ordered_terms, pattern, terms_of
from specbound.signatures.requirements import Statement

_MOST_PAIRS = 20  # For each opposite.


@cache
def _compiled(text: str) -> re.Pattern[str]:
    shorthands = rules("opposites")["shorthands"]
    return whole_words(re.sub(r"<<(\w+)>>", lambda name: f"(?:{shorthands[name[1]].strip()})", text))


def _affirms(text: str, said: str) -> bool:
    """Whether the text has the pattern, and no denial outside the match turns it round."""
    match = _compiled(said).search(text)
    if not match or pattern("denied_after").match(text, match.end()):
        return False
    return not is_negated(pattern("new_reach").split(text[: match.start()])[-1])


def opposed_properties(statements: Sequence[Statement]) -> Iterator[tuple[int, int, str]]:
    """The place of a statement that sets a property, that of one that breaks it, and the reason."""
    texts = [fold(plain(statement.text)).rstrip(".!") for statement in statements]
    for at, statement in enumerate(statements):
        if statement.kind == "non_goal":
            texts[at] = "no " + " ".join(pattern("scope_talk").sub(" ", texts[at]).split()).strip(" :,-–—")
    for row in rules("opposites")["opposites"]:
        stated = [at for at, text in enumerate(texts) if _affirms(text, row["rule"])]
        others = (at for at, one in enumerate(statements) if stated and one.kind != "non_goal" and at not in stated)
        broken = [at for at in others if _affirms(texts[at], row["breach"])]
        pairs = product(
            *(
                [at for at in side if not _compiled(row.get("unless", "(?!)")).search(texts[at])]
                for side in (stated, broken)
            )
        )
        for rule, breach in islice(pairs, _MOST_PAIRS):
            if _reaches(texts[rule], texts[breach], row["rule"]):
                yield rule, breach, row["reason"]


def _reaches(rule: str, breach: str, matched: str) -> bool:
    """Whether the rule holds where the breach happens. One on a feature, part, tier or case holds for that alone."""
    said, rest = terms_of(breach), _compiled(matched).sub(" ", rule)
    subject = terms_of(found["subject"]) if (found := pattern("subject").match(rule)) else frozenset()
    subject &= terms_of(rest)
    parts, other_parts = subject & listed_terms("parts"), frozenset(ordered_terms(breach)[:2]) & listed_terms("parts")
    if parts:
        is_whole_side = parts <= listed_terms("back_end") | listed_terms("front_end")
        return (
            (is_whole_side and not other_parts)
            or parts <= said
            or (is_whole_side and parts | other_parts <= listed_terms("back_end"))
        )
    case = " ".join(found[0] for found in pattern("condition").finditer(rest))
    # "The scanner" names the product, where "search" or "downloaded episodes" name a feature.
    feature = frozenset() if pattern("the_product").match(rule) else subject
    confined = (
        feature - listed_terms("products") - listed_terms("whole")
        | terms_of(case)
        | terms_of(rest) & listed_terms("tiers")
    )
    return confined <= said


@cache
def _choices(key: str) -> dict[str, tuple[str, int]]:
    """For each term, the choice that it belongs to and its option there."""
    return {
        term: (name, number)
        for name, options in rules("opposites")[key].items()
        for number, option in enumerate(entries(options))
        for term in terms_of(option)
    }


def different_choice(one: Claim, other: Claim) -> str | None:
    """The name of a choice that the claims make differently, if they say the same in all else."""
    if one.denied or other.denied or other.says("also"):
        return None
    is_sole = one.says("sole") and not one.text.startswith("only")
    takes_one = is_sole or (one.says("single") and other.says("single"))
    # "Users can sort ascending" and "users can sort descending" offer both.
    if not takes_one and one.says("permission") and other.says("permission"):
        return None
    options = _choices("one_of") | (_choices("any_of") if takes_one else {})
    ours, theirs = ({options[term] for term in claim.terms if term in options} for claim in (one, other))
    names = {name for name, _ in ours - theirs} & {name for name, _ in theirs - ours}
    rest, other_rest = (claim.terms - options.keys() - listed_terms("choosing") for claim in (one, other))
    is_same = rest <= other_rest if is_sole else rest == other_rest
    return min(names) if names and is_same and one.condition == other.condition else None
