"""Finds the pronouns that keep a sentence from standing alone, and puts a noun in their place."""

import re
from typing import NamedTuple

from specbound.metrics.text.words import content_stem, is_plural
from specbound.program.requirements.vocabulary import bare, grammar, is_role, verb_form

_PRONOUN = re.compile(r"\b(?:[Ii]t|[Tt]he[ym]|[Ss]he|[Hh]e|him)\b(?!['’-])|\A(?i:this|these|those|that)\b(?!['’])")
# In "it is important that" and "make it easy to", "it" stands for nothing.
_EMPTY_IT = re.compile(
    r"(?i)\bit (?:\w+ ){1,4}(?:possible|easy|important|nice|great|good|necessary|able|clear|ok|fine)\b"
    r"|\bit (?:easy|possible)\b"
)
_SINGULAR = re.compile(r"(?i)\b(?:an?|each|every) (\w*)")
_CLAUSE_JOIN = re.compile(r"[,;] | and | but ")
_PLURAL = ("they", "them", "these", "those")
_LONGEST_NOUN = 4


class Pronoun(NamedTuple):
    word: str
    start: int
    end: int


def leans(sentence: str) -> bool:
    """Whether the sentence needs another to be understood."""
    words = [bare(word) for word in sentence.split()]
    return bool(words) and (words[0] in grammar("leaning") or not grammar("pointing").isdisjoint(words))


def pronouns(sentence: str) -> list[Pronoun]:
    found = []
    for match in _PRONOUN.finditer(sentence):
        if match[0] == "it" and len(_SINGULAR.findall(sentence, 0, match.start())) > 1:
            continue  # The sentence names several things that it could be. Its reader picks better than a small model.
        word, following = match[0].lower(), bare("".join(sentence[match.end() :].split()[:1]))
        is_verb_next = following in grammar("modals") | {
            "is",
            "are",
            "has",
            "have",
            "need",
            "needs",
        } or following.removesuffix("s") in grammar("verbs")
        if (word not in ("this", "these", "those", "that") or is_verb_next) and not _EMPTY_IT.match(
            sentence, match.start()
        ):
            found.append(Pronoun(word, *match.span()))
    return found


def asking_for(pronoun: Pronoun, sentence: str) -> str:
    """The sentence as a question about the pronoun: "Guests can share what by email?"."""
    word = "what" if pronoun.word in ("it", "this", "that", "these", "those", "them") else "who"
    question = f"{sentence[: pronoun.start]}{word}{sentence[pronoun.end :]}".rstrip(".") + "?"
    return question[0].upper() + question[1:]


def noun_in(answer: str, pronoun: Pronoun, sentence: str, before: str) -> str:
    """The answer as the author typed it, if it is a noun that was named earlier and agrees with the pronoun."""
    words = [bare(word) for word in answer.split()]
    while words and words[0] in grammar("determiners"):
        del words[0]
    if not 0 < len(words) <= _LONGEST_NOUN or not all(map(content_stem, words)):
        return ""
    own = sentence[: pronoun.start]
    earlier = own if _has_own_noun(pronoun, own) else f"{before} . {own}"
    typed = re.search(rf"(?i)(?<![\w-]){' '.join(map(re.escape, words))}(?![\w-])", earlier)
    is_many = is_plural(words[-1]) or words[-1] == "staff"
    is_verb = verb_form(words[-1]) and not {words[-1], words[-1][:-1]}.isdisjoint(grammar("verbs"))
    if not typed or is_verb or words[-1] in grammar("adverbs") or is_many != (pronoun.word in _PLURAL):
        return ""
    # "Editors can delete it" is not about editors.
    if words[-1] in map(bare, _CLAUSE_JOIN.split(own)[-1].split()) and pronoun.word not in ("they", "he", "she"):
        return ""
    *_, lead = ".", *earlier[: typed.start()].split()
    if bare(lead) in grammar("means") and not _opens_a_clause(pronoun, sentence):
        return ""
    opens_a_sentence = lead[-1] in ".!?:"
    noun = typed[0][0].lower() + typed[0][1:] if opens_a_sentence and typed[0].split()[0][1:].islower() else typed[0]
    is_a_name = noun.istitle() and bare(lead) not in grammar("determiners")
    return noun if is_a_name or (is_many and pronoun.word != "them") else f"the {noun}"


def _has_own_noun(pronoun: Pronoun, own: str) -> bool:
    """In "When a van arrives, the guard checks it in", no sentence before has a claim on "it"."""
    clauses_before = " ".join(_CLAUSE_JOIN.split(own)[:-1])
    return pronoun.word == "it" and any(not is_role(noun.lower()) for noun in _SINGULAR.findall(clauses_before))


def _opens_a_clause(pronoun: Pronoun, sentence: str) -> bool:
    lead = sentence[: pronoun.start].split()
    return not lead or lead[-1][-1] in ",;" or bare(lead[-1]) in grammar("conditions") | {"and", "but"}


def with_noun(sentence: str, pronoun: Pronoun, noun: str) -> str:
    noun = noun[0].upper() + noun[1:] if not pronoun.start and sentence[0].isupper() else noun
    return f"{sentence[: pronoun.start]}{noun}{sentence[pronoun.end :]}"
