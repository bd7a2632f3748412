"""What the users do in the requirements, from which a small model writes its operations and its flow."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from specbound.metrics.text.rules import fold
from specbound.metrics.text.words import content_stem, find_term, is_plural

_LONGEST_LEAD = 2  # Words before the subject, as in "the duty manager".
_HELPER = r"(?:can|may|must|shall|should|will|(?:be|is|are) able|(?:needs?|has|have)(?= to)|to|also|only)\b"
_PREDICATE = re.compile(rf"(?P<helpers>(?: {_HELPER})*) (?P<verb>[a-z]{{3,}})")
_RECEIVING = ("get", "receiv")


class Act(NamedTuple):
    user: str
    verb: str


def act_in(requirement: str, users: Iterable[str]) -> Act | None:
    """Nothing where a user is only sent something or kept from it, or names a thing, as in "member data"."""
    text = fold(requirement)
    for user in sorted(users, key=len, reverse=True):
        for start, end in find_term(text, user.removesuffix("s"))[:1]:
            if len(text[:start].split()) > _LONGEST_LEAD or not (said := _PREDICATE.match(text, end)):
                continue
            is_many, verb = is_plural(text[start:end]), said["verb"]
            agrees = said["helpers"] or (not is_plural(verb) if is_many else start and is_plural(verb))
            if agrees and content_stem(verb) not in ("", *_RECEIVING):
                return Act(user, verb)
    return None
