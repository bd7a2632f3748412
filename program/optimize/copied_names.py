"""Names that an optimiser carried from the training texts into an instruction, a sign that it fitted those rows."""

import re
from collections.abc import Iterable

from specbound.metrics.text.comparison import new_names

_WORD = re.compile(r"\w+")


def copied_names(instruction: str, before: str, texts: Iterable[str]) -> list[str]:
    """A name has a capital where no sentence begins, in either place, and the texts never write it in lower case."""
    lines = [line for text in texts for line in text.splitlines()]
    in_texts = {word for line in lines for word in _WORD.findall(line)}
    shared = {word for word in _WORD.findall(instruction) if word in in_texts and word.lower() not in in_texts}
    holding = [line for line in [*instruction.splitlines(), *lines] if shared.intersection(_WORD.findall(line))]
    return sorted(shared & {name for line in holding for name in new_names(line.lstrip("-*#> \t"), before)})
