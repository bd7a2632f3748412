"""Checks a model's items for what is exact: their sources, figures and names, and that no statement is passed over."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.comparison import new_figures, new_names, overlap
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.words import content_stems
from specbound.program.reading.findings import shortened, warning
from specbound.program.reading.passages import Passage
from specbound.program.reading.structure import prefix_meaning
from specbound.signatures.items import Item
from specbound.signatures.prompts.requirements import ProposedItem
from specbound.signatures.report import Finding, Report

_CONFIDENCE = 0.9
_REVERSED = 0.95
# Past this, an item and its source differ in a word or two, which is where the entailment model is reliable.
_SAME_WORDS = 0.6
_PASSED_OVER = "it is in no item, and is not listed as background"


@dataclass
class Verified:
    """`faults` and `doubts` are by statement. A doubt is put to the model once more, and its second word stands.

    `proposals` holds what was proposed for each statement, and `unsourced` what rests on none.
    """

    items: list[Item] = field(default_factory=list)
    faults: dict[str, list[str]] = field(default_factory=dict)
    doubts: dict[str, list[str]] = field(default_factory=dict)
    proposals: dict[str, list[ProposedItem]] = field(default_factory=dict)
    unsourced: list[ProposedItem] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def report(self) -> Report:
        hint = "Keep to the cited statements, or cite the one that says it. An item that is right may be given again."
        found = [(id_, why) for id_, whys in (self.doubts | self.faults).items() for why in whys]
        return Report(
            findings=[
                Finding(code="unfaithful", message=f"{id_}: {why}", hint=hint, requirement=id_) for id_, why in found
            ]
        )


class Verifier:
    """`shown` is all that the model saw, and `context` what the caller added."""

    def __init__(self, shown: Sequence[Passage], context: str) -> None:
        self._passages = {one.id: one for one in shown}
        self._whole = " ".join([context, *(f"{one.text} {one.speaker} {one.statement.label or ''}" for one in shown)])

    def verify(self, proposals: Sequence[ProposedItem], ids: Collection[str], set_aside: Collection[str]) -> Verified:
        """What a reply makes of the statements `ids`. Those `set_aside` it has listed as background or withdrawn."""
        verified, made = Verified(), defaultdict(list)
        for proposal in proposals:
            cited = [one for id_ in dict.fromkeys(proposal.statements) if (one := self._passages.get(id_.strip()))]
            if own := [one for one in cited if one.id in ids and not one.withdrawn]:
                main = max(own, key=lambda one: (one.is_one_item, one.role != "heading", _shared(proposal, one)))
                made[main.id].append((proposal, self._item(proposal, main, cited)))
            elif not cited:
                verified.unsourced.append(proposal)
        for id_, pairs in made.items():
            verified.proposals[id_] = [proposal for proposal, _ in pairs]
            self._sort(verified, id_, pairs)
        used = {id_ for pairs in made.values() for _, item in pairs for id_ in item.statements}
        for passage in map(self._passages.__getitem__, ids):
            if passage.is_readable and passage.id not in used and passage.id not in set_aside:
                verified.faults[passage.id] = [_PASSED_OVER]
        texts = " ".join(f"{one.text} {one.rationale} {one.criterion}" for one in proposals)
        for id_, pairs in made.items():
            if doubts := list(self._doubts(self._passages[id_], [item for _, item in pairs], texts)):
                verified.doubts[id_] = doubts
        return verified

    def _sort(self, verified: Verified, id_: str, pairs: list[tuple[ProposedItem, Item]]) -> None:
        """A faulty item is a mere addition if sound ones hold all that it takes from the statement."""
        passage, flaws = self._passages[id_], [self._flaw(item) for _, item in pairs]
        sound = " ".join(item.text for (_, item), flaw in zip(pairs, flaws, strict=True) if not flaw)
        is_held = bool(sound) and not new_figures(passage.text, sound)
        missing = content_stems(passage.text) - content_stems(sound)
        for (proposal, item), flaw in zip(pairs, flaws, strict=True):
            if not flaw:
                item.criteria = item.criteria or self._criterion(proposal, item, verified.findings)
                verified.items.append(item)
            elif is_held and missing.isdisjoint(content_stems(item.text)):
                verified.unsourced.append(proposal)
            else:
                verified.faults.setdefault(id_, []).append(f"in {item.text!r}, {flaw}")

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

    def _source(self, item: Item) -> str:
        cited = [self._passages[id_] for id_ in item.statements if id_ in self._passages]
        return " ".join(f"{said.text} {said.statement.heading}" for one in cited for said in (one, *one.under))

    def _flaw(self, item: Item) -> str:
        source = self._source(item)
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

    def _doubts(self, passage: Passage, items: list[Item], every_text: str) -> Iterator[str]:
        limits = [one for one in read_quantities(passage.text) if one.comparator != "=" and not one.in_words]
        if all(item.kind != "non_goal" for item in items):
            for limit in limits:
                if new_figures(limit.text, every_text):
                    yield f"the limit {limit.text!r} is in no item"
        for item in items:
            if item.kind != "non_goal" and _seems_reversed(item, passage, limits):
                yield f"{item.text!r} seems to reverse it"

    def _criterion(self, proposal: ProposedItem, item: Item, findings: list[Finding]) -> list[str]:
        """A test may set up its case with figures of its own. It may expect a measure only if the author gave it."""
        if item.kind == "non_goal" or not (criterion := " ".join(proposal.criterion.split())):
            return []
        if not (invented := invented_result(criterion, self._whole)):
            return [criterion]
        main = self._passages[item.statements[0]].statement
        cause = f"the figure {invented!r} is not the author's"
        message = f'A criterion for {main.id} was left out, as {cause}: "{shortened(criterion, 400)}"'
        findings.append(warning("criterion-refused", message, "Add it by hand if it is right.", main))
        return []


def invented_result(criterion: str, source: str) -> str:
    """A measure that a criterion expects, and that is neither in its source nor in the case that it sets up."""
    case, *result = re.split(r"(?i)\bthen\b", criterion, maxsplit=1)
    expected, known = (result[0], f"{case} {source}") if result else (case, source)
    measures = (one.text for one in read_quantities(expected) if one.kind != "count" or one.comparator != "=")
    return next((text for text in measures if new_figures(text, known)), "")


def is_declared(passage: Passage) -> bool:
    """Whether the author's own id, such as FR-3, says that it is a requirement. That outranks a model."""
    return passage.is_one_item and bool(prefix_meaning(passage.statement.label or ""))


def _shared(proposal: ProposedItem, passage: Passage) -> int:
    return len(content_stems(proposal.text) & content_stems(passage.text))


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
