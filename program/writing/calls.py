"""Turns the parts that are wanted into calls of the drafter, and its replies into bodies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import groupby, islice
from typing import Any

from pydantic import TypeAdapter, ValidationError

from specbound.metrics.text.citations import cited
from specbound.metrics.text.novelty import new_names
from specbound.program.context import profile
from specbound.program.writing.acts import act_in
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Body
from specbound.program.writing.fixes import rightly_cited
from specbound.program.writing.forms import Names, as_markdown, names_in
from specbound.program.writing.outline import Outline, Part
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import BadReply
from specbound.signatures.prompts.writing import Fault, SectionTask, SectionText
from specbound.signatures.sections import BODY_TYPES, Answer, Components, Form
from specbound.signatures.written import Objection, Proposal

# The other sections use the names that these give.
_STRUCTURE = ("components", "tables", "tasks")
_PLAIN = ("prose", "points", "steps")
# A small model writes these from what the users do, which it is shown once more.
_MOST_ACTS = {"operations": 6, "flow": 4}
_SAME_WORD = 0.88
_ANSWERS = SectionTask(key="answers", title="Answers", task="One for each objection.", form="answers")


@dataclass
class DrafterCalls:
    """`read` holds the numbers of the sources shown so far, and `answers` the drafter's replies to objections."""

    assignment: Assignment
    outline: Outline
    drafter: Any
    advice: Sequence[Proposal | Objection] = ()
    read: set[int] = field(default_factory=set)
    answers: list[Answer] = field(default_factory=list)

    def batches(self, parts: Sequence[Part]) -> Iterator[list[list[Part]]]:
        """For each call, its sections, each as its parts. Evidence that does not fit is chosen for each section."""
        sizes, batch = profile(), list[list[Part]]()
        most = sizes.sections_per_call if self.assignment.fits else 1
        for _, same in groupby(sorted(parts, key=self._turn), key=lambda part: part.heading):
            own = list(same)
            # The tables are written with the components, so that all the rest can be written side by side.
            room = most + (own[0].heading.form == "tables" and self.assignment.fits)
            for first in range(0, len(own), sizes.requirements_per_call):
                if batch and (first or len(batch) >= room):
                    yield batch
                    batch = []
                batch.append(own[first : first + sizes.requirements_per_call])
        yield from [batch] if batch else []

    def ask(
        self,
        batch: list[list[Part]],
        bodies: Mapping[Part, Body],
        faults: Mapping[Part, Sequence[Fault]],
        attempt: int,
    ) -> dict[Part, Body]:
        parts = [part for section in batch for part in section]
        numbers = self._numbers(parts)
        others = {part: body for part, body in self._standing(bodies).items() if part not in parts}
        tasks = [self._task(section, numbers, others, place) for place, section in enumerate(batch)]
        if all(task.optional and numbers and self._has_nothing_to_go_on(task) for task in tasks):
            return dict.fromkeys(parts, Body("", []))
        titles = {task.title for task in tasks}
        advice = [one for one in self.advice if len(tasks) > 1 or getattr(one, "meant_for", None) in (*titles, None)]
        objected = not attempt and any(isinstance(one, Objection) for one in advice)
        previous = {part: bodies[part].text for part in parts if part in bodies}
        # A small model writes of all that it is shown, so it is shown only what this call may cite.
        if profile().name == "small" and all(part.requirement for part in parts):
            numbers = []
        elif self.answers_from_evidence and all(task.optional for task in tasks):
            numbers = [number for number in numbers if self.assignment.sources[number].cite in tasks[0].cites]
        self.read.update(numbers, (part.requirement for part in parts if part.requirement))
        reply = self.drafter(
            request=self.assignment.request,
            contract=self.assignment.lock,
            evidence=[self.assignment.sources[number] for number in numbers],
            written=_texts({part: body.text for part, body in others.items() if _is_built_on(part)}),
            advice=advice,
            previous=_texts(previous),
            faults=[fault for part in parts for fault in faults.get(part, ())],
            attempt=attempt or None,
            write=tasks + [_ANSWERS] * objected,
        ).sections
        self.answers += _typed(_ANSWERS, reply.get(_ANSWERS.key, [])) if objected else []
        written = {}
        for task, section in zip(tasks, batch, strict=True):
            value = _typed(task, reply.get(task.key, reply.get(task.title, "")))
            if task.cites and self.answers_from_evidence and task.form in _PLAIN and isinstance(value, list):
                value = rightly_cited(self.assignment, value, is_optional=task.optional)
            if isinstance(value, Components) and profile().name == "small":
                value = self._with_all_users(value)
            for part in section:
                own = _share(part, value, section)
                written[part] = Body(as_markdown(part, own), own)
        return written

    @property
    def answers_from_evidence(self) -> bool:
        """A small model answers by putting each source in its place. A plan or a design is its own work."""
        assignment = self.assignment
        return profile().name == "small" and not (
            assignment.is_design or assignment.is_plan or assignment.contract.completeness
        )

    def _has_nothing_to_go_on(self, task: SectionTask) -> bool:
        """With no user who acts, a small model makes up HTTP calls, even for a command line tool."""
        if task.form == "operations" and profile().name == "small":
            return not task.requirements
        return self.answers_from_evidence and not task.cites

    def _with_all_users(self, parts: Components) -> Components:
        """A small model names two users, however many act in the requirements."""
        found = self.assignment.finalized and self.assignment.finalized.requirements
        roles = [role.capitalize() for role in found.stakeholders] if found else []
        said = (self.assignment.sources[number].snippet for number in self.assignment.requirements)
        missed = [act.user for one in said if not act_in(one, parts.users) and (act := act_in(one, roles))]
        # Its "Traveler" gives way to the author's "Traveller".
        own = [user for user in parts.users if not get_close_matches(user, missed, cutoff=_SAME_WORD)]
        return parts.model_copy(update={"users": [*own, *dict.fromkeys(missed)]})

    def _turn(self, part: Part) -> tuple[bool, bool, int]:
        """What the others build on comes first. Last comes what may be left out, or has a prompt of another shape."""
        first = next(place for place, one in enumerate(self.outline.parts) if one.heading.title == part.heading.title)
        is_last = part.heading.optional if self.answers_from_evidence else bool(part.requirement)
        return part.heading.form not in _STRUCTURE, is_last and profile().name == "small", first

    def _standing(self, bodies: Mapping[Part, Body]) -> dict[Part, Body]:
        kept = {part: Body(part.kept, part.kept) for part in self.outline.parts if part.kept is not None}
        return {**kept, **bodies}

    def _numbers(self, parts: Sequence[Part]) -> list[int]:
        """A revision is shown only what its lines rest on."""
        assignment = self.assignment
        if self.outline.revision is None:
            return assignment.fitting(" ".join(f"{part.heading.title} {part.heading.task}" for part in parts))
        before = "\n".join(part.previous for part in parts)
        wanted = cited(before).union(self.outline.revision.changed, filter(None, (p.requirement for p in parts)))
        return [number for number, source in assignment.sources.items() if number in wanted or source.cite in before]

    def _task(self, section: list[Part], numbers: list[int], others: Mapping[Part, Body], place: int) -> SectionTask:
        heading, contract, sources = section[0].heading, self.assignment.contract, self.assignment.sources
        requirements = [self.assignment.designed(part.requirement) for part in section if part.requirement]
        used = {number for body in others.values() for number in cited(body.text)} if heading.optional else set()
        lines = [f"Line {part.line}: {part.previous}" for part in section if part.previous]
        names = names_in(others)
        if heading.form == "components":
            names = Names([], [], _products(" ".join(contract.locked_decisions)))
        keys = contract.required_sections
        by_keys = {"type": "object", "properties": {key: {} for key in keys}, "required": keys}
        cites = [sources[number].cite for number in numbers if number not in used] * self.answers_from_evidence
        count = contract.file_count if heading.form == "files" else len(requirements or lines) or None
        if heading.form == "tasks" and (profile().name == "strong" or not requirements):
            cites, count = [sources[number].cite for number in self.assignment.requirements], None
        if heading.form in _MOST_ACTS and profile().name == "small":
            acts = (one for one in self.assignment.in_the_authors_order if act_in(one.snippet, names.users))
            requirements = list(islice(acts, _MOST_ACTS[heading.form]))
        return SectionTask(
            key=_key(heading.title, place, [*{part.heading.title for part in self.outline.to_write}]),
            title=heading.title,
            task="\n".join([heading.task, *lines]),
            form=heading.form or "prose",
            optional=heading.optional,
            requirements=requirements,
            cites=cites,
            json_schema=contract.json_schema or by_keys,
            count=count,
            components=names.components,
            outside=_outsiders(heading.form, names),
        )


def _outsiders(form: Form | None, names: Names) -> list[str]:
    """A small model's risks are of things that fail, and its operations are for people."""
    own: dict[Form | None, list[str]] = {"risks": names.third_parties, "operations": names.users}
    return own[form] if form in own and profile().name == "small" else names.users + names.third_parties


def _products(text: str) -> list[str]:
    """Names that stand side by side are one, as in "Entra ID"."""
    name = "|".join(map(re.escape, new_names(text, ""))) or "(?!)"
    return list(dict.fromkeys(re.findall(rf"\b(?:{name})\b(?: (?:{name})\b)*", text)))


def _is_built_on(part: Part) -> bool:
    """Shown the other tasks, a small model repeats them."""
    return part.heading.form in _STRUCTURE and not (part.heading.form == "tasks" and profile().name == "small")


def _key(title: str, place: int, titles: list[str]) -> str:
    """A name that every adapter and server takes as a key, and that no other section has."""
    keys = {one: "_".join(re.findall(r"[a-z][a-z\d]*", one.lower())) for one in titles}
    is_own = keys[title] not in ("", _ANSWERS.key) and list(keys.values()).count(keys[title]) == 1
    return keys[title] if is_own else f"section_{place + 1}" if title else "document"


def _texts(texts: Mapping[Part, str]) -> list[SectionText]:
    sections = groupby((one for one in texts.items() if one[1]), key=lambda one: one[0].heading.title)
    return [SectionText(title=title, text="\n".join(dict.fromkeys(text for _, text in own))) for title, own in sections]


def _typed(task: SectionTask, value: Any) -> Any:
    try:
        is_markdown = isinstance(value, str) and task is not _ANSWERS
        return value if is_markdown else TypeAdapter(BODY_TYPES[task.form]).validate_python(value)
    except ValidationError as error:
        raise BadReply(f"the section {task.title!r} is not in its form ({first_fault(error)})") from None


def _share(part: Part, value: Any, section: list[Part]) -> Any:
    """Of a section that was written as one, what belongs to this part."""
    if part.previous:
        if not (texts := [one.text for one in value if getattr(one, "line", None) == part.line]):
            raise BadReply(f"line {part.line} is missing from the revised lines")
        return texts[0]
    if isinstance(value, str):
        return value if part is section[0] else ""
    if part.heading.form == "tasks":
        owners = (next((own for own in section if own.requirement in one.requirements), section[0]) for one in value)
        return [one for one, owner in zip(value, owners, strict=True) if owner is part]
    return [one for one in value if one.requirement == part.requirement] if part.requirement else value
