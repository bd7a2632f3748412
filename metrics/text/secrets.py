"""Finds keys and passwords that are written out."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from specbound.metrics.text.rules import either, fold, from_rules, listed

_Found: TypeAlias = tuple[tuple[int, int], str]

# What stands in the place of each character of a secret that was masked.
MARK = "▮"

_MOST_COLUMNS = 50
_REACH = 60  # Characters on either side of a name, within which a value may be the secret that it names.

# Emphasis, escapes and padding, which can stand between a name and its value.
_MARKUP = re.compile(r"\*+|\\(?=[^\w\s]|_)|(?<=[ \t])[ \t]+")
_KEY = re.compile(
    r"(?:AKIA[A-Z\d]{16}|ASIA[A-Z\d]{16}|AIza[\w-]{30,}|gsk_[A-Za-z\d]{30,}|xai-[A-Za-z\d]{30,}"
    r"|sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}|sk_(?:live|test)_\w{10,}|rk_live_\w{10,}|gh[pousr]_\w{20,}"
    r"|github_pat_\w{20,}|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|hf_[A-Za-z\d]{30,}|npm_[A-Za-z\d]{30,}"
    r"|pypi-[\w-]{50,}|whsec_\w{16,}|GOCSPX-[\w-]{20,}|SG\.[\w-]{16,64}+\.[\w-]{16,}"
    r"|eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}|hooks\.slack\.com/services/T\w++/B\w++/\w{16,})"
)
# The body is taken with or without its closing line, also where it is indented, quoted or in a JSON string.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).){0,12000}+-----END [A-Z ]{0,40}-----|(?:(?:[\s>]|\\[nr])*+[A-Za-z\d+/=]{16,}+)*+)",
    re.DOTALL,
)
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,100}:(?!\d+/)(\S{1,200}?)@(?=[\w\[][^\s@/]*(?:[\s/]|\Z))")
_IN_HEADER = re.compile(r"(?:[Bb]earer|: Basic) ([\w.~+/=-]{12,2000})")
_AS_USER = re.compile(r" (?:-u|--user) ['\"]?[\w.@-]{1,60}:([^\s'\"]{1,200})")
_AS_FLAG = re.compile(r"(?:(?:mysql|mariadb)\w*(?: [^\s|;]{1,100}){0,12}? -p|sshpass -p ?)['\"]?([^\s'\"`]{4,200})")
_ASSIGNED = re.compile(
    r"(?:[\"'`]? ?(?P<sign>=>|:=|[:=：]|\|)(?:(?<=:) ?\r?\n(?=\S+\s*?(?:\n|\Z))| ?)|"
    r"(?: (?:for|of|to|on) [\w .@'’-]{1,40}?)?"
    r"(?::| (?:is|was|will be)(?: set to| now| currently| still)?:?) | to | [-–→] |>| )"
    r"(?:(?P<quote>[\"'`“‘])(?P<quoted>[^\"'`”’\n]{1,200})[\"'`”’]|(?P<bare>(?:(?!</)[^\s\"'`,;&|]|&(?!\w+=)){1,200}))"
)
_AS_PAIR = re.compile(r"(?:[Cc]redentials|[Cc]reds|[Ll]ogin)(?::| is| are) [\w.@-]{1,60} ?[/:] ?([^\s,;]{6,200})")
_TABLE = re.compile(r"^(\|.*)\n\|[ :|-]+\r?\n((?:\|.*\n?)+)", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.?。]\s|\n")
_WORD = re.compile(r"(?<![^\s\"'`“‘<>(),;:=|：/?])[^\s\"'`“”‘’<>(),;:=|：/?]{8,200}+")
_PLAINLY_GIVEN = re.compile(
    r"(?i)\bpin(?: code| number)?(?: is|:) (\d{4,8})(?![\w-]| digits)"
    r"|\b(?:user(?: ?name)?|login) ?[:=] ?\S{1,60}[\s,;/-]{1,6}pass(?:word)? ?[:=] ?"
    r"([^\W_]{4,60})(?<!ed)(?=[.,;]?[ \r]*(?:\n|\Z))"
    r"|://([a-z\d]{20,200})@"
)
# A password in quotes, or the last word of a clause that says what the password is.
_STATED = re.compile(
    r"(?i)\b(?:password|passphrase|passcode)(?:(?: (?:for|of|to|on) [\w .-]{1,40}?)?(?: is:?|:)\** "
    r"(?=[^\W_][\w-]{3,60}(?:[.,;]\s|[.,;]?[ \r]*(?:\n|\Z)))([\w-]+)|(?: is)? [\"'`“‘]([\w -]{4,80})[\"'`”’])"
)
# What stands before a password that is spoken of in general: "if the password is", "a new password is".
_IN_GENERAL = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|until|once|whether|given|then|that|an?|each|every)\b[\w ']*\Z"
)
_ADJECTIVE = re.compile(r"(?:ed|ing|ble|al|ive|[ao]ry|[ae]nt|ic|ous|less|ful|ate|ly|en|wn|ure|que)\Z")
_REFERENCE = re.compile(
    r"[$%<{\[(/~].*|.*\]\(.*"
    r"|![a-z]+|[\w.:]+[(\[{<].*|[A-Z]+(?:_[A-Z\d]+)+|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|\w+:(?://|\w+[:/]).*|.*@\w+\.\w+"
    r"|[\w.-]+(?:/[a-z][\w.-]*)+|\d+\+?-?[a-z]+(?:-[a-z]+)*|[A-Z]+-\d+|[\d.:+–-]{1,5}|\d+-\d+-\d+"
)


@from_rules
def _names() -> re.Pattern[str]:
    return re.compile(rf"(?:{either(listed('wording', 'secret_names'))}|\bpw)(?![a-z])")


def _is_stand_in(value: str) -> bool:
    lower = value.lower()
    is_known = lower in listed("wording", "stand_in_values") or any(
        part in lower for part in listed("wording", "stand_in_parts")
    )
    return is_known or len(set(value)) < 3 or MARK in value


def _is_value(value: str) -> bool:
    is_variable = re.fullmatch(r"[$%<{\[].*|[A-Z]+(?:_[A-Z\d]+)+|(?:my|db)_?(?:pass(?:word)?|secret)", value)
    return not _is_stand_in(value) and not is_variable


@from_rules
def _method() -> re.Pattern[str]:
    return re.compile(rf"{either(listed('wording', 'secret_methods'))}[\d-]*(?:[a-z]{{1,8}}\d*|-\w+){{0,2}}")


def _describes(value: str) -> bool:
    """Whether the words after "password" are a description, type or variable."""
    is_method = len(value) < 20 and _method().fullmatch(value.lower())
    is_phrase = value.islower() and bool(re.search("-(?:for|to|of|per|in|by|at)-", value))
    return not _is_value(value) or bool(_REFERENCE.fullmatch(value) or is_method) or (is_phrase and len(value) < 16)


def _is_setting(text: str, name: re.Match[str], assigned: re.Match[str]) -> bool:
    """Whether this is a line of configuration, where even a plain word is a value."""
    line_start = text[max(0, name.start() - 40) : name.start()].rpartition("\n")[2]
    is_key = re.fullmatch(r"[ \t]*\w*", line_start) and not text[name.start() : name.end()].istitle()
    ends_line = text[assigned.end() : assigned.end() + 1] in "\r\n" and not assigned[0].endswith(("ed", "."))
    return assigned[0][0] == "=" or bool(assigned["sign"] == ":" and is_key and ends_line)


def _is_mixed(value: str) -> bool:
    return bool(re.search("[A-Za-z]", value) and re.search(r"\d|[!@#$%^*]\w|\w[@#$%^]", value))


def _looks_secret(text: str, name: re.Match[str], assigned: re.Match[str], value: str) -> bool:
    if _describes(value) or (" " in value and name[0] != "passphrase"):
        return False
    is_password = "pass" in name[0] or name[0].startswith("pw")
    is_stated = bool(assigned["sign"]) or " is " in assigned[0]
    if _is_mixed(value):
        return len(value) >= (6 if is_password else 8 if assigned["sign"] else 12)
    if not is_password:
        is_given = assigned[0][0] == "=" or (assigned["sign"] and assigned["quote"])
        return (
            is_stated and len(value) >= 16 and "_" not in value and bool(is_given or sum(map(str.isupper, value)) > 5)
        )
    if value.isdigit() or (value.count("-") >= 3 and len(value) >= 24):
        return is_stated and len(value) >= 6
    is_variable = "_" in value or re.search("(?i)pass|pwd", value)
    return (
        is_stated
        and len(value) >= 5
        and bool(assigned["quote"] or (_is_setting(text, name, assigned) and not is_variable))
    )


def _placed(text: str) -> Iterator[tuple[int, str]]:
    """The start and text of each value that its place marks: after a user's name, or in a table's column."""
    yield from ((match.start(1), match[1].rstrip(".)")) for match in _AS_PAIR.finditer(text))
    for table in _TABLE.finditer(text):
        titles = [fold(title).strip() for title in table[1].split("|", _MOST_COLUMNS)]
        for column in (at for at, title in enumerate(titles) if _names().fullmatch(title)):
            cells = re.compile(rf"^(?:[^|\n]*\|){{{column}}} ?`?([^\s|`]{{6,200}})`? ?\|", re.MULTILINE)
            yield from ((cell.start(1), cell[1]) for cell in cells.finditer(text, *table.span(2)))


def _written_out(text: str) -> Iterator[_Found]:
    """Each secret value in the text, with what it is."""
    yield from ((match.span(), "key") for match in _PRIVATE_KEY.finditer(text))
    for match in _KEY.finditer(text):
        if not text[match.start() - 1 : match.start()].isalnum() and not _is_stand_in(match[0]):
            yield match.span(), "key"
    for pattern in (_IN_ADDRESS, _AS_USER, _AS_FLAG):
        yield from (
            (match.span(1), "password")
            for match in pattern.finditer(text)
            if _is_value(match[1]) or _is_made_up(match[1])
        )
    for match in _IN_HEADER.finditer(text):
        if _is_value(match[1]) and re.search(r"\d|=|[a-z][A-Z].*[a-z][A-Z]", match[1]):
            yield (match.start(1), match.start(1) + len(match[1].rstrip("."))), "token"
    for start, value in _placed(text):
        if _is_mixed(value) and not _describes(value):
            yield (start, start + len(value)), "password"
    for name in _names().finditer(fold(text)):
        if assigned := _ASSIGNED.match(text, name.end()):
            group = "quoted" if assigned["quote"] else "bare"
            value = assigned[group] if assigned["quote"] else assigned[group].rstrip(".):?")
            # An emphasised value is judged in the text without its markup.
            if value and value[0] not in "*_" and _looks_secret(text, name, assigned, value):
                start = assigned.start(group)
                yield (start, start + len(value)), "password" if name[0].startswith("p") else "key"


def outermost(found: Iterable[_Found]) -> list[_Found]:
    """In order, and none inside another."""
    kept: list[_Found] = []
    for span, kind in sorted(found, key=lambda entry: (entry[0][0], -entry[0][1])):
        if not kept or span[0] >= kept[-1][0][1]:
            kept.append((span, kind))
    return kept


def find_secrets(text: str) -> list[_Found]:
    """The span and kind of each secret. Markup can hide one, and one can hold an asterisk, so both views are read."""
    found = list(_written_out(text))
    bare = _MARKUP.sub("", text).replace("\t", " ").replace("\u00a0", " ")
    if bare != text and (hidden := list(_written_out(bare))):
        dropped = {at for match in _MARKUP.finditer(text) for at in range(*match.span())}
        place = [at for at in range(len(text)) if at not in dropped]
        found += [((place[start], place[end - 1] + 1), kind) for (start, end), kind in hidden]
    return outermost(found)


def find_likely_secrets(text: str) -> Iterator[tuple[int, int]]:
    """The spans of what is too doubtful to fail a document for, and too likely to send to a model.

    People put a password in a sentence in more ways than a pattern can list. So this asks only that a word look made
    up, and stand near a secret's name in the same sentence.
    """
    given = (match.span(match.lastindex or 0) for match in _PLAINLY_GIVEN.finditer(text))
    yield from ((start, end) for start, end in given if _is_value(text[start:end]))
    for stated in _STATED.finditer(text):
        is_general = _IN_GENERAL.search(text[max(0, stated.start() - _REACH) : stated.start()])
        if not _says_something(stated[stated.lastindex or 0], bool(is_general and stated[1])):
            yield stated.span(stated.lastindex or 0)
    folded = fold(text)
    for word in _WORD.finditer(text):
        # In an address, what stands between "&" and "=" is the next parameter's name.
        value = (word[0].partition("&")[0] if text.startswith("=", word.end()) else word[0]).rstrip(".*")
        end = word.start() + len(value)
        kind = "key_hints" if _is_random(value) else "password_hints" if _is_made_up(value) else None
        if kind and MARK not in value:
            before = _SENTENCE_END.split(folded[max(0, word.start() - _REACH) : word.start()])[-1]
            after = _SENTENCE_END.split(folded[end : end + _REACH])[0]
            if _hints(kind).search(f"{before} {after}"):
                yield word.start(), end


def _says_something(value: str, is_general: bool) -> bool:
    """Whether "the password is ..." goes on to describe it, as "hashed" or "single-use" do, or else gives it."""
    words = re.split("[ -]", value.lower())
    if value.isdigit():
        return False
    if _describes(value) or not listed("words", "function_words").isdisjoint(words):
        return True
    if re.search("[a-z][ -]?[A-Z][a-z]", value):
        return bool(_ADJECTIVE.search(words[-1]))
    return is_general or len(value) < 6 or value.count("-") == 1 or bool(_ADJECTIVE.search(words[-1]))


@from_rules
def _hints(kind: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){either(listed('wording', kind) | listed('wording', 'password_hints'))}(?![a-z])")


def _is_random(value: str) -> bool:
    is_uuid = re.fullmatch(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}", value)
    return len(value) >= 20 and len(re.findall(r"\d[A-Za-z]", value)) >= 4 and not is_uuid


def _is_made_up(value: str) -> bool:
    """A product's name has a digit or two, as "Auth0" and "Office365" do. A password has a sign, a year or several."""
    if not (re.search("[a-z]", value) and re.search(r"\d", value)) or re.search(
        r"[{}\[\]]|@\w+\.\w|^\$[\da-z_]+$", value
    ):
        return False
    is_marked = re.search(r"[!@#$%^&]|123|^[A-Z][a-z]+(?:\d{4}|\d+\.[A-Z])|(?:[a-zA-Z]\d.*){3}", value)
    return bool(is_marked) and not _method().match(value.lower())
