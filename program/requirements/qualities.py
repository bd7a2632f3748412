"""Reads a quality: its metric and target when it has figures, and its vague words when it has none."""

import re
from collections.abc import Iterator
from functools import cache
from math import inf
from pathlib import Path

from specbound.metrics.text.rules import either, read_yaml
from specbound.metrics.text.words import is_negated
from specbound.program.reading.passages import Passage
from specbound.signatures.quantity import Quantity

QUALITIES = read_yaml(Path(__file__).parent / "data" / "qualities.yaml")
_REASON = re.compile(r"(?i)\b(?:so\s+that|in\s+order\s+to|because|so\s+(?:I|we|they))\b")
_PERCENTILE = re.compile(
    r"(?i)\bp([5-9]\d(?:\.\d+)?)\b|\b([5-9]\d(?:\.\d+)?)(?:th[ -]percentile|\s?(?:%|percent) of )|\bmedian\b"
)
_FEW = 10


def _any_of(listed: str) -> str:
    return either(listed.split(", ")).replace(r"\ ", r"\s+")


@cache
def phrase_pattern(listed: str) -> re.Pattern[str]:
    """Finds any entry of a list with commas as whole words, in any case."""
    return re.compile(rf"(?<![\w-]){_any_of(listed)}(?![\w-])", re.IGNORECASE)


def measure(passage: Passage) -> tuple[str, Quantity] | None:
    """The metric that a requirement sets, and which of its figures is the target."""
    figures = [passage.target] if passage.target else passage.quantities
    # A limit is the target, and a plain figure beside it a condition. A percentage may be either.
    limits = [one for one in figures if one.comparator != "="]
    if any(one.unit != "percent" for one in limits):
        figures = limits
    for metric in QUALITIES["metrics"]:
        if "words" not in metric or phrase_pattern(metric["words"]).search(passage.text):
            for one in figures:
                fits = one.unit == metric["unit"] and one.value <= float(metric.get("most", inf))
                if fits and not _only_counts(one, passage, is_named="words" in metric):
                    return metric["name"], one
    return next(
        (("throughput" if "per_" in one.unit else "limit", one) for one in figures if one.unit != "count"), None
    )


def _only_counts(figure: Quantity, passage: Passage, is_named: bool) -> bool:
    """Whether a count with no limit only sets the scene, as in "Two people must never hold the same tool"."""
    if figure.unit != "count" or figure.comparator != "=" or passage.target or passage.is_answer:
        return False
    if figure.value < _FEW:
        return is_negated(passage.text) or not (is_named or figure.text[0].isdigit())
    return is_negated(passage.text) and passage.text.startswith(figure.text)


def percentile(text: str) -> str:
    """What stands before the name of a time's metric, such as "p95_", or nothing."""
    found = _PERCENTILE.search(text)
    return f"p{found[1] or found[2] or 50}_" if found else ""


@cache
def _vague_pattern(with_names: bool) -> re.Pattern[str]:
    groups = []
    for name, quality in QUALITIES["vague"].items():
        pattern = _any_of(f"{quality['words']}, {quality['names']}" if with_names else quality["words"])
        if "amounts" in quality:
            pattern = rf"{_any_of(quality['amounts'])}\s+(?:[a-z-]+\s+){{0,2}}?{_any_of(quality['things'])}|{pattern}"
        groups.append(f"(?P<{name}>{pattern})")
    return re.compile(rf"(?<![\w-])(?:{'|'.join(groups)})(?![\w-])", re.IGNORECASE)


def vague_words(text: str, *, unmeasured_quality: bool = False) -> Iterator[re.Match[str]]:
    """Wording that no test could decide, in a group named for its quality. The author's reason may be vague."""
    reason = _REASON.search(text)
    return _vague_pattern(unmeasured_quality).finditer(text, 0, reason.start() if reason else len(text))
