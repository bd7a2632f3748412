"""Builds docs/agents.md from the signatures: make agents-page"""

import re
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from specbound.program import Pipeline
from specbound.signatures.prompts.base import BINDING_RULES

PAGE = Path(__file__).parents[2] / "docs" / "agents.md"
OPENING = f"""# The prompts

<!-- Generated from the signatures by `make agents-page`. -->

These are the predictors of `Pipeline`, under the names that [DSPy](dspy.md) gives them. Compiling may change a
predictor's instructions and demos. It cannot change these rules, which come before the instructions in every call:

```text
{BINDING_RULES}
```

A reply that is cut off, or does not follow its types, is never used. Each predictor below says what happens then.
"""
# When each predictor is called, and what happens when it fails.
NOTES = {
    "finalizer.extractor.extract": (
        "With a strong model, once for each chunk of the request.",
        "An item that its statements do not support, a statement left out, or an unusable reply goes to `repair`.",
    ),
    "finalizer.extractor.repair": (
        "Once for a chunk with faults.",
        "A fault that remains is a finding. If statements stay unread, the status is `needs_human_review`.",
    ),
    "finalizer.criteria.write": (
        "With a small model, for each requirement that has no acceptance criterion, up to 40 in a run.",
        "A criterion that expects a new figure, or has no word of the requirement, is dropped. The item then has none.",
    ),
    "finalizer.summarizer.summarize": (
        "Once, for a request that was read in parts, or by a small model for one that has no title.",
        "A summary that adds to the request is dropped.",
    ),
    "finalizer.conflicts.judge": (
        "With a strong model, once, when it has not seen all the statements together.",
        "Exact conflicts are kept, and `skipped` says that the rest were not compared.",
    ),
    "writer.architect.router.route": (
        "With a strong model, when no type is given and the architect is not asked.",
        "A classifier chooses the type, and `provenance.decisions` says why.",
    ),
    "writer.architect.plan": (
        "With a strong model on the `QUALITY` track, unless you have set the structure.",
        "The type's own sections are used, with a `plan-refused` warning.",
    ),
    "writer.drafter.draft": (
        "For the sections of any Markdown document but a design or a plan.",
        "A reply that is cut off is asked for in halves, and a missing section is asked for again.",
    ),
    "writer.drafter.design": ("For the sections of a design, with a strong model.", "As for `draft`."),
    "writer.drafter.sketch": ("For a design, with a small model.", "As for `draft`."),
    "writer.drafter.plan": ("For the command `plan`, and for the new tasks of an `update`.", "As for `draft`."),
    "writer.drafter.json": (
        "For a document in the format `json`. The reply is held to your `json_schema`.",
        "It is asked for again.",
    ),
    "writer.editor.edit": (
        "For the faults of a draft, and for the changes that `update` takes in.",
        "An edit that code cannot place is not made. When the repairs are spent, the verdict is `FAIL`.",
    ),
    "writer.reviewer.review": (
        "For every draft of a strong model, and for `check` with a model.",
        "It is asked once more. With still no usable reply the error is `not-checked`, and the verdict `FAIL`.",
    ),
    "writer.council.advise": (
        "In a council, once for each specialist.",
        "The specialist is named in a `role-absent` warning. With none left, the verdict is `FAIL`.",
    ),
    "writer.council.criticise": (
        "In a council with a strong model, after the proposals.",
        "The council goes on, with a `role-absent` warning.",
    ),
}


def type_name(annotation):
    name = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    return re.sub(r"(?:\w+\.)+", "", name).replace("|", "\\|")


def field_row(name, field, direction):
    note = field.json_schema_extra["desc"].replace(f"${{{name}}}", "")
    records = [one for one in get_args(field.annotation) if isinstance(one, type) and issubclass(one, BaseModel)]
    parts = [f"Each has {', '.join(one.model_fields)}" for one in records if direction == "out"]
    return f"| {direction} | `{name}` | `{type_name(field.annotation)}` | {'. '.join(filter(None, [note, *parts]))} |"


def page():
    parts, described = [OPENING.rstrip()], {}
    for name, predictor in Pipeline().named_predictors():
        signature, (called, failing) = predictor.signature, NOTES[name]
        rows = [field_row(key, field, "in") for key, field in signature.input_fields.items()]
        rows += [field_row(key, field, "out") for key, field in signature.output_fields.items()]
        fields = "\n".join(["| | Field | Type | Note |", "|---|---|---|---|", *rows])
        first = described.setdefault(fields, name)
        parts += [f"## {name}", called, f"```text\n{signature.instructions}\n```"]
        parts += [fields if first == name else f"Its fields are those of `{first}`.", f"**If it fails.** {failing}"]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
