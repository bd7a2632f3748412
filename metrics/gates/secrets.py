"""Keys and passwords that are written out."""

import re
from collections.abc import Iterator

from specbound.metrics.gates.subject import Fault, Faults, Span, Subject
from specbound.metrics.text.rules import either, fold, from_rules, listed

_KEY = re.compile(
    r"(?=[-AGSehgnprswx])(?<![\w-])(?:-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----|(?:AKIA|ASIA)[A-Z\d]{16}"
    r"|AIza[\w-]{30,}|sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{20,}|github_pat_\w{20,}"
    r"|glpat-[\w-]{16,}|xox[abeprs]-[\w-]{10,}|hf_[A-Za-z\d]{30,}|npm_[A-Za-z\d]{30,}|pypi-[\w-]{50,}|whsec_\w{16,}"
    r"|GOCSPX-[\w-]{20,}|SG\.[\w-]{16,}+\.[\w-]{16,}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"
    r"|hooks\.slack\.com/services/T\w++/B\w++/\w{16,})"
)
_IN_ADDRESS = re.compile(r"://[^\s:/@]{0,100}:([^\s/]{1,200})@[\w\[]")
_IN_HEADER = re.compile(r"(?:[Bb]earer|: Basic) ([\w.~+/=-]{12,2000})")
_AS_USER = re.compile(r" (?:-u|--user) ['\"]?[\w.@-]{1,60}:([^\s'\"]{1,200})")
_ASSIGNED = re.compile(
    r"(?:[\"'`]? ?(?P<sign>=>|:=|[:=]|\|) ?|(?: for [\w -]{1,30}?)? (?:is|was)(?: set to)?:? | to | )"
    r"(?:(?P<quote>[\"'`“‘])(?P<quoted>[^\"'`”’\n]{1,200})[\"'`”’]|(?P<bare>[^\s\"'`,;&]{1,200}))"
)
_REFERENCE = re.compile(
    r"[$%<{\[(/~].*|.*[(\[{<].*|[A-Z]+(?:_[A-Z\d]+)+|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|\w+:(?://|\w+[:/]).*|.*@\w+\.\w+"
    r"|[\w.-]+(?:/[a-z][\w.-]*)+|\d+\+?-?[a-z]+(?:-[a-z]+)*|[A-Z]+-\d+|[\d.:+–-]{1,5}|\d+-\d+-\d+"
)


@from_rules
def _names() -> re.Pattern[str]:
    return re.compile(either(listed("wording", "secret_names")))


def _is_stand_in(value: str) -> bool:
    lower = value.lower()
    is_known = lower in listed("wording", "stand_in_values") or any(
        part in lower for part in listed("wording", "stand_in_parts")
    )
    return is_known or len(set(value)) < 3


def _is_value(value: str) -> bool:
    is_variable = re.fullmatch(r"[$%<{\[].*|[A-Z]+(?:_[A-Z\d]+)+|(?:my|db)_?(?:pass(?:word)?|secret)", value)
    return not _is_stand_in(value) and not is_variable


def _looks_secret(name: str, assigned: re.Match[str], value: str) -> bool:
    """Whether what follows a word such as "password" is its value, and no description, type or variable."""
    is_method = re.fullmatch(
        rf"{either(listed('wording', 'secret_methods'))}[\d-]*(?:[a-z]{{1,8}}\d*|-\w+){{0,2}}", value.lower()
    )
    if not _is_value(value) or _REFERENCE.fullmatch(value) or (is_method and len(value) < 20):
        return False
    is_password = name.startswith(("pass", "pwd", "db_pass"))
    has_digit, has_letter = bool(re.search(r"\d", value)), bool(re.search("[A-Za-z]", value))
    is_mixed = has_letter and (has_digit or bool(re.search(r"[!@#$%^*]\w|\w[@#$%^]", value)))
    if " " in value and name != "passphrase":
        return False
    if is_mixed:
        return len(value) >= (6 if is_password else 8 if assigned["sign"] else 12)
    is_stated = bool(assigned["sign"]) or " is " in assigned[0]
    if not is_password:
        return is_stated and len(value) >= 20 and value.isalpha() and sum(map(str.isupper, value)) > 5
    if value.isdigit():
        return is_stated and len(value) >= 6
    is_setting = assigned[0][0] == "=" and "_" not in value and not re.search("(?i)pass|pwd", value)
    is_phrase = value.count("-") >= 3
    return is_stated and len(value) >= 5 and (bool(assigned["quote"]) or is_setting or is_phrase)


def secret_spans(text: str) -> Iterator[tuple[Span, str]]:
    """Each secret value in the text, with what it is."""
    for match in _KEY.finditer(text):
        if match[0].startswith("-") or not _is_stand_in(match[0]):
            yield match.span(), "key"
    for pattern in (_IN_ADDRESS, _AS_USER):
        yield from ((match.span(1), "password") for match in pattern.finditer(text) if _is_value(match[1]))
    for match in _IN_HEADER.finditer(text):
        if _is_value(match[1]) and re.search(r"\d|=|[a-z][A-Z].*[a-z][A-Z]", match[1]):
            yield (match.start(1), match.start(1) + len(match[1].rstrip("."))), "token"
    for name in _names().finditer(fold(text)):
        if assigned := _ASSIGNED.match(text, name.end()):
            group = "quoted" if assigned["quote"] else "bare"
            value = assigned[group] if assigned["quote"] else assigned[group].rstrip(".):?")
            if value and _looks_secret(name[0], assigned, value):
                start = assigned.start(group)
                yield (start, start + len(value)), "password" if name[0].startswith("p") else "key"


def secrets_of(subject: Subject) -> list[tuple[Span, str]]:
    """The spans in the text of every secret, none inside another."""
    document = subject.document
    # Markup can hide a secret from either view: emphasis splits one, and one may hold an asterisk.
    found = [
        *secret_spans(document.text),
        *((document.span(*span), kind) for span, kind in secret_spans(document.plain)),
    ]
    kept: list[tuple[Span, str]] = []
    for span, kind in sorted(found, key=lambda entry: (entry[0][0], -entry[0][1])):
        if not kept or span[0] >= kept[-1][0][1]:
            kept.append((span, kind))
    return kept


def secret(subject: Subject) -> Faults:
    """A key, token or password is written out.

    This gate always runs. It knows the shapes of common keys, passwords in addresses and headers, and values given to
    a name such as `password`. A placeholder or variable is accepted, and the message never repeats the value.

    flagged: "Connect with `postgres://app:Tr0ub4dor-made-up@db.example/shop`."
    accepted: "Connect with `postgres://app:${DB_PASSWORD}@db.example/shop`."
    """
    for span, kind in subject.shared(secrets_of):
        yield Fault(f"A {kind} is written out here.", "Put a placeholder in its place, and change the real one.", span)
