"""What is cited is borne out, and what is required is there."""

from collections import Counter
from collections.abc import Iterator

from specbound.metrics.gates.exclusions import is_set_aside
from specbound.metrics.gates.numbers import markers
from specbound.metrics.gates.subject import Fault, Faults, Subject, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, opposes
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.support import SUPPORTED, Source, borne_out, with_title_unit

# The share of a requirement's words that a sentence must restate, with and without citing it.
_COVERED_CITED, _COVERED_UNCITED = 0.33, 0.6
_LONG_REQUIREMENT = 12


def _turns_a_limit_round(subject: Subject, sentence: Sentence, sources: list[Source]) -> bool:
    """Whether "at most 10" is cited for "at least 10"."""
    for claim in subject.document.figures.get(sentence, ()):
        signs = {figure.comparator[0] for source in sources for figure in source.figures if supports(figure, claim)}
        if {claim.comparator[0], *signs} == {"<", ">"} and len(signs) == 1:
            meaning = subject.meanings[sentence]
            return not meaning.denies and not any(clause.is_condition for clause in meaning.clauses)
    return False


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
        score = borne_out(subject.meanings[sentence], sources)
        figures = subject.document.figures.get(sentence, [])
        # "It waits 30 s [1]" has few words, and the figure is what it cites.
        is_figure = len(subject.meanings[sentence].concepts) <= 2 and any(
            source.gives(figure) for source in sources for figure in figures
        )
        if (score < SUPPORTED and not (is_figure and score)) or _turns_a_limit_round(subject, sentence, sources):
            hint = f"Say what the evidence says, or cite other evidence. It reads {quoted(sources[0].text)}."
            yield Fault(f"{markers(cited)} does not bear out this sentence.", hint, subject.span(sentence), "warning")


class _Coverage:
    """Finds the sentences that restate each requirement."""

    def __init__(self, subject: Subject, numbers: list[int]) -> None:
        self.subject = subject
        # A word that many requirements share says little of which one a sentence restates.
        self.spread = Counter(meant for number in numbers for meant in subject.sources[number - 1].concepts)
        self.holders: dict[str, list[Sentence]] = {}
        self.neighbours: dict[Sentence, list[Sentence]] = {}
        previous = None
        for sentence, meaning in subject.meanings.items():
            for meant in meaning.concepts & self.spread.keys():
                self.holders.setdefault(meant, []).append(sentence)
            if previous and previous.block in (sentence.block, sentence.block.lead):
                self.neighbours.setdefault(previous, []).append(sentence)
            previous = sentence

    def restating(self, number: int) -> Iterator[Sentence]:
        source, meanings = self.subject.sources[number - 1], self.subject.meanings
        weights = {meant: self.spread[meant] ** -0.5 for meant in source.concepts}
        whole = sum(sorted(weights.values(), reverse=True)[:_LONG_REQUIREMENT])
        rarest = min(self.spread[meant] for meant in source.concepts)
        telling = [meant for meant in sorted(source.concepts) if self.spread[meant] <= max(rarest, len(weights) // 4)]
        for sentence in dict.fromkeys(sentence for meant in telling for sentence in self.holders.get(meant, ())):
            said = meanings[sentence].concepts.union(
                *(meanings[one].concepts for one in self.neighbours.get(sentence, ()))
            )
            shared = said & source.concepts
            needed = _COVERED_CITED if number in sentence.cited else _COVERED_UNCITED
            is_enough = sum(map(weights.__getitem__, shared)) >= needed * whole and len(shared) >= min(
                2, len(weights) - 1
            )
            if is_enough and sentence.block.kind != "heading" and not self._disowns(sentence, source.sentences):
                yield sentence

    def _disowns(self, sentence: Sentence, required: list[Meaning]) -> bool:
        meaning = self.subject.meanings[sentence]
        if all(opposes(meaning, one) for one in required):
            return True
        return not any(one.denies for one in required) and is_set_aside(self.subject, sentence, required)

    def states(self, number: int, wanted: Figure) -> bool:
        """Whether a sentence on the requirement's subject gives its figure."""
        document, concepts = self.subject.document, self.subject.sources[number - 1].concepts
        for sentence, figures in document.figures.items():
            meaning, cites = self.subject.meanings.get(sentence), number in sentence.cited
            if meaning is None or not (cites or meaning.concepts & concepts or sentence.block.item):
                continue
            for figure in figures:
                forms = [figure, *with_title_unit(figure, document.column_title(sentence.block, figure.start))]
                if any(supports(wanted, form) for form in forms):
                    return True
        return False


def requirement_uncovered(subject: Subject) -> Faults:
    r"""The body leaves out evidence whose source is `requirement`.

    Some sentence must restate the requirement, in fewer of its words if it cites it, and its figures must be given. A
    bare citation, the opposite claim and a mention as out of scope cover nothing.

    given: {evidence: [{source: requirement, snippet: Patients get an SMS reminder 24 hours before the visit.}]}
    flagged: "Patients book online [1]."
    accepted: "A worker sends the SMS reminder a day before each visit [1]."
    """
    numbers = [number for number, evidence in enumerate(subject.evidence, 1) if evidence.source == "requirement"]
    if not numbers:
        return
    coverage = _Coverage(subject, numbers)
    for number in numbers:
        source = subject.sources[number - 1]
        hint = f"State how this is met, and cite [{number}]: {' '.join(source.text.split())}"
        if source.concepts:
            restated = next(coverage.restating(number), None)
        else:
            restated = next((sentence for sentence in subject.body if number in sentence.cited), None)
        if not restated:
            yield Fault(f"The requirement [{number}] is left out: {quoted(source.text)}", hint)
            continue
        for figure in source.figures:
            if (figure.unit.kind != "count" or not figure.in_words) and not coverage.states(number, figure):
                yield Fault(f"The requirement [{number}] is there without its figure {quoted(figure.text)}.", hint)
                break
