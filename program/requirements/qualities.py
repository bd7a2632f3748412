"""Reads a quality: its metric and target when it has figures, and its vague words when it has none."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from specbound.metrics.text.rules import read_yaml
from specbound.program.reading.vocabulary import either, entries, phrase_pattern
from specbound.signatures.quantity import Quantity

QUALITIES = read_yaml(Path(__file__).parent / "data" / "qualities.yaml")
_REASON = re.compile(r"(?i)\b(?:so\s+that|in\s+order\s+to|because|so\s+(?:I|we|they))\b")
_PERCENTILE = re.compile(
    r"(?i)\bp(?P<short>[5-9]\d(?:\.\d+)?)\b|\b(?P<long>[5-9]\d(?:\.\d+)?)(?:th[ -]percentile|\s?(?:%|percent) of )"
    r"|\b(?P<median>median)\b"
)


class Vague(NamedTuple):
    quality: str
    start: int
    end: int


class Measure(NamedTuple):
    metric: str
    target: Quantity
    percentile: str = ""

    @property
    def name(self) -> str:
        return f"p{self.percentile}_{self.metric}" if self.percentile else self.metric


def measure(text: str, quantities: Sequence[Quantity]) -> Measure | None:
    """The metric that a requirement sets, and which of its figures is the target."""
    # A limit is the target, and a plain figure beside it a condition. A percentage may be either.
    limits = [one for one in quantities if one.comparator != "="]
    if any(one.unit != "percent" for one in limits):
        quantities = limits
    for metric in QUALITIES["metrics"]:
        fitting = [
            one for one in quantities if one.unit == metric["unit"] and one.value <= float(metric.get("most", inf))
        ]
        if fitting and ("words" not in metric or phrase_pattern(metric["words"]).search(text)):
            found = _PERCENTILE.search(text) if metric["unit"] == "ms" else None
            return Measure(metric["name"], fitting[0], (found["short"] or found["long"] or "50") if found else "")
    return Measure("throughput" if "per_" in quantities[0].unit else "limit", quantities[0]) if quantities else None


@cache
def _vague_pattern(with_names: bool) -> re.Pattern[str]:
    groups = []
    for name, quality in QUALITIES["vague"].items():
        pattern = either(entries(quality["words"]) + entries(quality.get("names", "") if with_names else ""))
        if "amounts" in quality:
            amounts, things = either(entries(quality["amounts"])), either(entries(quality["things"]))
            pattern = rf"{amounts}\s+(?:[a-z-]+\s+){{0,2}}?{things}|{pattern}"
        groups.append(f"(?P<{name}>{pattern})".replace(r"\ ", r"\s+"))
    return re.compile(rf"(?<![\w-])(?:{'|'.join(groups)})(?![\w-])", re.IGNORECASE)


def vague_words(text: str, *, unmeasured_quality: bool = False) -> Iterator[Vague]:
    """Wording that no test could decide. The author's reason for a requirement may be as vague as it likes."""
    reason = _REASON.search(text)
    for found in _vague_pattern(unmeasured_quality).finditer(text, 0, reason.start() if reason else len(text)):
        yield Vague(found.lastgroup or "", *found.span())
