"""A small model's design: one requirement at a time, and then one component at a time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import dspy

from specbound.metrics.fidelity import moved_limits, new_figures, new_names
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.support import SUPPORTED, support
from specbound.metrics.text.words import content_stems, find_term, stem
from specbound.program.requirements.baseline import only_names_product
from specbound.program.runtime.job import current_job
from specbound.program.writing.asking import REST_OF_A_SENTENCE, Round, literally
from specbound.program.writing.callers import bars_the_actor, callers_of
from specbound.program.writing.draft import BLUEPRINT, Key
from specbound.program.writing.outline import Outline
from specbound.program.writing.placing import relevant
from specbound.program.writing.templates import design_words, taught
from specbound.signatures.prompts.writing import DetailComponent, MeetRequirement

DESIGNED_ROLES = {"lead", "diagram", "components", "flows", "interfaces", "failures", "security", "tradeoffs"}
_MOST_COMPONENTS = 5
# Below this likeness to every earlier requirement, a quality or a limit concerns the whole system.
_SAME_CONCERN = 0.35
# A constraint binds every component, unless it is plainly about one.
_SAME_RULE = 0.65
_LIKENESS_OF_A_SHARED_WORD = 0.15
_A_LIMIT = re.compile(r"constraints|dependencies")
_VERBS_FOR = {"constraints": "limit_verbs", "dependencies": "dependency_verbs"}
_NEXT_ACTION = re.compile(r", (?:and then|and also|and|then) (?=[a-z]+s )")
_WORDS = "[a-z][A-Za-z ,'/-]+"


@dataclass(frozen=True)
class Duty:
    """How a component meets a requirement. `number` and `ref` are those of its evidence, if it has any."""

    key: Key
    component: str
    how: str
    wanted: str
    number: int | None
    ref: str


class Designer(dspy.Module):
    def __init__(self) -> None:
        super().__init__()
        self.meet = taught(MeetRequirement, "meet_requirement")
        self.detail = taught(DetailComponent, "detail_component")

    def forward(self, turn: Round, outline: Outline, wishes: list[str]) -> None:
        brief = turn.brief
        if BLUEPRINT in turn.parts:
            return
        for place, wish in enumerate(wishes, 1):
            turn.part(("duty", -place), partial(self._duty, turn, ("duty", -place), wish, None))
        for number in brief.requirements or sorted(relevant(brief)):
            turn.part(("duty", number), partial(self._duty, turn, ("duty", number), brief.passages[number], number))
        if outline.first("diagram", "flows", "interfaces", "failures", "security"):
            for name, duties in by_component(turn.parts.values()).items():
                if name != design_words()["platform"]:
                    turn.part(("detail", name), partial(self._detail, turn, name, duties[0]))

    def _duty(self, turn: Round, key: Key, wanted: str, number: int | None) -> Duty:
        words = design_words()
        ref = (turn.brief.evidence[number - 1].ref if number else None) or ""
        owner = _owner(turn, wanted, ref)
        name = {"enum": [owner]} if owner else _matching(f"([A-Z][a-z]+ ){{1,2}}{_any(words['component_kinds'])}")
        verbs = words[_VERBS_FOR.get(ref.partition("[")[0], "duty_verbs")]
        opening = {} if turn.faults_in(key) else _matching(f"{_any(verbs)} {REST_OF_A_SENTENCE}")
        restated = _restating(wanted, words["quality_verbs"] if ref.startswith("NFR") else verbs)
        if any(fault.finding.code == "requirement-uncovered" for fault in turn.faults_in(key)):
            # Told what it left out, the model leaves it out again. So it starts from the author's words.
            opening = restated

        def ask(component: dict[str, Any], how: dict[str, Any]) -> Any:
            return self.meet(
                requirement=wanted, **turn.options(key, 50 + len(wanted) // 2, component=component, how=how)
            )

        reply = ask(name, opening)
        if not turn.faults_in(key) and not _bears_out(reply.how, wanted, reply.component):
            # Free to open as it likes, the model stays close to the author's words, which beats inventing.
            reply = ask({"enum": [reply.component]}, {})
            if support(reply.how, wanted) < SUPPORTED:
                reply = ask({"enum": [reply.component]}, restated)
        known = by_component(turn.parts.values())
        same = next((other for other in known if _subject(other) == _subject(reply.component)), None)
        return Duty(
            key, owner or same or reply.component.strip(), _without_extras(reply.how, wanted), wanted, number, ref
        )

    def _detail(self, turn: Round, name: str, duty: Duty) -> dict[str, Any]:
        words = design_words()
        # Left free, the model gives every component the recovery of its first demo.
        earlier = tuple(part["recovery"] for key, part in turn.parts.items() if key[0] == "detail")
        unused = [verb for verb in words["recovery_verbs"] if not any(said.startswith(verb) for said in earlier)]
        limits = dict.fromkeys(("input", "table", "output"), _matching(_WORDS)) | {
            "caller": {"enum": callers_of(duty.wanted)},
            "call": _matching("[a-z]+([A-Z][a-z]+){1,3}"),
            "failure": _matching(f"[A-Z] ?{_WORDS}"),
            "recovery": _matching(f"{_any(unused)} {_WORDS}"),
        }
        # Shown a figure, the model spells it out again wherever it was at fault.
        wanted = _without_figures(duty.wanted) if turn.faults_in(("detail", name)) else duty.wanted
        said = dict(self.detail(component=f"{name}: {wanted}", **turn.options(("detail", name), 130, **limits)))
        is_a_demos = any(said["output"] == demo.get("output") for demo in self.detail.demos)
        if is_a_demos and not content_stems(said["output"]) & content_stems(wanted):
            said["output"] = words["plain_result"]
        return said


def by_component(parts: Iterable[Any]) -> dict[str, list[Duty]]:
    """In the order of the requirements, with what concerns the whole system last."""
    duties = (part for part in parts if isinstance(part, Duty))
    grouped: dict[str, list[Duty]] = {}
    for duty in sorted(duties, key=lambda duty: (duty.component == design_words()["platform"], duty.number or 0)):
        grouped.setdefault(duty.component, []).append(duty)
    return grouped


def _any(words: list[str]) -> str:
    return f"({'|'.join(words)})"


def _matching(pattern: str) -> dict[str, Any]:
    return {"pattern": f"^{pattern}$"}


def _restating(wanted: str, verbs: list[str]) -> dict[str, Any]:
    own = literally(" ".join(wanted.split()).rstrip(".!?;:"))
    return _matching(f"{own}, so this component {_any(verbs).lower()} {REST_OF_A_SENTENCE}")


def _bears_out(how: str, wanted: str, component: str) -> bool:
    changed = new_names(how, f"{wanted} {component} API ID") or new_figures(how, wanted) or new_figures(wanted, how)
    is_twisted = changed or moved_limits(how, wanted) or bars_the_actor(how, wanted)
    return support(how, wanted) >= SUPPORTED and not is_twisted


def _without_extras(how: str, wanted: str) -> str:
    """Once the requirement is met, the model likes to add a feature that nobody asked for."""
    for join in _NEXT_ACTION.finditer(how):
        first = how[: join.start()]
        adds = content_stems(how) & content_stems(wanted) - content_stems(first)
        if not adds and _bears_out(first, wanted, how):
            return first
    return how


def _without_figures(text: str) -> str:
    for figure in sorted(read_quantities(text), key=lambda figure: -figure.start):
        text = f"{text[: figure.start]}the set amount{text[figure.end :]}"
    return text


def _subject(name: str) -> str:
    """The word before the kind: "Tool Catalogue Service" and "Catalogue API" are one component."""
    return stem((name.split()[-2:] or [""])[0])


def _owner(turn: Round, wanted: str, ref: str) -> str | None:
    """The component with the most similar duty, when this requirement should not get one of its own."""
    platform: str = design_words()["platform"]
    duties = [duty for name, own in by_component(turn.parts.values()).items() if name != platform for duty in own]
    is_the_aim = ref == "FR-1" and any(find_term(wanted, aim) for aim in design_words()["aims"])
    if (is_the_aim or only_names_product(wanted)) and len(turn.brief.requirements) > 1:
        return platform  # "We need an expenses tool" is met by the whole, not by a part of it.
    is_function = not (_A_LIMIT.match(ref) or ref.startswith("NFR"))
    if not duties or (is_function and len({duty.component for duty in duties}) < _MOST_COMPONENTS):
        return None
    told = [f"{duty.component}: {duty.wanted}" for duty in duties]
    likeness = [_LIKENESS_OF_A_SHARED_WORD * len(content_stems(wanted) & content_stems(other)) for other in told]
    if encoder := current_job().encoder:
        vector, *others = encoder.encode([wanted, *told])
        likeness = [shared + float(vector @ other) for shared, other in zip(likeness, others, strict=True)]
    enough = _SAME_RULE if ref.startswith("constraints") else _SAME_CONCERN
    best = max(range(len(duties)), key=likeness.__getitem__)
    return duties[best].component if is_function or likeness[best] >= enough else platform
