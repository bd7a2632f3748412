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

_JUST_OFF_DAYS = 15


def _dates_of(context: CheckContext, sentence: Sentence) -> list[DateOrVersion]:
    taken = [(one.start, one.end) for one in context.document.figures.get(sentence, ())]
    taken += [(one.low, one.high) for one in sentence.citations]
    prose = context.document.prose[sentence.low : sentence.high]
    return read_dates(prose, [(low - sentence.low, high - sentence.low) for low, high in taken])


def wrong_dates(context: CheckContext) -> Iterator[tuple[Sentence, DateOrVersion, bool]]:
    """Each that a sentence cites evidence for in vain, and whether it is surely wrong."""
    founded: list[DateOrVersion] = []
    for sentence in context.body:
        if not (cited := context.known(sentence.cited)) or not re.search(r"\d", sentence.uncited):
            continue
        dates, sources = _dates_of(context, sentence), context.numbered_sources(cited)
        if not dates:
            continue
        stated = [dated for source in sources for dated in source.dates]
        given = [dated for source in context.given for dated in source.dates]
        for dated in dates:
            has_rival = any(one.is_like(dated) and not any(map(one.gives, dates)) for one in stated)
            is_free = (
                dated.kind == "version"
                or context.is_design_choice(sentence)
                or is_proposal(context, sentence, sentence.low)
            )
            typed = sentence.text[dated.start : dated.end]
            is_named = dated.kind == "date" and typed.isdigit() and any(typed in one.text for one in context.sources)
            is_stated = is_named or any(one.gives(dated) for one in (*stated, *given, *founded))
            if is_stated or _follows(context, sentence, dated, founded):
                founded.append(dated)
            elif has_rival or not is_free:
                yield sentence, dated, (_restates if is_free else _is_surely_wrong)(context, sentence, dated, sources)


def _restates(context: CheckContext, sentence: Sentence, dated: DateOrVersion, sources: list[Snippet]) -> bool:
    """Whether a sentence of the sources has another date, time or version in much the same words."""
    months = content_stems(" ".join(listed("numbers", "months")))
    stems = content_stems(sentence.uncited.replace(sentence.text[dated.start : dated.end], "")) - months
    alike = (
        one for source in sources for one in source.sentences if overlap(stems, content_stems(one) - months) >= 0.5
    )
    return any(dated.is_like(other) for one in alike for other in read_dates(one, []))


def _is_surely_wrong(context: CheckContext, sentence: Sentence, dated: DateOrVersion, sources: list[Snippet]) -> bool:
    """Whether no rule that code cannot apply, such as "the end of the next month", could give the date."""
    starts = [one for source in (*context.given, *sources) for one in source.dates if dated.is_like(one)]
    is_just_off = date_follows(dated, starts, context.document.figures.get(sentence, ()), _JUST_OFF_DAYS)
    has_no_start = not any(dated.is_like(one) for source in (*context.given, *context.sources) for one in source.dates)
    return is_just_off or has_no_start or _restates(context, sentence, dated, sources)


def _follows(context: CheckContext, sentence: Sentence, dated: DateOrVersion, founded: list[DateOrVersion]) -> bool:
    if dated.kind == "version":
        return False
    sources = [*context.given, *context.numbered_sources(context.known(sentence.cited))]
    (_, *month_and_day), *_ = dated.readings
    # A rule may name a day of every month.
    if dated.kind == "date" and any(re.search(rf"\b{month_and_day[1]}(?:st|nd|rd|th)\b", one.text) for one in sources):
        return True
    lengths = [*context.document.figures.get(sentence, ()), *(one for source in sources for one in source.figures)]
    starts = [*(one for source in sources for one in source.dates), *reversed(founded)]
    return date_follows(dated, starts, lengths[:60])
