"""Sentences that are right or wrong against a source, as arguments for `check`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

SETS = ("claims", "designs", "contracts", "sections")


class Case(NamedTuple):
    kind: str
    is_right: bool
    source: str
    text: str


def cases(name: str, *, held_out: bool) -> Iterator[Case]:
    for label, kinds in yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")).items():
        for kind, lines in kinds.items():
            for line in lines[held_out::2]:
                yield Case(kind, label == "right", *line.split(" => "))


def arguments(name: str, case: Case) -> dict:
    if name == "contracts":
        return {"text": case.text, "contract": {case.kind: [case.source]}}
    if name == "sections":
        title, _, body = case.text.partition(": ")
        return {"text": f"## {title}\n{body}", "contract": {"required_sections": [title]}, "request": case.source}
    evidence = {"snippet": case.source, "source": "requirement" if name == "designs" else None}
    return {"text": f"{case.text[:-1]} [1].", "evidence": [evidence]}
