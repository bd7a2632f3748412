"""Properties and choices that exclude each other, as `data/opposites.yaml` lists them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from specbound.metrics.text.words import is_negated
from specbound.program.classifier import whole_words
from specbound.program.requirements.conflicts.claims import Claim, Terms
from specbound.program.requirements.conflicts.exclusions import excluded_text
from specbound.program.requirements.conflicts.index import Clash, Comparisons
from specbound.program.requirements.conflicts.lexicon import pattern, read_terms, role_terms, term, terms
from specbound.program.requirements.conflicts.subjects import same_subject, set_apart
from specbound.program.requirements.vocabulary import entries, rules


class Opposite(NamedTuple):
    reason: str
    rule: re.Pattern[str]
    breach: re.Pattern[str]
    unless: re.Pattern[str] | None


class Choice(NamedTuple):
    """`options` maps each term to its option. Unless `exclusive`, several may hold when no claim says "only"."""

    name: str
    options: dict[str, int]
    exclusive: bool


@cache
def _opposites() -> list[Opposite]:
    data = rules("opposites")

    def compiled(text: str) -> re.Pattern[str]:
        return whole_words(re.sub(r"<<(\w+)>>", lambda name: f"(?:{data['shorthands'][name[1]].strip()})", text))

    return [
        Opposite(
            row["reason"],
            compiled(row["rule"]),
            compiled(row["breach"]),
            compiled(row["unless"]) if "unless" in row else None,
        )
        for row in data["opposites"]
    ]


@cache
def _choices() -> list[Choice]:
    return [
        Choice(
            name, {term(word): n for n, option in enumerate(entries(listed)) for word in option.split("/")}, exclusive
        )
        for key, exclusive in (("one_of", True), ("any_of", False))
        for name, listed in rules("opposites")[key].items()
    ]


def _affirms(text: str, said: re.Pattern[str]) -> re.Match[str] | None:
    """The match, unless a denial outside it turns it round."""
    match = said.search(text)
    if not match or pattern("denied_after").match(text, match.end()):
        return None
    return None if is_negated(pattern("new_reach").split(text[: match.start()])[-1]) else match


def _named_part(claim: Claim) -> Terms:
    """The words that tell its subject from the rest of the product: "admin console", or "chat" in "chat service"."""
    is_part = claim.subject & (terms("parts") | terms("products"))
    return claim.subject - terms("products") - terms("whole") if is_part else frozenset()


def _within(rule: Claim, matched: str, breach: Claim) -> bool:
    """Whether the breach happens where the rule holds: in its part of the product, its tier and its condition."""
    said = breach.topic | breach.condition | breach.subject
    own = {term for _, term in read_terms(matched)}
    confined = (rule.condition - {"without"} - rule.words | rule.topic & terms("tiers")) - own
    if set_apart(rule, breach) or not confined <= said:
        return False
    if rule.statement.kind == "non_goal":
        return True
    part, other_part = _named_part(rule) - own, _named_part(breach)
    if part and other_part:
        return part <= other_part or part | other_part <= terms("back_end")
    if part:
        return not part & terms("parts") - terms("back_end") - terms("front_end") or part <= said
    # "The scanner" names the product, where "search" or "downloaded episodes" name a feature.
    if rule.says("the_product") and len(rule.subject) == 1:
        return True
    scope = rule.subject - own - terms("products") - terms("whole")
    return scope <= said or (bool(scope & role_terms()) and not said & role_terms() - terms("any_actor"))


def opposed_properties(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    texts = {claim: excluded_text(claim) if claim.statement.kind == "non_goal" else claim.text for claim in claims}
    for reason, rule, breach, unless in _opposites():
        stated = [(claim, match[0]) for claim, text in texts.items() if (match := _affirms(text, rule))]
        if not stated:
            continue
        agreeing = {claim for claim, _ in stated}
        breaches = comparisons.among(
            claim
            for claim in claims
            if claim.statement.kind != "non_goal"
            and claim not in agreeing
            and _affirms(claim.text, breach)
            and not (unless and unless.search(claim.text))
        )
        for claim, matched in stated:
            if unless and unless.search(claim.text):
                continue
            for other in breaches.partners(claim, ()):
                if _within(claim, matched, other):
                    yield Clash(claim, other, reason, "say which part of the product each applies to")


def _picks(claim: Claim, choice: Choice) -> set[int]:
    return {choice.options[word] for word in claim.topic if word in choice.options}


def _chooses_otherwise(claim: Claim, other: Claim, choice: Choice, ignored: Terms) -> bool:
    picked, others = _picks(claim, choice), _picks(other, choice)
    if other.says("also"):
        return False
    if _is_sole(claim, choice):
        return bool(others - picked) and not set_apart(claim, other) and claim.condition <= other.condition
    # "Users can sort ascending" and "users can sort descending" offer both.
    is_offer = claim.says("permission") and other.says("permission")
    takes_one = (choice.exclusive or other.says("single")) and not is_offer
    return takes_one and not picked & others and same_subject(claim, other, ignored)


def _is_sole(claim: Claim, choice: Choice) -> bool:
    """Whether its "only" is about the choice, and not about who may act."""
    return not claim.actor.isdisjoint(choice.options) if claim.sole_actor else claim.says("sole")


def exclusive_choices(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    affirmed = [claim for claim in claims if not claim.denied]
    for choice in _choices():
        index = comparisons.among(claim for claim in affirmed if not claim.topic.isdisjoint(choice.options))
        ignored = terms("choosing") | {*choice.options, term(choice.name)}
        reason = f"They make different choices of {choice.name} for the same thing"
        for claim in index.claims:
            if choice.exclusive or _is_sole(claim, choice) or claim.says("single"):
                for other in index.partners(claim, claim.topic - ignored):
                    if _chooses_otherwise(claim, other, choice, ignored):
                        yield Clash(claim, other, reason, "say when each applies")
