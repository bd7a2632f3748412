"""What the steps of a small model's draft share: one round of asking for parts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import Fault, Key, Parts
from specbound.signatures.errors import BadReply

# A small model barely heeds feedback, and at temperature 0 it would say the same again.
_RETRY_TEMPERATURE = 0.7
_MOST_BAD_REPLIES_IN_A_ROW = 2
_PATTERN_SIGNS = re.compile(r"[][\\^$.|?*+(){}]")
_A_FEW_CLAUSES = r"[^.,\n]+(,[^.,\n]+){0,4}\."
# A full stop ends it, unless a digit follows. With any other way on, the model takes it and runs to its limit.
REST_OF_A_SENTENCE = r"([^.\n]|\.[0-9])+\.?"


@dataclass
class Round:
    """`number` counts from 0, the first draft. The parts at fault are dropped, to be asked for again."""

    brief: Brief
    parts: Parts
    faults: Sequence[Fault]
    number: int
    _bad_replies: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        for fault in self.faults:
            self.parts.pop(fault.key, None)

    def part(self, key: Key, make: Callable[[], Any]) -> Any:
        """The part, made now if it is missing. After an unusable reply it stays missing, and the gates say so."""
        if key not in self.parts:
            try:
                self.parts[key] = make()
                self._bad_replies = 0
            except BadReply:
                self._bad_replies += 1
                if self._bad_replies >= _MOST_BAD_REPLIES_IN_A_ROW:
                    raise
        return self.parts.get(key)

    def faults_in(self, key: Key) -> list[Fault]:
        return [fault for fault in self.faults if fault.key == key]

    def options(self, key: Key, max_tokens: int, **narrow: Any) -> dict[str, Any]:
        """The arguments that every step's call takes."""
        config: dict[str, Any] = {"max_tokens": max_tokens, "narrow": narrow}
        if self.number:
            config |= {"temperature": _RETRY_TEMPERATURE, "seed": self.number}
        # A hint that repeats the words at fault is kept back, or the model would repeat them too.
        faults = [fault for fault in self.faults_in(key) if not (fault.words and fault.words in fault.finding.hint)]
        hints = dict.fromkeys(fault.finding.hint for fault in faults)
        return {"pack": self.brief.pack, "mend": " ".join(list(hints)[:2]), "config": config}


def one_sentence(lead: str) -> dict[str, str]:
    """A schema for one sentence that opens with these words. Left to itself, a small model recites the pack."""
    return {"type": "string", "pattern": f"^{literally(lead)}{_A_FEW_CLAUSES}$"}


def literally(words: str) -> str:
    """A pattern for just these words. `re.escape` also escapes spaces, which a schema's pattern may not."""
    return _PATTERN_SIGNS.sub(r"\\\g<0>", words)


def exactly(count: int) -> dict[str, int]:
    return {"minItems": count, "maxItems": count}
