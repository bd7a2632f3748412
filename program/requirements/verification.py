"""Checks a model's items for what is exact: their sources, figures and names, and that no statement is passed over."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.comparison import new_figures, new_names, overlap
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.words import content_stems
from specbound.program.reading.passages import Passage, shortened
from specbound.program.reading.structure import prefix_meaning
from specbound.signatures.items import Item
from specbound.signatures.prompts.requirements import ProposedItem
from specbound.signatures.report import Finding, Report

_CONFIDENCE = 0.9
_REVERSED = 0.95
# Past this, an item and its source differ in a word or two, which is where the entailment model is reliable.
_SAME_WORDS = 0.6


@dataclass
class Reading:
    """What a model made of one statement. A doubt is put to it once more, and its second word stands."""

    proposals: list[ProposedItem] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def report_on(readings: dict[str, Reading]) -> Report:
    hint = "Keep to the cited statements, or cite the one that says it. An item that is right may be given again."
    found = [(id_, why) for id_, one in readings.items() for why in one.faults or one.doubts]
    return Report(
        findings=[Finding(code="unfaithful", message=f"{id_}: {why}", hint=hint, requirement=id_) for id_, why in found]
    )


class Verifier:
    """`shown` is all that the model saw, and `context` what the caller added. What rests on neither is `unsourced`."""

    def __init__(self, shown: Sequence[Passage], context: str) -> None:
        self.unsourced: list[ProposedItem] = []
        self._passages = {one.id: one for one in shown}
        self._whole = " ".join([context, *(f"{one.text} {one.speaker} {one.label or ''}" for one in shown)])

    def verify(
        self, proposals: Sequence[ProposedItem], ids: Collection[str], set_aside: Collection[str]
    ) -> dict[str, Reading]:
        """What a reply makes of the statements `ids`. Those `set_aside` it has listed as background or withdrawn."""
        readings = {id_: Reading() for id_ in ids}
        for proposal in proposals:
            cited = [one for id_ in dict.fromkeys(proposal.statements) if (one := self._passages.get(id_.strip()))]
            if own := [one for one in cited if one.id in ids and not one.withdrawn]:
                main = max(own, key=lambda one: (one.is_one_item, one.role != "heading", _shared(proposal, one)))
                readings[main.id].proposals.append(proposal)
                readings[main.id].items.append(self._item(proposal, main, cited))
            elif not cited:
                self.unsourced.append(proposal)
        used = {id_ for one in readings.values() for item in one.items for id_ in item.statements}
        texts = " ".join(f"{one.text} {one.rationale} {one.criterion}" for one in proposals)
        for id_, reading in readings.items():
            if reading.items:
                reading.doubts = list(_doubts(self._passages[id_], reading.items, texts))
                self._sift(self._passages[id_], reading)
            elif self._passages[id_].is_readable and id_ not in used and id_ not in set_aside:
                reading.faults.append("it is in no item, and is not listed as background")
        return readings

    def _sift(self, passage: Passage, reading: Reading) -> None:
        """Keep the sound items. A faulty one is a mere addition if they hold all that it takes from the statement."""
        checked = [(*pair, self._flaw(pair[1])) for pair in zip(reading.proposals, reading.items, strict=True)]
        reading.items = [item for _, item, flaw in checked if not flaw]
        sound = " ".join(item.text for item in reading.items)
        is_held = bool(sound) and not new_figures(passage.text, sound)
        missing = content_stems(passage.text) - content_stems(sound)
        for proposal, item, flaw in checked:
            if not flaw:
                if not item.criteria and item.kind != "non_goal":
                    item.criteria = self._criterion(proposal, passage, reading.findings)
            elif is_held and missing.isdisjoint(content_stems(item.text)):
                self.unsourced.append(proposal)
            else:
                reading.faults.append(f"in {item.text!r}, {flaw}")

    def _item(self, proposal: ProposedItem, main: Passage, cited: list[Passage]) -> Item:
        tests = [one for id_ in proposal.tested_by if (one := self._passages.get(id_)) and one is not main]
        sources = [*main.sources, *(one.id for one in [*cited, *tests] if not (one.withdrawn or one.criterion_of))]
        item = Item(
            kind=proposal.kind,
            text=" ".join(proposal.text.split()),
            statements=list(dict.fromkeys(sources)),
            priority=proposal.priority or "medium",
            rationale=" ".join(proposal.rationale.split()),
            criteria=[one.text for one in tests if not (one.withdrawn or one.criterion_of)],
            confidence=_CONFIDENCE,
        )
        if main.rationale or new_figures(item.rationale, self._whole):
            item.rationale = main.rationale
        if main.is_one_item:
            # The author's own requirement stays one item, in their words.
            item.text, item.kind = main.text, main.kind or item.kind
        return item

    def _flaw(self, item: Item) -> str:
        cited = [self._passages[id_] for id_ in item.statements if id_ in self._passages]
        source = " ".join(f"{said.text} {said.heading}" for one in cited for said in (one, *one.under))
        if figures := new_figures(item.text, source):
            in_words = {one.text for one in read_quantities(item.text) if one.in_words and one.kind == "count"}
            if changed := [figure for figure in figures if figure not in in_words]:
                return f"the figure {changed[0]!r} is not in the source"
        if not is_readable(source):
            return ""
        if names := new_names(item.text, self._whole):
            return f"the name {names[0]!r} is not in the source"
        stems = content_stems(item.text)
        return "it has no word of the statements that it cites" if stems and not stems & content_stems(source) else ""

    def _criterion(self, proposal: ProposedItem, main: Passage, findings: list[Finding]) -> list[str]:
        """A test may set up its case with figures of its own. It may expect a measure only if the author gave it."""
        if not (criterion := " ".join(proposal.criterion.split())):
            return []
        if not (invented := invented_result(criterion, self._whole)):
            return [criterion]
        cause = f"the figure {invented!r} is not the author's"
        message = f'A criterion for {main.id} was left out, as {cause}: "{shortened(criterion, 400)}"'
        findings.append(main.finding("criterion-refused", message, "Add it by hand if it is right."))
        return []


def invented_result(criterion: str, source: str) -> str:
    """A measure that a criterion expects, and that is neither in its source nor in the case that it sets up."""
    case, *result = re.split(r"(?i)\bthen\b", criterion, maxsplit=1)
    expected, known = (result[0], f"{case} {source}") if result else (case, source)
    measures = (one.text for one in read_quantities(expected) if one.kind != "count" or one.comparator != "=")
    return next((text for text in measures if new_figures(text, known)), "")


def is_declared(passage: Passage) -> bool:
    """Whether the author's own id, such as FR-3, says that it is a requirement. That outranks a model."""
    return passage.is_one_item and bool(prefix_meaning(passage.label))


def _shared(proposal: ProposedItem, passage: Passage) -> int:
    return len(content_stems(proposal.text) & content_stems(passage.text))


def _doubts(passage: Passage, items: list[Item], every_text: str) -> Iterator[str]:
    limits = [one for one in read_quantities(passage.text) if one.comparator != "=" and not one.in_words]
    if all(item.kind != "non_goal" for item in items):
        yield from (f"the limit {one.text!r} is in no item" for one in limits if new_figures(one.text, every_text))
    for item in items:
        if item.kind != "non_goal" and _seems_reversed(item, passage, limits):
            yield f"{item.text!r} seems to reverse it"


def _seems_reversed(item: Item, passage: Passage, limits: list[Figure]) -> bool:
    if item.text == passage.text or not is_readable(passage.text):
        return False
    if overlap(content_stems(item.text), content_stems(passage.text)) < _SAME_WORDS:
        return False
    turned = {(one.number, "<" if ">" in one.comparator else ">") for one in limits}
    if any((one.number, one.comparator[0]) in turned for one in read_quantities(item.text)):
        return True
    both_ways = (passage.text, item.text), (item.text, passage.text)
    return all(relate([pair])[0].contradicts > _REVERSED for pair in both_ways)
