"""Labels a text without a language model: weighted cue phrases, plus a linear layer over the encoder's vector.

Both give log-odds, so they add up.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.rules import from_rules, rules

Scores = NDArray[np.float64]

# Encoding takes most of the time and seldom overturns a clear lead, so among more texts the clearest go without.
_MOST_ENCODED = 1_500
_LOST_APOSTROPHE = re.compile(
    r"(?i)\b((?:do|does|did|is|are|was|were|has|have|had|ca|wo|must|need|[cw]ould|should)n(?=t\b))"
)
_WARMING_UP = re.compile(r"(?i)\A(?:(?:ok|okay|so|well|right|oh|and|anyway|basically|btw)\W+)+(?=(?:i|we)\b)")


class Cue(NamedTuple):
    label: str
    weight: float
    pattern: re.Pattern[str]


def whole_words(patterns: str) -> re.Pattern[str]:
    """Compile a data file's pattern. Line breaks are layout, and so are the spaces of a spaced " | "."""
    joined = re.sub(r" \|[ \n]", "|", patterns.strip()).replace("\n", "")
    return re.compile(rf"(?<!\w)(?:{joined})(?!\w)", re.IGNORECASE)


def plain(text: str) -> str:
    """The text on one line, with its apostrophes in place and straight, and no emphasis marks or "ok so"."""
    line = " ".join(re.sub(r"[*`]+", "", text).replace("’", "'").split())
    return _LOST_APOSTROPHE.sub(r"\1'", _WARMING_UP.sub("", line))


def read_cues(listed: Mapping[str, Sequence[Mapping[str, Any]]]) -> list[Cue]:
    return [
        Cue(label, float(cue["weight"]), whole_words(cue["words"])) for label, cues in listed.items() for cue in cues
    ]


@from_rules
def _weights(name: str, labels: tuple[str, ...]) -> Scores:
    """A row for each label, with its bias last: the shipped layer, plus what a compile has fitted to a team's rows."""
    layer = json.loads(files(__package__).joinpath(f"data/{name}.json").read_text(encoding="utf-8"))
    weights = np.array([[*layer["weights"][label], layer["bias"][label]] for label in labels])
    if fitted := rules("fitted").get(name):
        weights += np.array([fitted[label].split() for label in labels], dtype=float)
    return weights


@dataclass(frozen=True)
class Classifier:
    """`name` is that of the fitted layer in `data/`. `prior` is each label's score before any evidence."""

    name: str
    prior: Mapping[str, float]
    cues: Sequence[Cue]

    @property
    def labels(self) -> list[str]:
        return list(self.prior)

    def cue_scores(self, text: str, cues: Sequence[Cue]) -> Scores:
        scores = dict.fromkeys(self.prior, 0.0)
        for cue in cues:
            if cue.pattern.search(text):
                scores[cue.label] += cue.weight
        return np.array(list(scores.values()))

    def scores(self, texts: Sequence[str]) -> Scores:
        """A row for each text, and a column for each label."""
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            return np.zeros((0, len(self.prior)))
        scores = np.array([self.cue_scores(text, self.cues) for text in distinct]) + list(self.prior.values())
        best = np.sort(scores)
        close = np.argsort(best[:, -1] - best[:, -2], kind="stable")[:_MOST_ENCODED]
        weights = _weights(self.name, tuple(self.prior))
        scores[close] += encode(distinct[at] for at in close) @ weights[:, :-1].T + weights[:, -1]
        row = dict(zip(distinct, scores, strict=True))
        return np.array([row[text] for text in texts])

    def shares(self, scores: Scores) -> dict[str, float]:
        """One row of scores as shares that sum to 1."""
        odds = np.exp(scores - scores.max())
        return dict(zip(self.prior, (odds / odds.sum()).tolist(), strict=True))
