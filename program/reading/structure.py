"""What authors mean by the names of their headings, columns and fields, and by their ids and tags."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from specbound.metrics.text.rules import either, read_yaml
from specbound.signatures.items import Kind
from specbound.signatures.requirements_object import Priority

_NAMES = read_yaml(Path(__file__).parent / "data" / "structure.yaml")
_COLUMNS, _TAGS, _PREFIXES = (
    {str(name): str(meaning) for meaning, names in _NAMES[table].items() for name in names.split(", ")}
    for table in ("columns", "tags", "prefixes")
)
HEADINGS, DANGLING, GREETINGS, SIGN_OFFS = (
    frozenset(_NAMES[name].split(", ")) for name in ("headings", "dangling", "greetings", "sign_offs")
)
_SECTIONS = re.compile("|".join(f"(?P<{key}>{names.replace(', ', '|')})" for key, names in _NAMES["sections"].items()))
ILLUSTRATION = re.compile(_NAMES["illustration"], re.IGNORECASE)

# An author's id: "FR-1:", "FR-4a (P1):", "[SRSreq 01]", "cES1005.2:", "#G04#", "CC-01 The", "B.4 The".
LABEL = re.compile(
    r"(?:\[(?P<bracketed>[A-Za-z][\w.-]{0,15} ?\d[\w.-]{0,8})\](?!\()|#(?P<tag>\w{1,12})#"
    r"|(?P<marked>[A-Za-z]{1,10}(?:[-_][A-Za-z][A-Za-z\d]{0,11}){0,3}[-_]?\d{1,6}[a-z]?(?:[.-]\w{1,4}){0,4})"
    r"(?:[:：)]|\.(?=\s)|\s[-–—]|(?= [\[(][^\])]{1,40}[\])]:))"
    r"|(?P<bare>[A-Z]{1,8}(?:-[A-Z]{1,8}){0,2}[-.]?\d{1,6}[a-z]?(?:\.\d{1,3}){0,4})(?=\s+[^\sa-z\d]))"
    r":?(?:\s+|\Z|(?<=：))"
)
ID = re.compile(r"#?[A-Za-z]{0,12}[-_. ]?(?:[A-Za-z]{1,12}[-_.]){0,2}(?:(?<=[-_.])[A-Z]{1,8})?\d[\w.-]*")
_USUAL_PREFIX = re.compile(r"(?i)req|us|uc|br|sr|ac|r|[a-z]\.")
# A line with a modal is a sentence, and no heading. A cell or field with a demand is more than a name or a value.
MODAL = re.compile(
    r"(?i)\b(?:must|shall|should|can|cannot|could|may|will|would|(?:can|won|mustn|shouldn)['’]t"
    r"|(?:needs?|has|have|wants?|ought) to)(?![\w'’])"
)
DEMAND = re.compile(r"(?i)\b(?:must|shall|should|can|cannot|needs?|wants?|would like|ha(?:s|ve) to)\b|['’]d like")
STORY = re.compile(r"(?i)as (?:an?|the) [^,]{1,80}?,? I\b")
_TAG = either(_TAGS).replace(r"\ ", "['’ -]")
_LEADING_TAG = re.compile(
    rf"(?:(?i:[\[(](?:priority:? )?({_TAG})[\])]:?|({_TAG})(?: priority)?(?::| [-–—]))|([MSCW])(?::| [-–—]))(?: |\Z)"
)
_TRAILING_TAG = re.compile(
    rf"(?i)(?:\A| )(?:[\[(](?:priority:? ?([^()\[\]]{{1,30}})|({_TAG})(?: priority)?)[\])]"
    rf"|(?:[-–—] )?priority: ?({_TAG}))\.?\Z"
)
_MOSCOW = {"m": "must", "s": "should", "c": "could", "w": "won t"}
_LONGEST_HEADING = 80


def name_of(heading: str) -> str:
    """A heading, column or tag in lower case, without numbering, punctuation, accents or a remark in brackets."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading)).lower()
    words = re.sub(r"^(?:[\d.]+|appendix(?: \w)?)\W|(?<=\S) ?\(.*", " ", letters)
    return " ".join(re.findall(r"[^\W_]+|^#$", words))


@lru_cache(maxsize=4096)
def section_meaning(heading: str) -> str:
    """A key of `sections` in `data/structure.yaml`, or nothing."""
    if len(heading) > _LONGEST_HEADING:
        return ""
    parts = [heading, heading.partition("(")[2], *re.split(r"(?i),? and |, | ?[&/] ?", heading)]
    whole, remark, *each = ((found := _SECTIONS.fullmatch(name_of(part))) and found.lastgroup for part in parts)
    left_out = "non_goal" if remark == "non_goal" else ""  # "Reports (out of scope)"
    return whole or (each[0] if len(set(each)) == 1 else "") or left_out


def is_named_section(text: str) -> bool:
    """Whether a line is a heading by its words alone. "Attachments" could as well be an entry of a bare list."""
    if len(text) > _LONGEST_HEADING or text.endswith("."):
        return False
    if text.lower().replace("’", "'").partition(" (")[0].strip("0123456789.:*_ ") in HEADINGS:
        return True
    is_title = text[:1].isupper() and len(text.split()) <= 5
    return is_title and section_meaning(text) in ("background", "criteria", "non_goal")


@lru_cache(maxsize=4096)
def _column_name(column: str) -> str:
    unwrapped = re.sub(r"(?i)^custom field \((.*)\)$", r"\1", column)
    return name_of(re.sub(r"(?<=[a-z])(?=[A-Z][a-z]+\b(?<!CoW)|ID)", " ", unwrapped))


def column_role(column: str) -> str:
    """A key of `columns` in `data/structure.yaml`, or nothing."""
    return _COLUMNS.get(_column_name(column), "")


def column_rank(column: str) -> int:
    return list(_COLUMNS).index(_column_name(column))


@lru_cache(maxsize=4096)
def tag_meaning(tag: str) -> str:
    """A priority, "non_goal", "withdrawn" or nothing, for a value such as "M", "2 - High" or "Won't Do"."""
    name = name_of(tag).removesuffix(" priority")
    ranked = re.sub(r"^p?\d ", "", name)
    return _TAGS.get(_MOSCOW.get(name, name)) or _TAGS.get(ranked) or _TAGS.get(f"p{tag.strip()}", "")


def priority_among(meanings: list[str]) -> Priority | None:
    priorities: tuple[Priority, ...] = ("high", "medium", "low")
    return next((priority for meaning in meanings for priority in priorities if priority == meaning), None)


def kind_among(meanings: list[str]) -> Kind | None:
    kinds: tuple[Kind, ...] = ("non_goal", "constraint", "dependency", "non_functional", "functional")
    return next((kind for kind in kinds if kind in meanings), None)


def without_tags(text: str, *, is_heading: bool = False) -> tuple[str, list[str]]:
    """The text without a tag such as "Must:" or "(P2)" at either end, and what the tags mean."""
    tags = []
    # "Duplicate: show a warning" names a case, so a tag that takes something back needs its brackets.
    # "Nice to have:" with nothing after it leads into a list.
    found = _LEADING_TAG.match(text)
    if found and not (found[2] and (tag_meaning(found[2]) == "withdrawn" or found.end() == len(text))):
        text, tags = text[found.end() :], [found[found.lastindex or 0]]
    found = _TRAILING_TAG.search(text, max(0, len(text) - 60))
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


def prefix_meaning(label: str | None) -> str:
    """The kind that an id names by its letters, or nothing."""
    return _PREFIXES.get(prefix_of(label or "").lower(), "")


def is_usual_id(label: str | None) -> bool:
    return bool(_USUAL_PREFIX.fullmatch(prefix_of(label or "")) or prefix_meaning(label))
