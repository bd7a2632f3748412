"""A small model's design: one requirement at a time, and then one component at a time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import dspy

from specbound.metrics.text.words import content_stems, stem
from specbound.program.job import current_job
from specbound.program.writing.asking import Round
from specbound.program.writing.draft import BLUEPRINT, Key
from specbound.program.writing.outline import Outline
from specbound.program.writing.placing import relevant
from specbound.program.writing.templates import design_words, taught
from specbound.signatures.prompts.writing import DetailComponent, MeetRequirement, ReviewComponent

DESIGNED_ROLES = {"lead", "diagram", "components", "flows", "interfaces", "failures", "security", "tradeoffs"}
_MOST_COMPONENTS = 5
_COMPONENTS_REVIEWED = 2
# Below this likeness to every earlier requirement, a quality or a limit concerns the whole system.
_SAME_CONCERN = 0.3
_NOT_A_FUNCTION = re.compile(r"NFR|constraints|dependencies")
_NO_FIGURES = {"pattern": r"^[A-Za-z][A-Za-z ,'/-]+$"}


@dataclass(frozen=True)
class Duty:
    """How a component meets the evidence of this number, or a wish that has none."""

    component: str
    how: str
    wanted: str
    number: int | None


class Designer(dspy.Module):
    def __init__(self) -> None:
        super().__init__()
        self.meet = taught(MeetRequirement, "meet_requirement")
        self.detail = taught(DetailComponent, "detail_component")
        self.review = taught(ReviewComponent, "review_component")

    def forward(self, turn: Round, outline: Outline, wishes: list[str], notes: dict[str, str]) -> None:
        brief = turn.brief
        if BLUEPRINT in turn.parts:
            return
        numbers = brief.requirements or sorted(relevant(brief))
        for place, wish in enumerate(wishes, 1):
            turn.part(("duty", -place), partial(self._duty, turn, ("duty", -place), wish, None))
        for number in numbers:
            turn.part(("duty", number), partial(self._duty, turn, ("duty", number), brief.passages[number], number))
        components = by_component(turn.parts.values())
        if outline.first("diagram", "flows", "interfaces", "failures"):
            for name, duties in components.items():
                turn.part(("detail", name), partial(self._detail, turn, name, duties))
        if outline.first("security", "tradeoffs"):
            for name in sorted(components, key=lambda name: -len(components[name]))[:_COMPONENTS_REVIEWED]:
                turn.part(("review", name), partial(self._review, turn, name, components[name]))

    def _duty(self, turn: Round, key: Key, wanted: str, number: int | None) -> Duty:
        words = design_words()
        owner = _owner(turn, wanted, number)
        name = {"pattern": f"^([A-Z][a-z]+ ){{1,2}}({'|'.join(words['component_kinds'])})$"}
        # A second try may restate the requirement, which is better than to leave it out.
        how = {} if turn.faults_in(key) else {"pattern": f"^({'|'.join(words['duty_verbs'])}) .+$"}
        tokens = 50 + len(wanted) // 2
        reply = self.meet(
            requirement=wanted, **turn.options(key, tokens, component={"enum": [owner]} if owner else name, how=how)
        )
        known = by_component(turn.parts.values())
        same = next((other for other in known if _subject(other) == _subject(reply.component)), None)
        return Duty(owner or same or reply.component.strip(), reply.how, wanted, number)

    def _detail(self, turn: Round, name: str, duties: list[Duty]) -> dict[str, Any]:
        words = design_words()
        limits = dict.fromkeys(("input", "table", "output", "failure"), _NO_FIGURES) | {
            "caller": {"pattern": "^[A-Z][a-z]+( [A-Za-z]+)?$"},
            "call": {"pattern": "^[a-z]+([A-Z][a-z]+){1,3}$"},
            "recovery": {"pattern": f"^({'|'.join(words['recovery_verbs'])}) [A-Za-z ,'/-]+$"},
        }
        detail = dict(self.detail(component=_told(name, duties[:1]), **turn.options(("detail", name), 130, **limits)))
        mentioned = content_stems(" ".join([turn.brief.request, *turn.brief.passages.values()]))
        if detail["caller"] != words["timer"] and not content_stems(detail["caller"]) <= mentioned:
            detail["caller"] = words["user"]
        return detail

    def _review(self, turn: Round, name: str, duties: list[Duty]) -> dict[str, Any]:
        limits = dict.fromkeys(ReviewComponent.output_fields, _NO_FIGURES)
        return dict(self.review(component=_told(name, duties[:2]), **turn.options(("review", name), 130, **limits)))


def by_component(parts: Iterable[Any]) -> dict[str, list[Duty]]:
    grouped: dict[str, list[Duty]] = {}
    for duty in sorted((part for part in parts if isinstance(part, Duty)), key=lambda duty: duty.number or 0):
        grouped.setdefault(duty.component, []).append(duty)
    return grouped


def _told(name: str, duties: list[Duty]) -> str:
    return f"{name}: {' '.join(duty.how for duty in duties)}"


def _subject(name: str) -> str:
    """The word before the kind: "Tool Catalogue Service" and "Catalogue API" are one component."""
    return stem((name.split()[-2:] or [""])[0])


def _owner(turn: Round, wanted: str, number: int | None) -> str | None:
    """The component with the most similar duty, when this requirement should not get one of its own."""
    duties = [duty for owned in by_component(turn.parts.values()).values() for duty in owned]
    is_full = len({duty.component for duty in duties}) >= _MOST_COMPONENTS
    ref = turn.brief.evidence[number - 1].ref if number else None
    if not duties or not (is_full or _NOT_A_FUNCTION.match(ref or "")):
        return None
    if encoder := current_job().encoder:
        vector, *others = encoder.encode([wanted, *(f"{duty.component}: {duty.wanted}" for duty in duties)])
        likeness = [float(vector @ other) for other in others]
    else:
        likeness = [len(content_stems(wanted) & content_stems(duty.wanted)) for duty in duties]
    best = max(range(len(duties)), key=likeness.__getitem__)
    return duties[best].component if is_full or likeness[best] >= _SAME_CONCERN else None
