"""Ranks texts, in prose or in code, by the words that they share with a request. It only chooses what is shown."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log
from statistics import fmean

from specbound.metrics.text.words import content_stem

# `parseHTTPReply` and `parse_http_reply` hold the same three words. Chinese and Japanese go by the character.
_WORD = re.compile(r"[A-Z]?[a-zß-öø-ɏ]+|[A-Z]+(?![a-z])|[\u3040-\u9fff]|[^\W\d_\x00-\x7f\u3040-\u9fff]+")
# BM25's usual constants.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


def bm25_scores(request: str, texts: Sequence[str]) -> list[float]:
    """BM25. A word that the request repeats counts for more, and one that most texts have for little."""
    wanted = _stems(request)
    shared = [{stem: count for stem, count in _stems(text).items() if stem in wanted} for text in texts]
    seen = Counter(stem for stems in shared for stem in stems)
    weights = {
        stem: (1 + log(wanted[stem])) * log(1 + (len(texts) - count + 0.5) / (count + 0.5))
        for stem, count in seen.items()
    }
    usual = fmean([len(text) for text in texts] or [1]) or 1
    dampings = (_SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(text) / usual) for text in texts)
    return [
        sum(weights[stem] * count / (count + damping) for stem, count in stems.items())
        for stems, damping in zip(shared, dampings, strict=True)
    ]


def _stems(text: str) -> Counter[str]:
    stems: Counter[str] = Counter()
    for word, count in Counter(_WORD.findall(text)).items():
        if stem := content_stem(word.lower()):
            stems[stem] += count
    return stems
