"""What people do when they talk, or write as they think: ask, agree, and take things back."""

import re
from dataclasses import replace

from specbound.metrics.fidelity import key_stems
from specbound.program.requirements.findings import needs_person, shortened, warning
from specbound.program.requirements.passages import Passage
from specbound.signatures.report import Finding

_RETRACTION = re.compile(
    r"(?i)(?:(?:actually|oh|no|wait|sorry|hmm|ok|okay|edit|update|on second thoughts?)[,:.]? )*"
    r"(?:(?:scratch|scrap|strike|cancel|forget|ignore|disregard|never mind|i take back|i take) "
    r"(?:(?:that|this|the above)(?: last (?:bit|part|point|one))?(?: back)?(?= ?(?:[,;:.!—–-]|\Z))"
    r"|what (?:i|we) (?:said|wrote)(?: (?:above|earlier|before))?(?: about (?P<topic>[^,;:.—–]+))?)"
    r"|(?P<hint>on second thoughts?|correction|change of plan|(?:i|we)(?:['’]ve| have)? changed (?:my|our) minds?))"
    r"[ ,;:.!—–-]*"
)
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
        found = _RETRACTION.match(passage.text) if passage.is_readable and not passage.whole else None
        if found:
            rest = passage.text[found.end() :]
            about = found["topic"] or (rest if found["hint"] else "")
            if (taken := _taken_back(result, about)) is None:
                message = f'{passage.id} takes something back, and it is not clear what: "{shortened(passage.text)}"'
                unclear = warning("unclear-withdrawal", message, "Remove what no longer holds.", passage.statement)
                passage = replace(passage, findings=[*passage.findings, unclear])
            else:
                result[taken] = withdrawn(result[taken], passage.id)
            passage = (
                replace(passage, text=rest[0].upper() + rest[1:], listed=True)
                if rest
                else replace(passage, kind="background", role="aside")
            )
        result.append(passage)
    return result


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
