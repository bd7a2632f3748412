"""Reads a statement as claims: who does what to what, when, and whether it is denied.

There is no parser behind this. Rewrites bring the common ways of saying a thing to one form, and the first auxiliary
or verb divides subject from predicate.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.rules import fold, listed
from specbound.metrics.text.words import is_plural
from specbound.program.classifier import plain
from specbound.program.requirements.conflicts.lexicon import (
    pattern,
    read_terms,
    rewrite,
    role_terms,
    spelled,
    terms,
    verb_terms,
)
from specbound.program.requirements.vocabulary import grammar
from specbound.signatures.requirements import Statement

Token = tuple[str, str]
Terms = frozenset[str]

# A figure is replaced by a mark, so that the "not" of "not more than" denies nothing and rewrites can move it.
_MARK = re.compile(r"figure(\d+)x")
_JOINERS = ("and", "or", "nor", ",")


@dataclass(eq=False)
class Claim:
    """One clause, as sets of terms.

    In "guests cannot quickly export monthly reports to PDF after noon" the `actor` is guests, the `manner` quickly,
    the `direct` object monthly reports (whose head is reports), the circumstance PDF and the `condition` after noon.
    `words` holds all but the actor and the condition. `setting` is the tier or role that its heading names.
    """

    position: int
    statement: Statement
    text: str
    denied: bool = False
    subject: Terms = frozenset()
    actor: Terms = frozenset()
    everyone: bool = False
    sole_actor: bool = False
    verbs: Terms = frozenset()
    objects: list[Terms] = field(default_factory=list)
    words: Terms = frozenset()
    order: list[str] = field(default_factory=list)
    heads: Terms = frozenset()
    compounds: set[tuple[str, str]] = field(default_factory=set)
    direct: Terms = frozenset()
    circumstances: Terms = frozenset()
    manner: Terms = frozenset()
    condition: Terms = frozenset()
    setting: Terms = frozenset()
    figures: list[Figure] = field(default_factory=list)
    _said: dict[str, bool] = field(default_factory=dict)

    @property
    def topic(self) -> Terms:
        return self.words | (self.actor - terms("any_actor"))

    def says(self, name: str) -> bool:
        """Whether its text matches the named pattern."""
        if name not in self._said:
            self._said[name] = bool(pattern(name).search(self.text))
        return self._said[name]


def _content(tokens: Sequence[Token]) -> Terms:
    return frozenset(term for _, term in tokens if term)


def _denies(word: str) -> bool:
    return word in listed("words", "negations") and word != "without"


def _is_auxiliary(word: str) -> bool:
    return word in listed("words", "auxiliaries") or (_denies(word) and word not in spelled("denying_subjects"))


def _pivot(tokens: Sequence[Token]) -> int:
    """Where the predicate starts: 0 for a command, and the end for a clause with no verb."""
    auxiliary = next((at for at, (word, _) in enumerate(tokens) if _is_auxiliary(word)), None)
    if auxiliary is not None:
        return auxiliary
    verbs = [at for at, (_, term) in enumerate(tokens) if term in verb_terms()]
    if verbs[:1] == [0] and not tokens[0][0].endswith(("s", "ed", "ing")) and tokens[0][1] not in role_terms():
        follows = tokens[1][0] if len(tokens) > 1 else ""
        opens_a_subject = verbs[1:2] in ([1], [2]) and tokens[1][1] and is_plural(follows)
        if tokens[0][0] in grammar("verbs") or not opens_a_subject:
            return 0
    for at, ((before, before_term), (word, term)) in enumerate(pairwise(tokens), 1):
        after_subject = before_term or before in spelled("pronouns") | spelled("everyone") | {"nobody", "only"}
        agrees = is_plural(before) != is_plural(word) or not before_term
        if term and after_subject and agrees and (at in verbs or is_plural(before) or before_term in role_terms()):
            return at
    return len(tokens)


def _runs(tokens: Sequence[Token]) -> list[list[str]]:
    """The stretches of terms with no grammar word between: roughly, noun phrases."""
    runs: list[list[str]] = [[]]
    for word, term in tokens:
        if term and not word.endswith("ly") and term not in terms("containers"):
            runs[-1].append(term)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if run]


def _split_at(tokens: Sequence[Token], words: frozenset[str]) -> tuple[list[Token], list[Token]]:
    cut = next((at for at, (word, _) in enumerate(tokens) if word in words), len(tokens))
    return list(tokens[:cut]), list(tokens[cut:])


def alternatives(tokens: Sequence[Token]) -> list[Terms]:
    """The things of a list, each with the phrase that follows the list: "email or SMS to guests" gives two."""
    start = next((at for at, (_, term) in enumerate(tokens) if term), 0)
    things, tail = _split_at(tokens[start:], spelled("prepositions"))
    groups: list[list[Token]] = [[]]
    for token in things:
        if token[0] in _JOINERS:
            groups.append([])
        groups[-1].append(token)
    return [_content(group) | _content(tail) for group in groups if _content(group)] or [_content(tail)]


def _take_verbs(predicate: Sequence[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """The predicate as its auxiliaries, its verbs ("edit or delete") and the rest."""
    first = next((at for at, (word, term) in enumerate(predicate) if term and not word.endswith("ly")), len(predicate))
    if any(word in spelled("determiners") or word == "no" for word, _ in predicate[:first]):
        lead, rest = _split_at(predicate, spelled("determiners") | {"no"})
        return lead, [], rest
    end = first + 1
    while end < len(predicate) and predicate[end][0] in _JOINERS:
        end += 1 + (end + 1 < len(predicate) and predicate[end + 1][0] not in _JOINERS)
    return list(predicate[:first]), list(predicate[first:end]), list(predicate[end:])


def _take_agent(rest: Sequence[Token]) -> tuple[list[Token], list[Token]]:
    """The "by ..." of a passive, if it names people, and the rest without it."""
    before, after = _split_at(rest, frozenset({"by"}))
    agent, tail = _split_at(after[1:], spelled("prepositions"))
    if not (_content(agent) & role_terms() or any(word in spelled("everyone") for word, _ in agent)):
        return [], list(rest)
    sole = [token for token in before[-1:] if token[0] == "only"]
    return sole + agent, before[: len(before) - len(sole)] + tail


def _parse(claim: Claim, tokens: list[Token]) -> None:
    pivot = _pivot(tokens)
    subject = tokens[:pivot]
    lead, verbs, rest = _take_verbs(tokens[pivot:])
    is_passive = pivot == len(tokens) or any(word in spelled("be") for word, _ in lead)
    if is_passive:
        actor, rest = _take_agent(rest)
        actor += [token for token in lead if actor and token[0] == "only"]
        target = subject if not _content(subject) <= terms("products") else []
        things = [*target, ("of", ""), *rest]
    else:
        actor, things = subject, rest
    things = [(word, "" if term in terms("fillers") else term) for word, term in things]
    said = {word for word, _ in actor}
    later_verbs = [token for before, token in pairwise(rest) if before[0] in _JOINERS and token[1] in verb_terms()]
    claim.denied = any(_denies(word) for word, _ in [*subject[:1], *lead, *rest[:1]])
    claim.subject = _content(subject)
    claim.everyone = bool(said & spelled("everyone")) and _content(actor) <= terms("any_actor")
    claim.actor = frozenset() if claim.everyone else _content(actor) - terms("products")
    claim.sole_actor = "only" in said and bool(claim.actor)
    claim.verbs = _content([*verbs, *later_verbs]) - terms("fillers")
    claim.objects = alternatives(things)
    claim.words = claim.verbs | _content(things) | _content(lead) - terms("fillers")
    claim.order = [term or word for word, term in tokens if term or word in _JOINERS]
    runs = _runs(things) + _runs(actor)
    claim.heads = frozenset(run[-1] for run in runs)
    claim.compounds = {pair for run in runs for pair in pairwise(run)}
    claim.direct, claim.circumstances = map(_content, _split_at(things, spelled("prepositions") - {"of"}))
    claim.manner = _content(lead) - terms("fillers")
    if any(word in ("without", "not", "non") for word, _ in rest[1:]):
        claim.condition |= {"without"} | _content(_split_at(rest[1:], frozenset({"without", "not", "non"}))[1])


def _mask(text: str, figures: Sequence[Figure]) -> str:
    pieces, position = [], 0
    for number, figure in enumerate(figures):
        pieces += [text[position : max(position, figure.phrase[0])], f" figure{number}x {figure.noun} "]
        position = figure.phrase[1]
    return " ".join("".join([*pieces, text[position:]]).split())


def _clauses(text: str) -> Iterator[str]:
    """Each clause, with the subject and object that it borrows from the one before."""
    subject = things = ""
    for part in pattern("clause_break").sub(";", text).split(";"):
        clause = part.strip(" ,.!")
        if not (tokens := read_terms(clause)):
            continue
        pivot = _pivot(tokens)
        if pivot == 0 or tokens[0][0] == "they":
            if re.match(r"(?:never|not) \w+ed\b", clause):
                clause = f"is {clause}"
            clause = re.sub(r"\b(?:them|it)\b", things, f"{subject} {clause.removeprefix('they ')}".strip(), count=1)
        else:
            subject = " ".join(word for word, _ in tokens[:pivot])
        things = " ".join(word for word, term in _take_verbs(tokens[pivot:])[2] if term) or things
        yield clause


def _claim(position: int, statement: Statement, clause: str, figures: Sequence[Figure]) -> Claim:
    conditions = " ".join(match[0] for match in pattern("condition").finditer(clause))
    main = " ".join(pattern("condition").sub(" ", clause).split()).strip(" ,")
    main = rewrite("rewrites", main)
    claim = Claim(position, statement, clause)
    claim.figures = [figures[number] for number in map(int, _MARK.findall(main)) if number < len(figures)]
    claim.condition = frozenset(
        f"{figures[int(mark[1])].comparator}{figures[int(mark[1])].amount}"
        if (mark := _MARK.fullmatch(word)) and int(mark[1]) < len(figures)
        else term or ("not" if _denies(word) else word)
        for word, term in read_terms(conditions)
        if term or _denies(word) or word in spelled("telling_conditions")
    )
    claim.setting = _content(read_terms(fold(statement.heading))) & (terms("tiers") | role_terms()) - terms("any_actor")
    _parse(claim, [(word, "" if _MARK.fullmatch(word) else term) for word, term in read_terms(main)])
    return claim


def read_claims(position: int, statement: Statement, before: Sequence[Claim] = ()) -> list[Claim]:
    """The claims of a statement. `before` holds those of the one before it, which "they" may refer to."""
    text, heading = plain(statement.text), plain(statement.heading)
    if pattern("lead_in").search(heading) and statement.kind != "non_goal":
        text = f"{heading.rstrip(':')} {text}"
    if before and text.lower().startswith("they "):
        tokens = read_terms(before[0].text)
        text = " ".join(word for word, _ in tokens[: _pivot(tokens)]) + text[len("they") :]
    figures = read_quantities(text)
    masked = pattern("aside").sub("", rewrite("spellings", _mask(fold(text), figures)))
    if pattern("narration").search(masked) or pattern("scenario").search(heading):
        return []
    clauses = (clause for clause in _clauses(masked) if not pattern("tentative").search(clause))
    return [_claim(position, statement, clause, figures) for clause in clauses]
