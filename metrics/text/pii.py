"""Finds personal data in text, so that it can be flagged and kept out of traces.

A value is found by its shape, its checksum or the label before it. People's names are not found.
"""

import ipaddress
import re
from collections.abc import Callable, Container, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from specbound.metrics.text.columns import cells
from specbound.metrics.text.rules import listed
from specbound.metrics.text.secret_values import is_harmless, words_of
from specbound.metrics.text.spans import replaced

# The kinds that are masked where text comes in, and what stands in the place of each of their characters.
MARKS = {"card_number": "▰", "national_id": "▬"}

# The first digits and the lengths that the card schemes give out.
_ISSUED = re.compile(
    r"[456]\d{15}(?:\d{3})?|(?:2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|4\d{12}|(?:50|5[6-8]|6\d)\d{11,17}"
)
_LABEL_BEFORE = re.compile(r"([^\W\d_][\w -]{0,40}?)(?: is| was)?[\s:#=(\"'`*|.]{1,8}\Z")
_DATE = re.compile(r"\d{4}([-./])\d\d\1\d\d|\d\d?([-./])\d\d?\2\d{4}|(?:19|20)\d\d[- ](?:19|20)?\d\d")
_NUMBER_WORDS = frozenset({"number", "no", "nr", "code", "id"})


class _Detector(NamedTuple):
    kind: str
    # The value is the group `value` where a label must precede it, and otherwise the whole match.
    pattern: re.Pattern[str]
    confirms: Callable[[str], bool] = bool


def _digits(value: str) -> str:
    return re.sub(r"\D", "", value)


def _valid(*formats: str) -> Callable[[str], bool]:
    """Whether a number is valid in one of python-stdnum's formats, which load only when there is one to check."""
    return lambda value: any(import_module(f"stdnum.{name}").is_valid(value) for name in formats)


def _is_phone(value: str) -> bool:
    is_thousands = re.fullmatch(r"\+?[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000", value)
    return 7 <= len(_digits(value)) <= 15 and not _DATE.fullmatch(value) and not is_thousands


def _is_public_address(value: str) -> bool:
    """Tell an address that could be a person's from loopback, masks, internal networks and section numbers."""
    try:
        address = ipaddress.ip_address(value)
    except ValueError:
        return False
    if address.version == 6:
        return value.count(":") >= 3 and value[0] in "23"
    internal = re.match(r"(?:0|10|127|169\.254|192\.168|172\.(?:1[6-9]|2\d|3[01])|22[4-9]|2[3-5]\d)\.", value)
    return not internal and max(address.packed) > 31


_IS = r"(?:\s+(?:number|no\.?|nr\.?|id))?(?:\s+(?:is|was|of))?[\s:#=(]{1,4}"
_UNIT_FOLLOWS = r"(?![\w%]|[.,-]\d|\s(?:times|users|requests|rows|records|bytes|items|calls|messages|ms|per)\b)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_NAME = r"[A-ZÀ-Þ][a-zß-ÿ'’.-]{1,24}"
_STREET = (
    "Street|St|Road|Rd|Avenue|Ave|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Terrace|Crescent|Close|Square|Way"
    "|Parkway|Pkwy|Highway|Gardens|Mews|Grove"
)
# Earlier detectors win where two claim the same characters.
_DETECTORS = (
    _Detector(
        "email",
        # Not a login in a URL, a Git remote, or an image's scale such as logo@2x.png.
        re.compile(
            r"(?<![\w%+])(?<!\w[.'-])(?<!//)(?!git@)[\w%+][\w.%+'-]{0,63}@(?!\dx\.)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?![\w-])"
        ),
    ),
    _Detector(
        "email", re.compile(r"(?i)(?<![\w.+-])[\w.+-]{1,64} ?[\[(]at[\])] ?[\w-]+(?:(?:\.| ?[\[(]dot[\])] ?)\w+)+")
    ),
    *(
        # An IBAN has no closing mark, so each length is tried lest a following word spoil the checksum.
        _Detector(
            "iban",
            re.compile(rf"(?ai)\b[A-Z]{{2}}\d\d(?:[ -]?[A-Z\d]{{4}}){{{groups}}}{tail}\b"),
            lambda value: import_module("stdnum.iban").is_valid(value, check_country=False),
        )
        for groups in range(7, 1, -1)
        for tail in (r"[ -]?[A-Z\d]{1,3}", "")
    ),
    _Detector(
        "card_number",
        re.compile(
            r"(?<![\w.+-])(?:[3-6]\d{12,18}|2[2-7]\d{14}|[2-6]\d{3}([ .-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))"
            r"(?![\w-]|\.\d)"
        ),
        lambda value: bool(_ISSUED.fullmatch(_digits(value))) and _valid("luhn")(_digits(value)),
    ),
    _Detector("national_id", re.compile(r"(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])")),
    _Detector("national_id", re.compile(r"\b[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b|\b\d{3}\.\d{3}\.\d{3}-\d\d\b")),
    _Detector("national_id", re.compile(r"(?<![\w-])\d\d[01]\d[0-3]\d-[1-4]\d{6}(?![\w-])")),
    _Detector(
        "national_id",
        # Only shapes that no amount, date or timestamp has: one plain number in ten would pass a checksum.
        re.compile(
            r"(?<![\w.-])(?:[XYZ\d]\d{7}-?[A-Z]|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]|[A-Z]{4}\d{6}[A-Z]{6}\w\d"
            r"|\d{17}[\dX]|(?:19|20)?\d{6}[-+A]\d{3}[\dA-Y]|756\.\d{4}\.\d{4}\.\d\d|\d\d\.\d\d\.\d\d-\d{3}\.\d\d"
            r"|[12] \d\d \d\d \d[\dAB] \d{3} \d{3} \d\d)(?![\w-])"
        ),
        _valid(
            *("es.dni", "es.nie", "it.codicefiscale", "mx.curp", "cn.ric"),
            *("se.personnummer", "fi.hetu", "ch.ssn", "be.nn", "fr.nir"),
        ),
    ),
    _Detector(
        "national_id",
        re.compile(
            r"\b(?i:ssn|social (?:security|insurance)|national (?:id|identity|insurance)|passport|nhs|aadhaar|cpf|dni"
            rf"|bsn|pesel|tax(?:payer)?(?= id| number)|driv(?:er['’]?s|ing) licen[cs]e){_IS}"
            r"(?P<value>[A-Z]{0,5}\d(?:[A-Z\d]|[ .-]\d){5,18})\b"
        ),
        lambda value: len(_digits(value)) >= 6 and not _DATE.fullmatch(value),
    ),
    _Detector(
        "ip_address",
        re.compile(
            r"(?i)(?<![\w.:-])(?<!version )(?<!section )(?<!build )(?<!release )(?<!firmware )"
            r"(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{4}(?::[\da-f]{0,4}){2,7})(?!\w|\.\d|/\d)"
        ),
        _is_public_address,
    ),
    _Detector("phone", re.compile(rf"(?<![\w+])\+[1-9](?:[ .()-]{{0,2}}\d){{7,14}}{_UNIT_FOLLOWS}"), _is_phone),
    _Detector(
        "phone",
        re.compile(
            r"(?<![\w.,+-])(?:(?:1[ -])?(?:\(\d{3}\) ?\d{3}[ .-]|[2-9]\d\d([ .-])\d{3}\1)\d{4}"
            r"|(?:\(0[1-9]\d{0,3}\)|0[1-9]\d{0,3})[ -]\d{3,4}[ -]?\d{3,4}|0[1-9](?:[ .]\d\d){4}|07\d{9})"
            + _UNIT_FOLLOWS
        ),
        lambda value: len(_digits(value)) >= 10,
    ),
    _Detector(
        "phone",
        re.compile(
            r"(?i)\b(?:(?:tele)?phone|tel\.?|mobile|cell|fax|whatsapp|call|text|sms|ring|reach|dial)"
            rf"(?: (?:me|us|him|her|them))?(?: (?:at|on|to))?{_IS}"
            rf"(?P<value>\(?\d(?:[ .()-]{{0,2}}\d){{6,14}}){_UNIT_FOLLOWS}"
        ),
        _is_phone,
    ),
    _Detector(
        "date_of_birth",
        re.compile(
            rf"(?i)\b(?:born(?: on)?|dob|date of birth|birth ?da(?:te|y)){_IS}"
            rf"(?P<value>\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}"
            rf"|\d\d?(?:st|nd|rd|th)? {_MONTH} \d{{4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})"
        ),
    ),
    _Detector(
        "street_address",
        re.compile(
            rf"(?<![\w.,-])\d{{1,5}}[A-Za-z]?,? (?:(?:{_NAME}|[NSEW]{{1,2}}\.?|\d+(?:st|nd|rd|th)) ){{1,3}}"
            rf"(?<!Google )(?<!Hard )(?<!Disk )(?<!Shared )(?:{_STREET})\b(?! [A-Z][a-z])"
            rf"|\b\d{{1,4}},? (?:[Rr]ue|avenue|boulevard) (?:(?:de|du|des|la) )*{_NAME}\b"
            rf"|\b{_NAME}(?:straße|strasse|straat|gasse|gatan|weg) \d{{1,4}}\b"
            rf"|\b(?:Calle|Rua|Avenida)(?: de| da)? {_NAME},? \d{{1,4}}\b"
            r"|\bP\.? ?O\.? Box \d+"
        ),
    ),
)


def find_pii(text: str, kinds: Container[str] | None = None) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and kind of each piece of personal data, or only of those kinds; no two overlap."""
    # Same length, so spans hold: a wrapped line or a typographic space or dash must not hide a number.
    plain = text.translate(str.maketrans("\n\u00a0\u202f\u2009\u2010\u2011\u2013", "    ---"))
    taken = bytearray(len(text))
    columns = cache(lambda: {cell.start: cell.column for cell in cells(text)})
    for kind, pattern, confirms in (one for one in _DETECTORS if kinds is None or one.kind in kinds):
        for match in pattern.finditer(plain):
            start, end = match.span("value" if "value" in pattern.groupindex else 0)
            if any(taken[start:end]) or not confirms(plain[start:end]) or is_harmless(text[start:end]):
                continue
            if kind in MARKS and "value" not in pattern.groupindex:
                before = _LABEL_BEFORE.search(text, max(0, start - 50), start)
                if _names_another_number(columns().get(start) or (before[1] if before else ""), kind):
                    continue
            taken[start:end] = b"\1" * (end - start)
            yield start, end, kind


def _names_another_number(label: str, kind: str) -> bool:
    """Whether a label says that a number is something else: one long number in ten has a card's check digit."""
    words = [word for word in words_of(label) if not word.isdigit()]
    names = [word for word in words if word not in _NUMBER_WORDS]
    if not names:
        return False
    if {names[-1], names[-1].removesuffix("s")} & listed("wording", "number_names"):
        return True
    if kind != "card_number" or not listed("wording", "card_names").isdisjoint(words):
        return False
    return words[-1] in _NUMBER_WORDS and names[-1] not in listed("words", "function_words")


def pii_kinds(text: str) -> list[str]:
    """List the kinds of personal data that the text holds, or held before it was masked, sorted, each once."""
    return sorted({kind for _, _, kind in find_pii(text)} | {kind for kind, mark in MARKS.items() if mark in text})


def redact(text: str) -> str:
    """Replace each piece of personal data with its kind in brackets, such as `[email]`."""
    return replaced(text, (((start, end), f"[{kind}]") for start, end, kind in sorted(find_pii(text))))
