"""An action that one statement denies, or keeps for one role, and another grants."""

from collections.abc import Iterator, Sequence
from itertools import product

from specbound.program.requirements.conflicts.claims import Claim, Terms
from specbound.program.requirements.conflicts.index import Clash, Comparisons
from specbound.program.requirements.conflicts.lexicon import role_terms, term, terms
from specbound.program.requirements.conflicts.subjects import set_apart


def _forbidden_verbs(limit: Claim) -> list[str]:
    """What is read-only may not be altered, which rules out every verb that writes."""
    return sorted(limit.verbs | terms("writing") if term("alter") in limit.verbs else limit.verbs)


def _covers_action(limit: Claim, grant: Claim, things: Terms) -> bool:
    """Whether what is granted falls under the limit: the same verb on the same thing, or on a special case of it."""
    if set_apart(limit, grant):
        return False
    if not limit.condition <= grant.condition | grant.words:
        return False
    # "Delete posts" does not cover "delete post drafts".
    return not any(first in limit.heads & things and second not in things for first, second in grant.compounds)


def _covers_actor(denial: Claim, grant: Claim) -> bool:
    if not denial.actor or (grant.everyone and denial.actor & role_terms()):
        return True
    return (
        denial.actor - terms("any_actor") <= grant.actor
        and bool(denial.actor & grant.actor)
        and not (denial.actor <= terms("any_actor") and grant.actor - denial.actor and not denial.everyone)
    )


def _is_outsider(reserved: Claim, grant: Claim) -> bool:
    """Whether the grant goes to someone other than those whom the action is kept for."""
    if grant.everyone:
        return bool(reserved.actor - terms("any_actor"))
    insiders = reserved.actor - terms("any_actor")
    both_people = all(claim.actor & role_terms() or claim.says("permission") for claim in (reserved, grant))
    return (
        both_people
        and bool(grant.actor - terms("any_actor") or insiders and grant.actor)
        and not (grant.actor & insiders)
    )


def denied_and_granted(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    grants = comparisons.among(claim for claim in claims if not claim.denied)
    for limit in claims:
        # A figure makes it a range: "cannot upload more than 5 MB" denies no upload.
        if limit.figures or not (limit.denied or limit.sole_actor):
            continue
        for verb, things in product(_forbidden_verbs(limit), limit.objects):
            if not things and not limit.actor and verb in terms("light_verbs"):
                continue
            for grant in grants.partners(
                limit, things | {verb} | (limit.actor if not things and limit.denied else set())
            ):
                if verb not in grant.verbs or not _covers_action(limit, grant, things):
                    continue
                exact = (limit.words, limit.condition) == (grant.words, grant.condition)
                if limit.denied and _covers_actor(limit, grant):
                    reason, advice = "One forbids what the other allows or requires", "say when each applies"
                    yield Clash(limit, grant, reason, advice, exact and limit.actor == grant.actor)
                elif not limit.denied and _is_outsider(limit, grant):
                    yield Clash(
                        limit, grant, "One keeps for a role what the other gives to others", "list who may do it"
                    )


def always_and_not_then(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    """A grant that holds "at any time" against a denial under some condition."""
    denials = comparisons.among(claim for claim in claims if claim.denied and claim.condition and not claim.figures)
    for grant in claims:
        if grant.denied or grant.condition or not grant.says("always"):
            continue
        for denial in denials.partners(grant, grant.words):
            if grant.verbs & denial.verbs and _covers_actor(denial, grant) and not set_apart(grant, denial):
                yield Clash(
                    grant, denial, "One allows at all times what the other forbids at some", "state the exception"
                )
