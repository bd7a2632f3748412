"""Finds the values that are labelled as secrets. The firmer the form, the less the value's look counts.

In a setting, any value is the secret. In code, a field or a cell, a variable or a description may stand there too. In a
sentence, only the word that the label itself introduces counts: a word that is merely near one does not.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from specbound.metrics.text import secret_values as values
from specbound.metrics.text.columns import cells
from specbound.metrics.text.rules import fold
from specbound.metrics.text.secret_values import Label, label_of

Form = Literal["setting", "code", "field", "statement", "apposition"]


class LabelledValue(NamedTuple):
    start: int
    value: str
    label: Label
    form: Form
    is_quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.value)


_REACH = 60  # Characters of a label that are read.
_QUOTED = r"\"(?:[^\"\\\n]|\\.){1,4000}\"|'[^'\n]{1,4000}'|`[^`\n]{1,4000}`|“[^”\n]{1,200}”|‘[^’\n]{1,200}’"
_BARE = r"(?:(?!</|<br|\)\]\(|[;&,][\w -]{1,30}=|\\n)[^\s\"`|，。]){1,4000}"
_VALUE = re.compile(rf"(?P<quoted>{_QUOTED})|{_BARE}")
_AFTER_SIGN = re.compile(rf"(?P<quoted>{_QUOTED})|{_BARE}(?:\|(?=\w){_BARE}){{0,5}}")  # Here a bar ends no cell.
_WHOSE = r"(?: \([^()\n]{1,40}\))?(?: (?:for|of|to|on|in|at|für|pour|para) [\w .@'’/-]{1,50}?)?"
_IS = r"(?:is|was|will be|ist|lautet|est|es|é)(?: (?:re)?set to| changed to| now| currently| still)?"
_BREAK = r"[ \t]*\r?\n[ \t>]*"
_CLOSED = r"[\"'`]?\]?"
_FENCE = r"(?:```|~~~)"
# What joins a label to its value.
_JOINED_BY: dict[Form, list[str]] = {
    "setting": [
        r"=(?![=>])",
        rf"{_CLOSED},?(?:{_BREAK}| )?[\"']?[Vv]alue[\"']? ?[:=] ?",  # A name and a value, as Kubernetes has them.
        r"(?: [\w:-]+=\"[^\"\n]{0,80}\"){0,3}>(?=[^<\n]{1,4000}</)",  # An XML element.
        r":-(?=[^\s}]+\})",  # The default of a shell variable.
        rf": [|>][+-]?{_BREAK}",  # A YAML block.
        rf"`?{_WHOSE}(?: {_IS})?(?: below)?[:：]?(?:{_BREAK}){{1,3}}{_FENCE}\w*{_BREAK}"
        rf"(?=(?:\S+{_BREAK}){{1,80}}?{_FENCE})",
    ],
    "code": [
        rf"{_CLOSED}(?:: ?[\w.\[\]]{{1,30}}(?= =))? ?(?:=>|:=|=(?!=)) ?",
        r"(?:[\"']?:| [=!]==?) ?(?=[\"'])",
        r"\((?=[\"'][^\"'\s]+[\"']\))",
    ],
    "field": [
        rf"{_CLOSED}{_WHOSE} ?[:：][ \t]?(?!-\S)(?:(?:{_BREAK}){{1,2}}(?:[-*] )?(?=[^\s:]+[ \t\r]*(?:\n|\Z)))?",
        r"</t[dh]>\s{0,20}<td[^<>]{0,80}>",
    ],
    "statement": [rf"`?{_WHOSE}(?:\s{_IS}:?\s|[是为は] ?)|['’]s "],
    "apposition": [
        rf"`?(?:{_WHOSE} [-–—→]>? |,? | \()",
        rf"(?:{_BREAK}){{1,2}}(?=[^\s,;|]+[ \t\r]*(?:\n|\Z))",  # Alone under a heading.
        rf"[^\n.:]{{1,100}}:(?:{_BREAK}){{1,3}}{_FENCE}\w*{_BREAK}(?=\S+{_BREAK}{_FENCE})",
    ],
}
_JOINTS = [(form, re.compile(joint)) for form, joints in _JOINED_BY.items() for joint in joints]
_SET_TO = re.compile(rf"`?{_WHOSE} to ")
_SETS = re.compile(r"(?i)\b(?:re)?(?:set|chang|updat)\w* [^.\n]*\Z")
_NAME_BEFORE = re.compile(r"[\w.-]*(?: [\w.-]+){0,2}\Z")
_FLAG_BEFORE = re.compile(r"(?:(?<!\S)--[\w-]+|\b(?:ENV|ARG|setx?|setenv) [A-Z_\d]+|(?:\A|\n)requirepass)\Z")
_KEY_BEFORE = re.compile(r"(?:\A|[\n{,`])[ \t-]*(?:[a-z][\w.-]*|[A-Z\d]+_[A-Z\d_]+|[A-Z]{8,})\Z")
_VALUE_BEFORE = re.compile(r"(?<![^\s\"'`(])([^\s\"'`(]{6,200})[\"'`]? (?:is|as) (?:the|our|my|its) (?:\w+ ){0,2}\Z")
_IN_GENERAL = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|until|once|whether|given|then|that|an?|each|every)\b[\w ']*\Z"
)
_ENDS_CLAUSE = re.compile(r"[.)]*[ \t\r]*(?:\n|\Z|<br|</|\||\()|\.\s|[,;\t\"`]")
_KEY_AND_VALUE = re.compile(rf": (?={_BARE}[ \t\r]*(?:\n|\Z|`| #))")
_FLAG_AND_VALUE = re.compile(r"=| (?!-|[a-z]+ [a-z])")
_PHRASE = re.compile(r"[^\W_]+(?: [^\W_]+){2,7}(?=\.?[ \t\r]*(?:\n|\Z))")
_AFTER_USER = re.compile(r"(?i)\b(?:user(?: ?name)?|login)\b[:= ]+\S+[\s,;/-]+(?:and )?pass\Z")
_MORE_LINES = re.compile(rf"(?:{_BREAK}[\w+/=-]{{4,}}(?=[ \t\r]*\n))*")
_IN_CELL = re.compile(r"(?:\S+ / )?([^\s`]+)`?(?: \(.*\))?")
_UUID = re.compile(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}")
_DESIGN_TOKEN = re.compile(r"[a-z]+-\d{1,3}|[a-z.-]+-\d[05]0")
_VALUE_COLUMNS = frozenset({"value", "default", "example", "setting"})


def labelled(text: str) -> Iterator[tuple[LabelledValue, bool]]:
    """Each labelled value that is likely to be a secret, and whether that is certain."""
    names = list(values.name_pattern().finditer(fold(text)))
    reached = 0
    for name in names:
        if name.end() > reached:  # A label inside a secret is a part of it.
            for found in (one for one in _beside(text, *name.span()) if _is_secret(one, text)):
                yield found, (is_certain := _is_certain(found, text))
                reached = max(reached, found.end) if is_certain else reached
    if names:
        yield from ((one, _is_certain(one, text)) for one in _in_tables(text) if _is_secret(one, text))


def _beside(text: str, start: int, end: int) -> Iterator[LabelledValue]:
    before = text[max(0, end - _REACH) : end]
    name = next(_NAME_BEFORE.finditer(before))[0]
    if not (label := "password" if _AFTER_USER.search(before) else label_of(name)):
        return
    joints = _JOINTS
    if _FLAG_BEFORE.search(before):
        joints = [("setting", _FLAG_AND_VALUE)]
    elif _KEY_BEFORE.search(before):
        joints = [("code", _KEY_AND_VALUE), *joints]
    elif _SETS.search(before):
        joints = [("statement", _SET_TO), *joints]
    for form, joint in joints:
        joined = joint.match(text, end)
        if joined and (found := (_AFTER_SIGN if joined[0] == "=" else _VALUE).match(text, joined.end())):
            if found["quoted"]:
                yield LabelledValue(found.start() + 1, found[0][1:-1], label, form, is_quoted=True)
            elif re.search(_FENCE, joined[0]) and (more := _MORE_LINES.match(text, found.end())):
                yield LabelledValue(found.start(), found[0] + more[0], label, form)
            elif not re.match(r"\*|\w*&#\w+|\w*\]\(", found[0]):  # Markup is judged in the text as it is shown.
                yield LabelledValue(found.start(), _trimmed(found[0]), label, form)
            if text[start:end].lower().endswith("phrase") and (phrase := _PHRASE.match(text, joined.end())):
                yield LabelledValue(phrase.start(), phrase[0], label, form)
    if first := _VALUE_BEFORE.search(text, max(0, start - 250), start):
        yield LabelledValue(first.start(1), first[1], label, "apposition")


def _trimmed(value: str) -> str:
    """Without the punctuation of the sentence or the code around it."""
    value = value.rstrip(".,;:?'”’")
    for opening, closing in ("()", "{}", "[]"):
        while value.endswith(closing) and value.count(closing) > value.count(opening):
            value = value[:-1].rstrip(".,;:?'")
    return value


def _in_tables(text: str) -> Iterator[LabelledValue]:
    for cell in cells(text):
        is_value = cell.column.lower() in _VALUE_COLUMNS
        names = [*cell.row[: cell.at][:3]] if is_value else cell.row[max(0, cell.at - 1) : cell.at]
        in_row = next(filter(None, (label_of(name) for name in names if len(name.split()) <= 4)), None)
        if label := label_of(cell.column) if len(cell.column.split()) <= 6 else None:
            # The cell may also hold a user's name before the secret, or a remark after it.
            inner = _IN_CELL.fullmatch(cell.text)
            start, value = (cell.start + inner.start(1), inner[1]) if inner else (cell.start, cell.text)
            yield LabelledValue(start, value, label, "field")
        elif in_row:
            # Beside a label may stand the name of the next column, or anything else that the table lists.
            is_pair = is_value or (bool(cell.column) and sum(map(bool, cell.row)) == 2)
            if is_pair or values.is_mixed(cell.text):
                yield LabelledValue(cell.start, cell.text, in_row, "field")


def _is_secret(found: LabelledValue, text: str) -> bool:
    value = found.value
    if found.label == "pin":
        is_pin = re.fullmatch(r"\d{4,8}", value) and not text.startswith(" digit", found.end)
        return bool(is_pin) and found.form != "apposition"
    if found.form in ("setting", "code") and found.label != "maybe":
        return not values.stands_in(value) and (_is_in_environment(found, text) or _is_literal(found, text))
    if values.describes(value):
        return False
    if found.label == "password":
        return _is_password(found, text)
    if found.label == "maybe":
        return values.is_random(value) and not _UUID.fullmatch(value)
    is_one_run = re.fullmatch(r"\d{10,}|[a-z]{15,}", value) and found.form != "apposition"
    looks_like_key = _is_long_key(found) or (values.is_made_up(value) and len(value) >= 8) or is_one_run
    return bool(looks_like_key) and not _DESIGN_TOKEN.fullmatch(value)


def _is_in_environment(found: LabelledValue, text: str) -> bool:
    """Whether it is set as `NAME=value`, where no bare variable can stand."""
    return bool(re.search(r"[A-Z\d]=[\"']?\Z", text[max(0, found.start - 3) : found.start]))


def _is_literal(found: LabelledValue, text: str) -> bool:
    """Whether the value of a setting or of code is the secret itself, and no variable, type or description."""
    value = found.value
    if " " in value:
        return found.form == "setting" or values.may_be_given(value)
    is_bare_name = not found.is_quoted and re.fullmatch(r"[A-Za-z_.]+", value)
    # An argument of a call, or the attribute that a key is read from.
    is_passed = text.startswith((",", ")"), found.end) or (found.label == "key" and re.search("[_.]", value))
    if values.names_secret(value) or (is_bare_name and is_passed):
        return False
    if found.form == "code" and values.describes(value) and not values.is_made_up(value) and not value.isdigit():
        return False
    return found.label == "password" or len(value) >= 6 or values.is_mixed(value)


def _is_password(found: LabelledValue, text: str) -> bool:
    """Whether the value of a field, or a word in a sentence, is a password."""
    value, is_apposed = found.value, found.form == "apposition"
    is_in_list = is_apposed and re.search(r"(?:, |\()[\"'`]?\Z", text[max(0, found.start - 3) : found.start])
    if is_in_list and not values.is_made_up(value):
        return False
    if values.is_mixed(value):
        return len(value) >= 6 or found.form == "field"
    if not found.is_quoted:
        is_general = found.form == "statement" and _IN_GENERAL.search(
            text, max(0, found.start - 2 * _REACH), found.start
        )
        if is_apposed or not _ENDS_CLAUSE.match(text, found.end) or value.count(" ") == 1:
            return False
        if is_general and not re.search(r"[a-z][A-Z]|\A\d+\Z", value):
            return False
    return value.isdigit() or values.may_be_given(value, is_alone=found.form == "field")


def _is_long_key(found: LabelledValue) -> bool:
    shortest = 12 if found.form in ("statement", "apposition") else 8
    return values.is_random(found.value) or (values.is_mixed(found.value) and len(found.value) >= shortest)


def _is_certain(found: LabelledValue, text: str) -> bool:
    """Whether a likely secret is sure enough to fail a document."""
    value, is_set = found.value, found.form in ("setting", "code")
    if found.label in ("pin", "maybe") or " " in value:
        return False
    if is_set and _is_in_environment(found, text):
        return not (values.names_secret(value) and value.isupper())
    if found.label == "key":
        return _is_long_key(found) or (is_set and len(value) >= 16)
    if is_set:
        may_be_code = not found.is_quoted and (text.endswith("= ", 0, found.start) or re.search("[a-z][A-Z]", value))
        return values.is_mixed(value) or values.is_random(value) or (len(value) >= 5 and not may_be_code)
    if values.is_mixed(value) or value.isdigit():
        return len(value) >= 6
    return (value.count("-") >= 3 and len(value) >= 24) or (found.is_quoted and found.form != "apposition")
