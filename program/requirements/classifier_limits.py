"""Texts that the classifier cannot read, as it takes one English sentence at a time."""

from collections.abc import Collection, Sequence

from specbound.program.reading.findings import needs_person
from specbound.program.reading.passages import QUOTED, Passage
from specbound.signatures.report import Finding

_STRAY_SHARE = 0.05


def beyond_the_classifier(passages: Sequence[Passage], read: Collection[str]) -> list[Finding]:
    """`read` holds the statements that a language model has read before."""
    readable = [one for one in passages if one.is_readable]
    unread = [one for one in readable if one.id not in read]
    return [*_foreign_text(unread, len(readable)), *_discussion(unread)]


def _foreign_text(passages: list[Passage], of: int) -> list[Finding]:
    """A stray line in another language is kept as it is. More than that cannot be left unread."""
    foreign = [passage.statement for passage in passages if passage.foreign]
    if len(foreign) <= of * _STRAY_SHARE:
        return []
    message = (
        f"{len(foreign)} of {of} statements are not in English, which is all that the embedded models read. "
        "Name a stronger model with --model."
    )
    hint = "The items are the author's words, unchecked."
    return [needs_person("not-checked", message, hint, foreign[0], foreign[-1].end)]


def _discussion(passages: list[Passage]) -> list[Finding]:
    spoken = [passage for passage in passages if passage.speaker]
    speakers = {passage.speaker for passage in spoken}
    exchanges = sum(one.is_small_talk for one in spoken)
    if len(speakers) < 2 or (QUOTED not in speakers and exchanges < max(2, len(spoken) / 10)):
        return []
    message = "The text is a discussion, and only a strong model can follow what was agreed in it."
    hint = "The items are the speakers' own words. Review them, or name a strong model with --model."
    return [needs_person("unread", message, hint, spoken[0].statement, spoken[-1].statement.end)]
