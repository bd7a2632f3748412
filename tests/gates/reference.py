"""Builds docs/gates.md from the gates' docstrings: make gates-page"""

import inspect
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
"""


def described():
    """Each gate's code, description and example."""
    for code, gate in GATES.items():
        description, example = re.split(r"\n\n(?=given:|flagged:)", inspect.getdoc(gate), maxsplit=1)
        yield code, description, yaml.safe_load(example)


def fenced(text, language):
    fence = "````" if "```" in text else "```"
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def page():
    rows = [f"| [`{code}`](#{code}) | {description.splitlines()[0]} |" for code, description, _ in described()]
    rows += [f"| `{code}` | {description} Only a reviewer finds this. |" for code, description in BY_REVIEW.items()]
    parts = [OPENING.rstrip(), "\n".join(["| Code | Finds that |", "|---|---|", *rows])]
    for code, description, example in described():
        parts += [f"## {code}", description]
        if "given" in example:
            parts += ["Given:", fenced(yaml.safe_dump(example["given"], sort_keys=False, width=110), "yaml")]
        parts += ["Flagged:", fenced(example["flagged"], "text"), "Accepted:", fenced(example["accepted"], "text")]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
