"""Joins a word that the end of a line divided, and keeps the hyphen that a word has of its own."""

import json
import re
from collections.abc import Container
from functools import cache

from specbound.metrics.meaning.encoder import REPOSITORY
from specbound.metrics.meaning.hub import fetch
from specbound.signatures.errors import SpecboundError

_DIVIDED = re.compile(r"([^\W_]+)([-\u2010\u00ad])\0([^\W_]+)")


def wrapped(above: str, below: str) -> str:
    """Two lines as one. After a hyphen, the break stays marked for `rejoined`."""
    return f"{above}\0{below}" if re.search(r"\w[-\u2010\u00ad]\Z", above[-2:]) else f"{above} {below}"


def words_in(text: str) -> set[str]:
    """Its words, and each pair that a hyphen joins."""
    lower = text.lower()
    return {*re.findall(r"[^\W_]+", lower), *re.findall(r"(?<![^\W_])(?=([^\W_]+-[^\W_]+))", lower)}


def rejoined(text: str, elsewhere: Container[str]) -> str:
    """Join the words that line ends divided. The document's own spelling decides, and then a vocabulary."""

    def whole(found: re.Match[str]) -> str:
        head, tail = found[1], found[3]
        if found[2] == "\u00ad":
            return head + tail
        if tail in ("and", "or") and (head + tail).lower() not in _vocabulary():  # As in "pre- and post-payment".
            return f"{head}- {tail}"
        word = head + tail
        is_one_word = word.isalpha() and (word.islower() or word.istitle() or word.isupper())
        return word if is_one_word and _is_word(head.lower(), tail.lower(), elsewhere) else f"{head}-{tail}"

    return _DIVIDED.sub(whole, text).replace("\0", "") if "\0" in text else text


def _is_word(head: str, tail: str, elsewhere: Container[str]) -> bool:
    if f"{head}-{tail}" in elsewhere or len(head) < 2:
        return False
    if head + tail in elsewhere:
        return True
    known = _vocabulary()
    is_compound = all(part in known or part.removesuffix("s") in known for part in (head, tail))
    return bool(known) and (head + tail in known or not is_compound)


@cache
def _vocabulary() -> frozenset[str]:
    """The 20,000 or so whole words that the encoder knows. If they cannot be had, a hyphen stays."""
    try:
        return frozenset(json.loads(fetch(REPOSITORY, "tokenizer.json").read_bytes())["model"]["vocab"])
    except SpecboundError:
        return frozenset()
