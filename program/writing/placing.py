"""Decides, for a small model, which passages concern the request and in which section each belongs."""

import re

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import content_stems, find_term
from specbound.program.runtime.job import current_job
from specbound.program.writing.brief import Brief
from specbound.program.writing.markdown import is_allowed
from specbound.program.writing.outline import Heading, Outline
from specbound.program.writing.router import asks_about_all, asks_for_a_ruling

# Chosen on the train and dev tasks. A passage left out is a fact lost, so both lean towards keeping it.
_NEAR_THE_REQUEST = 0.15
_NEAR_A_KEPT_PASSAGE = 0.25
# In a status report the database speaks, and a document is let in only when it is plainly about the request.
_NEAR_A_STATUS_REQUEST = 0.45
_PART_OF_THE_ANSWER = 0.25
# Passages of one handbook are all somewhat near, so the answer is also measured against the nearest.
_SHARE_OF_THE_NEAREST = 0.5
_ON_RECORD = ("db", "requirement")
_ASKS = re.compile(r"[?;]|,? and (?=(?:what|how|who|when|where|which|why|is|are|does|do|can)\b)", re.IGNORECASE)


def relevant(brief: Brief) -> dict[int, float]:
    """The passages that concern the request, nearest first, with how near each is from 0 to 1."""
    job = current_job()
    numbers = brief.concerning(brief.request, job.profile.evidence_chars)
    numbers = [n for n in numbers if n in brief.requirements or not _is_excluded(brief, brief.passages[n])]
    if asks_about_all(brief.request):
        return dict.fromkeys(numbers, 1.0)
    if not numbers or job.encoder is None:
        closeness = brief.closeness(brief.request)
        return {number: float(closeness[number] > 0) for number in sorted(numbers, key=lambda n: -closeness[n])}
    request, *vectors = job.encoder.encode([brief.request, *(brief.passages[number] for number in numbers)])
    vector = dict(zip(numbers, vectors, strict=True))
    near = {number: float(vector[number] @ request) for number in numbers}
    if brief.is_status:
        kept = [n for n in numbers if near[n] >= _NEAR_A_STATUS_REQUEST or brief.evidence[n - 1].source in _ON_RECORD]
        return {number: near[number] for number in sorted(kept, key=lambda n: -near[n])}
    kept = [n for n in numbers if near[n] >= _NEAR_THE_REQUEST or n in brief.requirements]
    sources = {_origin(brief, number) for number in kept} - {""}
    linked = [
        number
        for number in numbers
        if _origin(brief, number) in sources
        or any(vector[number] @ vector[other] >= _NEAR_A_KEPT_PASSAGE for other in kept)
    ]
    return {number: near[number] for number in sorted({*kept, *linked}, key=lambda n: -near[n])}


def _is_excluded(brief: Brief, passage: str) -> bool:
    """A passage about a non-goal breaks no gate until it is offered as the answer, so it is left out beforehand."""
    held = content_stems(passage)
    topics = filter(None, map(content_stems, brief.contract.non_goals))
    return any(2 * len(topic & held) > len(topic) for topic in topics) or not is_allowed(passage, brief.contract)


def _origin(brief: Brief, number: int) -> str:
    """The document that a passage comes from: its reference without the place in it."""
    return re.split(r"[ #§:]", brief.evidence[number - 1].ref or "")[0]


def place(brief: Brief, outline: Outline) -> dict[str, list[int]]:
    """Each relevant passage under one heading. A heading of the caller's own never goes without."""
    headings = [heading for heading in outline.to_write if heading.role.name not in {"sources", "files"}]
    placed: dict[str, list[int]] = {heading.title: [] for heading in headings}
    numbers = relevant(brief)
    if not headings or not numbers:
        return placed
    default = outline.first(*rules("templates")["default_roles"], "other", "deliverable") or headings[0]
    is_answer = default.role.name == "value"
    if default.role.name == "steps" and (lead := outline.first("lead")) and asks_for_a_ruling(brief.request):
        default, is_answer = lead, True
    least = max(_PART_OF_THE_ANSWER, _SHARE_OF_THE_NEAREST * max(numbers.values()))
    for number in numbers:
        fits = {heading.title: _fit(brief.passages[number], heading) for heading in headings}
        best = max(fits, key=fits.__getitem__)
        # The nearest figure is the value that was asked for, even if its sentence also compares it.
        is_value = is_answer and not placed[default.title] and _answers(brief, number)
        is_aside = is_answer and numbers[number] < least and placed[default.title]
        otherwise = (outline.first("related") if is_aside else None) or default
        placed[best if fits[best] and not is_value else otherwise.title].append(number)
    # A summary may repeat the main fact. Above a value or a list of steps, that would only be noise.
    never_empty = {"other", "deliverable"} | (set() if outline.first("value", "steps") else {"lead"})
    for heading in headings:
        if not placed[heading.title] and heading.role.name in never_empty:
            closeness = brief.closeness(heading.title)
            placed[heading.title] = [max(numbers, key=closeness.__getitem__)]
        if not placed[heading.title] and heading.role.name == "trend":
            placed[heading.title] = [number for number in numbers if _fit(brief.passages[number], heading)][:1]
    return {title: sorted(chosen) for title, chosen in placed.items()}


def _answers(brief: Brief, number: int) -> bool:
    return not brief.is_status or bool(read_quantities(brief.passages[number]))


def _fit(passage: str, heading: Heading) -> int:
    """Longer cues count for more, so that "not started" outweighs "started"."""
    named = len(content_stems(heading.title) & content_stems(passage)) if heading.role.name == "other" else 0
    return named + sum(len(cue.split()) for cue in heading.role.cues if find_term(passage, cue))


def unanswered(brief: Brief, numbers: list[int]) -> list[str]:
    """The later parts of a compound question whose own words no one passage holds."""
    first, *later = [ask.strip(" ,.") for ask in _ASKS.split(brief.request) if content_stems(ask)] or [""]
    held = [content_stems(brief.passages[number]) for number in numbers]
    missed = []
    for ask in later[:3]:
        own = content_stems(ask) - content_stems(first)
        if len(own) > 1 and not any(own & stems for stems in held):
            missed.append(re.sub(r"^(?:and|also)\b,? ", "", ask, flags=re.IGNORECASE))
    return missed
