"""Who or what sets a component going. A small model cannot tell, and the requirement's grammar usually does."""

import re

from specbound.metrics.text.words import find_term, is_negated, singular
from specbound.program.requirements.overview import stakeholders_in
from specbound.program.requirements.vocabulary import is_role, verb_form
from specbound.program.writing.templates import design_words

_OPENING_CONDITION = re.compile(r"\A(?:if|when|whenever|once) [^,]+, ")
_SUBJECT = re.compile(
    r"(?P<noun>[a-z]+) (?:(?P<able>can|may|(?:\w+ ){0,2}(?:be|is|are) able to) |"
    r"(?:must|shall|should|will|ha(?:s|ve) to|needs? to) )?(?P<verb>[a-z]+)"
)


def callers_of(wanted: str) -> list[str]:
    """One caller if the requirement shows it, or else those that the model may choose from."""
    words = design_words()
    if actor := _actor(wanted):
        return [actor.capitalize()]
    for starter in ("timer", "event"):
        if any(find_term(wanted, cue) for cue in words[f"{starter}_cues"]):
            return [words[starter]]
    return [role.capitalize() for role in stakeholders_in([wanted]) or [words["user"]]]


def bars_the_actor(how: str, wanted: str) -> bool:
    """Whether a duty shuts out the very person whom the requirement lets act."""
    barring, actor = design_words()["barring_words"], _actor(wanted)
    if not actor or is_negated(wanted) or any(find_term(wanted, word) for word in barring):
        return False
    ends = [end for word in barring for _, end in find_term(how, word)]
    return any(find_term(how[end:].partition(",")[0], actor) for end in ends)


def _actor(wanted: str) -> str | None:
    """The subject, if it acts: "Growers can see a chart", but not "The grower gets a text"."""
    words, clause = design_words(), _OPENING_CONDITION.sub("", wanted.lower())
    tokens = clause.split()
    for start in range(min(len(tokens), 3)):
        if not (found := _SUBJECT.match(" ".join(tokens[start:]))) or found["verb"] in words["receiving_verbs"]:
            continue
        noun = singular(found["noun"])
        is_person = is_role(noun) or (found["able"] and noun != found["noun"] and noun.endswith(("er", "or", "ist")))
        if (is_person or noun in words["devices"]) and (found["able"] or verb_form(found["verb"])):
            return noun
        if verb_form(tokens[start]):
            break
    return None
