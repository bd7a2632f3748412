"""Scores requirements against the labels in `datasets/`. Benchmarks and compilation share these functions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from specbound.metrics.text.comparison import new_figures
from specbound.metrics.text.rules import fold
from specbound.metrics.text.words import WORD, is_negated, stem
from specbound.signatures.requirements_object import Requirements

Labelled = Mapping[str, Any]

FIELDS = {
    "functional": "functional_requirements",
    "non_functional": "non_functional_requirements",
    "constraint": "constraints",
    "dependency": "dependencies",
    "non_goal": "non_goals",
}


@dataclass(frozen=True)
class FactScore:
    """Facts are named by their key words. A misfiled one is in a wrong field, even if it is also in its own."""

    facts: int
    lost: list[str]
    misfiled: list[str]
    invented: list[str]

    @property
    def kept(self) -> int:
        return self.facts - len(self.lost)

    @property
    def in_right_field(self) -> int:
        return self.kept - len(self.misfiled)


def holds(text: str, words: Sequence[str]) -> bool:
    """Whether one text has all the key words, in any inflection. Figures count only as typed."""
    folded = fold(text)
    stems = {stem(word) for word in WORD.findall(folded)}

    def has(word: str) -> bool:
        if re.search(r"\d", word):
            return bool(re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(word)}(?![.,]?\d)", folded))
        return (word == "not" and is_negated(text)) or all(stem(part) in stems for part in WORD.findall(word))

    return all(has(fold(word)) for word in words)


def score_facts(requirements: Requirements | None, facts: Sequence[Labelled], source: str) -> FactScore:
    """Score a result against a row of `requests.jsonl`. A fact is kept when one item holds all of its key words."""
    lists = {kind: getattr(requirements, name) for kind, name in FIELDS.items()} if requirements else {}
    fields = {kind: [getattr(one, "description", one) for one in items] for kind, items in lists.items()}
    lost, misfiled = [], []
    for fact in facts:
        found = {name for name, items in fields.items() if any(holds(item, fact["words"]) for item in items)}
        if not found:
            lost.append(" ".join(fact["words"]))
        elif found != {fact["field"]}:
            misfiled.append(f"{' '.join(fact['words'])} ({fact['field']}, filed as {' and '.join(sorted(found))})")
    written = [item for items in fields.values() for item in items]
    if requirements:
        written += [requirements.title, requirements.summary]
        written += [criterion.description for criterion in requirements.acceptance_criteria]
    plain = " ".join(source.split())
    return FactScore(len(facts), lost, misfiled, [figure for text in written for figure in new_figures(text, plain)])


def score_criterion(criterion: str, words: Sequence[str]) -> float:
    """The share of the key words of a row of `criteria.jsonl` that a criterion holds."""
    return sum(holds(criterion, [word]) for word in words) / len(words)
