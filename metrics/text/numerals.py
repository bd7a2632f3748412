"""Finds numbers, in digits or words, and tells a figure from a version, date, code or label."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from specbound.metrics.text.citations import MARKER
from specbound.metrics.text.rules import either, from_rules, listed, phrases, rules
from specbound.metrics.text.words import is_plural

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER = re.compile(rf"(?:(\d++(?:\.\d++)?) ?[×x*] ?)?(10|2)(?:\^(-?\d\d?)(?!\d)|(⁻?[{_RAISED}]{{1,2}}))")
_DIGITS = (
    rf"(?:\d++(?:\.\d++)? ?[×x*] ?)?(?:10|2)(?:\^-?\d\d?(?!\d)|⁻?[{_RAISED}]{{1,2}})|"
    r"\d{1,3}(?:,\d{2,3}){0,6},\d{3}(?:\.\d+)?(?!\d)|\d{1,3}(?:\.\d{3}){1,6},\d{1,2}(?!\d)"
    r"|\d{1,3}(?:\.\d{3}){1,5}\.000(?!\d)|\d{1,3}(?:['_]\d{3}){1,6}(?!\d)|\d{1,3}(?: \d{3}){0,5} \d00(?![\d,.]\d|\d)"
    r"|(?:\d{1,3} )?[1-3][/⁄][2348](?![\d/])|\d{0,3} ?[¼½¾⅓⅔](?<! .)|\d{1,3} [¼½¾⅓⅔]|(?<!\d,)\d++,\d{1,2}(?!,?\d)"
    r"|\d++(?:\.\d++)?(?:e[+-]?\d{1,2}(?!\w))?|(?<![\w.)\]])\.\d++"
)
_CLOCK = r"(?:[ap]\.?m\b|o'clock)"
# Whatever these match holds no figure.
_NOT_FIGURES = (
    r"https?://\S+|www\.\S+|\d{4}-\d\d-\d\d(?:t[\d:.]+z?)?|(?:19|20)\d\d-(?:0\d|1[0-2])\b|\d{4}/\d\d?/\d\d?"
    rf"|{MARKER}|\[[ x]\] \d+\. "
    r"|\d\d?[/-]\d\d?[/-]\d{2,4}|24 ?[/x×] ?7(?:[/x]365)?|\+\d{1,3}(?:[ .()-]{1,2}\d{2,4}){3,5}|\d{3}-\d{3}-\d{4}"
    rf"|\d\d?(?::\d\d)?(?: ?[-–] ?| to | and )\d\d?(?::\d\d)? ?{_CLOCK}|\d\d?(?:[:.]\d\d)? ?{_CLOCK}"
    r"|\d{1,4}(?::[\dn]{1,4}){1,3}(?!\w)|\d{1,4}\.x\b|\d{1,4}(?:\.\d{1,4}){2,8}(?<!\.000)(?!\d)(?:[/:]\d+)?|0\d{2,}+(?![.,]\d)"
)
_WORD_BEFORE = re.compile(r"([\w.+#©-]*[\w+#©])(\.? ?|: | = | is | number )\Z")
_NAME_BEFORE = re.compile(r"(?:[A-Za-z_#§@^\\]|§ |[A-Za-z][-‑/.(+\[]|\d\.)\Z")
_LIST_GAP = re.compile(r" ?[,/&–-] ?|,? (?:and|or|to|through) ")
_DAY_OF_MAY = re.compile(r"(?:(?:[-–]| to | and )\d\d?)? May\b")  # Only its capital tells the month from the verb.
_NEXT_WORD = re.compile(r" ([^\W\d_][\w'-]*)")


class Numeral(NamedTuple):
    start: int
    end: int
    value: float
    in_words: bool


@from_rules
def _pattern() -> re.Pattern[str]:
    small, large = either(rules("numbers")["number_words"]), either(rules("numbers")["magnitudes"])
    month = either(listed("numbers", "months") - {"may"})
    date = rf"\d\d?(?:st|nd|rd|th)?(?:(?:[-–]| to | and )\d\d?)? (?:of )?{month}\b(?:,? \d{{4}})?"
    spelled = (
        rf"three[ -]quarters of an?\b|(?:(?:half )?a {large}|{small})\b(?:[ -](?:{small}|{large})\b"
        rf"|(?:(?<=hundred)|(?<=thousand)) and {small}\b){{0,12}}(?: point(?: {small}\b){{1,4}}| and a half)?"
        r"|(?:half an?|a half|a quarter of an?|once|twice|an?(?= (?:second|minute|hour|day|week|month|year)\b))\b"
    )
    openings = either(word[:3] for word in [*rules("numbers")["number_words"], "a ", "an ", "half", "once", "twice"])
    # The first test turns most positions away at once.
    return re.compile(
        rf"(?=[\d.\[【［+¼½¾⅓⅔]|\b(?:{openings}|http|www))"
        rf"(?:(?=[\d.\[【［+¼½¾⅓⅔]|http|www)(?:{_NOT_FIGURES}|{date}|(?P<digits>{_DIGITS}))"
        rf"|(?<![\w-])(?P<words>{spelled}))"
    )


def _from_digits(digits: str) -> float:
    if power := _POWER.fullmatch(digits):
        exponent = power[3] or unicodedata.normalize("NFKC", power[4]).replace("−", "-")
        return float(power[1] or 1) * math.pow(int(power[2]), int(exponent))
    if digits[-1] in "¼½¾⅓⅔":
        return float(digits[:-1].strip() or 0) + unicodedata.numeric(digits[-1])
    if digits[-2:-1] in ("/", "⁄"):
        return float(digits[:-3] or 0) + int(digits[-3]) / int(digits[-1])
    digits = re.sub(r"[ '_]", "", digits)
    if digits.count(".") > 1 or re.search(r",\d\d?\Z|\A0,", digits):
        return float(digits.replace(".", "").replace(",", ".", 1).replace(",", ""))
    return float(digits.replace(",", ""))


def _from_words(spelled: str) -> float:
    if "quarters" in spelled:
        return 0.75
    small, large = rules("numbers")["number_words"], rules("numbers")["magnitudes"]
    whole, _, decimals = spelled.removesuffix(" and a half").partition(" point ")
    total = group = 0.0
    for word in re.split(r"[ -]", whole):
        if word in large and float(large[word]) >= 1000:
            total, group = total + (group or 1) * float(large[word]), 0
        elif word in large:
            group = (group or 1) * float(large[word])
        else:
            group += float(small.get(word) or {"half": 0.5, "quarter": 0.25, "twice": 2}.get(word, 0))
    value = total + group or float(whole != "zero")
    if spelled.endswith("and a half"):
        value += 0.5
    return value + float("0." + "".join(small[word] for word in decimals.split()))


def numerals(folded: str) -> Iterator[Numeral]:
    """Every number outside addresses, dates, clock times and citation markers."""
    for match in _pattern().finditer(folded):
        if match["words"]:
            yield Numeral(*match.span(), _from_words(match[0]), in_words=True)
        elif match["digits"] and len(match[0]) < 30:
            yield Numeral(*match.span(), _from_digits(match[0]), in_words=False)


def is_attached(text: str, start: int) -> bool:
    """Whether the number is the tail of a name: S3, FR-2, HTTP/2, #12, O(1) or host:8080."""
    before = text[max(0, start - 4) : start]
    is_port = before[-1:] == ":" and re.match(r"[\w( ]:\d{4,5}\b", text[start - 2 : start + 6])
    return bool(is_port or _NAME_BEFORE.search(before)) and before.lower() != "sub-"


def continues_list(folded: str, name: Numeral, numeral: Numeral, noun: str) -> bool:
    """Whether the number goes on from one that names something, as in "steps 2 and 3"."""
    if not _LIST_GAP.fullmatch(folded, name.end, numeral.start):
        return False
    # In "steps 2 and 3 send events" what seems to be counted is the rest of the sentence.
    is_next = 0 < numeral.value - name.value <= 2 and " and " in folded[name.end : numeral.start]
    return not noun or (is_next and noun not in listed("numbers", "measured_nouns"))


def _is_status_code(folded: str, numeral: Numeral, counts: bool) -> bool:
    if folded[numeral.start : numeral.end] not in listed("numbers", "status_codes"):
        return False
    if phrases("numbers", "status_names").match(
        folded, numeral.end + (2 if folded.startswith(" (", numeral.end) else 1)
    ):
        return True
    before = re.findall(r"[a-z]+", folded[max(0, numeral.start - 40) : numeral.start].rpartition("\n")[2])
    cues = listed("numbers", "status_cues")
    if counts:
        names_replies = folded.startswith((" errors", " responses"), numeral.end) and numeral.value % 100 > 0
        return names_replies or before[-1:] == ["a"]
    if not before or re.fullmatch(r"\(\d+\)", folded[numeral.start - 1 : numeral.end + 1]):
        return numeral.value % 100 > 0 or folded.startswith((":", " if", " when", " -", " –"), numeral.end)
    if folded[numeral.start - 2 : numeral.start] == ": ":
        return False
    return before[-1] in cues or (before[-1] in ("with", "or", "and", "else", "otherwise") and bool(cues & {*before}))


def is_labelled(folded: str, numeral: Numeral) -> bool:
    """Whether a label or a product's name stands just before the number: "sprint 12", "Postgres 14"."""
    before = _word_before(folded[max(0, numeral.start - 20) : numeral.start])
    word = before[1] if before and before[2] == " " else ""
    return word in listed("numbers", "labels") or word in listed("numbers", "products")


def is_name(text: str, folded: str, numeral: Numeral, noun: str) -> bool:
    """Whether a number with no unit names something. `noun` is the plural that follows it, if any."""
    typed = text[numeral.start : numeral.end]
    line = text[max(0, numeral.start - 40) : numeral.start].rpartition("\n")[2]
    if numeral.value <= 31 and _DAY_OF_MAY.match(text, numeral.end):
        return True
    if _is_numbering(text, line, numeral) or _is_status_code(folded, numeral, bool(noun)):
        return True
    before = _word_before(line)
    word, gap = (before[1], before[2]) if before else ("", "")
    if typed.isdigit() and len(typed) == 4 and _is_year_or_port(numeral.value, word.lower(), gap, noun):
        return True
    if not before or ("," in typed and len(typed) > 4):
        return False
    if gap == ". ":
        return word.lower() in listed("numbers", "short_labels") | listed("numbers", "months")
    if gap in (": ", " = ", " is "):
        return word.lower() in listed("numbers", "naming_labels") and not noun
    lead = line[: before.start()]
    if _is_label(folded, numeral, word.lower(), lead.lower(), noun):
        return True
    return not numeral.in_words and _is_product(folded, numeral, word, lead, noun)


def _word_before(line: str) -> re.Match[str] | None:
    """The word that a line ends with, and what parts it from the number."""
    start = line.rfind(" ", 0, len(line.removesuffix(" is ").removesuffix(" number ").removesuffix(" = ").rstrip()))
    return _WORD_BEFORE.search(line, start + 1)


def _is_year_or_port(value: float, word: str, gap: str, noun: str) -> bool:
    is_round = value % 100 == 0
    if 1500 <= value < 2100 and word in listed("numbers", "year_cues"):
        return not (noun and is_round)
    return not noun and (word == "on" or (1900 < value < 2100 and not is_round and gap not in (" is ", ": ")))


def _is_label(folded: str, numeral: Numeral, word: str, lead: str, noun: str) -> bool:
    labels = listed("numbers", "labels")
    if numeral.in_words:
        return word in labels and not noun
    if word in listed("numbers", "products") or (word in listed("numbers", "months") and numeral.value <= 31):
        return True
    if word in labels:
        # "Each day 300 orders arrive."
        return not (noun and lead.endswith(("each ", "per ", "every ", "a ", "this ", "last ")))
    if noun or not (word in listed("numbers", "weak_labels") or is_plural(word)):
        return False
    opens_list = re.match(r"(?:,| and| or| to| through| ?[-–]) ?\d", folded[numeral.end : numeral.end + 12])
    singles = {word.removesuffix("s"), word.removesuffix("es")}
    return not is_plural(word) or bool(opens_list and singles & (labels | listed("numbers", "weak_labels")))


def _is_product(folded: str, numeral: Numeral, word: str, lead: str, noun: str) -> bool:
    """Whether the capital letters of the word before it make the number a version."""
    if word == word.lower() or not word[0].isalpha() or word.lower() in listed("words", "function_words"):
        return False
    after = _NEXT_WORD.match(folded, numeral.end)
    if re.search(r"[\w,] \Z", lead) or not word[1:].islower():
        is_large = numeral.value >= 100 and (word.istitle() or numeral.value % 50 == 0)
        return not (noun and (is_large or (noun in listed("numbers", "measured_nouns") and not word.istitle())))
    # The first word of a sentence has a capital either way: "Keep 3 copies" and "Quarkus 3 is required".
    return after is not None and (after[1] in listed("words", "auxiliaries") or not numeral.value.is_integer())


def _is_numbering(text: str, line: str, numeral: Numeral) -> bool:
    """Whether the number opens a list item or heading, or is one of "(1) this, (2) that"."""
    after = text[numeral.end : numeral.end + 3]
    if not line.strip(" #>*-"):
        is_dotted = "." in text[numeral.start : numeral.end]
        return bool(re.match(r"[.)] \S", after) or (is_dotted and re.match(r" [A-Z][a-z]", after)))
    is_small = numeral.value < 20 and not numeral.in_words
    return is_small and after[:2] == ") " and after[2:].isalpha() and (line.endswith("(") or "(" not in line)


def counted_noun(folded: str, position: int) -> tuple[str, int]:
    """The plural that a number ending at `position` counts, as in "2,000 concurrent users", and where it ends."""
    end = position
    for _ in range(3):
        word = _NEXT_WORD.match(folded, end)
        if not word or word[1] in listed("words", "function_words") or word[1] in listed("words", "negations"):
            break
        end = word.end()
        if is_plural(word[1]):
            return word[1], end
    return "", position
