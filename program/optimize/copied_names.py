"""Names that an optimiser carried from the training texts into an instruction, a sign that it fitted those rows."""

import re
from typing import Any

from specbound.metrics.fidelity import new_names
from specbound.metrics.text.masking import each_text

_WORD = re.compile(r"\w+")


def copied_names(instruction: str, before: str, inputs: Any) -> list[str]:
    """A name has a capital where no sentence begins, in either place, and the texts never write it in lower case."""
    lines: list[str] = []

    def collect(text: str) -> str:
        lines.extend(text.splitlines())
        return text

    each_text(inputs if instruction != before else [], collect)
    in_texts = {word for line in lines for word in _WORD.findall(line)}
    shared = {word for word in _WORD.findall(instruction) if word in in_texts and word.lower() not in in_texts}
    holding = [line for line in [*instruction.splitlines(), *lines] if shared.intersection(_WORD.findall(line))]
    return sorted(shared & {name for line in holding for name in new_names(line.lstrip("-*#> \t"), before)})
