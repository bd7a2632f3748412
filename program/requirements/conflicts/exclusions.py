"""Something that one statement leaves out of the product and another asks for."""

from collections.abc import Iterator, Sequence

from specbound.program.requirements.conflicts.claims import Claim, Terms, alternatives
from specbound.program.requirements.conflicts.index import Clash, Comparisons
from specbound.program.requirements.conflicts.lexicon import pattern, read_terms, role_terms, terms
from specbound.program.requirements.conflicts.subjects import set_apart

# How many other terms may stand among those of an excluded thing, as in "optimises each van's route".
_SLACK = 2


def excluded_text(claim: Claim) -> str:
    """A non-goal as a plain denial: "Login is out of scope" gives "no login"."""
    return "no " + " ".join(pattern("scope_talk").sub(" ", claim.text).split()).strip(" :,-–—")


def _excluded(claim: Claim) -> list[Terms]:
    if claim.statement.kind == "non_goal":
        # In "billing is out of scope; people pay by post", the second clause leaves nothing out.
        has_clauses = ";" in claim.statement.text or pattern("clause_break").search(claim.statement.text)
        if has_clauses and not (claim.denied or claim.says("left_out")):
            return []
        tokens = read_terms(excluded_text(claim))
        return alternatives(
            [(word, "" if term in terms("providing") | terms("any_actor") else term) for word, term in tokens]
        )
    # "The site has no adverts" excludes a thing, where "guests send no email" forbids an action.
    lacks = claim.denied and claim.verbs <= terms("having") and not (claim.figures or claim.condition)
    return [things - terms("having") for things in claim.objects] if lacks and not claim.says("is_a") else []


def _asks_for(claim: Claim, thing: Terms) -> bool:
    if claim.says("done_elsewhere") or thing <= claim.condition or (len(thing) == 1 and thing <= role_terms()):
        return False
    if len(thing) == 1:
        # "Payment status" is no payment.
        named = any(first in thing and second in terms("providing") for first, second in claim.compounds)
        return named or bool(thing & (claim.heads | claim.verbs))
    # A "mobile number in the app" is no mobile app.
    joined = any(thing >= {*pair} for pair in claim.compounds)
    if not joined and any(first in thing and second not in thing for first, second in claim.compounds):
        return False
    for start, first in enumerate(claim.order):
        if first in thing:
            stretch = claim.order[start : start + len(thing) + _SLACK]
            if thing <= {*stretch}:
                between = stretch[: max(map(stretch.index, thing))]
                if not {"and", "or", ","} & {*between} or (claim.verbs & thing and first in claim.verbs):
                    return True
    return False


def excluded_and_asked(claims: Sequence[Claim], comparisons: Comparisons) -> Iterator[Clash]:
    wanted = comparisons.among(claim for claim in claims if not claim.denied and claim.statement.kind != "non_goal")
    for claim in claims:
        for thing in _excluded(claim):
            if not thing - terms("products"):
                continue
            for other in wanted.partners(claim, thing):
                applies = claim.statement.kind == "non_goal" or claim.actor <= other.actor
                if applies and _asks_for(other, thing) and not set_apart(claim, other):
                    yield Clash(claim, other, "One asks for what the other leaves out", "narrow what is left out")
