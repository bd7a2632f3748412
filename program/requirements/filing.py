"""Files statements with no language model: fitted layers say whether each asks for something, and of which kind."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import is_negated
from specbound.program.reading.passages import Passage
from specbound.program.reading.segmenting import passage_at
from specbound.program.reading.structure import prefix_meaning
from specbound.program.requirements.features import is_plain_request, marks, neighbourhood, sentence_vectors, vectors
from specbound.program.requirements.priorities import worded_priority
from specbound.signatures.requirements import Item, Kind

Scores = NDArray[np.float64]

KINDS: tuple[Kind, ...] = get_args(Kind)  # Background is last.
_SURE_OF_KIND = 0.7
_AGAINST_EXPLANATION, _CLEAR = 4, 1  # In log-odds.
_SHORTEST_SPOKEN_ASK = 3  # Words.
_SHORT_TEXT, _LONG_TEXT, _FORMAL_REQUIREMENTS, _SHORT_SECTION = 20, 100, 20, 4  # Statements.
_OPENING_CLAUSE = re.compile(r"((?:[^\s:;]+ ){3,}[^\s:;]+)[:;] ")
_ILLUSTRATION = re.compile(r"(?i)use[- ]?cases?\b|stimulus|\bexamples?\b|template|^appendix(?!.*requirements)")
# The key words by which specifications mark a requirement, as in RFC 2119.
_SHALL, _KEY_WORD = re.compile(r"(?i)\bshall\b"), re.compile(r"(?i)\b(?:shall|must)\b")


class Filed(NamedTuple):
    kind: Kind
    confidence: float


@dataclass
class Filing:
    """`doubted` are statements that may ask for something. Those `taking_back` may undo an earlier one."""

    items: list[Item] = field(default_factory=list)
    doubted: list[str] = field(default_factory=list)
    taking_back: list[str] = field(default_factory=list)


class Layers:
    """What `benchmarks/fit_filer.py` fits. A weight's columns are those of `vectors`, and then one for each mark."""

    def __init__(self, fitted: Mapping[str, Any]) -> None:
        self.keep_above, self.doubt_above, self._plain_above, self.takes_back_above = fitted["thresholds"]
        self._places = {name: at for at, name in enumerate(fitted["marks"])}
        self._weights, self._bias = np.array(fitted["weights"]).T, np.array(fitted["bias"])
        self._around = np.array(fitted["neighbourhood"])

    def scores(self, passages: Sequence[Passage]) -> tuple[Scores, Scores]:
        """For each, a score for each of `KINDS`, and the log-odds that it takes something back.

        The chances of the kinds of request sum to 1, so the score of background is the log-odds against any.
        """
        rows = vectors(passages)
        of_marks = self._weights[rows.shape[1] :]
        scores = rows @ self._weights[: rows.shape[1]] + self._bias
        for row, names in zip(scores, marks(passages), strict=True):
            places = [self._places[name] for name in names if name in self._places]
            row += of_marks[places].sum(axis=0) / np.sqrt(len(places) or 1)
        kinds, asks, takes_back = scores[:, :-2], scores[:, -2], scores[:, -1]
        if is_plain_request(passages):
            asks = asks - self._plain_above + self.keep_above
        else:
            asks = neighbourhood(passages, asks) @ self._around[:-1] + self._around[-1]
        return np.column_stack([kinds - np.logaddexp.reduce(kinds, axis=1, keepdims=True), -asks]), takes_back


@cache
def shipped_layers() -> Layers:
    return Layers(json.loads(files("specbound.program").joinpath("data/filing.json").read_text(encoding="utf-8")))


def filing_scores(passages: Sequence[Passage]) -> tuple[Scores, Scores]:
    """As `Layers.scores`, with what a compile has fitted to a team's rows."""
    scores, takes_back = shipped_layers().scores(passages)
    if fitted := rules("fitted").get("filing"):
        weights = np.array([fitted[kind].split() for kind in KINDS], dtype=float)
        scores += sentence_vectors(passages) @ weights[:, :-1].T + weights[:, -1]
    return scores, takes_back


def alone(text: str) -> Passage:
    return passage_at(text, 0, len(text), text)


def file_alone(text: str) -> Filed:
    """The kind of one sentence that stands in no document."""
    [scores], _ = filing_scores([alone(text)])
    return _likeliest(scores) if _asks(scores) > shipped_layers().keep_above else Filed("background", 1.0)


def fileable(passages: Sequence[Passage]) -> list[Passage]:
    """A lead-in is left out, as each entry under it begins with its words."""
    lead_ins = {id(one.lead_in) for one in passages if one.lead_in}
    return [one for one in passages if one.is_readable and (one.is_one_item or id(one.statement) not in lead_ins)]


def file_passages(passages: Sequence[Passage], known_to_ask: Collection[str] = ()) -> Filing:
    """One item, in the author's words, for each statement that asks for something."""
    filing, layers = Filing(), shipped_layers()
    if said := fileable(passages):
        scores, takes_back = filing_scores(said)
        is_formal, is_plain = _is_formal(said), is_plain_request(said)
        sizes = Counter(one.section for one in said)
        for passage, row in zip(said, scores, strict=True):
            if is_chatter(passage) or (is_formal and _is_illustration(passage)):
                continue
            explains = is_formal and sizes[passage.section] > _SHORT_SECTION and _is_unmarked_prose(passage)
            has_limit = any(one.comparator != "=" for one in passage.statement.quantities)
            is_doubted = passage.describes and _asks(row) > layers.keep_above
            if explains or (passage.describes and not has_limit):
                row[-1] += _AGAINST_EXPLANATION
            elif is_plain and _asks(row) <= layers.keep_above and (opening := _OPENING_CLAUSE.match(passage.text)):
                row[:] = max(row, _of_opening_clause(opening[1]), key=_asks)
            is_keyed = (is_formal or is_plain) and _KEY_WORD.search(passage.text) and not passage.describes
            is_asked = is_keyed or _is_marked_as_asked(passage) or passage.id in known_to_ask
            if is_asked or _asks(row) > layers.keep_above:
                filing.items.append(as_written(passage, _settled(passage, row)))
            elif is_doubted or _asks(row) > layers.doubt_above:
                filing.doubted.append(passage.id)
        # A short text has few chances of a false alarm, so there less is enough.
        least = layers.takes_back_above - (_CLEAR if len(said) <= _SHORT_TEXT else 0)
        filing.taking_back = [said[at].id for at in np.flatnonzero(takes_back > least) if at]
    # A heading such as "Alternatives considered" outweighs the words under it, but a clear demand there is shown.
    if set_aside := [one for one in passages if one.role == "content" and not (one.is_readable or one.withdrawn)]:
        scores, _ = filing_scores([alone(one.text) for one in set_aside])
        filing.doubted += [
            one.id for one, row in zip(set_aside, scores, strict=True) if _asks(row) > layers.keep_above + _CLEAR
        ]
    return filing


def as_written(passage: Passage, filed: Filed) -> Item:
    return Item(
        kind=filed.kind,
        text=passage.text,
        statements=passage.sources,
        priority=worded_priority(passage.text),
        rationale=passage.rationale,
        confidence=filed.confidence,
    )


def _asks(scores: Scores) -> float:
    return float(np.logaddexp.reduce(scores[:-1]) - scores[-1])


def _likeliest(scores: Scores) -> Filed:
    best = int(scores[:-1].argmax())
    return Filed(KINDS[best], round(float(np.exp(scores[best] - np.logaddexp.reduce(scores))), 3))


def is_chatter(passage: Passage) -> bool:
    """A spoken question, or a reply too short to ask for anything."""
    return bool(passage.speaker) and (passage.text.endswith("?") or len(passage.text.split()) < _SHORTEST_SPOKEN_ASK)


def _of_opening_clause(opening: str) -> Scores:
    """A long reason after a colon can drown the wish before it. Alone, that wish has to be clear."""
    [scores], _ = filing_scores([alone(opening)])
    return np.append(scores[:-1], scores[-1] + _CLEAR)


def _is_formal(said: Sequence[Passage]) -> bool:
    """A long specification whose author marks requirements with an id or "shall". The rest explains them."""
    formal = sum(bool(one.is_one_item or _SHALL.search(one.text)) for one in said)
    return len(said) > _LONG_TEXT and formal >= _FORMAL_REQUIREMENTS


def _is_unmarked_prose(passage: Passage) -> bool:
    return (passage.continues or passage.is_row or not passage.listed) and not _KEY_WORD.search(passage.text)


def _is_illustration(passage: Passage) -> bool:
    return not _SHALL.search(passage.text) and any(_ILLUSTRATION.search(one.text) for one in passage.under)


def _is_marked_as_asked(passage: Passage) -> bool:
    """The author's layout outranks the filer, which also reads only English."""
    label = passage.statement.label or ""
    is_named = bool(label) and not label[0].isdigit()
    is_answer = passage.role == "answer"
    return bool(passage.kind or passage.is_one_item or passage.target or is_named or is_answer or passage.foreign)


def _settled(passage: Passage, scores: Scores) -> Filed:
    """An entry with an id stays a requirement, and so keeps its id, unless the filer is sure of another kind."""
    if passage.kind or passage.target:
        return Filed(passage.kind or "non_functional", 1.0)
    if passage.is_excluded:
        return Filed("non_goal", _likeliest(scores).confidence)
    if not is_negated(passage.text):
        scores = scores - _CLEAR * np.equal(KINDS, "non_goal")  # To file a wish as one would reverse it.
    filed, label = _likeliest(scores), passage.statement.label or ""
    is_declared = passage.is_one_item and (prefix_meaning(label) or label.islower() or "SHALL" in passage.text)
    if (
        passage.foreign
        or is_declared
        or label[:1].isdigit()
        or (passage.is_one_item and filed.confidence < _SURE_OF_KIND)
    ):
        return Filed(KINDS[int(scores[:2].argmax())], filed.confidence)
    return filed
