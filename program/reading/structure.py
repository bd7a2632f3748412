"""What authors mean by the names of their headings, columns and fields, and by their ids and tags."""

import re
import unicodedata
from functools import cache, lru_cache

from specbound.program.reading.vocabulary import either, entries, grammar, rules
from specbound.signatures.items import Kind
from specbound.signatures.requirements_object import Priority

# An author's id: "FR-1:", "FR-4a (P1):", "[SRSreq 01]", "cES1005.2:", "#G04#", "CC-01 The", "B.4 The".
LABEL = re.compile(
    r"(?:\[(?P<bracketed>[A-Za-z][\w.-]{0,15} ?\d[\w.-]{0,8})\](?!\()|#(?P<tag>\w{1,12})#"
    r"|(?P<marked>[A-Za-z]{1,10}(?:[-_][A-Za-z][A-Za-z\d]{0,11}){0,3}[-_]?\d{1,6}[a-z]?(?:[.-]\w{1,4}){0,4})"
    r"(?:[:：)]|\.(?=\s)|\s[-–—]|(?= [\[(][^\])]{1,40}[\])]:))"
    r"|(?P<bare>[A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}[-.]?\d{1,6}[a-z]?(?:\.\d{1,3}){0,4})(?=\s+[^\sa-z\d]))"
    r":?(?:\s+|\Z|(?<=：))"
)
_USUAL_PREFIX = re.compile(r"(?i)n?fr|req|us|uc|br|sr|sc|ac|r|[a-z]\.")
ID = re.compile(r"#?[A-Za-z]{0,12}[-_. ]?(?:[A-Za-z]{1,12}[-_.]){0,2}(?:(?<=[-_.])[A-Z]{1,8})?\d[\w.-]*")
_LONGEST_HEADING = 80
_MOSCOW = {"m": "must", "s": "should", "c": "could", "w": "won t"}
DEMAND = re.compile(r"(?i)\b(?:must|shall|should|can|cannot|needs?|wants?|would like|ha(?:s|ve) to)\b|['’]d like")


def name_of(heading: str) -> str:
    """A heading, column or tag in lower case, without numbering, punctuation, accents or a remark in brackets."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading)).lower()
    words = re.sub(r"^(?:[\d.]+|appendix(?: \w)?)\W|(?<=\S) ?\(.*", " ", letters)
    return " ".join(re.findall(r"[^\W_]+|^#$", words))


def section_name(heading: str) -> str:
    """A heading in lower case, without its number, marks or a remark in brackets."""
    return heading.lower().replace("’", "'").partition(" (")[0].strip("0123456789.:*_ ")


@cache
def _meanings(table: str) -> dict[str, str]:
    return {name: meaning for meaning, names in rules("structure")[table].items() for name in re.split(", ", names)}


@cache
def _sections() -> re.Pattern[str]:
    named = rules("structure")["sections"].items()
    return re.compile("|".join(f"(?P<{meaning}>{names.replace(', ', '|')})" for meaning, names in named))


@lru_cache(maxsize=4096)
def section_meaning(heading: str) -> str:
    """A key of `sections` in `data/structure.yaml`, or nothing."""
    if len(heading) > _LONGEST_HEADING:
        return ""
    parts = [heading, *re.split(r"(?i),? and |, | ?[&/] ?", heading)]
    whole, *each = ((found := _sections().fullmatch(name_of(part))) and found.lastgroup for part in parts)
    remark = _sections().fullmatch(name_of(heading.partition("(")[2]))
    left_out = "non_goal" if remark and remark.lastgroup == "non_goal" else ""  # "Reports (out of scope)"
    return whole or (each[0] if len(set(each)) == 1 else "") or left_out


def is_named_section(text: str) -> bool:
    """Whether a line is a heading by its words alone. "Attachments" could as well be an entry of a bare list."""
    if len(text) > _LONGEST_HEADING or text.endswith("."):
        return False
    is_known = (
        text[:1].isupper()
        and len(text.split()) <= 5
        and section_meaning(text) in ("background", "criteria", "non_goal")
    )
    return is_known or section_name(text) in grammar("headings")


def is_illustration(heading: str) -> bool:
    return bool(re.search(rules("structure")["illustration"], heading, re.IGNORECASE))


def _column_name(column: str) -> str:
    unwrapped = re.sub(r"(?i)^custom field \((.*)\)$", r"\1", column)
    return name_of(re.sub(r"(?<=[a-z])(?=[A-Z][a-z]+\b(?<!CoW)|ID)", " ", unwrapped))


@lru_cache(maxsize=4096)
def column_role(column: str) -> str:
    """A key of `columns` in `data/structure.yaml`, or nothing."""
    return _meanings("columns").get(_column_name(column), "")


def column_rank(column: str) -> int:
    return list(_meanings("columns")).index(_column_name(column))


@cache
def _tags() -> dict[str, str]:
    listed = rules("priorities")["labels"] | {
        "non_goal": rules("priorities")["excluded"],
        "withdrawn": rules("structure")["withdrawn"],
    }
    return {name_of(tag): meaning for meaning, tags in listed.items() for tag in entries(tags)}


@lru_cache(maxsize=4096)
def tag_meaning(tag: str) -> str:
    """A priority, "non_goal", "withdrawn" or nothing, for a value such as "M", "2 - High" or "Won't Do"."""
    name = name_of(tag).removesuffix(" priority")
    ranked = re.sub(r"^p?\d ", "", name)
    return _tags().get(_MOSCOW.get(name, name)) or _tags().get(ranked) or _tags().get(f"p{tag.strip()}", "")


def priority_among(meanings: list[str]) -> Priority | None:
    priorities: tuple[Priority, ...] = ("high", "medium", "low")
    return next((priority for meaning in meanings for priority in priorities if priority == meaning), None)


def kind_among(meanings: list[str]) -> Kind | None:
    kinds: tuple[Kind, ...] = ("non_goal", "constraint", "dependency", "non_functional", "functional")
    return next((kind for kind in kinds if kind in meanings), None)


@cache
def _tag_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    tag = either(_tags()).replace(r"\ ", "['’ -]")
    leading = (
        rf"(?:(?i:[\[(](?:priority:? )?({tag})[\])]:?|({tag})(?: priority)?(?::| [-–—]))|([MSCW])(?::| [-–—]))(?: |\Z)"
    )
    trailing = (
        rf"(?i)(?:\A| )(?:[\[(](?:priority:? ?([^()\[\]]{{1,30}})|({tag})(?: priority)?)[\])]"
        rf"|(?:[-–—] )?priority: ?({tag}))\.?\Z"
    )
    return re.compile(leading), re.compile(trailing)


def without_tags(text: str, *, is_heading: bool = False) -> tuple[str, list[str]]:
    """The text without a tag such as "Must:" or "(P2)" at either end, and what the tags mean."""
    leading, trailing = _tag_patterns()
    tags = []
    # "Duplicate: show a warning" names a case, so a tag that takes something back needs its brackets.
    # "Nice to have:" with nothing after it leads into a list.
    found = leading.match(text)
    if found and not (found[2] and (tag_meaning(found[2]) == "withdrawn" or found.end() == len(text))):
        text, tags = text[found.end() :], [found[found.lastindex or 0]]
    found = trailing.search(text, max(0, len(text) - 60))
    if found and (is_heading or not _is_remark(found)):
        text, tags = text[: found.start()], [found[found.lastindex or 0], *tags]
    return text, [tag_meaning(tag) for tag in tags]


def _is_remark(found: re.Match[str]) -> bool:
    """Whether a word in brackets tells of the words before it, as in "extras (nice to haves)" or "rows (invalid)"."""
    tag, before = found[2] or "", found.string[: found.start()]
    is_plural = tag.lower().endswith("haves")
    return is_plural or (tag.islower() and tag_meaning(tag) == "withdrawn" and before[-1:] not in ("", "."))


def prefix_of(label: str) -> str:
    return re.split(r"[-_ ]?\d", label)[0]


def prefix_meaning(label: str) -> str:
    return _meanings("prefixes").get(prefix_of(label).lower(), "")


def is_usual_id(label: str) -> bool:
    return bool(_USUAL_PREFIX.fullmatch(prefix_of(label)) or prefix_meaning(label))
