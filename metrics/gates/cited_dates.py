"""The dates, clock times and versions of a document that its sources do not give."""

import re
from collections.abc import Iterator

from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.number_labels import is_proposal
from specbound.metrics.text.comparison import overlap
from specbound.metrics.text.date_arithmetic import date_follows
from specbound.metrics.text.dates import DateOrVersion, read_dates
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.rules import listed
from specbound.metrics.text.snippets import Snippet
from specbound.metrics.text.words import content_stems

_JUST_OFF_DAYS, _MOST_LENGTHS = 15, 60


def wrong_dates(context: CheckContext) -> Iterator[tuple[Sentence, DateOrVersion, bool]]:
    """Each that a sentence cites evidence for in vain, and whether it is surely wrong."""
    founded: list[DateOrVersion] = []
    for sentence in (one for one in context.body if context.known(one.cited) and re.search(r"\d", one.uncited)):
        figures = context.document.figures.get(sentence, [])
        taken = [*((one.start, one.end) for one in figures), *((one.low, one.high) for one in sentence.citations)]
        prose = context.document.prose[sentence.low : sentence.high]
        dates = read_dates(prose, [(low - sentence.low, high - sentence.low) for low, high in taken])
        cited = context.numbered_sources(context.known(sentence.cited))
        sources = [*context.given, *cited]
        for dated in dates:
            starts = [one for source in sources for one in source.dates]
            lengths = [*figures, *(one for source in sources for one in source.figures)][:_MOST_LENGTHS]
            known = [*starts, *reversed(founded)]
            if _is_named(context, sentence, dated, sources) or date_follows(dated, known, lengths):
                founded.append(dated)
            elif dated.kind == "version" or _is_chosen(context, sentence):
                # The writer may choose one, but not in the place of a source's.
                if any(dated.is_like(one) and not any(map(one.gives, dates)) for each in cited for one in each.dates):
                    yield sentence, dated, _restates(sentence, dated, cited)
            else:
                # A rule that code cannot apply, such as "the end of the next month", may lead here from another date.
                has_start = any(dated.is_like(one) for each in (*sources, *context.sources) for one in each.dates)
                is_just_off = date_follows(dated, starts, figures, _JUST_OFF_DAYS)
                yield sentence, dated, is_just_off or not has_start or _restates(sentence, dated, cited)


def _is_chosen(context: CheckContext, sentence: Sentence) -> bool:
    return context.is_design_choice(sentence) or is_proposal(context, sentence, sentence.low)


def _is_named(context: CheckContext, sentence: Sentence, dated: DateOrVersion, sources: list[Snippet]) -> bool:
    """Whether it is a year that any source has, or falls on a day of the month that one of these names."""
    if dated.kind != "date":
        return False
    if (typed := sentence.text[dated.start : dated.end]).isdigit():
        return any(typed in source.text for source in context.sources)
    return any(re.search(rf"\b{dated.readings[0][2]}(?:st|nd|rd|th)\b", source.text) for source in sources)


def _restates(sentence: Sentence, dated: DateOrVersion, sources: list[Snippet]) -> bool:
    """Whether a sentence of the sources has another date, time or version in much the same words."""
    months = content_stems(" ".join(listed("numbers", "months")))
    stems = content_stems(sentence.uncited.replace(sentence.text[dated.start : dated.end], "")) - months
    stated = (one for source in sources for one in source.sentences)
    alike = (one for one in stated if overlap(stems, content_stems(one) - months) >= 0.5)
    return any(dated.is_like(other) for one in alike for other in read_dates(one, []))
