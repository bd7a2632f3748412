"""The sections of a design that code lays out from its components and flows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from specbound.metrics.fidelity import new_figures, new_names
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.support import SUPPORTED, support
from specbound.metrics.text.words import singular
from specbound.program.writing.brief import Brief
from specbound.program.writing.design_notes import ruled_rows
from specbound.program.writing.design_steps import Duty, by_component
from specbound.program.writing.draft import BLUEPRINT, Key, Line
from specbound.program.writing.markdown import and_list, inline, is_allowed, listed, quoted, sentence, table
from specbound.program.writing.outline import Heading
from specbound.program.writing.record_sections import with_sources
from specbound.program.writing.templates import design_words

_UNSAFE_IN_A_LABEL = re.compile(r"[^\w ,.'/&()+-]+")
_KEPT_AS = re.compile(r" (?:records?|data|table)$")
_WORD_JOIN = re.compile(r"(?<=[a-z]{2})[A-Z](?=[a-z])")
_MOST_KINDS_NAMED = 3
_ARTICLE = re.compile(r"^(?:the|an?) ")


@dataclass(frozen=True)
class Blueprint:
    """A strong model gives its components in one part. A small model's come from its duties and details."""

    brief: Brief
    parts: Mapping[Key, Any]

    def lines(self, heading: Heading) -> list[Line]:
        match heading.role.name:
            case "components":
                return self._components(heading.level + 1)
            case "lead":
                return self._overview()
            case "flows":
                return [Line(f"{n}. {self._step(name)}", ("detail", name)) for n, name in enumerate(self.details, 1)]
            case "interfaces":
                columns = ["Proposed operation", "Called by", "Input", "Result"]
                return self._table(columns, ["call", "caller", "input", "output"])
            case "failures":
                return self._table(["Failure", "Proposed handling"], ["failure", "recovery"], "failures")
            case "security":
                return self._table(["Threat", "Proposed control"], [], "security")
            case "tradeoffs":
                return self._table(["Proposed choice", "Gain", "Cost"], [], "tradeoffs")
        return []

    def diagram(self) -> list[Line]:
        flows = list(dict.fromkeys(self._flows()))
        names = dict.fromkeys(map(_label, [*self._names, *(end for flow in flows for end in flow[:2])]))
        node = {name: f"n{place}" for place, name in enumerate(names, 1)}
        arrows = [f'  {node[_label(source)]} -->|"{_label(data)}"| {node[_label(to)]}' for source, to, data in flows]
        nodes = [f'  {short}["{name}"]' for name, short in node.items()]
        lines = [Line("\n".join(["```mermaid", "flowchart LR", *nodes, *arrows, "```"]), BLUEPRINT, by_code=True)]
        if locked := [quoted(decision, self.brief.contract) for decision in self.brief.contract.locked_decisions]:
            lines.append(Line(f"\nThese decisions are locked:\n\n{listed(locked)}", by_code=True))
        return lines if self._names else []

    @cached_property
    def duties(self) -> dict[str, list[Duty]]:
        return {} if BLUEPRINT in self.parts else by_component(self.parts.values())

    @cached_property
    def details(self) -> dict[str, dict[str, str]]:
        said = {name: self.parts["detail", name] for name in self.duties if ("detail", name) in self.parts}
        # "The tool is checked in" is an outcome, where a thing to hand back was asked for.
        plain = {"output": design_words()["plain_result"]}
        said = {name: one | plain if " is " in one["output"] else one for name, one in said.items()}
        return {
            name: {key: _ARTICLE.sub("", words.strip(" ,")) for key, words in one.items()} for name, one in said.items()
        }

    @cached_property
    def store(self) -> str | None:
        """None where the requirements rule out keeping data."""
        name: str = design_words()["store"]
        return (
            name if is_allowed(f"The service stores its records in the {name.lower()}.", self.brief.contract) else None
        )

    def outside(self, name: str) -> list[str]:
        """The outside systems that the component's dependencies name, or that another requirement calls one."""
        systems = []
        for duty in self.duties[name]:
            named = _name_runs(duty.wanted)
            if not duty.ref.startswith("dependencies"):
                named = [run for run in named if re.search(rf"{re.escape(run)} (?:service|system)\b", duty.wanted)]
            systems += [max(named, key=len)] if named else []
        return list(dict.fromkeys(systems))

    def records(self, *names: str) -> str:
        """What these components keep, as in "tool and loan records"."""
        tables = (_spaced(self.details[name]["table"]) for name in names)
        kept = (_KEPT_AS.sub("", words).rpartition(" ") for words in tables)
        kinds = dict.fromkeys(f"{first} {singular(last)}".strip() for first, _, last in kept)
        return f"{and_list(list(kinds)[:_MOST_KINDS_NAMED])} records"

    def only_reads(self, name: str) -> bool:
        verbs = design_words()["reading_verbs"]
        is_to_look = re.search(rf"\b(?:can|to) (?:{'|'.join(verbs)})\b", self.duties[name][0].wanted)
        return bool(is_to_look) or self.details[name]["call"].startswith(tuple(verbs))

    def starts_itself(self, name: str) -> bool:
        return self.details[name]["caller"] in (design_words()["timer"], design_words()["event"])

    @cached_property
    def _names(self) -> list[str]:
        if BLUEPRINT in self.parts:
            return [component.name for component in self.parts[BLUEPRINT][0]]
        return [name for name in self.duties if name != design_words()["platform"]]

    def _components(self, level: int) -> list[Line]:
        owned = {
            name: [Line(f"- {sentence(duty.how, filter(None, [duty.number]))}", duty.key) for duty in duties]
            for name, duties in self.duties.items()
        }
        for component in self.parts[BLUEPRINT][0] if BLUEPRINT in self.parts else []:
            said = [" ".join(duty.split()) for duty in component.responsibilities if duty.strip()]
            owned.setdefault(component.name, []).extend(Line(f"- {duty}", BLUEPRINT) for duty in said)
        lines = []
        for name, own in owned.items():
            if own and name.strip():
                lines += [Line(""), Line(f"{'#' * level} {inline(name)}\n", own[0].key), *own]
        return lines[1:]

    def _overview(self) -> list[Line]:
        if not self._names:
            return []
        found = self.brief.finalized and self.brief.finalized.requirements
        said = [] if found else [f"This design answers the request “{self.brief.request.rstrip('.')}”."]
        if found and found.stakeholders:
            said.append(f"The roles that this design serves: {', '.join(found.stakeholders)}.")
        said.append(f"The work is divided among {and_list([f'the {name}' for name in self._names])}.")
        if self.store and len(self.details) > 1:
            said.append(f"They keep their records in one {self.store.lower()}.")
        if systems := list(dict.fromkeys(system for name in self.duties for system in self.outside(name))):
            said.append(f"The design relies on {and_list(systems)}.")
        return [Line(with_sources(" ".join(said), self.brief), by_code=True)]

    def _flows(self) -> Iterator[tuple[str, str, str]]:
        if BLUEPRINT in self.parts:
            yield from ((flow.source, flow.target, flow.data) for flow in self.parts[BLUEPRINT][1])
        for name, detail in self.details.items():
            yield detail["caller"], name, detail["input"]
            if self.store:
                yield name, self.store, _spaced(detail["table"])
        for name in self.duties:
            yield from ((name, system, "uses") for system in self.outside(name))

    def _step(self, name: str) -> str:
        said = self.details[name]
        work = f"{'reads' if self.only_reads(name) else 'updates'} the {self.records(name)}"
        through = f" through {and_list(systems)}" if (systems := self.outside(name)) else ""
        if self.starts_itself(name):
            start = "On a timer" if said["caller"] == design_words()["timer"] else "When its condition is met"
            return inline(
                f"{start}, the {name} reads the {self.records(name)} and issues the {said['output']}{through}."
            )
        start = f"The {name} takes the {said['input']} from the {said['caller'].lower()}"
        return inline(f"{start}, {work}{through}, and returns the {said['output']}.")

    def _citing(self, words: str, name: str) -> str:
        """The model's words, with the component's requirement where they repeat its figure and its sense."""
        duty, words = self.duties[name][0], inline(words)
        repeats = read_quantities(words) and not new_figures(words, duty.wanted)
        return (
            f"{words} [{duty.number}]"
            if duty.number and repeats and support(words, duty.wanted) >= SUPPORTED
            else words
        )

    def _table(self, columns: list[str], fields: list[str], topic: str = "") -> list[Line]:
        """The model's own rows, and then those that follow by rule."""
        own = {name: [name, *(said[field] for field in fields)] for name, said in self.details.items() if fields}
        ruled = [
            [quoted(cell, self.brief.contract) for cell in row] for row in (ruled_rows(self, topic) if topic else [])
        ]
        rows: list[tuple[Key | None, list[str]]] = [
            (("detail", name), [self._citing(cell, name) for cell in row]) for name, row in own.items()
        ]
        return table(["Component", *columns], rows + [(None, row) for row in ruled])


def _spaced(name: str) -> str:
    return _WORD_JOIN.sub(lambda join: f" {join[0].lower()}", name)


def _label(text: str) -> str:
    return " ".join(_UNSAFE_IN_A_LABEL.sub(" ", text).split()) or "unnamed"


def _name_runs(text: str) -> list[str]:
    """Neighbouring capitalised words are one name, such as "Azure Active Directory"."""
    names = "|".join(map(re.escape, new_names(text, "")))
    return re.findall(rf"\b(?:{names})(?: (?:{names}))*", text) if names else []
