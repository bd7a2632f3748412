"""Splits a compound sentence into requirements by rule, in the author's words. In doubt it leaves the sentence whole."""

import re
from itertools import pairwise

from specbound.program.requirements.vocabulary import MODAL, bare, grammar, is_role, is_verb, verb_form

_LONGEST = 600
_SIGNING_IN = ("log in", "sign in", "check in")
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
_JOINT = re.compile(r";\s+(?:(?:and|but) )?|,? (?:and then|and also|and|but) |, (?:then )?")
_MODAL = re.compile(rf"(?i){MODAL}(?= )")
_HEAD = re.compile(
    rf"(?i)\b(?:{MODAL}(?: also| then)?(?: be able to| (?:allow|enable)(?: [\w'’-]+){{1,3}} to| let(?: [\w'’-]+){{1,2}}?)?"
    rf"|(?:is|are) able to|(?:wants?|needs?|like)(?: [\w'’-]+){{0,3}} to) (?=\w)"
)
_NEGATIVE = re.compile(r"(?i)\b(?:not|never|no|cannot|nobody|neither|nor)\b|n['’]t\b")
_PRODUCT_WHERE = re.compile(rf"(?i)\b({'|'.join(sorted(grammar('products')))}|something|page) (?:where|in which)\b")


def unwrap_story(sentence: str) -> tuple[str, str]:
    """The requirement and the reason of a user story. Any other sentence keeps its reason, and has it copied."""
    story = _STORY.fullmatch(sentence)
    goal, *reason = _REASON.split(story["goal"] if story else sentence, maxsplit=1)
    rationale = reason[0].rstrip(".") if reason else ""
    if not story:
        return sentence, rationale if re.search(r"(?i)\b(?:so that|in order to|because) ", sentence) else ""
    verb = "wants" if story["wish"] and not story["to"] else "can"
    role = story["role"][0].upper() + story["role"][1:]
    return f"{role} {verb} {_third_person(goal).rstrip('.')}.", _third_person(rationale)


def split(sentence: str) -> list[str]:
    """The requirements in a sentence, each with its subject."""
    if len(sentence) > _LONGEST:
        return [sentence]
    parts = [part for clause in _clauses(sentence.rstrip(".")) for part in _actions(clause)]
    stop = "." * sentence.endswith(".")
    return [_opened(part, sentence) + stop for part in parts] if len(parts) > 1 else [sentence]


def leans(sentence: str) -> bool:
    """Whether the sentence needs another to be understood."""
    words = [bare(word) for word in sentence.split()]
    return bool(words) and (words[0] in grammar("leaning") or not grammar("pointing").isdisjoint(words))


def may_be_compound(sentence: str) -> bool:
    """Whether a verb follows an "and" closely enough that a second requirement may start there."""
    for joint in _joints(sentence):
        words = [bare(word) for word in sentence[joint.end() :].split()[:5]]
        if joint[0].strip() != "," and any(verb_form(word) or word in grammar("modals") for word in words[:-1]):
            return True
    return False


def _third_person(text: str) -> str:
    return _FIRST_PERSON.sub(lambda found: _THIRD_PERSON[found[0].lower().replace("’", "'")], text)


def _opened(part: str, sentence: str) -> str:
    return part[0].upper() + part[1:] if sentence[0].isupper() and part.split()[0].islower() else part


def _joints(text: str) -> list[re.Match[str]]:
    return list(_JOINT.finditer(_ENCLOSED.sub(lambda found: "_" * len(found[0]), text)))


def _has(text: str, *lists: str) -> bool:
    return any(bare(word) in grammar(name) for word in text.split() for name in lists)


def _clauses(sentence: str) -> list[str]:
    """Cut where a new subject and verb follow a finished clause."""
    clauses, start = [], 0
    for joint in _joints(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        firm = joint[0].startswith(";")
        is_open = _has(_PRODUCT_WHERE.sub(r"\1", left), "conditions", "relatives") and not _ends_in_limit(left)
        if (firm or not is_open) and _has_verb(left) and _starts_clause(right, firm):
            clauses.append(left)
            start = joint.end()
    return [*clauses, sentence[start:]]


def _ends_in_limit(text: str) -> bool:
    words = [bare(word) for word in text.split()]
    return [word for word in words if word in grammar("conditions") | grammar("relatives")] == ["within"]


def _has_verb(text: str) -> bool:
    words = [bare(word) for word in text.split()]
    if len(words) < 3:
        return False
    return words[0] in grammar("verbs") or any(_is_finite(words, at) for at in range(1, len(words) - 1))


def _starts_clause(text: str, firm: bool) -> bool:
    words = [bare(word) for word in text.split()[:7]]
    if len(words) < 3 or is_verb(words[0]) or _MODAL.match(text):
        return False
    if words[0] in grammar("pronouns"):
        return firm or words[0] in ("we", "i") or bool(_MODAL.match(" ".join(words[1:])))
    for at in range(1, min(5, len(words) - 1)):
        subject = " ".join(text.split()[:at])
        if _has(subject, "conditions", "relatives", "prepositions") or re.search(r"[,;]| (?:and|or)$", subject):
            return False
        if _is_finite(words, at):
            return subject.lower() not in grammar("determiners") | {"also", "then", "never"}
    return False


def _is_finite(words: list[str], at: int) -> bool:
    """Whether this word is the verb of the words before it. One that may be a noun needs an actor that it agrees with."""
    word, before = words[at], words[at - 1]
    if word in ("is", "are") or _MODAL.match(" ".join(words[at : at + 2]) + " "):
        return True
    form = verb_form(word)
    if not form or before in grammar("determiners") - {"it"} or before in grammar("prepositions"):
        return False
    is_plural = before in ("they", "we", "i", "staff", "people") or (before.endswith("s") and not before.endswith("ss"))
    is_actor = is_role(before) or before in grammar("pronouns") or before in grammar("products")
    is_plain_verb = not grammar("verbs").isdisjoint({word, word[:-1], word[:-2]})
    return (form == "base") == is_plural and (is_actor or is_plain_verb)


def _actions(clause: str) -> list[str]:
    """Cut a list of actions that share one subject, and give each the subject."""
    start = _first_verb(clause)
    if start is None:
        return [clause]
    head, rest = clause[:start], clause[start:]
    if _NEGATIVE.search(head) or " or " in rest or _has(head.rpartition(",")[2], "relatives"):
        return [clause]
    form = verb_form(bare(rest.split()[0])) or "base"
    joints = [joint for joint in _joints(rest) if _starts_action(rest, joint, form)]
    if not joints or joints[-1][0].strip() == ",":
        return [clause]
    edges = [(0, 0), *(joint.span() for joint in joints), (len(rest), 0)]
    parts = [rest[before[1] : after[0]].removeprefix("to ") for before, after in pairwise(edges)]
    has_own_modal = all(_MODAL.match(part) for part in parts[1:])
    if not has_own_modal and (_NEGATIVE.search(rest) or _has(rest, "conditions")):
        return [clause]
    if any(_has(part, "relatives") or (" to " in part and _has_infinitive(part)) for part in parts[:-1]):
        return [clause]
    if any(_has(part, "pointing") for part in parts[1:]):
        return [clause]
    modal = _MODAL.search(head)
    subject = head[: modal.start()] if modal else head
    whole = _with_objects(parts)
    return [(subject if _MODAL.match(part) else head) + part for part in whole] if whole else [clause]


def _has_infinitive(part: str) -> bool:
    return any(first == "to" and is_verb(second) for first, second in pairwise(part.split()))


def _first_verb(clause: str) -> int | None:
    words = [bare(word) for word in clause.split()]
    for head in _HEAD.finditer(clause):
        if _has_verb(clause[: head.start()].rpartition(",")[2]) and "," not in clause[: head.start()]:
            break
        if is_verb(bare(clause[head.end() :].split()[0])):
            return head.end()
    for at in range(1, min(5, len(words) - 1)):
        if verb_form(words[at]) and _is_finite(words, at):
            return len(" ".join(clause.split()[:at])) + 1
    return 0 if words and is_verb(words[0]) else None


def _starts_action(rest: str, joint: re.Match[str], form: str) -> bool:
    following = rest[joint.end() :]
    typed = following.removeprefix("to ").split()
    if not typed or (_MODAL.match(following) and joint[0].strip() != ","):
        return bool(typed)
    word, after = bare(typed[0]), bare(typed[1]) if typed[1:] else ""
    if verb_form(word) != form:
        return False
    before = re.split(r",? ", rest[: joint.start()])
    follows_verb = verb_form(bare(before[-1])) == form and all(verb_form(bare(w)) for w in before)
    has_object = after in grammar("determiners") | grammar("particles") - {"in"} or f"{word} {after}" in _SIGNING_IN
    is_plain_verb = not grammar("verbs").isdisjoint({word, word[:-1], word[:-2]})
    in_series = bool(after) and after not in grammar("prepositions") and _is_series(rest, form)
    return is_plain_verb or has_object or follows_verb or in_series or following.startswith("to ")


def _is_series(rest: str, form: str) -> bool:
    """Three or more entries that all open with a verb are actions, though some of the verbs may be nouns."""
    entries = [entry.split() for entry in _JOINT.split(rest)]
    return len(entries) >= 3 and all(entry and verb_form(bare(entry[0])) == form for entry in entries)


def _with_objects(parts: list[str]) -> list[str] | None:
    """Give the bare verbs of "add, edit and delete tasks" their object. None when it is unclear whose it is."""
    whole, shared = [], ""
    for part in reversed(parts):
        verb, _, rest = part.partition(" ")
        first = rest.partition(" ")[0]
        if rest:
            shared = rest
        elif verb.lower() in grammar("objectless"):
            if shared and len(parts) == 2 and shared.split()[0] not in grammar("determiners"):
                return None
        elif not shared or _has(shared.split()[0], "prepositions", "particles"):
            return None
        else:
            part = f"{verb} {shared}"
        if first in grammar("prepositions") - grammar("particles") and rest == first:
            return None
        whole.append(part)
    return whole[::-1]
