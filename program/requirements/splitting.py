"""Splits a compound sentence by rule, in the author's words. In doubt it leaves the sentence whole."""

import re
from itertools import pairwise

from specbound.program.reading.vocabulary import MODAL, WISH, bare, grammar, is_role, is_verb, verb_form

_LONGEST = 600
_STORY = re.compile(
    r"(?i)as (?P<role>(?:an?|the) [^,]{1,80}?),? I(?:['’]d| would)? "
    r"(?:(?P<wish>want|need|like|wish|expect)(?P<to> to(?: be able to)?)?|can|(?:should|must) be able to) (?P<goal>.+)"
)
_REASON = re.compile(r"(?i),? (?:so that|in order to) |, (?:so|because) | so (?=(?:I|we|they)\b)| because (?!of)")
_THIRD_PERSON = {
    "i am": "they are",
    "i was": "they were",
    "i'm": "they're",
    "i": "they",
    "my": "their",
    "me": "them",
    "myself": "themselves",
    "mine": "theirs",
}
_FIRST_PERSON = re.compile(r"\b(?:I am|I was|I['’]m|I|my|me|myself|mine)\b(?![/-])")
_ENCLOSED = re.compile(r"\([^()]*\)|\"[^\"]*\"|“[^“”]*”|`[^`]*`")
_JOINT = re.compile(
    r";\s+(?:(?:and|but) )?|,? (?:and then|and also|and|but) |, (?:(?:then|plus|while|whereas|though) )?"
)
_BEFORE_WISH = re.compile(rf"(?i), (?:and|but|so) (?={WISH} (?!it |them |th(?:is|at) ))")
_OPENING = re.compile(
    r"(?i)(?:if|when|whenever|once|after|before|on|upon|at|for|in|during|unless|where|while) [^;]{3,200}?, (?:then )?"
)
_MODAL = re.compile(rf"(?i){MODAL}(?= )")
_AFTER_MODAL = re.compile(r"(?i) (?:also |then )?(?:be able to |(?:allow|enable)(?: [\w'’-]+){1,3} to |let [\w'’-]+ )?")
_NEGATIVE = re.compile(r"(?i)\b(?:not|never|no|cannot|nobody|neither|nor)\b|n['’]t\b")


def unwrap_story(sentence: str) -> tuple[str, str]:
    """The requirement and the reason of a user story. Any other sentence keeps its reason, and has it copied."""
    story = _STORY.fullmatch(sentence)
    goal, *reason = _REASON.split(story["goal"] if story else sentence, maxsplit=1)
    rationale = reason[0].rstrip(".") if reason else ""
    if not story:
        return sentence, rationale if re.search(r"(?i)\b(?:so that|in order to|because) ", sentence) else ""
    # What someone wants to have is nothing that they do.
    verb = (
        "can"
        if not story["wish"]
        else "wants"
        if not story["to"]
        else "wants to"
        if goal.startswith("have ")
        else "can"
    )
    role = story["role"][0].upper() + story["role"][1:]
    return f"{role} {verb} {_third_person(goal).rstrip('.')}.", _third_person(rationale)


def split(sentence: str) -> list[str]:
    """The requirements in a sentence, each with its subject, and with an opening such as "When a policy lapses, "."""
    opening = found[0] if (found := _OPENING.match(sentence)) else ""
    rest = sentence[len(opening) :].rstrip(".")
    if len(sentence) > _LONGEST or (opening and ";" in rest):
        return [sentence]
    parts = [opening + part for clause in _clauses(rest) for part in _actions(clause)]
    if len(parts) == 1:
        return [sentence]
    opened = (
        part[0].upper() + part[1:] if sentence[0].isupper() and part.split()[0].islower() else part for part in parts
    )
    return [part + "." * sentence.endswith(".") for part in opened]


def _third_person(text: str) -> str:
    return _FIRST_PERSON.sub(lambda found: _THIRD_PERSON[found[0].lower().replace("’", "'")], text)


def _joints(text: str) -> list[re.Match[str]]:
    return list(_JOINT.finditer(_ENCLOSED.sub(lambda found: "_" * len(found[0]), text)))


def _has(text: str, *lists: str) -> bool:
    return any(bare(word) in grammar(name) for word in text.split() for name in lists)


def _verb_place(clause: str) -> int | None:
    """The number of words in the subject, if a modal or an actor makes sure that a verb follows it."""
    words = [bare(word) for word in clause.split()[:8]]
    for at, (before, word) in enumerate(pairwise(words[:-1]), 1):
        if (_has(before, "conditions", "relatives") and (at > 1 or before != "only")) or clause.split()[
            at - 1
        ].endswith((",", ";", ":")):
            break
        is_actor = is_role(before) or before in grammar("products") or (at == 1 and before in grammar("pronouns"))
        is_plural = before in ("they", "we", "i", "staff") or before.endswith("s")
        # "user groups" is one noun, so a verb that may be a noun needs its object.
        agrees = verb_form(word) == ("base" if is_plural else "third") and (
            is_plural or at > 1 or _has(words[at + 1], "determiners")
        )
        if _MODAL.match(" ".join(words[at:]) + " ") or word in ("is", "are") or (is_actor and agrees):
            return at
    return None


def _clauses(sentence: str) -> list[str]:
    """Cut where a new subject and verb follow a finished clause."""
    before, *wish = _BEFORE_WISH.split(sentence, maxsplit=1)
    if wish and not _has(before, "conditions"):
        return [*_clauses(before), *_clauses(wish[0])]
    clauses, start = [], 0
    for joint in _joints(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        is_firm, place = joint[0].startswith(";"), _verb_place(right)
        subject = " ".join(right.split()[:place])
        if (
            not place
            or is_verb(right.split()[0])
            or _has(subject, "prepositions")
            or not (_verb_place(left) or _has(left.split()[0], "verbs"))
        ):
            continue
        # A condition may govern both sides, and in "a, b and c are" the subject starts before the joint.
        is_open = (
            _has(re.sub(r"\bwithin\b", "", left), "conditions", "relatives")
            or _has(subject, "pointing", "leaning")
            or " and " in subject
        )
        is_actor = any(is_role(bare(word)) for word in subject.split())
        may_be_listed = (
            is_role(bare(left.split()[-1])) if is_actor else not _has(right.split()[0], "determiners", "pronouns")
        )
        if is_firm or not (
            is_open or ";" in left or (joint[0] == ", " and not is_actor) or (joint[0] == " and " and may_be_listed)
        ):
            clauses.append(left)
            start = joint.end()
    return [*clauses, sentence[start:]]


def _actions(clause: str) -> list[str]:
    """Cut a list of actions that share one subject, and give each the subject."""
    place = 0 if is_verb(clause.partition(" ")[0]) and not _verb_place(clause) else _verb_place(clause)
    if place is None:
        return [clause]
    subject = "".join(f"{word} " for word in clause.split()[:place])
    modal = _MODAL.match(clause, len(subject))
    head = clause[: after.end()] if modal and (after := _AFTER_MODAL.match(clause, modal.end())) else subject
    rest = clause[len(head) :]
    form = "base" if modal else verb_form(bare(rest.partition(" ")[0]))
    joints = [joint for joint in _joints(rest) if form and _starts_action(rest, joint, form)]
    if not joints or joints[-1][0].strip() == "," or _NEGATIVE.search(head) or " or " in rest:
        return [clause]
    edges = [(0, 0), *(joint.span() for joint in joints), (len(rest), 0)]
    parts = [rest[before[1] : after[0]] for before, after in pairwise(edges)]
    if not _stand_alone(parts) or not (whole := _with_objects(parts)):
        return [clause]
    return [(subject if _MODAL.match(part) else head) + part for part in whole]


def _starts_action(rest: str, joint: re.Match[str], form: str) -> bool:
    word, after, *_ = (bare(one) for one in [*rest[joint.end() :].split(), "", ""])
    if _MODAL.match(rest, joint.end()):
        return joint[0].strip() != ","
    is_plain = not grammar("verbs").isdisjoint({word, word[:-1], word[:-2]})
    has_object = after in grammar("determiners") | grammar("particles")
    entries = [bare(entry.partition(" ")[0]) for entry in _JOINT.split(rest)]
    # Verbs that may be nouns are verbs in "add, rate and tag", and in a series of three.
    in_series = (len(entries) > 2 or " " not in rest[: joint.start()]) and all(
        verb_form(one) == form for one in entries
    )
    is_sure = is_plain and verb_form(entries[0]) == form and after not in grammar("prepositions")
    return verb_form(word) == form and (in_series or has_object or is_sure)


def _stand_alone(parts: list[str]) -> bool:
    """Whether no action leans on another, or shares a denial, a condition, a deadline or a manner with it."""
    if any(_has(part, "pointing") for part in parts[1:]):
        return False
    if any(
        _has(part, "relatives") or any(a == "to" and is_verb(b) for a, b in pairwise(part.split()))
        for part in parts[:-1]
    ):
        return False
    said = " ".join(parts)
    shares_limit = _has(parts[-1], "conditions") and not all(_has(part, "prepositions") for part in parts[:-1])
    is_governed = _has(re.sub(r"\b(?:within|before|after)\b", "", said), "conditions") or shares_limit
    # "Atomically", before or after them, makes one act of them all.
    is_joint = re.search(r"(?i)\b(?:atomically|together|simultaneously|at once|in (?:one|a single))\b", said)
    return all(map(_MODAL.match, parts[1:])) or not (_NEGATIVE.search(said) or is_governed or is_joint)


def _with_objects(parts: list[str]) -> list[str] | None:
    """Give the bare verbs of "add, edit and delete tasks" their object. None when it is unclear whose it is."""
    whole, shared = [], ""
    for part in reversed(parts):
        verb, _, rest = part.partition(" ")
        if rest:
            shared = rest if verb not in ("be", "get", "keep", "make", "let") and not _MODAL.match(part) else ""
        elif verb.lower() in grammar("objectless"):
            if shared and len(parts) == 2 and shared.split()[0] not in grammar("determiners"):
                return None
        elif not shared or _has(shared.split()[0], "prepositions", "particles"):
            return None
        else:
            part = f"{verb} {shared}"
        whole.append(part)
    return whole[::-1]
