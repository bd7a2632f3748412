"""Whether two claims speak of the same thing, for the same people, under the same conditions."""

from specbound.program.requirements.conflicts.claims import Claim, Terms
from specbound.program.requirements.conflicts.lexicon import role_terms, terms

# A claim that adds more terms than this is about something else.
_MOST_ADDED = 3


def set_apart(one: Claim, other: Claim) -> bool:
    """Whether they stand under headings for different tiers or roles, or one makes an exception."""
    differ = one.setting and other.setting and one.setting != other.setting
    excepted = one.says("exception") or other.says("exception") or one.says("default") != other.says("default")
    return bool(differ) or excepted


def same_subject(general: Claim, other: Claim, ignored: Terms) -> bool:
    """Whether `other` has the topic of `general`, and adds nothing that would make it a special case.

    "Audit logs" are a special case of "logs", unless the claim about logs says "all".
    """
    topic, wider = general.topic - ignored, other.topic - ignored
    if not topic <= wider or set_apart(general, other):
        return False
    added = wider - topic
    if len(added) > _MOST_ADDED:
        return False
    if general.says("universal") and topic:
        return general.condition <= other.condition and not (general.heads & topic) - other.heads - other.verbs
    # A limit that names nobody binds every role.
    roles = other.actor | role_terms() if general.actor or not general.says("cap") else other.actor - role_terms()
    qualifiers = other.circumstances | roles | terms("tiers")
    compounded = any({*pair} & added and {*pair} & topic for pair in other.compounds)
    return general.condition == other.condition and not (added & qualifiers or compounded or (added and not topic))
