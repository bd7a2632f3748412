"""Whether a sentence follows from another or goes against it.

The entailment model alone is wrong too often to fail a document, so `goes_against` needs code to see a difference.
"""

from collections.abc import Iterable
from typing import NamedTuple

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import Relation, relate
from specbound.metrics.text.differences import Difference, differences, replacement
from specbound.metrics.text.meaning import Meaning
from specbound.metrics.text.quantities import supports

# The likeness of two sentences that speak of the same matter.
_CLOSE = 0.35
_SURE, _LIKELY, _DOUBTFUL, _UNLIKELY = 0.9, 0.5, 0.2, 0.1


class Comparison(NamedTuple):
    """`forwards` reads the sentence in the light of its source. `backwards` is read only after a hint of trouble."""

    likeness: float
    forwards: Relation
    backwards: Relation
    seen: Difference | None

    @property
    def difference(self) -> str:
        """What code sees, in words."""
        return self.seen.words if self.seen else ""

    @property
    def contradicts(self) -> bool:
        """The model finds that the two cannot both hold, whichever it reads first."""
        both = self.forwards.contradicts, self.backwards.contradicts
        return self.likeness >= _CLOSE and max(both) >= _SURE and min(both) >= _LIKELY

    @property
    def goes_against(self) -> bool:
        if self.seen is None or self.seen.weight == "fault":
            return self.seen is not None
        least = _LIKELY if self.seen.weight == "doubt" else _SURE
        both = self.forwards.contradicts, self.backwards.contradicts
        return self.likeness >= _CLOSE and (max(both) if self.seen.weight == "doubt" else min(both)) >= least

    @property
    def is_suspect(self) -> bool:
        """Code sees a difference that matters, and the model does not find the two the same."""
        is_same = min(self.forwards.entails, self.backwards.entails) >= _SURE
        return self.seen is not None and self.seen.weight != "sign" and not is_same

    @property
    def follows(self) -> bool:
        least = _DOUBTFUL if self.seen else _UNLIKELY
        return self.forwards.entails >= least and not (self.is_suspect or self.contradicts or self.goes_against)


def _as_typed_in(source: Meaning, sentence: Meaning) -> str:
    """The sentence with each converted figure as the source types it, since the model cannot convert."""
    text = sentence.text
    for figure in reversed(sentence.figures):
        if typed := next(
            (
                one.text
                for one in source.figures
                if one.kind == figure.kind and supports(one, figure) and one.number != figure.number
            ),
            "",
        ):
            text = text[: figure.start] + typed + text[figure.end :]
    return text


def compare(pairs: Iterable[tuple[str, str]], *, restating: bool = False) -> list[Comparison]:
    """Compare each source with its sentence. If the sentence is `restating`, any word that it replaces is a signal."""
    read = [(Meaning(" ".join(source.split())), Meaning(" ".join(sentence.split()))) for source, sentence in pairs]
    texts = [(source.text, _as_typed_in(source, sentence)) for source, sentence in read]
    alike = (encode(source for source, _ in texts) * encode(sentence for _, sentence in texts)).sum(axis=1)
    seen = [next(iter(differences(*pair)), None) for pair in read]
    if restating:
        seen = [
            one or (Difference(words) if (words := replacement(*pair)) else None)
            for one, pair in zip(seen, read, strict=True)
        ]
    forwards = relate(texts)
    troubled = [
        place
        for place, (one, relation) in enumerate(zip(seen, forwards, strict=True))
        if relation.contradicts >= _LIKELY or (one and one.weight == "doubt")
    ]
    backwards = dict(zip(troubled, relate(texts[place][::-1] for place in troubled), strict=True))
    return [
        Comparison(float(alike[place]), relation, backwards.get(place, Relation(0, 0)), seen[place])
        for place, relation in enumerate(forwards)
    ]
