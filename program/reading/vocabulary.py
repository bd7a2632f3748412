"""The word lists and rules of this stage, read from `data/`."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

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


def is_verb(word: str) -> bool:
    return word.lower() in grammar("verbs") or word.lower() in grammar("noun_verbs")


def verb_form(word: str) -> Literal["base", "third"] | None:
    """Whether a lower-case word is a known verb as in "they send" or as in "it sends"."""
    if is_verb(word):
        return "base"
    stems = (word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return "third" if word.endswith("s") and any(map(is_verb, stems)) else None


@lru_cache(maxsize=20_000)
def role_in(word: str) -> str | None:
    """The singular, if the lower-case word is a kind of person."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"))
    endings = tuple(grammar("role_endings"))
    return next(
        (one for one in forms if one in grammar("roles") or (one.endswith(endings) and one not in endings)), None
    )


def is_role(word: str) -> bool:
    return role_in(word) is not None


@lru_cache(maxsize=20_000)
def bare(word: str) -> str:
    """A word in lower case, without the punctuation around it."""
    return word.lower().replace("’", "'").strip('.,;:!?()"“”*_')


MODAL = rf"(?:{either(grammar('modals'))}|(?:needs?|has|have|wants?|ought) to)"
HAS_MODAL = re.compile(rf"\b{MODAL}(?![\w'’])", re.IGNORECASE)
WISH = r"(?:we|i)(?: need| want| would like|['’]d like)"


def leans(sentence: str) -> bool:
    """Whether the sentence needs another to be understood."""
    words = [bare(word) for word in sentence.split()]
    return bool(words) and (words[0] in grammar("leaning") or not grammar("pointing").isdisjoint(words))
