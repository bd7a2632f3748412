"""Counts the labelled facts that a list of requirements has kept, lost, misfiled or invented."""

from dataclasses import dataclass

from specbound.metrics.labels import holds
from specbound.metrics.requirement_lists import FIELDS
from specbound.metrics.text.comparison import new_figures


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


def score_facts(requirements, facts, source):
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
