"""The lines of `requirements.md` as people and formatters leave them, and the words under their markup."""

import html
import re
from dataclasses import dataclass, field

from specbound.files.text import one_line
from specbound.signatures.listing import HEADINGS

INVITATION = "<!-- Reword, add, delete, reprioritise or move any item. Then run `specbound update` on this folder. -->"
POSSIBLE = "Possible requirements"
_SECTIONS = (*HEADINGS.values(), "Stakeholders", "Questions", "Contradictions", POSSIBLE)

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_LITERAL = re.compile(rf"{_ESCAPE.pattern}|(`+)(?!`).+?(?<!`)\2(?!`)|&#?\w+;")
# Marks inside a word or a name, as in 2*3*4 and __init__.py, are text.
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?![\s*_])(.+?)(?<!\s)\1(?![\w*(]|\.\w)|(\*\*)(\w[^*]*:)\*\*")
_STRUCK = re.compile(r"~~(?!\s).+?~~")
_HEADING = re.compile(r" {0,3}(#+)\s+(.*?)(?:\s+#+)?\s*")
_UNDERLINED = re.compile(r"(?m)^([^\s#*+<-].*?)\r?\n(?:(=){3,}|-{3,})[ \t]*(?=\r?$)")
_BULLET = re.compile(r"(\s*)(?:[-*+]|\d{1,4}[.)])(?:\s+(?:\\?\[(?P<tick>[ xX])\\?\](?:\s+|$))?(?P<text>.*))?")
_NOTE = re.compile(r"(?i)[*_]*(why|accepted when|target|source)[*_]*:")


class RefusedLine(Exception):
    """A line that could not be kept: its number, its fault and the remedy."""


@dataclass
class RequirementLine:
    """A list item or paragraph with its wraps undone, and the list items under it. `tick` is its checkbox, if any."""

    number: int
    section: str
    text: str
    indent: int = 0
    tick: str = ""
    under: list["RequirementLine"] = field(default_factory=list)

    @property
    def is_note(self) -> bool:
        return bool(_NOTE.match(self.text.removeprefix("~~")))

    def readings(self) -> tuple[str, str]:
        """Its words, and then its text with the markup in: a formatter may have taken off what it saw no need for."""
        return words_of(self.text), _ESCAPE.sub(r"\1", one_line(self.text))


def words_of(markdown: str) -> str:
    """What a reader sees, without struck words. Code keeps its backticks, and a link its address."""
    literals: list[str] = []

    def hold(found: re.Match[str]) -> str:
        literals.append(found[1] or (found[0] if found[2] else html.unescape(found[0])))
        return f"\0{len(literals) - 1}\0"

    text, count = _STRUCK.sub("", _LITERAL.sub(hold, markdown)), 1
    while count:
        text, count = _EMPHASIS.subn(lambda found: found[2] or f"{found[4]} ", text)
    return one_line(re.sub("\0(\\d+)\0", lambda found: literals[int(found[1])], text))


def is_struck(markdown: str) -> bool:
    return bool(_STRUCK.search(markdown))


def read_lines(text: str) -> list[RequirementLine]:
    """Each line with the heading above it in lower case. What stands before any is the "title" or the "summary"."""
    lines: list[RequirementLine] = []
    section, last = "summary", None
    text = _UNDERLINED.sub(lambda found: f"{'#' if found[2] else '##'} {found[1]}\n", text)
    for number, words in enumerate(text.splitlines(), 1):
        if words.strip() in ("", INVITATION):
            last = None
        elif words.lstrip().startswith(("<!--", "```", "|", "=======")):
            raise RefusedLine(number, "is a comment, code, table or merge marker", "Make it an item, or remove it")
        elif heading := _HEADING.fullmatch(words):
            last = None
            if heading[1] == "#" and not lines:
                lines.append(RequirementLine(number, "title", heading[2]))
            elif (section := words_of(heading[2]).casefold()) not in map(str.casefold, _SECTIONS):
                raise RefusedLine(number, "is an unknown heading", f"Use one of: {', '.join(_SECTIONS)}")
        elif (bullet := _BULLET.fullmatch(words)) and (section != "summary" or not words[0].isdigit()):
            if section == "summary":
                raise RefusedLine(number, "is under no heading", "Move it under the heading of its kind")
            tick = f"[{bullet['tick']}] " if bullet["tick"] else ""
            last = RequirementLine(number, section, (bullet["text"] or "").strip(), len(bullet[1].expandtabs(4)), tick)
            above = lines[-1] if lines and lines[-1].section == section else None
            if above and (last.indent > above.indent + 1 or last.is_note):
                above.under.append(last)
            else:
                lines.append(last)
        elif last and (words[0].isspace() or section == "summary"):
            last.text += f" {words.strip()}"
        elif section == "summary":
            lines.append(last := RequirementLine(number, section, words.strip()))
        else:
            raise RefusedLine(number, "is not a list item", "Start it with '- ', or indent it to go on a line")
    return lines
