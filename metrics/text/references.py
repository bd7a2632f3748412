"""Citations of requirements by id: `[FR-3]`, `FR-1 to FR-4`, `Validates: FR-3`, `_Requirements: 1.1-1.4, 2.3_`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specbound.metrics.text.spans import replaced

_NUMBER = r"\d{1,9}(?:\.\d{1,9})*+[a-z]?(?![^\W_])"
_SHAPE = re.compile(rf"(?:(?P<prefix>[A-Za-z][\w-]{{0,40}}?)[-_ ]?)??(?P<number>{_NUMBER})")
_THROUGH = r" ?(?:[-–—…]|\.\.\.?) ?| (?:to|through|thru) "
_JOINT = r" ?[,;/&+] ?(?:and )?| and "
_WORD = r"(?i:req(?:uirement)?s?\b\.?)"
# A label opens its clause, so "System requirements: 4 GB" has none. Its list runs on after a comma at a line's end.
_LABELLED = re.compile(
    rf"(?<![^\W_])(?<![^\W_] )(?:Validates[*_]*:[*_ ]*(?:{_WORD}:?)?|Requirements?[*_]*:)[*_ ]*"
    r"(?P<list>(?:,[ \t]*\r?\n|[^\r\n|]){1,4000})"
)
_PART = re.compile(r"(?:\([^()]*\)|(?! and )[^,;&])+")
_EXCEPTION = re.compile(r"(?i)\b(?:except|excluding|but not|other than)\b")
_BRACKETED = re.compile(r"\[((?:[^\[\]\n]|\[\d+\]){3,200})\]|\(([^()\n]{3,200})\)")
_LINES = re.compile(r":\d+(?:[-–]\d+)?\Z")
_USUAL_PREFIXES = ("FR", "NFR")
_PATH = r"[\w./-]{1,200}"
_FEATURE = r"0\d\d[-_][A-Za-z][\w-]*"  # As Spec Kit numbers its folders.
_OF_NO_SPEC = re.compile(r"\.*|specs|.*\.md|[A-Za-z][A-Za-z-]*?-?\d[\d.]*[a-z]?|\d{1,2}(?:\.\d+)*")


class Reference(NamedTuple):
    """One citation. `ids` are those that exist, and `unknown` those that do not, as they were written.

    `unread` holds words that stand where ids should, such as "All requirements". They cite nothing.
    """

    start: int
    end: int
    ids: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    unread: str = ""


class _Place(NamedTuple):
    """An id as it sorts, so that FR-003, FR-3 and fr3 are one."""

    prefix: str
    numbers: tuple[int, ...]
    letter: str


def _place(name: str) -> _Place | None:
    if not (shape := _SHAPE.fullmatch(name)):
        return None
    numbers = tuple(map(int, re.findall(r"\d+", shape["number"])))
    return _Place(_words(shape["prefix"] or ""), numbers, shape["number"].lstrip("0123456789."))


def id_key(id_: str) -> object:
    """What all the spellings of an id share. Two ids with the same key cannot be told apart in a citation."""
    return _place(id_) or id_


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


class References:
    """Reads the citations of these ids, in Markdown or in plain text. `FR-1.2` also answers to the author's `1.2`.

    `spec` is the name of their folder. An id that is marked with another name is no citation.
    """

    def __init__(self, ids: Iterable[str], spec: str = "") -> None:
        ids = list(dict.fromkeys(ids))
        endings: dict[str, list[str]] = defaultdict(list)
        for id_ in ids:
            for dash in re.finditer(r"[-/](?!\d+[a-z]?$)", id_):
                endings[id_[dash.end() :]].append(id_)
        names = {name: owners[0] for name, owners in endings.items() if len(owners) == 1} | {id_: id_ for id_ in ids}
        self._exact = names
        self._placed = {place: id_ for name, id_ in names.items() if (place := _place(name))}
        self._named = {_words(name): id_ for name, id_ in names.items() if not _place(name)}
        self._is_numbered = any(not place.prefix for place in self._placed)
        shapes = filter(None, map(_SHAPE.fullmatch, names))
        prefixes = {shape["prefix"] for shape in shapes if shape["prefix"]}.union(_USUAL_PREFIXES)
        one = rf"(?:{'|'.join(map(re.escape, sorted(prefixes))) or '(?!)'})[-_‑]?{_NUMBER}"
        dotted = rf"(?=\d+\.\d){_NUMBER}" if self._is_numbered else "(?!)"
        numbered = rf"{_WORD} (?P<numbers>{dotted}(?:(?:{_THROUGH}|{_JOINT}){dotted})*)"
        ranged = rf"{one}(?:(?:{_THROUGH}){one}|(?:[-–]|\.\.){_NUMBER})?"
        self._in_prose = re.compile(rf"(?<![^\W_])(?<![^\W_]-)(?:{numbered}|{ranged})")
        listed = rf"{ranged}(?:(?:{_JOINT}){ranged})*"
        self._own_names = {spec, spec.partition("-")[0], spec.partition("-")[2]} | {id_.split("/")[0] for id_ in ids}
        self._of_feature = re.compile(
            rf"(?<![^\W_])({_FEATURE})(?:[/#]|(?:'s|:)? ){listed}|{listed} (?:of|in|from) (?:specs/)?({_FEATURE})"
        )
        self._of_path = re.compile(rf"(?<![\w./-])({_PATH})[/#]{listed}|\[{listed}\]\(({_PATH}\.md)[^)\s]*\)")
        any_id = rf"(?:[A-Za-z][A-Za-z_-]{{0,40}})?{_NUMBER}"
        self._span = re.compile(rf"(?:{_WORD} )?(?P<first>{any_id})(?:\.[x*]|(?:{_THROUGH})(?P<last>{any_id}))?")

    def find(self, text: str) -> list[Reference]:
        """Every citation in the text, in order."""
        if not self._exact:
            return []
        text = self.without_other_specs(text)
        found: list[Reference] = []
        for label in _LABELLED.finditer(text):
            found += self._listed(label["list"], label.start("list"))
        rest = _without(text, found)
        for bracket in _BRACKETED.finditer(rest):
            name = bracket[1] or bracket[2]
            if id_ := self._named.get(_words(name)) or self._named.get(_words(_LINES.sub("", name))):
                found.append(Reference(*bracket.span(), (id_,)))
        for cited in self._in_prose.finditer(_without(rest, found)):
            start = cited.start("numbers") if cited["numbers"] else cited.start()
            found += self._listed(text[start : cited.end()], start)
        return sorted(found)

    def without_other_specs(self, text: str, *, numbered_only: bool = False) -> str:
        """The text with blanks for ids such as `004-timetable/FR-2` and `billing#FR-2`."""

        def blanked(marked: re.Match[str]) -> str:
            names = {name for name in (marked[1] or marked[2]).split("/") if not _OF_NO_SPEC.fullmatch(name)}
            return " " * len(marked[0]) if names and names.isdisjoint(self._own_names) else marked[0]

        if not numbered_only and ("/" in text or "#" in text):
            text = self._of_path.sub(blanked, text)
        return self._of_feature.sub(blanked, text) if re.search(_FEATURE, text) else text

    def ids_in(self, text: str) -> list[str]:
        """The ids that the text cites and that exist, each once."""
        return list(dict.fromkeys(id_ for reference in self.find(text) for id_ in reference.ids))

    def _listed(self, words: str, offset: int) -> Iterator[Reference]:
        words = words.replace("‑", "-").rstrip("*_. \t")
        if id_ := self._named.get(_words(words)):
            yield Reference(offset, offset + len(words), (id_,))
        elif _EXCEPTION.search(words):
            yield Reference(offset, offset + len(words), unread=words)
        else:
            for part in _PART.finditer(words):
                yield from self._part(part[0], offset + part.start())

    def _part(self, words: str, offset: int) -> Iterator[Reference]:
        opening = re.match(r"(?:[\s*_`\[]|and\b)*", words)
        start = opening.end() if opening else 0
        words, start = words[start:].rstrip(), offset + start
        if id_ := self._named.get(_words(words)):
            yield Reference(start, start + len(words), (id_,))
        elif (span := self._span.match(words)) and (read := self._between(span, words[span.end() :])):
            yield Reference(start, start + span.end(), *read)
            if more := re.match(r" ?[/+] ?| (?=\d+\.\d)", words[span.end() :]):
                yield from self._part(words[span.end() + more.end() :], start + span.end() + more.end())
        elif _words(words):
            yield Reference(start, start + len(words), unread=words.rstrip("*_`"))

    def _between(self, span: re.Match[str], after: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        """The ids of one id, group or range, and those of its ends that do not exist."""
        first, last = _place(span["first"]), _place(span["last"] or span["first"])
        if first is None or last is None:
            return None
        is_amount = len(first.numbers) == 1 and re.match(r" ?[^\W_]", after)
        if not first.prefix and (is_amount or not self._is_numbered):
            return None
        if not span["last"] and (id_ := self._exact.get(span["first"]) or self._placed.get(first)):
            return (id_,), ()
        if not last.prefix:  # The end of "FR-1-4" or "1.1-4" leaves out what the start has said.
            last = _Place(first.prefix, first.numbers[: -len(last.numbers)] + last.numbers, last.letter)
        if last < first or last.prefix != first.prefix:
            return None
        inside = sorted(place for place in self._placed if first <= place <= last or _holds(last, place))
        ends = {span["first"]: first, span["last"] or span["first"]: last}
        unknown = (name for name, end in ends.items() if not any(_holds(end, place) for place in inside))
        return tuple(dict.fromkeys(self._placed[place] for place in inside)), tuple(unknown)


def _holds(group: _Place, place: _Place) -> bool:
    """Whether an id is in a group, as the criterion 3.1 is in requirement 3."""
    is_under = place.numbers[: len(group.numbers)] == group.numbers and group.letter in ("", place.letter)
    return place.prefix == group.prefix and is_under


def _without(text: str, references: list[Reference]) -> str:
    return replaced(text, (((one.start, one.end), " " * (one.end - one.start)) for one in sorted(references)))
