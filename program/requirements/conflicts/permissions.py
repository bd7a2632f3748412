"""An action that one statement denies, or keeps for one role, and another grants."""

from collections.abc import Iterator, Sequence
from itertools import product

from specbound.program.requirements.conflicts.claims import Claim, Terms
from specbound.program.requirements.conflicts.index import Clash, Comparisons
from specbound.program.requirements.conflicts.lexicon import spelled, term, terms
from specbound.program.requirements.conflicts.subjects import set_apart


def _forbidden_verbs(limit: Claim) -> list[str]:
    """What is read-only may not be altered, which rules out every verb that writes."""
    return sorted(limit.verbs | terms("writing") if term("alter") in limit.verbs else limit.verbs)


def _is_range(claim: Claim) -> bool:
    """A denial with a bound, such as "cannot upload more than 5 MB", forbids only part of the action."""
    return any(figure.comparator != "=" for figure in claim.figures)


def _covers_case(limit: Claim, grant: Claim) -> bool:
    if (grant.condition - limit.condition) & spelled("reversing") and limit.condition:
        return False
    if not {figure.amount for figure in limit.figures} <= {figure.amount for figure in grant.figures}:
        return False
    # "After signing" covers "signed notes".
    needed = limit.condition if grant.condition else limit.condition - {"after"}
    return needed | limit.manner <= grant.condition | grant.words and not set_apart(limit, grant)


def _covers_things(limit: Claim, grant: Claim, things: Terms) -> bool:
    """Whether the grant is on the things that the limit names, or on a special case of them."""
    if not things:
        return limit.words == grant.words or (limit.denied and bool(limit.actor))
    # "Delete posts" covers neither "delete comments on posts" nor "delete post drafts".
    if not things & limit.direct <= grant.direct and term("alter") not in limit.verbs:
        return False
    return not any(first in limit.heads & things and second not in things for first, second in grant.compounds)


def _covers_actor(denial: Claim, grant: Claim) -> bool:
    if not denial.actor or (grant.everyone and not denial.actor & terms("parts")):
        return True
    # Plain "users" is a role of its own, which "admin users" do not share.
    named = denial.actor - terms("any_actor")
    return named <= grant.actor if named else grant.actor == denial.actor


def _is_outsider(reserved: Claim, grant: Claim) -> bool:
    """Whether the grant goes to someone other than those whom the action is kept for."""
    insiders = reserved.actor - terms("any_actor")
    if not insiders or grant.actor & insiders or grant.actor & terms("parts") or grant.says("unattended"):
        return False
    return grant.everyone or bool(grant.actor)


def _clash(limit: Claim, grant: Claim) -> Clash | None:
    if limit.denied and _covers_actor(limit, grant):
        exact = (limit.actor, limit.words, limit.condition) == (grant.actor, grant.words, grant.condition)
        return Clash(limit, grant, "One forbids what the other allows or requires", "say when each applies", exact)
    if not limit.denied and _is_outsider(limit, grant):
        return Clash(limit, grant, "One keeps for a role what the other gives to others", "list who may do it")
    return None


def denied_and_granted(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    grants = comparisons.among(claim for claim in claims if not claim.denied)
    for limit in (claim for claim in claims if (claim.denied or claim.sole_actor) and not _is_range(claim)):
        for verb, things in product(_forbidden_verbs(limit), limit.objects):
            for grant in grants.partners(limit, {verb, *things}):
                covered = verb in grant.verbs and _covers_case(limit, grant) and _covers_things(limit, grant, things)
                if covered and (clash := _clash(limit, grant)):
                    yield clash


def always_and_not_then(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    """What holds "at any time" or for "all" of something, against a denial of one case."""
    denials = comparisons.among(claim for claim in claims if claim.denied and not claim.figures)
    for grant in claims:
        if grant.denied or grant.condition or grant.everyone or not grant.verbs or not grant.says("always"):
            continue
        for denial in denials.partners(grant, grant.words):
            if grant.verbs & denial.verbs and _covers_actor(denial, grant) and not set_apart(grant, denial):
                yield Clash(grant, denial, "One holds in every case and the other denies a case", "state the exception")
