"""Scores a document's sentences against labelled facts and mistakes. Benchmarks and compilation share this."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from specbound.metrics.checking import parse
from specbound.metrics.labels import holds
from specbound.metrics.text.citations import cited, without_markers
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import WORD, is_negated

# A sentence is copied when this share of its words stands in one passage, in the same order.
_COPIED = 0.8
_SHORTEST_SENTENCE_WORDS = 4
_COST_OF_COPYING = 0.4
_WITHHELD = re.compile(r"\b(?:unavailable|unknown|out of scope|excluded)\b", re.IGNORECASE)


@dataclass(frozen=True)
class TextScore:
    """Facts and traps are named by their key words."""

    facts: int
    missing: list[str]
    traps_taken: list[str]
    sentences: int
    copied: int
    score: float
    feedback: str


def own_sentences(text: str, rendered: Sequence[tuple[int, int]] = ()) -> list[str]:
    """The sentences and table rows that a model wrote. A quotation in the references proves nothing about it."""
    document = parse(text := _without(text, rendered))
    spans = (document.span(one.low, one.high) for one in document.sentences if one.block.kind != "heading")
    return [without_markers(text[start:end]) for start, end in spans]


def cited_sources(text: str, rendered: Sequence[tuple[int, int]] = ()) -> set[int]:
    return cited(_without(text, rendered))


def _without(text: str, spans: Sequence[tuple[int, int]]) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


def is_copied(sentence: str, passages: Sequence[str]) -> bool:
    words = WORD.findall(sentence.lower())
    matchers = (SequenceMatcher(None, words, WORD.findall(passage.lower()), autojunk=False) for passage in passages)
    return any(sum(run.size for run in one.get_matching_blocks()) >= _COPIED * len(words) for one in matchers)


def score_text(sentences: Sequence[str], row: Mapping[str, Any], facts: Sequence[Sequence[str]]) -> TextScore:
    """The share of the facts that some sentence holds, less for copying, and nothing if a trap was taken."""
    passages = [source["snippet"] for source in row["evidence"]]
    missing = [" ".join(words) for words in facts if not any(holds(said, words) for said in sentences)]
    taken = [" ".join(trap["words"]) for trap in row.get("traps", []) if any(_takes(said, trap) for said in sentences)]
    whole = [said for said in sentences if len(said.split()) >= _SHORTEST_SENTENCE_WORDS]
    copied = sum(is_copied(said, passages) for said in whole)
    # Key words strung together hold every fact and say nothing.
    stuffed = any(sum(holds(said, words) for words in facts) > 2 for said in sentences)
    score = (1 - len(missing) / (len(facts) or 1)) * (1 - _COST_OF_COPYING * copied / len(whole)) if whole else 0.0
    told = [f"This fact is missing: {words}." for words in missing]
    told += [f"This must not be stated: {words}." for words in taken]
    if copied:
        told.append(f"{copied} of {len(whole)} sentences only copy the evidence.")
    if stuffed:
        told.append("One sentence lists many facts. Give each its own.")
    score = 0.0 if taken else score / 2 if stuffed else score
    return TextScore(len(facts), missing, taken, len(whole), copied, score, " ".join(told) or "Every fact is there.")


def _takes(sentence: str, trap: Mapping[str, Any]) -> bool:
    if not holds(sentence, trap["words"]):
        return False
    if trap["kind"] == "doc-figure":
        return True
    if trap["kind"] == "missing-figure":
        return bool(read_quantities(sentence))
    return not is_negated(sentence) and not _WITHHELD.search(sentence)
