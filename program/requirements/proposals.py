"""Checks a strong model's items against the statements, and keeps what they bear out."""

import re
from dataclasses import dataclass, field

from specbound.metrics.fidelity import additions, criterion_faults, key_stems, omissions, passengers
from specbound.metrics.text.words import content_stems, is_negated
from specbound.program.requirements.baseline import Baseline
from specbound.program.requirements.ledger import Item, Passage
from specbound.signatures.prompts.requirements import ProposedItem
from specbound.signatures.report import Finding, Report

_MODEL_CONFIDENCE = 0.8
_SURE = 0.9
_DEMAND = re.compile(r"(?i)(?<!\bwe )(?<!\bi )(?<!\byou )\b(?:must|shall|should|can|cannot|(?:has|have|needs?) to)\b")


@dataclass
class Checked:
    """`items` are borne out. `faults` says, by statement, why its items are not; `unsourced` items have no source."""

    items: list[Item] = field(default_factory=list)
    faults: dict[str, list[str]] = field(default_factory=dict)
    refused: list[ProposedItem] = field(default_factory=list)
    unsourced: list[ProposedItem] = field(default_factory=list)

    def report(self) -> Report:
        return Report(
            findings=[Finding(code="unfaithful", message=f"{id_}: {faults[0]}") for id_, faults in self.faults.items()]
        )


class Checker:
    """Judges replies about one chunk."""

    def __init__(self, chunk: list[Passage], baselines: dict[str, Baseline]) -> None:
        self._passages = {passage.id: passage for passage in chunk}
        self._baselines = baselines
        self._stems = {passage.id: content_stems(passage.text) for passage in chunk}
        self._lead_ins = {passage.lead_in.id for passage in chunk if passage.lead_in}
        self._context = {
            passage.id: " ".join(
                [passage.statement.heading, *(near.text for near in chunk[max(0, at - 3) : at] + chunk[:2])]
            )
            for at, passage in enumerate(chunk)
        }

    def check(self, proposed: list[ProposedItem], background: list[str], wanted: list[str]) -> Checked:
        """Judge the items for the `wanted` statements. One statement's items stand or fall together."""
        checked = Checked()
        cited: dict[str, list[tuple[ProposedItem, Item]]] = {id_: [] for id_ in wanted}
        for proposal in proposed:
            text = " ".join(proposal.text.split())
            sources = self._sources(text, proposal.statements)
            if not sources:
                checked.unsourced.append(proposal)
            elif any(id_ in cited for id_ in sources):
                item = self._item(proposal, text, sources)
                for id_ in cited.keys() & sources:
                    cited[id_].append((proposal, item))
        # A reply that finds nothing at all to build is not believed about what is background.
        waived = set(background) if any(cited.values()) or len(wanted) < len(self._baselines) else set()
        standing = {}
        for id_, pairs in cited.items():
            flaws = self._flaws(id_, [item for _, item in pairs])
            standing[id_] = [item for (_, item), flaw in zip(pairs, flaws, strict=True) if not flaw]
            lost = self._lost(id_, standing[id_], id_ in waived)
            flawed = [proposal for (proposal, _), flaw in zip(pairs, flaws, strict=True) if flaw]
            if lost:
                found = [f"in {item.text!r}, {flaw}" for (_, item), flaw in zip(pairs, flaws, strict=True) if flaw]
                checked.faults[id_] = found or lost
                checked.refused += [proposal for proposal, _ in pairs]
            else:
                checked.unsourced += flawed
        kept = {id(item): item for id_, items in standing.items() if id_ not in checked.faults for item in items}
        checked.items = list(kept.values())
        return checked

    def _sources(self, text: str, claimed: list[str]) -> list[str]:
        """The statements that an item rests on. A wrong id is put right from its words."""
        stems = key_stems(text) or content_stems(text)
        shared = {id_: len(stems & own) for id_, own in self._stems.items()}
        named = [id_ for id_ in dict.fromkeys(id_.strip() for id_ in claimed) if shared.get(id_)]
        nearest = max(shared, key=lambda id_: (shared[id_], -len(self._stems[id_])))
        held = stems & {stem for id_ in named for stem in self._stems[id_] | content_stems(self._context[id_])}
        if len(held) < shared[nearest] >= 0.66 * len(stems):
            return [nearest]
        return sorted(named, key=lambda id_: (id_ in self._lead_ins, -shared[id_]))

    def _source_text(self, sources: list[str]) -> str:
        return " ".join(self._passages[id_].text for id_ in sources)

    def _item(self, proposal: ProposedItem, text: str, sources: list[str]) -> Item:
        main, baseline = self._passages[sources[0]], self._baselines[sources[0]]
        source, context = self._source_text(sources), self._context[main.id]
        rationale, criterion = " ".join(proposal.rationale.split()), " ".join(proposal.criterion.split())
        if not rationale or additions(rationale, f"{source} {context}"):
            rationale = baseline.items[0].rationale if baseline.items else main.rationale
        return Item(
            main.kind or proposal.kind,
            text,
            list(dict.fromkeys([*sources, *main.sources])),
            max(baseline.confidence if baseline.kind == proposal.kind else 0, _MODEL_CONFIDENCE),
            rationale,
            "" if criterion_faults(criterion, text) else criterion,
        )

    def _flaws(self, id_: str, items: list[Item]) -> list[str]:
        """For each item, the first thing that it adds to its sources, or nothing."""
        own = [item.text for item in items if item.statements[0] == id_]
        carried = {own[index] for index in passengers(own, self._passages[id_].text, self._context[id_])}
        flaws = []
        for item in items:
            main = item.statements[0]
            source = self._source_text([one for one in item.statements if one in self._passages])
            is_excluded = item.kind == "non_goal"
            faults = additions(item.text, source, self._context[main], excluded=is_excluded)
            ruled = {one.kind for one in self._baselines[main].items}
            if is_excluded and "non_goal" not in ruled and self._is_sure(main) and not is_negated(source):
                faults.append("the source does not leave this out")
            if (
                not is_excluded
                and ruled == {"non_goal"}
                and self._is_sure(main)
                and not (item.kind == "constraint" and is_negated(item.text))
            ):
                faults.append("the source leaves this out, so it is a non_goal")
            if item.text in carried:
                faults.append("the source does not ask for this")
            flaws.append(faults[0] if faults else "")
        return flaws

    def _is_sure(self, id_: str) -> bool:
        """Whether the rules' reading of a statement outweighs the model's."""
        baseline, passage = self._baselines[id_], self._passages[id_]
        has_limit = any(quantity.comparator != "=" for quantity in passage.statement.quantities)
        is_demand = has_limit or bool(_DEMAND.search(passage.text))
        return baseline.confidence >= _SURE or (is_demand and baseline.kind not in ("background", "non_goal"))

    def _lost(self, id_: str, items: list[Item], waived: bool) -> list[str]:
        passage, baseline = self._passages[id_], self._baselines[id_]
        if baseline.kind == "background" and not any(item.statements[0] == id_ for item in items):
            return []
        if not items:
            return [] if waived and not self._is_sure(id_) else ["it asks for something, and no item holds it"]
        if baseline.kind == "background":
            return []
        # A user story's reason is kept as the rationale, so only what is asked for must be in the items.
        source = " ".join(item.text for item in baseline.items) if baseline.items[0].rationale else passage.text
        if passage.role == "answer":
            source = passage.statement.text
        kinds = {item.kind for item in items}
        texts = [text for item in items for text in (item.text, item.rationale)]
        return omissions(texts, source, every_action="functional" in kinds, excluded="non_goal" in kinds)
