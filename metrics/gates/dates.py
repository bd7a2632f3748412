"""The dates, clock times and versions of a document that its sources do not give."""

import re
from collections.abc import Iterator

from specbound.metrics.gates.labels import is_proposal
from specbound.metrics.gates.subject import Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.marks import Mark, read_marks
from specbound.metrics.text.periods import mark_follows
from specbound.metrics.text.rules import listed
from specbound.metrics.text.snippets import Snippet
from specbound.metrics.text.words import content_stems

_JUST_OFF_DAYS = 15


def _marks_of(subject: Subject, sentence: Sentence) -> list[Mark]:
    taken = [(one.start, one.end) for one in subject.document.figures.get(sentence, ())]
    taken += [(one.low, one.high) for one in sentence.citations]
    prose = subject.document.prose[sentence.low : sentence.high]
    return read_marks(prose, [(low - sentence.low, high - sentence.low) for low, high in taken])


def wrong_marks(subject: Subject) -> Iterator[tuple[Sentence, Mark, bool]]:
    """Each that a sentence cites evidence for in vain, and whether it is surely wrong."""
    founded: list[Mark] = []
    for sentence in subject.body if subject.evidence else ():
        if not (cited := subject.known(sentence.cited)) or not re.search(r"\d", subject.said(sentence)):
            continue
        marks, sources = _marks_of(subject, sentence), [subject.sources[number - 1] for number in cited]
        stated = [mark for source in sources for mark in source.marks] if marks else []
        given = [mark for source in subject.given for mark in source.marks] if marks else []
        for mark in marks:
            has_rival = any(one.is_like(mark) and not any(map(one.gives, marks)) for one in stated)
            is_free = (
                mark.kind == "version" or subject.designs_in(sentence) or is_proposal(subject, sentence, sentence.low)
            )
            typed = sentence.text[mark.start : mark.end]
            is_named = mark.kind == "date" and typed.isdigit() and any(typed in one.text for one in subject.sources)
            is_stated = is_named or any(one.gives(mark) for one in (*stated, *given, *founded))
            if is_stated or _follows(subject, sentence, mark, founded):
                founded.append(mark)
            elif has_rival or not is_free:
                yield sentence, mark, (_restates if is_free else _is_settled)(subject, sentence, mark, sources)


def _restates(subject: Subject, sentence: Sentence, mark: Mark, sources: list[Snippet]) -> bool:
    """Whether a sentence of the sources has another mark of this kind in much the same words."""
    months = content_stems(" ".join(listed("numbers", "months")))
    stems = content_stems(subject.said(sentence).replace(sentence.text[mark.start : mark.end], "")) - months
    alike = (
        one
        for source in sources
        for one in source.sentences
        if 2 * len(stems & content_stems(one)) >= len(stems | content_stems(one) - months)
    )
    return any(mark.is_like(other) for one in alike for other in read_marks(one, []))


def _is_settled(subject: Subject, sentence: Sentence, mark: Mark, sources: list[Snippet]) -> bool:
    """A date may follow from rules that code cannot apply, such as "the end of the next month". These cannot."""
    starts = [one for source in (*subject.given, *sources) for one in source.marks if mark.is_like(one)]
    is_just_off = mark_follows(mark, starts, subject.document.figures.get(sentence, ()), _JUST_OFF_DAYS)
    has_no_start = not any(mark.is_like(one) for source in (*subject.given, *subject.sources) for one in source.marks)
    return is_just_off or has_no_start or _restates(subject, sentence, mark, sources)


def _follows(subject: Subject, sentence: Sentence, mark: Mark, founded: list[Mark]) -> bool:
    if mark.kind == "version":
        return False
    sources = [*subject.given, *(subject.sources[number - 1] for number in subject.known(sentence.cited))]
    (_, *month_and_day), *_ = mark.readings
    # A rule may name a day of every month.
    if mark.kind == "date" and any(re.search(rf"\b{month_and_day[1]}(?:st|nd|rd|th)\b", one.text) for one in sources):
        return True
    lengths = [*subject.document.figures.get(sentence, ()), *(one for source in sources for one in source.figures)]
    starts = [*(one for source in sources for one in source.marks), *reversed(founded)]
    return mark_follows(mark, starts, lengths[:60])
