"""Masks passwords, keys, card numbers and national ids where text comes in.

Each character gives way to a mark, so spans hold. Masking twice changes nothing, and the findings are read from the
marks, so whoever is handed masked text can still say where something was masked.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any, TypeVar

from pydantic import BaseModel

from specbound.metrics.text import pii
from specbound.metrics.text.rules import read_additions, using_rules
from specbound.metrics.text.secret_values import MARK, is_made_up, is_random, rules_of
from specbound.metrics.text.secrets import find_secrets
from specbound.metrics.text.spans import replaced_with_origins
from specbound.signatures.report import Finding
from specbound.signatures.settings import Settings

Value = TypeVar("Value")

_NAMES = {MARK: "password or key"} | {mark: kind.replace("_", " ") for kind, mark in pii.MARKS.items()}
# Each mark is followed in Unicode by its hollow form.
_HOLLOW = {mark: chr(ord(mark) + 1) for mark in _NAMES}
MASKED = re.compile("|".join(rf"{mark}(?:[\r\n]*[{mark}{hollow}])+" for mark, hollow in _HOLLOW.items()))
# A password such as "postgres" or "2024" is also a word or a figure, and is masked only where it is given as one.
_DISTINCTIVE = re.compile(r"(?![^\W\d]+\Z|\d{1,8}\Z).{6,}", re.DOTALL)
_WRAP = re.compile(r"(?<=[\w,:])[ \t]*\r?\n[ \t>]*+(?=\w)(?![\w.-]{1,60}[:=])")


def mask(value: Value) -> Value:
    """A copy of a text, or of any lists, mappings and records of texts, with its secrets masked.

    A secret that is found in one text is masked in all, as it may be repeated without the label that gave it away.
    """
    found = {text: _to_mask(text) for text in dict.fromkeys(_texts_in(value))}
    covers = _covers(found)
    if not covers:
        return value
    known = sorted(filter(_DISTINCTIVE.fullmatch, covers), key=len, reverse=True)
    repeated = re.compile(rf"(?<![A-Za-z\d])(?:{'|'.join(map(re.escape, known)) or '(?!)'})(?![A-Za-z\d])")

    def cover(text: str) -> str:
        letters = list(text)
        spans = [*(match.span() for match in repeated.finditer(text)), *((start, end) for start, end, _ in found[text])]
        for start, end in spans:
            letters[start:end] = covers[text[start:end]]
        return "".join(letters)

    masked: Value = each_text(value, cover)
    return masked


def _covers(found: Mapping[str, list[tuple[int, int, str]]]) -> dict[str, str]:
    """What stands in the place of each secret. No two are alike, or two statements could become one.

    Solid and hollow marks count the secrets of one length in binary, which tells nothing of their values.
    """
    covers: dict[str, str] = {}
    counts: defaultdict[tuple[str, int], Iterator[int]] = defaultdict(count)
    for text, spans in found.items():
        taken = set(MASKED.findall(text)) if spans else set()
        for start, end, mark in spans:
            secret = text[start:end]
            while secret not in covers:
                digits = f"{next(counts[mark, len(secret)]):0{len(secret) - 1}b}"
                marks = mark + digits.replace("0", mark).replace("1", _HOLLOW[mark])
                cover = "".join(
                    letter if letter in "\r\n" else drawn for letter, drawn in zip(secret, marks, strict=False)
                )
                if cover not in taken or len(digits) >= len(secret):
                    covers[secret] = cover
    return covers


def mask_under(settings: Settings, value: Value) -> Value:
    """As `mask`, before a job has begun: with the settings' names of secrets, and their harmless values."""
    with using_rules(read_additions(rules_of(settings))):
        return mask(value)


def masked_in(value: object, where: str) -> list[Finding]:
    """As `masked_findings`, for the texts of a record such as a context or a contract."""
    return [_finding(match, where) for text in _texts_in(value) for match in MASKED.finditer(text)]


def masked_findings(text: str, where: str = "") -> list[Finding]:
    """A warning for each place in a masked text.

    `where` names a text other than the one that the report's spans point into, such as "evidence [2]".
    """
    findings, line, counted = [], 1, 0
    for match in MASKED.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        place = {} if where else {"start": match.start(), "end": match.end(), "line": line}
        findings.append(
            _finding(match, f"line {line} of {where}" if where else f"line {line}").model_copy(update=place)
        )
    return findings


def _finding(marks: re.Match[str], where: str) -> Finding:
    return Finding(
        code="masked",
        severity="warning",
        message=f"A {_NAMES[marks[0][0]]} in {where} was masked.",
        hint="No model or output has it. Take it out of the original, and change it if others have seen it. "
        "If it is no secret, name it with --harmless.",
    )


def _to_mask(text: str) -> list[tuple[int, int, str]]:
    """With wrapped lines joined, only a value that can be no id or name counts: the break may have ended a line."""
    found = list(_found_in(text))
    ends = {end for _, end, _ in found}
    joined, origin = replaced_with_origins(text, [(wrap.span(), " ") for wrap in _WRAP.finditer(text)])
    for start, end, mark in _found_in(joined) if joined != text else ():
        value, start, end = joined[start:end], origin[start], origin[end - 1] + 1
        if end not in ends and (mark != MARK or is_made_up(value) or is_random(value)):
            found.append((start, end, mark))
    return sorted(found)


def _found_in(text: str) -> Iterator[tuple[int, int, str]]:
    yield from ((start, end, MARK) for (start, end), _ in find_secrets(text, or_likely=True))
    yield from ((start, end, pii.MARKS[kind]) for start, end, kind in pii.find_pii(text, pii.MARKS))


def _texts_in(value: object) -> list[str]:
    texts: list[str] = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    each_text(value, note)
    return texts


def each_text(value: Any, change: Callable[[str], str]) -> Any:
    """Change every text in a value. An unchanged record is returned itself, and so still knows its given fields."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, BaseModel):
        changed = {name: new for name, old in value if (new := each_text(old, change)) != old}
        return value.model_copy(update=changed) if changed else value
    if isinstance(value, Mapping):
        return {key: each_text(part, change) for key, part in value.items()}
    if isinstance(value, list | tuple):
        parts = [each_text(part, change) for part in value]
        return parts if isinstance(value, list) else tuple(parts)
    return value
