"""Splits a compound sentence by rule, in the author's words. In doubt it leaves the sentence whole."""

import re
from itertools import pairwise

from specbound.metrics.text.words import content_stem, is_plural
from specbound.program.requirements.vocabulary import MODAL, WISH, bare, grammar, is_role, is_verb, verb_form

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
_JOINT = re.compile(
    r";\s+(?:(?:and|but) )?|,? (?:and then|and also|as well as|and|but) |, (?:(?:then|plus|while|whereas|though) )?"
)
_BEFORE_WISH = re.compile(rf"(?i), (?:and|but|so) (?={WISH} an? )")
_OPENING = re.compile(
    r"(?i)(?:if|when|whenever|once|after|before|on|upon|at|for|in|during|unless|where|while|each|every)"
    r" [^;]{3,200}?, (?:then )?"
)
# A condition at the end may govern every action before it.
_TRAILING_CONDITION = re.compile(
    r"(?i) (?:if|when|whenever|unless|until|provided|except|without|only|so|because|once|while) "
)
_MODAL = re.compile(rf"(?i){MODAL}(?= )")
_HEAD = re.compile(
    rf"(?i)\b(?:{MODAL}(?: also| then)?(?: be able to| (?:allow|enable)(?: [\w'’-]+){{1,3}} to| let [\w'’-]+)?"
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
    opening, rest = opening_of(sentence)
    parts = [part for clause in _clauses(rest.rstrip(".")) for part in _actions(clause)]
    if len(parts) == 1 or (opening and ";" in rest):
        return [sentence]
    return [_opened(opening + part, sentence) + "." * sentence.endswith(".") for part in parts]


def opening_of(sentence: str) -> tuple[str, str]:
    """A phrase such as "When a policy lapses, ", which governs all that follows, and the rest."""
    opening = _OPENING.match(sentence)
    if not opening or (opening[0].lower().startswith(("each", "every")) and len(opening[0].split()) > 2):
        return "", sentence
    return opening[0], sentence[opening.end() :]


def may_be_compound(sentence: str) -> bool:
    """Whether a second requirement may start after an "and", with no condition that could govern both."""
    rest = opening_of(sentence)[1]
    if _TRAILING_CONDITION.search(rest) or _has(rest, "relatives") or _NEGATIVE.search(rest):
        return False
    for joint in _joints(rest):
        words = [bare(word) for word in rest[joint.end() :].split()[:5]]
        has_verb = any(verb_form(word) or word in grammar("modals") or word.endswith("ed") for word in words[:-1])
        if joint[0].strip() != "," and has_verb and len(rest[: joint.start()].split()) > 2:
            return True
    return False


def has_subject(text: str) -> bool:
    return _starts_clause(text, firm=True)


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
    before, *wish = _BEFORE_WISH.split(sentence, maxsplit=1)
    if wish and not _has(before, "conditions"):
        return [*_clauses(before), *_clauses(wish[0])]
    clauses, start = [], 0
    for joint in _joints(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        firm = joint[0].startswith(";")
        is_open = _has(_PRODUCT_WHERE.sub(r"\1", left), "conditions", "relatives") and not _ends_in_limit(left)
        # After a bare comma comes chat as often as a requirement, so it takes an actor.
        is_chat = joint[0] == ", " and not any(_is_actor(bare(word)) for word in right.split()[:3])
        if (firm or not (is_open or is_chat)) and _has_verb(left) and _starts_clause(right, firm):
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
    if words[0] == "only":
        return _starts_clause(text.partition(" ")[2], firm)
    if words[0] in grammar("pronouns"):
        return firm or words[0] in ("we", "i") or bool(_MODAL.match(" ".join(words[1:])))
    for at in range(1, min(5, len(words) - 1)):
        subject = " ".join(text.split()[:at])
        if _has(subject, "conditions", "relatives", "prepositions") or re.search(r"[,;]| (?:and|or)$", subject):
            return False
        if _is_finite(words, at):
            if at == 1 and verb_form(words[1]) == "third" and not _is_plain_verb(words[1]):
                return words[2] in grammar("determiners")  # "user groups in bulk" is one noun.
            return subject.lower() not in grammar("determiners") | {"also", "then", "never"}
    return False


def _is_finite(words: list[str], at: int) -> bool:
    """Whether this word is the verb of those before it. One that may be a noun needs an actor."""
    word, before = words[at], words[at - 1]
    if word in ("is", "are") or _MODAL.match(" ".join(words[at : at + 2]) + " "):
        return True
    form = verb_form(word)
    if not form and is_role(before) and content_stem(word) and words[at + 1] in ("a", "an", "the", "their"):
        form = None if word.endswith(("ing", "ed")) else "third" if word.endswith("s") else "base"
    if not form or before in grammar("determiners") - {"it"} or before in grammar("prepositions"):
        return False
    is_plural = before in ("they", "we", "i", "staff", "people") or (before.endswith("s") and not before.endswith("ss"))
    return (form == "base") == is_plural and (_is_actor(before) or _is_plain_verb(word))


def _is_actor(word: str) -> bool:
    return is_role(word) or word in grammar("pronouns") or word in grammar("products")


def _is_plain_verb(word: str) -> bool:
    return bool(verb_form(word)) and not grammar("verbs").isdisjoint({word, word[:-1], word[:-2], word[:-3] + "y"})


def _actions(clause: str) -> list[str]:
    """Cut a list of actions that share one subject, and give each the subject."""
    start = _first_verb(clause)
    if start is None:
        return [clause]
    head, rest = clause[:start], clause[start:]
    if _NEGATIVE.search(head) or " or " in rest or _has(head.rpartition(",")[2], "relatives"):
        return [clause]
    first = bare(rest.split()[0])
    form = verb_form(first) or ("third" if is_plural(first) else "base")
    joints = [joint for joint in _joints(rest) if _starts_action(rest, joint, form)]
    if not joints or joints[-1][0].strip() == ",":
        return [clause]
    edges = [(0, 0), *(joint.span() for joint in joints), (len(rest), 0)]
    parts = [rest[before[1] : after[0]].removeprefix("to ") for before, after in pairwise(edges)]
    has_own_modal = all(_MODAL.match(part) for part in parts[1:])
    if not has_own_modal and (_NEGATIVE.search(rest) or _is_governed(parts)):
        return [clause]
    if any(_has(part, "relatives") or (" to " in part and _has_infinitive(part)) for part in parts[:-1]):
        return [clause]
    if any(_has(part, "pointing") for part in parts[1:]):
        return [clause]
    modal = _MODAL.search(head)
    subject = head[: modal.start()] if modal else head
    whole = _with_objects(parts)
    return [(subject if _MODAL.match(part) else head) + part for part in whole] if whole else [clause]


def _is_governed(parts: list[str]) -> bool:
    """Whether the last action ends in a condition or a deadline that may be meant for the others too."""
    has_own = all(_has(part, "prepositions", "conditions") for part in parts[:-1])
    return bool(_TRAILING_CONDITION.search(" ".join(parts))) or (_has(parts[-1], "conditions") and not has_own)


def _has_infinitive(part: str) -> bool:
    return any(first == "to" and is_verb(second) for first, second in pairwise(part.split()))


def _first_verb(clause: str) -> int | None:
    words = [bare(word) for word in clause.split()]
    for head in _HEAD.finditer(clause):
        if _has_verb(clause[: head.start()].rpartition(",")[2]) and "," not in clause[: head.start()]:
            break
        if content_stem(word := bare(clause[head.end() :].split()[0])) or is_verb(word):
            return head.end()
    for at in range(1, min(5, len(words) - 1)):
        if (
            words[at] not in grammar("modals")
            and content_stem(words[at])
            and _is_finite(words, at)
            and words[at + 1] != "to"
        ):
            return len(" ".join(clause.split()[:at])) + 1
    return 0 if words and is_verb(words[0]) else None


def _starts_action(rest: str, joint: re.Match[str], form: str) -> bool:
    following = rest[joint.end() :]
    typed = following.removeprefix("to ").split()
    if not typed or (_MODAL.match(following) and joint[0].strip() != ","):
        return bool(typed)
    word, after = bare(typed[0]), bare(typed[1]) if typed[1:] else ""
    if verb_form(word) != form:
        # An unknown word with an object after it is a verb: "and weigh each pallet".
        is_unknown = content_stem(word) and not verb_form(word) and not word.endswith(("ing", "ed", "ly"))
        return bool(is_unknown and word.endswith("s") == (form == "third") and after in ("a", "an", "the", "their"))
    if after in grammar("prepositions") and _is_set_phrase(rest[: joint.start()].split()):
        return False
    before = re.split(r",? ", rest[: joint.start()])
    follows_verb = verb_form(bare(before[-1])) == form and all(verb_form(bare(w)) for w in before)
    has_object = after in grammar("determiners") | grammar("particles") - {"in"} or f"{word} {after}" in _SIGNING_IN
    in_series = bool(after) and after not in grammar("prepositions") and _is_series(rest, form)
    return _is_plain_verb(word) or has_object or follows_verb or in_series or following.startswith("to ")


def _is_set_phrase(before: list[str]) -> bool:
    """A verb and one singular word before "and", as in "choose click and collect"."""
    return len(before) == 2 and not before[1].endswith(("s", "ly", "line")) and not _has(before[1], "particles")


def _is_series(rest: str, form: str) -> bool:
    """Three or more entries that all open with a verb are actions, though some of the verbs may be nouns."""
    entries = [entry.split() for entry in _JOINT.split(rest)]
    return len(entries) >= 3 and all(entry and verb_form(bare(entry[0])) == form for entry in entries)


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
