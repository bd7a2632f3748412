"""What people do when they talk, or write as they think: ask, agree, and take things back."""

import re
from dataclasses import replace

from specbound.metrics.text.novelty import key_stems
from specbound.metrics.text.quantities import read_quantities
from specbound.program.reading.findings import needs_person, shortened, warning
from specbound.program.reading.passages import Passage
from specbound.signatures.report import Finding

_TURN = r"(?:(?:actually|oh|no|wait|sorry|hmm|ok|okay|edit|update|on (?:second thoughts?|reflection))[,:.]? )"
_RETRACTION = re.compile(
    rf"(?i){_TURN}*"
    r"(?:(?:scratch|scrap|strike|cancel|forget|ignore|disregard|never mind|i take back|i take) "
    r"(?:(?:that|this|the above)(?: last (?:bit|part|point|one))?(?: back)?(?= ?(?:[,;:.!—–-]|\Z))"
    r"|what (?:i|we) (?:said|wrote)(?: (?:above|earlier|before))?(?: about (?P<topic>[^,;:.—–]+))?)"
    r"|(?P<hint>on second thoughts?|correction|change of plan|(?:i|we)(?:['’]ve| have)? changed (?:my|our) minds?))"
    r"[ ,;:.!—–-]*"
)
# Without the turn before it, "drop the old rows" is an order.
_DROPPED = re.compile(
    rf"(?i){_TURN}+(?:let['’]s |please )?(?:scratch|scrap|forget|drop|skip|never mind|we (?:don['’]t|do not) need) "
    r"(?:about )?(?P<topic>[^,;:.—–]+?)(?: after all| idea| thing)?(?:[,;:.!—–][ -]*|\Z)"
)
_CORRECTION = re.compile(rf"(?i){_TURN}*make (?:that|(?<=, make )it) (?P<value>[^,;]{{1,30}}?)(?: instead)?[.!]?")
_LOOKS_BACK = 40  # Statements.
_FEWEST_WORDS = 2


def is_chatter(passage: Passage) -> bool:
    """A spoken question, or a reply too short to ask for anything."""
    return bool(passage.speaker) and (passage.text.endswith("?") or len(key_stems(passage.text)) < _FEWEST_WORDS)


def unfollowed_discussion(passages: list[Passage]) -> list[Finding]:
    """Rules read one sentence at a time, so they cannot tell what a discussion settled."""
    spoken = [passage for passage in passages if passage.speaker and passage.is_readable]
    if len({passage.speaker for passage in spoken}) < 2 or sum(map(is_chatter, spoken)) < max(2, len(spoken) / 10):
        return []
    message = "The text is a discussion, and only a strong model can follow what was agreed in it."
    hint = "The items are the speakers' own words. Review them, or name a strong model with --model."
    return [needs_person("unread", message, hint, spoken[0].statement, spoken[-1].statement.end)]


def with_changes_of_mind(passages: list[Passage]) -> list[Passage]:
    """The passages, with what a later "scratch that" takes back marked as withdrawn."""
    result: list[Passage] = []
    for passage in passages:
        taken, rest = (
            _change_of_mind(result, passage) if passage.is_readable and not passage.is_one_item else (None, None)
        )
        if taken is not None:
            result[taken] = withdrawn(result[taken], passage.id)
        elif rest is not None:
            message = f'{passage.id} takes something back, and it is not clear what: "{shortened(passage.text)}"'
            passage.findings.append(
                warning("unclear-withdrawal", message, "Remove what no longer holds.", passage.statement)
            )
        if rest:
            passage.text, passage.listed = rest[0].upper() + rest[1:], True
            passage.statement.quantities = [figure.quantity for figure in read_quantities(rest)]
        elif rest is not None:
            passage.kind, passage.role = "background", "aside"
        result.append(passage)
    return result


def _change_of_mind(earlier: list[Passage], passage: Passage) -> tuple[int | None, str | None]:
    """The place of what the passage takes back, and what it asks in its stead, which is None if it changes nothing."""
    text = passage.text
    if found := _RETRACTION.match(text):
        rest = text[found.end() :]
        return _taken_back(earlier, found["topic"] or (rest if found["hint"] else "")), rest
    if (found := _DROPPED.match(text)) and (taken := _taken_back(earlier, found["topic"])) is not None:
        return taken, text[found.end() :]
    if not passage.speaker and (found := _CORRECTION.fullmatch(text)) and _taken_back(earlier, "") is not None:
        said, new = earlier[-1].text, read_quantities(found["value"])
        old = [one for one in read_quantities(said) if new and one.kind == new[0].kind]
        if len(old) == len(new) == 1:
            return len(earlier) - 1, said[: old[0].start] + new[0].text + said[old[0].end :]
        return None, text
    return None, None


def withdrawn(passage: Passage, by: str) -> Passage:
    message = f'{passage.id} was withdrawn by {by}: "{shortened(passage.text)}"'
    finding = warning("withdrawn", message, "It is no requirement. Remove it from the request.", passage.statement)
    return replace(passage, kind="background", withdrawn=True, findings=[*passage.findings, finding])


def _taken_back(earlier: list[Passage], about: str) -> int | None:
    """The place of the statement that shares most words with `about`. With no `about`, it is the one just before."""
    places = [at for at in range(len(earlier))[-_LOOKS_BACK:] if earlier[at].is_readable]
    if not about:
        return places[-1] if places and places[-1] == len(earlier) - 1 else None
    shared, place = max(((len(key_stems(about) & key_stems(earlier[at].text)), at) for at in places), default=(0, 0))
    return place if shared >= min(_FEWEST_WORDS, len(key_stems(about))) > 0 else None
