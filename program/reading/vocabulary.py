"""The names and words by which layout is read, read from `data/`."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from specbound.metrics.text.rules import either as any_phrase
from specbound.metrics.text.rules import read_yaml


@cache
def rules(name: str) -> Any:
    return read_yaml(Path(__file__).parent / "data" / f"{name}.yaml")


def entries(listed: str) -> list[str]:
    """The phrases of a list with commas, or else its words."""
    return [entry.strip() for entry in listed.split(",")] if "," in listed else listed.split()


@cache
def grammar(name: str) -> frozenset[str]:
    return frozenset(entries(rules("grammar")[name]))


def either(phrases: Iterable[str]) -> str:
    """A regular expression for any of the phrases, with either apostrophe."""
    return any_phrase(phrases).replace("'", "['’]")


@cache
def phrase_pattern(listed: str) -> re.Pattern[str]:
    """Finds any entry of a list as whole words, in any case."""
    return re.compile(rf"(?<![\w-]){either(entries(listed))}(?![\w-])", re.IGNORECASE)


MODAL = rf"(?:{either(grammar('modals'))}|(?:needs?|has|have|wants?|ought) to)"
HAS_MODAL = re.compile(rf"\b{MODAL}(?![\w'’])", re.IGNORECASE)
