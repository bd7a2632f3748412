"""What code can see in two claims: a ban and a grant, a role and an outsider, figures that disagree.

Where the words show it, that is a clash. Where they differ, the entailment model must find the same meaning in them.
"""

import re
from typing import NamedTuple

from specbound.metrics.meaning.entailment import relate
from specbound.program.requirements.conflicts.claims import (
    Claim,
    Terms,
    listed_terms,
    ordered_terms,
    pattern,
    rewritten,
    terms_of,
)
from specbound.program.requirements.conflicts.figures import disagreeing_figures, what_is_measured
from specbound.program.requirements.conflicts.opposites import different_choice

_SURE = 0.9
_SLACK = 2  # How many other terms may stand among those of a thing, as in "optimises each van's route".


class Clash(NamedTuple):
    """A `flat` clash differs in nothing else, so no model may dismiss it."""

    reason: str
    advice: str
    flat: bool = False


class Meaning:
    """The entailment model, with a limit on how many pairs it reads. Past that it sees nothing."""

    def __init__(self, pairs: int) -> None:
        self.left = pairs

    def follows(self, premise: str, hypothesis: str) -> bool:
        self.left -= 1
        return self.left >= 0 and relate([(premise, hypothesis)])[0].entails > _SURE

    def contradict(self, one: str, other: str, both_ways: bool = False) -> bool:
        self.left -= 1
        ways = (relate([pair])[0].contradicts > _SURE for pair in ((one, other), (other, one)))
        return self.left >= 0 and (all(ways) if both_ways else any(ways))


def clash_of(one: Claim, other: Claim, meaning: Meaning) -> Clash | None:
    """Whether `other` goes against what `one` lays down."""
    if (
        other.is_excluded
        or one.says("exception")
        or other.says("exception")
        or one.says("default") != other.says("default")
    ):
        return None
    if one.is_excluded:
        is_asked = not other.denied and _asks_for_excluded(one, other)
        return Clash("One asks for what the other leaves out", "narrow what is left out") if is_asked else None
    if (figures := disagreeing_figures(one, other)) and _is_same_case(one, other):
        flat = what_is_measured(one) == what_is_measured(other)
        return Clash(f"The figures disagree ({figures})", "say which case each figure is for", flat)
    if choice := different_choice(one, other):
        return Clash(f"They make different choices of {choice} for the same thing", "say when each applies")
    if other.denied or any(figure.comparator != "=" for figure in one.figures):
        return None
    if one.denied and _covers_case(one, other) and _grants(one, other, meaning):
        flat = (one.terms, one.condition) == (other.terms, other.condition)
        return Clash("One forbids what the other allows or requires", "say when each applies", flat)
    if not one.denied and one.says("sole") and _covers_case(one, other) and _goes_beyond(one, other, meaning):
        return Clash("One allows only what it names, and the other allows more", "list all that is allowed")
    return None


def _is_same_case(general: Claim, other: Claim) -> bool:
    """ "Audit logs" are a special case of "logs", unless the claim about logs says "all"."""
    topic, wider = (
        what_is_measured(general) - listed_terms("any_actor"),
        what_is_measured(other) - listed_terms("any_actor"),
    )
    if general.condition != other.condition or not topic <= wider or not general.terms:
        return False
    # A limit that names nobody binds every role.
    free = other.roles if general.says("cap") and not general.roles else frozenset()
    return wider - free == topic or (general.says("universal") and bool(topic))


def _covers_case(limit: Claim, grant: Claim) -> bool:
    if (
        limit.condition
        and grant.condition
        and (grant.condition ^ limit.condition) & {"not", *listed_terms("reversing")}
    ):
        return False
    # "After signing" covers "signed notes", and what holds "at any time" holds after it too.
    needed = limit.condition if grant.condition else limit.condition - {"after"}
    has_figures = {one.amount for one in limit.figures} <= {one.amount for one in grant.figures}
    return has_figures and (needed <= grant.condition | grant.terms or grant.says("always"))


def _grants(denial: Claim, grant: Claim, meaning: Meaning) -> bool:
    anyone = listed_terms("any_actor")
    is_active = not denial.says("passive")
    if is_active and denial.subject and not _is_actor(denial.subject, grant):
        return False
    wanted = denial.terms - anyone - (denial.subject if is_active else frozenset())
    offered = grant.terms - anyone
    if "alter" in wanted and offered & listed_terms("writing"):
        offered = offered - listed_terms("writing") | {"alter"}
    if not wanted or (offered - denial.terms and _is_about_more(denial, grant)):
        return False
    # "Cannot comment" forbids no reading of comments.
    if is_active and wanted == _verb(denial) and _verb(grant) and not wanted & _verb(grant):
        return False
    if wanted <= offered:
        return offered <= denial.terms or meaning.contradict(denial.statement.text, grant.statement.text)
    return (
        len(wanted & offered - listed_terms("measuring")) >= len(wanted) / 2
        and meaning.follows(grant.statement.text, rewritten("affirmed", denial.text).capitalize() + ".")
        and meaning.contradict(denial.statement.text, grant.statement.text, both_ways=True)
    )


def _is_actor(actor: Terms, grant: Claim) -> bool:
    """Plain "users" is a role of its own, which "admin users" do not share."""
    if grant.says("everyone") or (grant.says("passive") and actor <= grant.terms):
        return True
    named, subject = actor - listed_terms("any_actor"), grant.subject or frozenset(ordered_terms(grant.text)[:2])
    return named <= subject if named else not grant.roles & subject


def _is_about_more(limit: Claim, grant: Claim) -> bool:
    """ "Delete posts" covers neither "delete comments on posts" nor "delete post drafts"."""
    thing = [term for term in ordered_terms(limit.text) if term in limit.terms][-1:]
    for found in pattern("word_pair").finditer(grant.text):
        first, second = terms_of(found["first"]), terms_of(found["second"])
        named, other = (second, first) if found["link"] and "alter" not in limit.terms else (first, second)
        is_own = other <= limit.terms | listed_terms("containers") | _verb(grant) or found["second"].endswith(
            ("ly", "ed")
        )
        if named == {*thing} and not is_own and not other <= grant.subject and not named <= grant.subject:
            return True
    return False


def _goes_beyond(limit: Claim, grant: Claim, meaning: Meaning) -> bool:
    """Whether the grant gives to others what "only" keeps for some, or adds to all that "only" allows."""
    if not (kept := pattern("kept_for").search(limit.text)):
        has_more = limit.terms < grant.terms and len(grant.terms) <= 1.5 * len(limit.terms) and not grant.says("sole")
        return has_more and len(limit.terms) > 3 and meaning.contradict(limit.statement.text, grant.statement.text)
    insiders = terms_of(kept["who"] or kept["by"]) - listed_terms("any_actor")
    if grant.says("passive"):
        is_outsider = grant.says("everyone") or (grant.roles and " by " in grant.text)
    else:
        is_person = grant.subject - listed_terms("parts") and (grant.says("permission") or grant.subject <= grant.roles)
        is_outsider = grant.says("everyone") or (is_person and not grant.says("unattended"))
    action = limit.terms - insiders - listed_terms("any_actor")
    if not insiders or insiders & grant.terms or not is_outsider or not action:
        return False
    return action <= grant.terms and not _is_about_more(limit, grant)


def _asks_for_excluded(excluded: Claim, other: Claim) -> bool:
    # In "billing is out of scope; people pay by post", the second clause leaves nothing out.
    has_clauses = ";" in excluded.statement.text or pattern("clause_break").search(excluded.statement.text)
    if other.says("done_elsewhere") or (has_clauses and not (excluded.denied or excluded.says("left_out"))):
        return False
    said, ignored = ordered_terms(other.text), listed_terms("providing") | listed_terms("any_actor")
    things, *tail = re.split(
        r" (?=(?:for|to|from|with|by|on|in|of) )", pattern("scope_talk").sub(" ", excluded.text).strip(), maxsplit=1
    )
    for listed in re.split(r",| and | or ", things):
        thing = terms_of(" ".join([listed, *tail])) - ignored
        if thing - listed_terms("products") - other.roles and _names(other, said, thing):
            return True
    return False


def _names(claim: Claim, said: list[str], thing: Terms) -> bool:
    """Whether the terms stand together, and not as part of another name: "payment status" is no payment."""
    if not any(thing <= {*said[start : start + len(thing) + _SLACK]} for start in range(len(said))):
        return False
    pairs = [
        (terms_of(one["first"]), terms_of(one["second"]))
        for one in pattern("word_pair").finditer(claim.text)
        if not one["link"]
    ]
    if len(thing) > 1 and any(first and second and first | second <= thing for first, second in pairs):
        return True
    return not any(
        first and first <= thing and not second <= thing | listed_terms("providing") and not first <= _verb(claim)
        for first, second in pairs
    )


def _verb(claim: Claim) -> Terms:
    return frozenset(
        [term for term in ordered_terms(claim.text) if term not in claim.subject][:1] if claim.subject else []
    )
