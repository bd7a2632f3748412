"""Finds the values that are labelled as secrets. The firmer the form, the less the value's look counts.

In a setting, any value is the secret. In code, a field or a cell, a variable or a description may stand there too. In a
sentence, only the word that the label itself introduces counts: a word that is merely near one does not.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from specbound.metrics.text import secret_values as values
from specbound.metrics.text.columns import cells
from specbound.metrics.text.rules import fold
from specbound.metrics.text.secret_values import Certainty, Label, label_of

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
_IS = r"(?:is|was|will be|ist|lautet|est|es|é)(?: set to| now| currently| still)?"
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
_VALUE_COLUMNS = frozenset({"value", "default", "example", "setting"})


def labelled(text: str) -> Iterator[tuple[int, int, Label, Certainty]]:
    """The span of each labelled value that may be a secret."""
    names = list(values.name_pattern().finditer(fold(text)))
    reached = 0
    for name in names:
        if name.end() > reached:  # A label inside a secret is a part of it.
            beside = list(_judged(_beside(text, name.start(), name.end()), text))
            reached = max([reached, *(end for _, end, _, certainty in beside if certainty == Certainty.CERTAIN)])
            yield from beside
    if names:
        yield from _judged(_in_tables(text), text)


def _judged(found: Iterable[LabelledValue], text: str) -> Iterator[tuple[int, int, Label, Certainty]]:
    for one in found:
        if (certainty := _certainty(one, text)) != Certainty.NO_SECRET:
            yield one.start, one.end, one.label, certainty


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


def _certainty(found: LabelledValue, text: str) -> Certainty:
    value = found.value
    if found.label == "pin":
        is_pin = re.fullmatch(r"\d{4,8}", value) and not text.startswith(" digit", found.end)
        return Certainty.LIKELY if is_pin and found.form != "apposition" else Certainty.NO_SECRET
    if values.stands_in(value):
        return Certainty.NO_SECRET
    if found.label == "maybe":
        is_key = values.is_random(value) and not values.is_uuid(value) and not values.describes(value)
        return Certainty.LIKELY if is_key else Certainty.NO_SECRET
    if found.form in ("setting", "code"):
        return _of_setting(found, text)
    if values.describes(value):
        return Certainty.NO_SECRET
    return _of_password(found, text) if found.label == "password" else _of_key(found)


def _of_setting(found: LabelledValue, text: str) -> Certainty:
    value, before = found.value, text[max(0, found.start - _REACH) : found.start]
    if re.search(r"[A-Z\d]=[\"']?\Z", before):  # The environment knows no bare variables.
        return (
            Certainty.LIKELY if " " in value or (values.names_secret(value) and value.isupper()) else Certainty.CERTAIN
        )
    if " " in value:
        return Certainty.LIKELY if found.form == "setting" or values.may_be_given(value) else Certainty.NO_SECRET
    if values.names_secret(value) or (not found.is_quoted and _is_variable(found, text)):
        return Certainty.NO_SECRET
    if found.form == "code" and values.describes(value) and not values.is_made_up(value) and not value.isdigit():
        return Certainty.NO_SECRET
    if values.is_mixed(value) or values.is_random(value):
        return Certainty.CERTAIN if found.label == "password" or len(value) >= 8 else Certainty.LIKELY
    if found.label == "key":
        return Certainty.CERTAIN if len(value) >= 16 else Certainty.LIKELY if len(value) >= 6 else Certainty.NO_SECRET
    may_be_code = not found.is_quoted and (before.endswith("= ") or re.search("[a-z][A-Z]", value))
    return Certainty.LIKELY if may_be_code or len(value) < 5 else Certainty.CERTAIN


def _is_variable(found: LabelledValue, text: str) -> bool:
    """Whether a bare name is an argument of a call, or the attribute that a key is read from."""
    if not re.fullmatch(r"[A-Za-z_.]+", found.value):
        return False
    return text.startswith((",", ")"), found.end) or (found.label == "key" and bool(re.search("[_.]", found.value)))


def _of_password(found: LabelledValue, text: str) -> Certainty:
    value, is_apposed = found.value, found.form == "apposition"
    is_in_list = is_apposed and re.search(r"(?:, |\()[\"'`]?\Z", text[max(0, found.start - 3) : found.start])
    if is_in_list and not values.is_made_up(value):
        return Certainty.NO_SECRET
    if values.is_mixed(value):
        return (
            Certainty.CERTAIN if len(value) >= 6 else Certainty.LIKELY if found.form == "field" else Certainty.NO_SECRET
        )
    if not found.is_quoted and (is_apposed or not _ENDS_CLAUSE.match(text, found.end)):
        return Certainty.NO_SECRET
    if value.isdigit():
        return Certainty.CERTAIN if len(value) >= 6 else Certainty.LIKELY
    is_general = found.form == "statement" and _IN_GENERAL.search(text, max(0, found.start - 2 * _REACH), found.start)
    if is_general and not found.is_quoted and not re.search("[a-z][A-Z]", value):
        return Certainty.NO_SECRET
    is_phrase = value.count(" ") >= 2 or found.is_quoted or " " not in value
    if not is_phrase or not values.may_be_given(value, is_alone=found.form == "field"):
        return Certainty.NO_SECRET
    is_long = value.count("-") >= 3 and len(value) >= 24
    return (
        Certainty.CERTAIN
        if " " not in value and (is_long or (found.is_quoted and not is_apposed))
        else Certainty.LIKELY
    )


def _of_key(found: LabelledValue) -> Certainty:
    value = found.value
    if re.fullmatch(r"[a-z]+-\d{1,3}|[a-z.-]+-\d[05]0", value):  # The name of a design token.
        return Certainty.NO_SECRET
    if values.is_random(value) or (values.is_mixed(value) and len(value) >= (8 if found.form == "field" else 12)):
        return Certainty.CERTAIN
    is_one_run = re.fullmatch(r"\d{10,}|[a-z]{15,}", value) and found.form != "apposition"
    is_likely = (values.is_made_up(value) and len(value) >= 8) or is_one_run
    return Certainty.LIKELY if is_likely else Certainty.NO_SECRET
