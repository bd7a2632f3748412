"""Every requirement is dealt with."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specbound.metrics.gates.context import CannotJudge, CheckContext, Faults, GateFault, quoted
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.gates.limits import breaches, written_figures
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.snippets import Snippet
from specbound.signatures.report import Severity

# The likeness under which no passage is about a requirement, and that from which one surely is.
_ABSENT, _PRESENT = 0.25, 0.33
# A citation has nothing behind it if its paragraph is less like the requirement than this.
_UNRELATED = 0.07
# A document that leaves out this share of the requirements is about something else.
_OTHER_SYSTEM = 0.75
_CODE_LINES = 4


class Coverage(NamedTuple):
    """The sentences that are about a requirement, the nearest first, and the likeness of the nearest passage."""

    sentences: list[Sentence]
    likeness: float
    linked_likeness: float


def citing(context: CheckContext) -> dict[int, list[Sentence]]:
    found: dict[int, list[Sentence]] = {}
    for sentence in context.statements:
        for number in sentence.cited:
            found.setdefault(number, []).append(sentence)
    return found


def _code_passages(context: CheckContext) -> Iterator[str]:
    """The code blocks, a few lines at a time: much of a design is said in diagrams and schemas."""
    for block in context.code:
        lines = [line.strip() for line in context.document.words_of(block).split("\n") if re.search("[a-z]{3}", line)]
        yield from (" ".join(lines[first : first + _CODE_LINES]) for first in range(0, len(lines), _CODE_LINES))


def coverage_by_meaning(context: CheckContext) -> dict[int, Coverage]:
    """For each requirement that nothing cites, what the small models take to be about it."""
    required = context.sources_of("requirement")
    if required.keys() <= context.shared(citing).keys():
        return {}
    texts, sentences = [source.text for source in required.values()], context.statements
    passages = [*(one.uncited for one in sentences), *_code_passages(context)]
    models, found = context.models(*texts), {}
    for number, scores, linked in zip(
        required, models.match_scores(texts, passages), models.links(texts, passages), strict=True
    ):
        near = [place for place in (linked & (scores >= _PRESENT)).nonzero()[0] if place < len(sentences)]
        about = [sentences[place] for place in sorted(near, key=lambda place: -scores[place])]
        if number not in context.shared(citing):
            found[number] = Coverage(about, float(scores.max(initial=0)), float(scores[linked].max(initial=0)))
    return found


def _fault(context: CheckContext, number: int, message: str, severity: Severity | None) -> GateFault:
    hint = f"State how this is met, and cite {context.marker(number)}."
    message = f"{message}: {quoted(context.sources[number - 1].text)}"
    return GateFault(message, hint, severity=severity, requirement=context.id_of(number), is_doubt=True)


def _series(context: CheckContext, number: int) -> str:
    return context.id_of(number).rstrip("0123456789.")


def _in_code(context: CheckContext) -> Snippet:
    return Snippet("\n\n".join(map(context.document.words_of, context.code)))


def _breached(context: CheckContext) -> set[int | None]:
    return {breach.number for breach in context.shared(breaches) if breach.severity}


def _lacking_figures(context: CheckContext, number: int, about: Iterable[Sentence]) -> Iterator[GateFault]:
    """The first of a requirement's figures that is nowhere, unless the document may have a better one."""
    wanted = [one for one in context.sources[number - 1].figures if not (one.in_words and one.kind == "count")]
    wanted = [one for one in wanted if one.key not in context.shared(written_figures)]
    if not wanted or number in context.shared(_breached):
        return
    near = Snippet("\n\n".join(dict.fromkeys(context.document.words_of(one.block) for one in about)))
    for figure in wanted:
        written = near.figures if figure.comparator == "=" else (claim.figure for claim in context.shared(claims))
        like = (one for one in written if one.unit == figure.unit and one.measures_like(figure))
        is_kept = any(figure.comparator == "=" or one.keeps_to(figure) for one in like)
        if not (is_kept or near.gives(figure) or context.shared(_in_code).gives(figure)):
            message = f"Nothing gives the {quoted(figure.text)} of {context.marker(number)}"
            yield _fault(context, number, message, "warning")
            return


def _has_nothing_behind_it(context: CheckContext, number: int) -> bool:
    source, sentences = context.sources[number - 1], context.shared(citing)[number]
    if any(source.stems & one.stems or one in context.document.figures for one in sentences):
        return False
    texts = [text for one in sentences for text in (one.uncited, context.document.words_of(one.block))]
    return bool(context.models(source.text).match_scores([source.text], texts).max() < _UNRELATED)


def requirement_uncovered(context: CheckContext) -> Faults:
    r"""Nothing in the document meets evidence whose source is `requirement`.

    A reviewer reads each requirement against the whole document. With no reviewer, one that nothing cites is sought by
    its meaning, and is a warning if nothing is about it. That is an error where the document cites most of the others,
    or leaves out nearly all. So is a citation on words that have nothing to do with it. `background` need not be met.

    given: {evidence: [{source: requirement, snippet: Member data must stay in the EU.}]}
    flagged: "The logo is served from a content network [1]."
    accepted: "The database and its backups are hosted in Frankfurt [1]."
    """
    required, cited = context.sources_of("requirement"), context.shared(citing)
    uncited = [number for number in required if number not in cited and len(required[number].stems) > 1]
    cites_most = 2 * len(uncited) <= len(required)
    for number in sorted(required.keys() & cited.keys()):
        yield from _lacking_figures(context, number, cited[number])
    try:
        found = context.shared(coverage_by_meaning)
    except CannotJudge:
        # A reviewer goes through the requirements anyway, so only a gap in the author's own habit is worth a doubt.
        if cites_most or not context.has_reviewer:
            for number in uncited:
                message = f"Nothing cites {context.marker(number)}"
                yield _fault(context, number, message, "error" if cites_most else "warning")
        raise
    series = {_series(context, number) for number in context.known(cited)}
    absent = [number for number in uncited if found[number].likeness < _ABSENT]
    for number in uncited:
        # An id of another series may have been given out in reading the brief, so its author could not cite it.
        is_citable = not context.brief or _series(context, number) in series
        is_passed_over = cites_most and is_citable and found[number].linked_likeness < _ABSENT
        if is_passed_over or (number in absent and len(absent) >= _OTHER_SYSTEM * len(required)):
            yield _fault(context, number, f"Nothing deals with {context.marker(number)}", "error")
        elif found[number].linked_likeness < _ABSENT or (cites_most and not found[number].sentences):
            yield _fault(context, number, f"Nothing clearly deals with {context.marker(number)}", "warning")
        else:
            yield from _lacking_figures(context, number, found[number].sentences)
    for number in required:
        if number in cited and _has_nothing_behind_it(context, number):
            yield _fault(context, number, f"What cites {context.marker(number)} has nothing to do with it", "error")
