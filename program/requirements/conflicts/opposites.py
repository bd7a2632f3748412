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


def _scope(claim: Claim, matched: str) -> Terms:
    """The part of the product, or the people, that a claim is confined to."""
    own = {term for _, term in read_terms(matched)}
    return (claim.subject | claim.topic & terms("tiers")) - own - terms("products") - terms("whole")


def _within(rule: Claim, scope: Terms, breach: Claim) -> bool:
    said = breach.topic | breach.condition | breach.subject
    if set_apart(rule, breach) or not rule.condition - {"without"} - rule.words <= said:
        return False
    parts, other_parts = rule.subject & terms("parts"), breach.subject & terms("parts")
    if parts and other_parts and rule.subject - terms("products") != breach.subject - terms("products"):
        return False
    if scope & role_terms() and not scope & terms("tiers") and not said & role_terms() - terms("any_actor"):
        return True
    return scope - terms("parts") <= said if scope - terms("parts") else scope <= said | terms("back_end")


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
            scope = _scope(claim, matched)
            for other in breaches.partners(claim, ()):
                if _within(claim, scope, other):
                    yield Clash(claim, other, reason, "say which part of the product each applies to")


def _picks(claim: Claim, choice: Choice) -> set[int]:
    return {choice.options[word] for word in claim.topic if word in choice.options}


def exclusive_choices(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    affirmed = [claim for claim in claims if not claim.denied]
    for choice in _choices():
        index = comparisons.among(claim for claim in affirmed if not claim.topic.isdisjoint(choice.options))
        ignored = terms("choosing") | {*choice.options, term(choice.name)}
        for claim in index.claims:
            is_sole = (
                claim.says("sole")
                and not claim.sole_actor
                or bool(claim.sole_actor and claim.actor & {*choice.options})
            )
            if not (choice.exclusive or is_sole or claim.says("single")):
                continue
            for other in index.partners(claim, claim.topic - ignored):
                picked, others = _picks(claim, choice), _picks(other, choice)
                if is_sole:
                    clashes = others - picked and not set_apart(claim, other) and claim.condition <= other.condition
                else:
                    alike = choice.exclusive or other.says("single")
                    clashes = alike and not picked & others and same_subject(claim, other, ignored)
                if clashes and not other.says("also"):
                    reason = f"They make different choices of {choice.name} for the same thing"
                    yield Clash(claim, other, reason, "say when each applies")
