"""The sections of a design that code lays out from its components and flows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from specbound.metrics.checking import check
from specbound.metrics.fidelity import new_names
from specbound.program.writing.brief import Brief
from specbound.program.writing.design_steps import Duty, by_component
from specbound.program.writing.draft import BLUEPRINT, Key, Line
from specbound.program.writing.markdown import inline, quoted, sentence, table
from specbound.program.writing.outline import Heading
from specbound.program.writing.templates import design_words

_UNSAFE_IN_A_LABEL = re.compile(r"[^\w ,.'/&()+-]+")


@dataclass(frozen=True)
class Blueprint:
    """A strong model gives its components in one part. A small model's come from its duties and details."""

    brief: Brief
    parts: Mapping[Key, Any]

    def lines(self, heading: Heading) -> list[Line]:
        role = heading.role.name
        if role == "components":
            return self._components(heading.level + 1)
        if role == "lead":
            return self._overview()
        if role == "flows":
            return [
                Line(f"{place}. {self._step(name)}", ("detail", name)) for place, name in enumerate(self._details, 1)
            ]
        if role == "interfaces":
            columns = {"call": "Proposed operation", "caller": "Called by", "input": "Input", "output": "Result"}
            return self._table("detail", columns)
        if role == "failures":
            return self._table("detail", {"failure": "Failure", "recovery": "Proposed handling"})
        if role == "security":
            return self._table("review", {"threat": "Threat", "control": "Proposed control"})
        if role == "tradeoffs":
            return self._table("review", {"choice": "Proposed choice", "gain": "Gain", "cost": "Cost"})
        return []

    def diagram(self) -> list[Line]:
        flows = list(dict.fromkeys(self._flows()))
        names = dict.fromkeys(map(_label, [*self._names, *(end for flow in flows for end in flow[:2])]))
        node = {name: f"n{place}" for place, name in enumerate(names, 1)}
        arrows = [f'  {node[_label(source)]} -->|"{_label(data)}"| {node[_label(to)]}' for source, to, data in flows]
        nodes = [f'  {short}["{name}"]' for name, short in node.items()]
        text = "\n".join(["```mermaid", "flowchart LR", *nodes, *arrows, "```"])
        return [Line(text, BLUEPRINT, by_code=True)] if self._names else []

    @cached_property
    def _duties(self) -> dict[str, list[Duty]]:
        return {} if BLUEPRINT in self.parts else by_component(self.parts.values())

    @cached_property
    def _details(self) -> dict[str, Any]:
        return {name: self.parts["detail", name] for name in self._duties if ("detail", name) in self.parts}

    @cached_property
    def _names(self) -> list[str]:
        return [one.name for one in self.parts[BLUEPRINT][0]] if BLUEPRINT in self.parts else list(self._duties)

    @cached_property
    def _store(self) -> str | None:
        """None where the requirements rule out keeping data."""
        name: str = design_words()["store"]
        claim = f"The service stores its records in the {name.lower()}."
        ruled_out = check(claim, self.brief.contract, select=["non-goal-violated", "decision-violated"]).errors
        return None if ruled_out else name

    def _components(self, level: int) -> list[Line]:
        listed: dict[str, list[Line]] = {}
        for name, duties in self._duties.items():
            keys: dict[int, Key] = {id(part): key for key, part in self.parts.items()}
            listed[name] = [Line(f"- {sentence(one.how, filter(None, [one.number]))}", keys[id(one)]) for one in duties]
        for component in self.parts[BLUEPRINT][0] if BLUEPRINT in self.parts else []:
            duties = [" ".join(duty.split()) for duty in component.responsibilities if duty.strip()]
            listed.setdefault(component.name, []).extend(Line(f"- {duty}", BLUEPRINT) for duty in duties)
        lines = []
        for name, own in listed.items():
            if own and name.strip():
                lines += [Line(""), Line(f"{'#' * level} {inline(name)}\n", own[0].key), *own]
        return lines[1:]

    def _overview(self) -> list[Line]:
        if not self._names:
            return []
        requirements = self.brief.finalized and self.brief.finalized.requirements
        opening = requirements.summary if requirements else f"This design answers the request “{self.brief.request}”"
        parts = _and([f"the {name}" for name in self._names])
        text = f"{opening}{'' if requirements else '.'} The work is divided among {parts}."
        return [Line(quoted(text, self.brief.contract), by_code=True)]

    def _outside(self, name: str) -> list[str]:
        """The outside systems that the component's dependencies name."""
        evidence = self.brief.evidence
        needed = [
            duty.wanted
            for duty in self._duties[name]
            if duty.number and (evidence[duty.number - 1].ref or "").startswith("dependencies")
        ]
        return [" ".join(names) for text in needed if (names := new_names(text, "")[:2])]

    def _flows(self) -> Iterator[tuple[str, str, str]]:
        if BLUEPRINT in self.parts:
            yield from ((flow.source, flow.target, flow.data) for flow in self.parts[BLUEPRINT][1])
        for name, detail in self._details.items():
            yield detail["caller"], name, detail["input"]
            if self._store:
                yield name, self._store, detail["table"]
            yield from ((name, system, detail["output"]) for system in self._outside(name))

    def _step(self, name: str) -> str:
        said = {field: inline(words) for field, words in self._details[name].items()}
        if said["caller"] == design_words()["timer"]:
            start, verb = f"On a timer, the {inline(name)} takes the {said['input']},", "sends"
        else:
            start, verb = (
                f"The {said['caller'].lower()} sends the {said['input']} to the {inline(name)}, which",
                "returns",
            )
        kept = f"works on the {said['table']}" + (f" in the {self._store.lower()}" if self._store else "")
        through = f", using {inline(_and(systems))}" if (systems := self._outside(name)) else ""
        return f"{start} {kept} and {verb} the {said['output']}{through}."

    def _table(self, kind: str, columns: dict[str, str]) -> list[Line]:
        said = {name: self.parts[kind, name] for name in self._duties if (kind, name) in self.parts}
        rows = [
            ((kind, name), [inline(name), *(inline(one[field]) for field in columns)]) for name, one in said.items()
        ]
        return table(["Component", *columns.values()], rows)


def _label(text: str) -> str:
    return " ".join(_UNSAFE_IN_A_LABEL.sub(" ", text).split()) or "unnamed"


def _and(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
