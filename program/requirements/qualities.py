"""Reads a quality: its metric and target when it has figures, and its vague words when it has none."""

import re
from collections.abc import Iterator
from functools import cache
from math import inf
from typing import NamedTuple

from specbound.metrics.text.quantities import read_quantities
from specbound.program.requirements.vocabulary import either, entries, phrase_pattern, rules
from specbound.signatures.quantity import Quantity

_REASON = re.compile(r"(?i)\b(?:so\s+that|in\s+order\s+to|because|so\s+(?:I|we|they))\b")


class Vague(NamedTuple):
    quality: str
    start: int
    end: int


def measure(text: str) -> tuple[str, Quantity] | None:
    """The metric that a requirement sets, and the figure that is its target."""
    quantities = [figure.quantity for figure in read_quantities(text)]
    # A limit is the target, and a plain figure beside it a condition. A percentage may be either.
    limits = [one for one in quantities if one.comparator != "="]
    if any(one.unit != "percent" for one in limits):
        quantities = limits
    for metric in rules("qualities")["metrics"]:
        fitting = [one for one in quantities if one.unit == metric["unit"] and one.value <= metric.get("most", inf)]
        if fitting and ("words" not in metric or phrase_pattern(metric["words"]).search(text)):
            return metric["name"], fitting[0]
    return ("throughput" if "per_" in quantities[0].unit else "limit", quantities[0]) if quantities else None


def is_checkable(text: str) -> bool:
    """Whether a quality with no figure still names something that a test can look for."""
    return bool(phrase_pattern(rules("qualities")["checkable"]).search(text)) and not any(vague_words(text))


@cache
def _vague_pattern(with_names: bool) -> re.Pattern[str]:
    groups = []
    for name, quality in rules("qualities")["vague"].items():
        pattern = either(entries(quality["words"]) + entries(quality.get("names", "") if with_names else ""))
        if "amounts" in quality:
            amounts, things = either(entries(quality["amounts"])), either(entries(quality["things"]))
            pattern = rf"{amounts}\s+(?:[a-z]+\s+)?{things}|{pattern}"
        groups.append(f"(?P<{name}>{pattern})".replace(r"\ ", r"\s+"))
    return re.compile(rf"(?<![\w-])(?:{'|'.join(groups)})(?![\w-])", re.IGNORECASE)


def vague_words(text: str, *, unmeasured_quality: bool = False) -> Iterator[Vague]:
    """Wording that no test could decide. The author's reason for a requirement may be as vague as it likes."""
    reason = _REASON.search(text)
    for found in _vague_pattern(unmeasured_quality).finditer(text, 0, reason.start() if reason else len(text)):
        yield Vague(found.lastgroup or "", *found.span())
