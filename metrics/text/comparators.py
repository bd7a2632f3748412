"""Reads whether a figure is a ceiling, a floor or exact."""

import re
from typing import cast

from specbound.metrics.text.rules import either, from_rules, listed, rules
from specbound.signatures.quantity import Comparator

_OPPOSITE: dict[str, Comparator] = {"<": ">=", ">": "<="}
# A prohibition turns "more than" into a ceiling, unless another clause has begun since.
_PROHIBITION = re.compile(
    r"(?:\b(?:(?:must|shall|should|may|can|will|do|does) not|cannot|never|(?:ca|wo|must|should|do|does)n't)"
    r"|(?:^|[.!?] )(?:no|nothing|nobody))(?P<between>(?: [\w'-]+){0,8}) \Z|\b(?:no|not|not to|without) \Z"
)
_NEW_CLAUSE = re.compile(r" (?:if|when|unless|who|and|but|after|until|once|while|because)\b")


@from_rules
def _meanings(side: str) -> dict[str, Comparator]:
    return {
        phrase.lower(): cast(Comparator, sign) for sign, spelled in rules("numbers")[side].items() for phrase in spelled
    }


@from_rules
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    about = either(listed("numbers", "approximations"))
    bound = either(listed("numbers", "ceilings") | listed("numbers", "floors"))
    return (
        re.compile(rf"(?<![\w=<>-])({either(_meanings('before'))})[ -]?(?:{about} ?|every |the (?:first|next) )?\Z"),
        re.compile(rf",? \(?({either(_meanings('after'))})(?![\w-]| (?:than|of) | \d)"),
        re.compile(rf"\b({bound})(?: [a-z][\w'-]*){{0,6}}(?: (?:is|are|of|be|to|at)|:| =) \Z"),
        re.compile(rf"(?<!\w){about} ?\Z"),
    )


def comparator_of(folded: str, start: int, end: int) -> tuple[Comparator, int, int]:
    """The comparator of the figure at this span, and the span widened to the words that say so."""
    before, after, bound, _ = _patterns()
    if match := before.search(folded, max(0, start - 36), start):
        sign = _meanings("before")[match[1]]
        is_quote_mark = match[1] == ">" and folded[match.start() - 1 : match.start()] == "\n" and match[0] != ">"
        lead = folded[max(0, match.start() - 80) : match.start()].rpartition("\n")[2]
        denial = _PROHIBITION.search(lead) if sign in _OPPOSITE else None
        if denial and not _NEW_CLAUSE.search(denial["between"] or ""):
            return _OPPOSITE[sign], match.start() - (0 if denial["between"] else len(denial[0].lstrip(".!? "))), end
        if not is_quote_mark:
            return sign, match.start(), end
    if match := after.match(folded, end):
        return _meanings("after")[match[1]], start, match.end()
    if (match := bound.search(folded, max(0, start - 60), start)) and not _NEW_CLAUSE.search(match[0]):
        return "<=" if match[1] in listed("numbers", "ceilings") else ">=", start, end
    if folded.startswith((" limit", " cap "), end):
        return "<=", start, end
    return "=", start, end


def is_approximate(folded: str, start: int) -> bool:
    """Whether a word such as "about" precedes the figure."""
    return bool(_patterns()[3].search(folded, max(0, start - 16), start))
