"""What is cited is borne out, and what is required is there."""

import math
from collections import Counter
from itertools import chain, pairwise

from specbound.metrics.gates.exclusions import is_set_aside
from specbound.metrics.gates.numbers import markers
from specbound.metrics.gates.subject import Fault, Faults, Subject, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import opposes
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.rules import phrases
from specbound.metrics.text.support import SUPPORTED, Source, borne_out, with_title_unit
from specbound.metrics.text.words import content_stems

# The share of a requirement's words that a sentence must restate, with and without citing it.
_COVERED_CITED, _COVERED_UNCITED = 0.33, 0.6
_LONG_REQUIREMENT = 12
_FEW_CONCEPTS = 2


def _turns_a_limit_round(subject: Subject, sentence: Sentence, sources: list[Source]) -> bool:
    """Whether "at most 10" is cited for "at least 10"."""
    for claim in subject.document.figures.get(sentence, ()):
        signs = {figure.comparator[0] for source in sources for figure in source.figures if supports(figure, claim)}
        if {claim.comparator[0], *signs} == {"<", ">"} and len(signs) == 1:
            meaning = subject.meanings[sentence]
            return not meaning.denies and not any(clause.is_condition for clause in meaning.clauses)
    return False


def _is_doubtful(subject: Subject, sentence: Sentence, sources: list[Source]) -> bool:
    if _turns_a_limit_round(subject, sentence, sources):
        return True
    score = borne_out(subject.meanings[sentence], sources)
    if score == 0 or score >= SUPPORTED:
        return score == 0
    # A sentence on the subject of a short source may cite it for its figure alone.
    short = (source for source in sources if len(source.concepts) <= _LONG_REQUIREMENT)
    return not any(source.gives(figure) for source in short for figure in subject.document.figures.get(sentence, ()))


def unsupported_claim(subject: Subject) -> Faults:
    """A sentence cites evidence that does not bear it out.

    The two share too few words, or say the opposite. This is a warning, since words cannot settle meaning.

    given: {evidence: [Guests cannot export reports.]}
    flagged: "Guests can export reports [1]."
    accepted: "Exporting a report is blocked for guests [1]."
    """
    for sentence in subject.body if subject.evidence else ():
        cited = subject.known(sentence.cited)
        if not cited or sentence.block.kind == "heading":
            continue
        sources = [subject.sources[number - 1] for number in cited]
        if _is_doubtful(subject, sentence, sources) and not phrases("meaning", "commentary").search(sentence.folded):
            hint = f"Say what the evidence says, or cite other evidence. It reads {quoted(sources[0].text)}."
            yield Fault(f"{markers(cited)} does not bear out this sentence.", hint, subject.span(sentence), "warning")


class _Coverage:
    """Finds the sentences that restate each requirement."""

    def __init__(self, subject: Subject, requirements: dict[int, Source]) -> None:
        self.subject = subject
        # A word that many requirements share says little of which one a sentence restates.
        self.spread = Counter(meant for source in requirements.values() for meant in source.concepts)
        self.citing: dict[int, list[Sentence]] = {}
        for sentence in subject.body:
            for number in sentence.cited:
                self.citing.setdefault(number, []).append(sentence)
        self.followers = {
            first: second
            for first, second in pairwise(subject.body)
            if first.block in (second.block, second.block.lead)
        }

    def is_restated(self, number: int, source: Source) -> bool:
        if not source.concepts:
            return number in self.citing
        if len(source.concepts) <= _FEW_CONCEPTS and len(words := content_stems(source.text)) > 2 * _FEW_CONCEPTS:
            # Concepts leave out light words and units, which can be all that a requirement is about: a tool, a day.
            related = {sentence for meant in source.concepts for sentence in self.subject.holders.get(meant, ())}
            return any(self._has_its_words(one, source, words) and self._stands_by(one, source) for one in related)
        weights = {meant: self.spread[meant] ** -0.5 for meant in source.concepts}
        whole = sum(sorted(weights.values(), reverse=True)[:_LONG_REQUIREMENT])
        rarest = min(self.spread[meant] for meant in source.concepts)
        telling = [meant for meant in source.concepts if self.spread[meant] <= max(rarest, len(weights) // 4)]
        candidates = {sentence for meant in telling for sentence in self.subject.holders.get(meant, ())}
        for sentence in chain(filter(candidates.__contains__, self.citing.get(number, ())), candidates):
            shared = [weights[meant] for meant in self._said(sentence) & source.concepts]
            shared += [1 for figure in source.figures if self._has_figure(sentence, figure)]
            needed = whole * (_COVERED_CITED if number in sentence.cited else _COVERED_UNCITED)
            is_enough = math.fsum(shared) >= needed and len(shared) >= min(2, len(weights) - 1)
            if is_enough and self._stands_by(sentence, source):
                return True
        return False

    def _has_its_words(self, sentence: Sentence, source: Source, words: frozenset[str]) -> bool:
        said = words & content_stems(sentence.text)
        return len(said) >= _COVERED_UNCITED * len(words) or source.concepts <= self._said(sentence)

    def _said(self, sentence: Sentence) -> frozenset[str]:
        """The concepts of a sentence and of the one that carries it on."""
        meanings = self.subject.meanings
        return meanings[sentence].concepts | meanings[self.followers.get(sentence, sentence)].concepts

    def _stands_by(self, sentence: Sentence, source: Source) -> bool:
        meaning = self.subject.meanings[sentence]
        is_opposed = all(opposes(meaning, one) for one in source.sentences)
        return not (
            sentence.block.kind == "heading" or is_opposed or is_set_aside(self.subject, sentence, source.sentences)
        )

    def _has_figure(self, sentence: Sentence, wanted: Figure) -> bool:
        document = self.subject.document
        return any(
            supports(wanted, form)
            for figure in document.figures.get(sentence, ())
            for form in (figure, *with_title_unit(figure, document.column_title(sentence.block, figure.start)))
        )

    def states(self, number: int, source: Source, wanted: Figure) -> bool:
        """Whether a sentence on the requirement's subject gives its figure, perhaps as "daily" or "one"."""
        citing = self.citing.get(number, [])
        related = (sentence for meant in source.concepts for sentence in self.subject.holders.get(meant, ()))
        return any(
            self._has_figure(sentence, wanted) or self._has_figure(self.followers.get(sentence, sentence), wanted)
            for sentence in chain(citing, related)
        ) or any(Source(sentence.text).gives(wanted) for sentence in citing)


def requirement_uncovered(subject: Subject) -> Faults:
    r"""The body leaves out evidence whose source is `requirement`.

    Some sentence must restate the requirement, in fewer of its words if it cites it, and its figures must be given. A
    bare citation, the opposite claim and a mention as out of scope cover nothing.

    given: {evidence: [{source: requirement, snippet: Patients get an SMS reminder 24 hours before the visit.}]}
    flagged: "Patients book online [1]."
    accepted: "A worker sends the SMS reminder a day before each visit [1]."
    """
    requirements = subject.sources_of("requirement")
    if not requirements:
        return
    coverage = _Coverage(subject, requirements)
    for number, source in requirements.items():
        hint = f"State how this is met, and cite [{number}]: {' '.join(source.text.split())}"
        figures = (figure for figure in source.figures if figure.kind != "count" or not figure.in_words)
        if not coverage.is_restated(number, source):
            yield Fault(f"The requirement [{number}] is left out: {quoted(source.text)}", hint)
        elif lost := next((figure for figure in figures if not coverage.states(number, source, figure)), None):
            yield Fault(f"The requirement [{number}] is there without its figure {quoted(lost.text)}.", hint)
