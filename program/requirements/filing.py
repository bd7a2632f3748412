"""Files each statement of a request under one kind, by cue phrases and the sentence encoder."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, cast

from specbound.program.classifier import Classifier, Cue, plain, read_cues
from specbound.program.reading.vocabulary import rules
from specbound.signatures.requirements import Kind


class Filed(NamedTuple):
    kind: Kind
    confidence: float


@cache
def filing_classifier() -> Classifier:
    return Classifier(
        "filing",
        {kind: float(score) for kind, score in rules("filing")["prior"].items()},
        read_cues(rules("filing")["cues"]),
    )


@cache
def _heading_cues() -> list[Cue]:
    return read_cues(rules("filing")["headings"])


def names_kind(heading: str) -> bool:
    """Whether the whole of a heading says what kind of statement stands under it."""
    return any(cue.weight > 0 and cue.pattern.fullmatch(plain(heading)) for cue in _heading_cues())


def file_by_rules(statements: Sequence[tuple[str, str]]) -> list[Filed]:
    """File each (text, heading)."""
    classifier = filing_classifier()
    headings = {heading for _, heading in statements}
    by_heading = {heading: classifier.cue_scores(plain(heading), _heading_cues()) for heading in headings}
    filed = []
    for (_, heading), scores in zip(
        statements, classifier.scores([plain(text) for text, _ in statements]), strict=True
    ):
        shares = classifier.shares(scores + by_heading[heading])
        kind = max(shares, key=shares.__getitem__)
        filed.append(Filed(cast(Kind, kind), round(shares[kind], 3)))
    return filed
