"""Carries the prompts of an earlier signature version over to today's predictors, as `version_N.yaml` says."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_origin

from specbound.metrics.text.rules import Additions, read_yaml, shipped, shipped_names
from specbound.program.optimize.candidate import Demo, demo_fault, digest

# What "local" meant in a file of version 1.
EARLIER_EMBEDDED_MODEL = "the earlier embedded model, SmolLM2-1.7B"


def carried_over(
    entries: Mapping[str, Any], version: int, defaults: Mapping[str, Any], signatures: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Today's entries, and the old ones with something of their own that none of these could take.

    What was still the default of its time gives way to today's default.
    """
    table = read_yaml(Path(__file__).with_name(f"version_{version}.yaml"))
    if missing := [name for name in table if name not in entries]:
        raise ValueError(f"it has no entry for {missing[0]}")
    today, retired = dict(defaults), {}
    for name, entry in entries.items():
        if (then := table.get(name)) is None or entry.fingerprint != then["fingerprint"]:
            raise ValueError(f"{name} has an unknown version of the signature {entry.signature}")
        instructions = entry.instructions if digest(entry.instructions) != then["instructions"] else ""
        demos = entry.demos if digest(entry.demos) != then["demos"] else []
        if (successor := then.get("successor")) not in signatures:
            if instructions or demos:
                retired[name] = entry
            continue
        reshaped = [_reshaped(demo, then.get("renamed", {}), signatures[successor]) for demo in demos]
        fitting, now = [demo for demo in reshaped if not demo_fault(signatures[successor], demo)], today[successor]
        if len(fitting) < len(demos):
            retired[name] = entry
        prompt = {"instructions": instructions or now.instructions, "demos": fitting or now.demos}
        today[successor] = now.model_copy(update=prompt)
    return today, retired


def split_rules(rules: Additions) -> tuple[Additions, Additions]:
    """The additions to lists that are still there, and those to lists that are gone."""
    kept: Additions = {}
    gone: Additions = {}
    for name, added in rules.items():
        for key, value in added.items():
            is_there = name in shipped_names() and key in shipped(name)
            (kept if is_there else gone).setdefault(name, {})[key] = value
    return kept, gone


def _reshaped(demo: Demo, renamed: Mapping[str, str], signature: Any) -> Demo:
    """An input stays the text that it was. A list that the reply did not have yet is empty."""
    fields = {renamed.get(name, name): value for name, value in demo.items()}
    if isinstance(demo.get("sections"), dict):
        fields["sections"] = _as_sections(demo)
    empty: Demo = {name: [] for name, one in signature.output_fields.items() if get_origin(one.annotation) is list}
    return {name: value for name, value in (empty | fields).items() if name in signature.fields}


def _as_sections(demo: Demo) -> Any:
    """Version 1 had Markdown under each heading, and version 2 a list of entries under each key.

    A section in any other form cannot be carried over, and leaves a value that fits no signature.
    """
    tasks = {one["key"]: one for one in demo.get("write", []) if isinstance(one, dict)}
    sections = []
    for key, body in demo["sections"].items():
        task = tasks.get(key, {"title": key})
        if isinstance(body, list) and all(isinstance(entry, str) for entry in body):
            bullet = {"steps": "1. ", "points": "- "}.get(task.get("form", ""), "\n")
            body = "\n".join(bullet + entry for entry in body).strip()
        sections.append({"title": task["title"], "text": body})
    return sections
