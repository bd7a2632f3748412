"""Builds docs/gates.md from the gates' docstrings: make gates-page"""

import inspect
import json
import re
from pathlib import Path

import yaml

from specbound.metrics.gates.catalogue import BY_REVIEW, GATES

PAGE = Path(__file__).parents[2] / "docs" / "gates.md"
OPENING = """# Gates

<!-- Generated from the gates' docstrings by `make gates-page`. -->

A gate runs when the [contract](contracts.md), evidence or request gives it something to check. Gates read Markdown as a
reader sees it: line wrapping, emphasis, entities and invisible characters change no verdict. A finding is an error
unless its gate says otherwise.

Code fails a document only on what is exact: structure, terms, citations and figures. What words mean is for
[a reviewer](review.md). With none, two small embedded models raise a few warnings, and
[the benchmarks](benchmarks/gates.md) show what they miss.

Each example gives arguments of `check`, a text that the gate flags and one that it accepts. The gates are:
"""


def described():
    """Each gate's code, description and example."""
    for code, gate in GATES.items():
        description, example = re.split(r"\n\n(?=given:|flagged:)", inspect.getdoc(gate), maxsplit=1)
        yield code, description, yaml.safe_load(example)


def example_block(example):
    """The arguments of `check` that the example needs, with a text that is flagged and one that is not."""
    fields = {**example.get("given", {}), "flagged": example["flagged"], "accepted": example["accepted"]}
    text = "\n".join(f"{name}: {one_line(value)}" for name, value in fields.items())
    return f"```yaml\n{text}\n```"


def one_line(value):
    if isinstance(value, str) or "\\n" in repr(value):
        return json.dumps(value, ensure_ascii=False)
    return yaml.safe_dump(value, default_flow_style=True, sort_keys=False, allow_unicode=True, width=1000).strip()


def page():
    parts = [OPENING.rstrip(), ", ".join(f"[`{code}`](#{code})" for code in GATES) + "."]
    for code, description, example in described():
        parts += [f"## {code}", description, example_block(example)]
    rows = [f"| `{code}` | {description} |" for code, description in BY_REVIEW.items()]
    parts += ["## Found only by a reviewer", "\n".join(["| Code | Finds that |", "|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
