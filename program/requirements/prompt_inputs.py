"""The request as a strong model is shown it: every statement, with what its layout says of it."""

from collections.abc import Collection, Sequence

from specbound.metrics.meaning.encoder import encode
from specbound.program.context import profile
from specbound.program.reading.passages import Passage, shortened
from specbound.signatures.extraction import Extraction
from specbound.signatures.prompts.requirements import NumberedStatement
from specbound.signatures.requirements import Assumption

_NEAR, _NEAREST = 2, 4


def chunks(passages: Sequence[Passage]) -> list[list[Passage]]:
    """Runs of as many characters as the model reads at once, cut at a heading when one falls near the end."""
    size, left = profile().chunk_chars, sum(len(one.text) for one in passages)
    made: list[list[Passage]] = [[]]
    used = 0
    for passage in passages:
        is_good_place = passage.role == "heading" and used > size * 0.75 and used + left > size
        if made[-1] and (is_good_place or used + len(passage.text) > size):
            made.append([])
            used = 0
        made[-1].append(passage)
        used, left = used + len(passage.text), left - len(passage.text)
    return made if passages else []


def fits_one_call(passages: Sequence[Passage]) -> bool:
    return sum(len(one.text) for one in passages) <= profile().chunk_chars


def with_neighbours(passages: Sequence[Passage], ids: Collection[str]) -> list[Passage]:
    """The statements `ids`, a few on each side, and the headings over them."""
    places = [at for at, one in enumerate(passages) if one.id in ids]
    near = {at + step for at in places for step in range(-_NEAR, _NEAR + 1)}
    headings = {heading.id for at in places for heading in passages[at].under}
    return [one for at, one in enumerate(passages) if at in near or one.id in headings]


def with_nearest(passages: Sequence[Passage], ids: Collection[str]) -> list[Passage]:
    """The neighbours of the statements `ids`, and those nearest in meaning, with which an edit may now conflict."""
    said = [one for one in passages if one.is_readable]
    rows, shown = encode(one.text for one in said), {one.id for one in with_neighbours(passages, ids)}
    for row in (row for one, row in zip(said, rows, strict=True) if one.id in ids):
        shown.update(said[at].id for at in (-(rows @ row)).argsort(kind="stable")[: _NEAREST + 1])
    return [one for one in passages if one.id in shown]


def inputs_for(shown: Sequence[Passage], ids: Collection[str]) -> dict[str, list[NumberedStatement]]:
    # With one heading in view, there is no doubt which one a statement stands under.
    is_whole = all(one.id in ids for one in shown) or sum(one.role == "heading" for one in shown) < 2
    return {
        "statements": [_numbered(one, not is_whole) for one in shown if one.id in ids],
        "surrounding": [_numbered(one, is_apart=False) for one in shown if one.id not in ids],
    }


def guesses_in(earlier: Extraction, answered: Collection[str]) -> list[NumberedStatement]:
    """The model's own assumptions and open questions, which a new statement may overturn or settle."""
    assumed = [
        NumberedStatement(id=f"A{number}", text=Assumption.read(line).text, form="your assumption")
        for number, line in enumerate(earlier.assumptions, 1)
    ]
    asked = [one for one in earlier.questions if one.id not in answered]
    return assumed + [NumberedStatement(id=one.id, text=one.question, form="your question") for one in asked]


def _numbered(passage: Passage, is_apart: bool) -> NumberedStatement:
    """One that `is_apart` from the text around it names its heading, unless that is shown just above it."""
    is_first = is_apart and not passage.continues
    heading = passage.heading if is_first or passage.is_answer else ""
    if passage.withdrawn:
        form = "struck out"
    elif passage.kind == "non_goal":
        form = "out of scope"
    else:
        form = "" if passage.role == "content" or passage.is_answer else passage.role
    return NumberedStatement(
        id=passage.id,
        text=passage.text,
        label=passage.label or "",
        heading=shortened(heading, 400 if passage.role == "answer" else 60),
        speaker=passage.speaker,
        form=form,
    )
