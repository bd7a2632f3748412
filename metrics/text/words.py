"""Words: stems, whole-word search and negation."""

import re
import threading
import unicodedata

import Stemmer

from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.spans import outside

# Scripts that put no spaces between words, or attach particles to them: Thai, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{UNSPACED}]"
WORD = re.compile(rf"{_LETTER}+(?:['’]{_LETTER}+)*(?:\+\+|#)?|[^\W_]")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_ENGLISH = Stemmer.Stemmer("english", 0)
_STEMMING = threading.Lock()


@from_rules
def _base_forms() -> dict[str, str]:
    words = rules("words")
    return {plural: single for single, plural in words["irregular_plurals"].items()} | dict(words["irregular_verbs"])


@from_rules
def stem(word: str) -> str:
    """The form that a word shares with its inflections: "stored" and "stores" give "store"."""
    word = fold(word)
    with _STEMMING:
        return str(_ENGLISH.stemWord(_base_forms().get(word, word)))


@from_rules
def content_stem(word: str) -> str:
    """The stem of a folded word, or nothing for a function word, a negation or a number."""
    is_grammar = word in listed("words", "function_words") or word in listed("words", "negations")
    return "" if is_grammar or word.isdigit() else stem(word)


def content_stems(text: str) -> frozenset[str]:
    """The stems of the words that carry the text's meaning."""
    return frozenset(filter(None, map(content_stem, WORD.findall(fold(text)))))


def split_camel_case(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)


def is_plural(word: str) -> bool:
    """Whether a folded word has the form of a plural. So has a verb such as "returns"."""
    if word in rules("words")["irregular_plurals"].values():
        return True
    return len(word) > 2 and word[-1] == "s" and word[-2] not in "su'" and word not in listed("words", "not_plurals")


def _plurals(word: str) -> list[str]:
    if len(word) < 2 or not word[-1].isalnum():
        return []
    if re.search(r"[^aeiou]y\Z", word):
        forms = [word[:-1] + "ies", word + "s"]
    else:
        forms = [word + ("es" if word.endswith(("s", "x", "z", "sh")) else "s")]
    if word.endswith("ch"):
        forms.append(word + "es")
    if irregular := rules("words")["irregular_plurals"].get(word):
        forms.append(irregular)
    return [form for form in forms if form not in listed("words", "not_plurals")]


@from_rules
def _term_pattern(term: str, wrapped: bool) -> re.Pattern[str]:
    *leading, last = re.split(r"\s+|(?<=\w)[-‐‑](?=\w)", fold(unicodedata.normalize("NFKC", term)).strip())
    # A blank line ends a paragraph, so a term never runs across one.
    gap = r"(?:[-‐‑]|(?=\s)[^\S\n]*+\n?[^\S\n]*+)" if wrapped else r"(?:[-‐‑]| ++)"
    return re.compile("".join(re.escape(word) + gap for word in leading) + either([last, *_plurals(last)]))


def _is_letter(character: str) -> bool:
    return character.isalnum() and not _UNSPACED_LETTER.match(character)


def _is_part_of_a_word(folded: str, start: int, end: int) -> bool:
    """Whether the span is only part of a word, as "id" is of "user_id" and "C" of "C++"."""
    before, after = folded[max(0, start - 3) : start], folded[end : end + 3]
    if (_is_letter(folded[start]) or folded[start] == ".") and _is_letter(before.rstrip("_")[-1:]):
        return True
    goes_on = _is_letter(after.lstrip("_")[:1]) or re.match(r"\+\+|#(?!\w)", after)
    return _is_letter(folded[end - 1]) and bool(goes_on)


def find_term(text: str, term: str) -> list[tuple[int, int]]:
    """The spans where a term or its plural appears as a whole word, in any case. C++ and .NET are terms too."""
    return find_folded(fold(text), term, wrapped=True) if term.strip() else []


def find_folded(folded: str, term: str, *, wrapped: bool = False) -> list[tuple[int, int]]:
    """`find_term` for text that is already folded. Unless it is `wrapped`, a term never runs across lines."""
    spans, position, search = [], 0, _term_pattern(term, wrapped).search
    while match := search(folded, position):
        start, end = match.span()
        if _is_part_of_a_word(folded, start, end):
            position = start + 1
        else:
            spans.append((start, end))
            position = end
    return spans


def negation_spans(text: str) -> list[tuple[int, int]]:
    """The words that deny something. "Not only" and "no more than" deny nothing."""
    folded = fold(text)
    found = [match.span() for match in phrases("words", "negations").finditer(folded)]
    if not found:
        return []
    return outside(found, (match.span() for match in phrases("words", "false_negations").finditer(folded)))


def is_negated(text: str) -> bool:
    """Whether the text denies something: "no database", "cannot export", "never stored", "without a login"."""
    return bool(negation_spans(" ".join(text.split())))
