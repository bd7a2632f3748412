"""Every requirement is dealt with."""

from collections.abc import Iterator
from itertools import chain

from specbound.metrics.gates.bearing import bears_on, is_beside_the_point, only_names_its_subject, spread_of
from specbound.metrics.gates.exclusions import is_set_aside
from specbound.metrics.gates.grounding import SERVES, verdicts
from specbound.metrics.gates.subject import CannotJudge, Fault, Faults, Question, Subject, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.snippets import Snippet, snippet_of, with_title_unit

# Without a citation, a sentence must have this share of a requirement's words, or be this like it and entail it.
_RESTATED, _ALIKE = 0.6, 0.45


def _stands_by(subject: Subject, sentence: Sentence, number: int) -> bool:
    if sentence.block.kind == "heading" or is_set_aside(subject, sentence, subject.sources[number - 1].sentences):
        return False
    return not is_beside_the_point(subject, sentence, number) and (sentence, number) not in subject.shared(_opposed)


def _opposed(subject: Subject) -> set[tuple[Sentence, int]]:
    try:
        return {(one.sentence, number) for one in subject.shared(verdicts) if one.is_sure for number in one.cited}
    except CannotJudge as error:
        subject.unjudged += [] if subject.has_judge else [("requirement-uncovered", str(error))]
        return set()


def _citing(subject: Subject) -> dict[int, list[Sentence]]:
    citing: dict[int, list[Sentence]] = {}
    for sentence in subject.body:
        for number in sentence.cited if subject.said(sentence).concepts else ():
            citing.setdefault(number, []).append(sentence)
    return citing


def _restating(subject: Subject, number: int, source: Snippet) -> Iterator[Sentence]:
    """The sentences that deal with a requirement, those that need no model first."""
    spread = subject.shared(spread_of)
    rarest = {meant for meant in source.concepts if spread[meant] == min(spread[one] for one in source.concepts)}
    yield from (one for one in subject.holding(source.concepts, _RESTATED) if rarest & subject.meanings[one].concepts)
    citing = subject.shared(_citing).get(number, [])
    yield from (sentence for sentence in citing if bears_on(subject, sentence, number))
    near = subject.holding(source.concepts, 0) if subject.judges_meaning else []
    texts = [subject.said(sentence).text for sentence in near]
    if near and (alike := subject.models(source.text).relevance([source.text], texts)[0]).max() >= _ALIKE:
        (compared,) = subject.models().compare([(texts[alike.argmax()], source.text)])
        yield from [near[alike.argmax()]] if compared.forwards.entails > 0.5 else []


def _has_figure(subject: Subject, sentence: Sentence, wanted: Figure) -> bool:
    document = subject.document
    return any(
        supports(wanted, form)
        for figure in document.figures.get(sentence, ())
        for form in (figure, *with_title_unit(figure, document.column_title(sentence.block, figure.start)))
    )


def _states(subject: Subject, number: int, source: Snippet, wanted: Figure) -> bool:
    """Whether a block on the requirement's subject gives its figure, perhaps as "daily" or "one"."""
    citing = subject.shared(_citing).get(number, [])
    blocks = {sentence.block for sentence in (*citing, *subject.holding(source.concepts, 0))}
    near = (one for one in subject.document.figures if one in subject.meanings and blocks & {one.block, one.block.lead})
    return any(_has_figure(subject, one, wanted) for one in near) or any(
        snippet_of(one.text).gives(wanted) for one in citing
    )


def _fault(subject: Subject, number: int, source: Snippet, is_covered: bool) -> Iterator[Fault]:
    marker, id_ = subject.marker(number), subject.id_of(number)
    hint = f"State how this is met, and cite {marker}: {' '.join(source.text.split())}"
    figures = (figure for figure in source.figures if figure.kind != "count" or not figure.in_words)
    missing = (figure for figure in figures if not _states(subject, number, source, figure))
    citing = (
        []
        if is_covered
        else [one for one in subject.shared(_citing).get(number, ()) if _stands_by(subject, one, number)]
    )
    if not is_covered:
        question = Question(SERVES, " ".join(subject.said(one).text for one in citing), source.text) if citing else None
        message = f"The requirement {marker} is left out: {quoted(source.text)}"
        yield Fault(message, hint, requirement=id_, question=question)
    # A judge may yet find that the citing sentences cover it, and its figures must then be there.
    if (is_covered or (citing and subject.has_judge)) and (lost := next(missing, None)):
        yield Fault(f"The requirement {marker} lacks its figure {quoted(lost.text)}.", hint, requirement=id_)


def _thinly_covered(subject: Subject, number: int, first: Sentence, others: Iterator[Sentence]) -> Iterator[Fault]:
    if all(one.cited and only_names_its_subject(subject, one, number) for one in chain([first], others)):
        source, marker = subject.sources[number - 1].text, subject.marker(number)
        yield Fault(
            f"This is on the subject of {marker}, and may not say how it is met.",
            f"State how this is met: {' '.join(source.split())}",
            subject.span(first),
            "warning",
            requirement=subject.id_of(number),
            question=Question(SERVES, subject.said(first).text, source),
        )


def requirement_uncovered(subject: Subject) -> Faults:
    r"""The body leaves out evidence whose source is `requirement`.

    A sentence must cite the requirement and bear on it, or else restate it, and its figures must be given. A bare
    citation, the opposite claim and a mention as out of scope cover nothing, and a sentence that only names its
    subject gets a warning. `background` need not be covered.

    given: {evidence: [{source: requirement, snippet: Member data must stay in the EU.}]}
    flagged: "The logo is served from a content network [1]."
    accepted: "The database and its backups are hosted in Frankfurt [1]."
    """
    for number, source in subject.sources_of("requirement").items():
        try:
            covering = (one for one in _restating(subject, number, source) if _stands_by(subject, one, number))
            is_covered = (first := next(covering, None)) is not None
            if first and subject.judges_meaning:
                yield from _thinly_covered(subject, number, first, covering)
        except CannotJudge as error:
            # A requirement that is cited gets the benefit of the doubt, unless a judge can be asked.
            is_covered = number in subject.shared(_citing) and not subject.has_judge
            subject.unjudged += [("requirement-uncovered", str(error))] if is_covered else []
        yield from _fault(subject, number, source, is_covered)
