"""Checks a model's items against the statements, and keeps what they bear out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from specbound.metrics.fidelity import additions, keeps_one_part, omissions, unasked_for
from specbound.metrics.text.novelty import key_stems, new_figures, new_names
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import WORD, content_stems, is_negated
from specbound.program.reading.findings import shortened, warning
from specbound.program.reading.passages import Passage
from specbound.program.requirements.filing import Filed
from specbound.program.requirements.rule_items import settled_kind
from specbound.signatures.prompts.requirements import ProposedItem
from specbound.signatures.report import Finding, Report
from specbound.signatures.requirements import Item

NEAR = 3  # Statements on each side that may lend an item its nouns.
_MODEL_CONFIDENCE = 0.8
_SURE = 0.9
_DEMAND = re.compile(r"(?i)(?<!\bwe )(?<!\bi )(?<!\byou )\b(?:must|shall|should|can|cannot|(?:has|have|needs?) to)\b")


@dataclass
class Verified:
    """`items` are borne out. `faults` says, by statement, why its items are not; `unsourced` items have no source.

    `partial` items are true to one part of a statement whose other parts no item holds.
    """

    items: list[Item] = field(default_factory=list)
    faults: dict[str, list[str]] = field(default_factory=dict)
    refused: list[ProposedItem] = field(default_factory=list)
    unsourced: list[ProposedItem] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    partial: list[Item] = field(default_factory=list)

    def report(self) -> Report:
        faults = [(id_, fault) for id_, found in self.faults.items() for fault in found]
        return Report(findings=[Finding(code="unfaithful", message=fault, requirement=id_) for id_, fault in faults])


def _is_mostly_in(text: str, source: str) -> bool:
    """For an item of small words, such as "US only for now"."""
    words = set(WORD.findall(text.lower()))
    return 2 * len(words & set(WORD.findall(source.lower()))) > len(words)


class Verifier:
    """Judges replies about the passages that a model was shown. `by_rule` holds what rules made of each."""

    def __init__(self, shown: list[Passage], by_rule: Mapping[str, list[Item]]) -> None:
        self._passages = {passage.id: passage for passage in shown}
        self._by_rule = {passage.id: by_rule.get(passage.id, []) for passage in shown}
        self._stems = {passage.id: content_stems(passage.text) for passage in shown if passage.is_readable}
        self._lead_ins = {passage.lead_in.id for passage in shown if passage.lead_in}
        self._near = {
            passage.id: " ".join(near.text for near in shown[max(0, at - NEAR) : at + NEAR + 1] if near is not passage)
            for at, passage in enumerate(shown)
        }
        self._opening = " ".join(passage.text for passage in shown[:2])

    def verify(
        self, proposed: list[ProposedItem], wanted: Sequence[str], background: Sequence[str], withdrawn: Sequence[str]
    ) -> Verified:
        """Judge the items for the `wanted` statements. One statement's items stand or fall together."""
        verified = Verified()
        cited: dict[str, list[tuple[ProposedItem, Item]]] = {id_: [] for id_ in wanted}
        for proposal in proposed:
            sources = sorted(self._sources(proposal), key=withdrawn.__contains__)
            if not sources:
                verified.unsourced.append(proposal)
            elif not cited.keys().isdisjoint(sources):
                item = self._item(proposal, sources)
                for id_ in cited.keys() & sources:
                    cited[id_].append((proposal, item))
        # A reply that finds nothing at all to build is not believed about what is background.
        believed = set(background) if any(cited.values()) or len(wanted) < len(self._stems) else set()
        kept: dict[int, tuple[ProposedItem, Item]] = {}
        for id_, pairs in cited.items():
            flaws = self._flaws(id_, [item for _, item in pairs])
            sound = [pair for pair, flaw in zip(pairs, flaws, strict=True) if not flaw]
            flawed = [(proposal, flaw) for (proposal, _), flaw in zip(pairs, flaws, strict=True) if flaw]
            if id_ not in withdrawn and (lost := self._lost(id_, [item for _, item in sound], id_ in believed)):
                verified.faults[id_] = [f"in {proposal.text!r}, {flaw}" for proposal, flaw in flawed] or lost
                verified.refused += [proposal for proposal, _ in pairs if proposal not in verified.refused]
                verified.partial += [
                    item
                    for _, item in sound
                    if item.statements[0] == id_
                    and keeps_one_part(item.text, self._passages[id_].text, excluded=item.kind == "non_goal")
                ]
            else:
                verified.unsourced += [proposal for proposal, _ in flawed]
                kept |= {id(pair[1]): pair for pair in sound}
        verified.unsourced = [proposal for proposal in verified.unsourced if proposal not in verified.refused]
        for proposal, item in kept.values():
            if item.statements[0] not in verified.faults:
                criteria, findings = self._criteria(proposal, item)
                verified.items.append(item.model_copy(update={"criteria": criteria}))
                verified.findings += findings
        return verified

    def _sources(self, proposal: ProposedItem) -> list[str]:
        """The statements that an item rests on. A wrong id is put right from its words."""
        stems = key_stems(proposal.text) or content_stems(proposal.text)
        shared = {id_: len(stems & own) for id_, own in self._stems.items()}
        claimed = [id_ for id_ in dict.fromkeys(id_.strip() for id_ in proposal.statements) if id_ in shared]
        named = [id_ for id_ in claimed if shared[id_] or _is_mostly_in(proposal.text, self._passages[id_].text)]
        nearest = max(shared, key=lambda id_: (shared[id_], -len(self._stems[id_])))
        held = stems & {stem for id_ in named for stem in self._stems[id_] | content_stems(self._context(id_))}
        if len(held) < shared[nearest] >= 0.66 * len(stems):
            return [nearest]
        # "Agreed" and "No" share no word with what they settle.
        spoken = [id_ for id_ in claimed if named and id_ not in named and self._passages[id_].speaker]
        return sorted(named, key=lambda id_: (id_ in self._lead_ins, -shared[id_])) + spoken

    def _context(self, id_: str) -> str:
        return f"{self._passages[id_].statement.heading} {self._near[id_]} {self._opening}"

    def _source_text(self, item: Item) -> str:
        return " ".join(passage.text for id_, passage in self._passages.items() if id_ in item.statements)

    def _item(self, proposal: ProposedItem, sources: list[str]) -> Item:
        main, by_rule = self._passages[sources[0]], self._by_rule[sources[0]]
        item = Item(
            kind=settled_kind(main, Filed(proposal.kind, _MODEL_CONFIDENCE)),
            text=" ".join(proposal.text.split()),
            statements=list(dict.fromkeys([*sources, *main.sources])),
            confidence=max([_MODEL_CONFIDENCE, *(one.confidence for one in by_rule if one.kind == proposal.kind)]),
            rationale=" ".join(proposal.rationale.split()),
        )
        if not item.rationale or additions(item.rationale, f"{self._source_text(item)} {self._context(main.id)}"):
            item.rationale = by_rule[0].rationale if by_rule else main.rationale
        return item

    def _criteria(self, proposal: ProposedItem, item: Item) -> tuple[list[str], list[Finding]]:
        """A test may set up its case with figures of its own. The result that it expects may hold only the author's."""
        if not (criterion := " ".join(proposal.criterion.split())):
            return [], []
        case, *result = re.split(r"(?i)\bthen\b", criterion, maxsplit=1)
        main = self._passages[item.statements[0]]
        invented = new_figures(result[0], f"{case} {self._source_text(item)} {self._near[main.id]}") if result else []
        if main.foreign or (result and re.match(r"(?i)given\b.+\bwhen\b", case) and not invented):
            return [criterion], []
        cause = f"the figure {invented[0]!r} is not the author's" if invented else "it is no given, when and then"
        message = f'A criterion for {main.id} was left out, as {cause}: "{shortened(criterion, 400)}"'
        return [], [warning("criterion-refused", message, "Add it by hand if it is right.", main.statement)]

    def _flaws(self, id_: str, items: list[Item]) -> list[str]:
        """For each item, the first thing that it adds to its sources, or nothing."""
        own = [item.text for item in items if item.statements == self._passages[id_].sources]
        carried = {own[index] for index in unasked_for(own, self._passages[id_].text, self._context(id_))}
        flaws = []
        for item in items:
            main, source, is_excluded = item.statements[0], self._source_text(item), item.kind == "non_goal"
            if self._passages[main].speaker and item.statements[1:]:
                # What several turns settle is said by none of them, so only what is exact can be checked.
                foreign = [*new_figures(item.text, source), *new_names(item.text, f"{source} {self._context(main)}")]
                faults = [f"{words!r} is not in the source" for words in foreign]
            else:
                faults = additions(item.text, source, self._context(main), excluded=is_excluded)
            ruled = {one.kind for one in self._by_rule[main]} if self._is_sure(main) else set()
            if is_excluded and ruled and "non_goal" not in ruled and not is_negated(source):
                faults.append("the source does not leave this out")
            is_limit = (item.kind == "constraint" and is_negated(item.text)) or "only" in item.text.lower()
            if not is_excluded and ruled == {"non_goal"} and not is_limit:
                faults.append("the source leaves this out, so it is a non_goal")
            if item.text in carried:
                faults.append("the source does not ask for this")
            flaws.append(faults[0] if faults else "")
        return flaws

    def _is_sure(self, id_: str) -> bool:
        """Whether the rules' reading of a statement outweighs the model's. Rules cannot follow speech."""
        by_rule, passage = self._by_rule[id_], self._passages[id_]
        has_limit = any(quantity.comparator != "=" for quantity in passage.statement.quantities)
        is_demand = has_limit or bool(_DEMAND.search(passage.text))
        is_sure = any(one.confidence >= _SURE or (is_demand and one.kind != "non_goal") for one in by_rule)
        return passage.is_one_item or (is_sure and not passage.speaker)

    def _lost(self, id_: str, items: list[Item], is_background: bool) -> list[str]:
        passage, by_rule = self._passages[id_], self._by_rule[id_]
        if not by_rule:
            return []
        if not items:
            return [] if is_background and not self._is_sure(id_) else ["it asks for something, and no item holds it"]
        texts = [text for item in items for text in (item.text, item.rationale)]
        if passage.speaker:
            # A later turn may replace a figure, but none may just go.
            held = {figure.kind for text in texts for figure in read_quantities(text)}
            said = [one for one in read_quantities(passage.text) if one.kind != "count" or not one.in_words]
            return [f"the figure {one.text!r} is lost" for one in said if one.kind not in held]
        # A user story's reason is kept as the rationale, so only what is asked for must be in the items.
        source = " ".join(item.text for item in by_rule) if by_rule[0].rationale else passage.text
        source = passage.statement.text if passage.role == "answer" else source
        kinds = {item.kind for item in items}
        return omissions(texts, source, every_action="functional" in kinds, excluded="non_goal" in kinds)
