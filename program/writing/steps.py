"""Drafting for a small model: one section at a time, with citations from code."""

from collections.abc import Sequence
from functools import partial
from textwrap import shorten
from typing import Any

import dspy

from specbound.metrics.fidelity import moved_limits, new_figures
from specbound.metrics.gates.domains import domain_wording
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.support import SUPPORTED, support
from specbound.metrics.text.words import content_stems, find_term
from specbound.program.writing.asking import Round, exactly, one_sentence
from specbound.program.writing.brief import Brief
from specbound.program.writing.design_steps import DESIGNED_ROLES, Designer
from specbound.program.writing.draft import Key
from specbound.program.writing.markdown import inline, listed, quoted, sentence
from specbound.program.writing.outline import Heading, Outline
from specbound.program.writing.placing import place, unanswered
from specbound.program.writing.templates import taught
from specbound.signatures.prompts.writing import ProposeSection, WordSection, WriteFiles

_PASSAGES_PER_CALL = 4
_SENTENCES_PER_PASSAGE = 3
_LONG_PASSAGE = 300
_TOKENS_PER_POINT = 80
_FILE_TOKENS = 400
_MOST_LEADS = 6


class SectionWriter(dspy.Module):
    """Words the passages for a heading. Returns `passage`, as pairs of a source's number and a sentence."""

    def __init__(self) -> None:
        super().__init__()
        self.word = taught(WordSection, "word_section")

    def forward(self, turn: Round, title: str, numbers: list[int]) -> dspy.Prediction:
        passages = turn.brief.passages
        pairs: list[tuple[int, str]] = []
        for first in range(0, len(numbers), _PASSAGES_PER_CALL):
            batch = numbers[first : first + _PASSAGES_PER_CALL]
            said = self._ask(turn, title, batch)
            for number in batch:
                own = [pair for pair in said if pair[0] == number]
                is_kept = _is_faithful([words for _, words in own], passages[number])
                pairs += own if is_kept or len(batch) == 1 else self._ask(turn, title, [number])
        return dspy.Prediction(passage=list(dict.fromkeys(pairs)))

    def _ask(self, turn: Round, title: str, numbers: list[int]) -> list[tuple[int, str]]:
        passages = turn.brief.passages
        most = sum(min(len(sentence_spans(passages[number])), _SENTENCES_PER_PASSAGE) for number in numbers)
        limits = {"passage": exactly(most), "source": {"enum": numbers}}
        reply = self.word(
            section=title,
            evidence="\n".join(f"[{number}] {passages[number]}" for number in numbers),
            **turn.options(("section", title), most * _TOKENS_PER_POINT + 20, **limits),
        )
        # The number that the model gave only breaks a tie: a sentence cites the passage that bears it out.
        return [
            (max(numbers, key=lambda n: (support(one.sentence, passages[n]), n == one.source)), one.sentence)
            for one in reply.passage
            if one.sentence.strip()
        ]


def _is_faithful(sentences: list[str], passage: str) -> bool:
    """No sentence says what the passage does not, and a short passage keeps all its figures."""
    said = " ".join(sentences)
    changed = new_figures(said, passage) or (len(passage) <= _LONG_PASSAGE and new_figures(passage, said))
    changed = changed or moved_limits(said, passage)
    return bool(sentences) and not changed and all(support(one, passage) >= SUPPORTED for one in sentences)


class StepDrafter(dspy.Module):
    """Fills in the parts of a round. `notes` holds a council's advice for each heading."""

    def __init__(self) -> None:
        super().__init__()
        self.sections = SectionWriter()
        self.designer = Designer()
        self.propose = dspy.Predict(ProposeSection)
        self.write_files = dspy.Predict(WriteFiles)

    def forward(self, turn: Round, outline: Outline, notes: dict[str, str] | None = None) -> None:
        brief, notes = turn.brief, notes or {}
        if outline.is_design:
            wishes = None
            if not brief.requirements:
                functions = Heading("Functions", outline.headings[0].role, "What the system must do.")
                wishes = turn.part(("wishes", ""), partial(self._points, turn, functions, ""))
            self.designer(turn=turn, outline=outline, wishes=wishes or [])
        placed = _placed(brief, outline)
        cites = any(placed.values())
        for heading in outline.to_write:
            key: Key = ("section", heading.title)
            if _is_laid_out(heading, outline):
                continue
            if heading.role.name == "files" and brief.contract.file_count:
                turn.part(key, partial(self._files, turn, heading, brief.contract.file_count))
            elif placed.get(heading.title):
                turn.part(key, partial(self._from_evidence, turn, heading, placed, outline))
            elif heading.title in notes or _must_propose(brief, heading, outline, cites):
                turn.part(key, partial(self._proposed, turn, heading, notes.get(heading.title, "")))
            elif heading.role.name == "lead" and cites:
                asked = quoted(shorten(brief.request, _LONG_PASSAGE), brief.contract)
                gaps = [] if outline.first("value") else _gaps(brief, placed)
                opening = f"This answers “{asked}” from the sources cited below."
                turn.parts["absent", heading.title] = " ".join([opening, *gaps])
            else:
                turn.parts["absent", heading.title] = heading.role.absent

    def _from_evidence(self, turn: Round, heading: Heading, placed: dict[str, list[int]], outline: Outline) -> str:
        brief = turn.brief
        pairs = self.sections(turn=turn, title=heading.title, numbers=placed[heading.title]).passage
        sentences = [("Unconfirmed: " if brief.is_weak(n) else "") + sentence(said, [n]) for n, said in pairs]
        if heading is outline.first("value", "lead") and sentences:
            sentences += _gaps(brief, placed)
        is_steps = heading.role.name == "steps"
        is_prose = heading.role.name in {"lead", "value"} or (len(sentences) == 1 and not is_steps)
        return " ".join(sentences) if is_prose else listed(sentences, numbered=is_steps)

    def _proposed(self, turn: Round, heading: Heading, notes: str) -> str:
        brief = turn.brief
        given = " ".join([brief.request, *brief.contract.locked_decisions])
        points = [sentence(point) for point in self._points(turn, heading, notes)]
        labelled = [f"Proposed: {point}" if _own_figures(point, given) else point for point in points]
        return listed(labelled, numbered=heading.role.name == "steps")

    def _points(self, turn: Round, heading: Heading, notes: str) -> list[str]:
        count = 3 if heading.role.name in {"other", "steps", "deliverable"} or heading.title == "Functions" else 2
        # Left free, a point can run on to the limit, and then the whole section is lost.
        shape: dict[str, Any] = exactly(count) | {"items": one_sentence("")}
        if leads := leads_of(turn.brief, heading):
            count = len(leads)
            shape = exactly(count) | {"prefixItems": [one_sentence(lead) for lead in leads]}
        reply = self.propose(
            section=task_of(turn.brief, heading),
            notes=notes,
            **turn.options(("section", heading.title), count * _TOKENS_PER_POINT, points=shape),
        )
        return distinct(reply.points)

    def _files(self, turn: Round, heading: Heading, count: int) -> str:
        name = {"pattern": r"^[\w-]+\.[a-z]{1,5}$"}
        reply = self.write_files(
            evidence=turn.brief.quoted(turn.brief.concerning(turn.brief.request, 1000)) if turn.brief.passages else "",
            **turn.options(("section", heading.title), count * _FILE_TOKENS, files=exactly(count), name=name),
        )
        fences = ["`" * max(3, file.content.count("`") + 1) if "```" in file.content else "```" for file in reply.files]
        return "\n\n".join(
            f"**{inline(file.name)}**\n\n{fence}\n{file.content.strip()}\n{fence}"
            for file, fence in zip(reply.files, fences, strict=True)
        )


def open_to_advice(brief: Brief, outline: Outline) -> list[Heading]:
    """The sections that a small model writes freely, and so the only ones that a council can shape."""
    placed = _placed(brief, outline)
    free = [one for one in outline.to_write if not (_is_laid_out(one, outline) or placed.get(one.title))]
    return [heading for heading in free if _must_propose(brief, heading, outline, any(placed.values()))]


def _gaps(brief: Brief, placed: dict[str, list[int]]) -> list[str]:
    missed = unanswered(brief, [number for numbers in placed.values() for number in numbers])
    return [f"Unavailable: the evidence does not answer “{quoted(ask, brief.contract)}”." for ask in missed]


def _placed(brief: Brief, outline: Outline) -> dict[str, list[int]]:
    return {} if outline.is_design else place(brief, outline)


def _is_laid_out(heading: Heading, outline: Outline) -> bool:
    """Whether code makes the section, from the citations or from the design."""
    return heading.role.name == "sources" or (outline.is_design and heading.role.name in DESIGNED_ROLES)


def _must_propose(brief: Brief, heading: Heading, outline: Outline, cites: bool) -> bool:
    """Whether a section with no evidence is the model's to write, or is stated as not covered."""
    if brief.is_status:
        return False
    if outline.is_design or brief.contract.completeness:
        return True
    return not cites and not brief.evidence and heading.role.name != "related"


def leads_of(brief: Brief, heading: Heading) -> list[str]:
    """The words that open each point."""
    role = heading.role
    if role.name in ("steps", "assumptions") and (openings := domain_wording(brief.request, role.name)):
        return [f"{opening} " for opening in openings]
    if not role.one_for_each:
        return list(role.leads)
    labels = _labels(brief, role.one_for_each)
    leads = [role.leads[len(role.leads) // 2]] * len(labels)
    if not labels:
        return []
    leads[-1], leads[0] = role.leads[-1], role.leads[0]
    return [*(lead.replace("{label}", label) for lead, label in zip(leads, labels, strict=True)), *role.closing]


def _labels(brief: Brief, kind: str) -> list[str]:
    """The contract's `levels` or `names`, and failing those the domain's."""
    contract = brief.contract
    of_kind = [term for term in contract.allowed_terms if term[-1].isdigit() == (kind == "levels")]
    decided = [term for term in of_kind if find_term(" ".join(contract.locked_decisions), term)]
    usual = [
        words
        for words in domain_wording(brief.request, kind)
        if not any(find_term(words, term) for term in contract.forbidden_terms)
    ]
    return (decided or of_kind or usual)[:_MOST_LEADS]


def task_of(brief: Brief, heading: Heading) -> str:
    """What the model is told of a section. Where it will name people, it is told who there is."""
    people = _labels(brief, "names") if heading.role.names_people else []
    return f"{heading.title}. {heading.task}".strip() + (f" The people: {', '.join(people)}." if people else "")


def _own_figures(point: str, given: str) -> bool:
    return bool(read_quantities(point) and new_figures(point, given))


def distinct(points: Sequence[str]) -> list[str]:
    """A small model often says one thing twice."""
    return list({content_stems(point): point.strip() for point in points if content_stems(point)}.values())
