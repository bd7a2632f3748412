"""Carries the prompts of an earlier signature version over to today's predictors, as `version_N.yaml` says."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_origin

from specbound.metrics.text.rules import Additions, read_yaml, shipped, shipped_names
from specbound.program.predictor import Demo, demo_fault
from specbound.signatures.record import digest

# What "local" meant in a file of version 1.
EARLIER_EMBEDDED_MODEL = "the earlier embedded model, SmolLM2-1.7B"
# A predictor that is gone, as a pipeline and each half named it, and the path from the pipeline to that module.
_ONLY_IN_VERSION_2 = {
    "finalizer.conflicts.confirm": "",
    "writer.judge.rule": "",
    "conflicts.confirm": "finalizer.",
    "judge.rule": "writer.",
}


def carried_over(
    entries: Mapping[str, Any], version: int, defaults: Mapping[str, Any], signatures: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Today's entries, and the old ones with something of their own that none of these could take.

    What was still the default of its time gives way to today's default.
    """
    table = _table(version)
    if missing := [name for name in table if name not in entries]:
        raise ValueError(f"it has no entry for {missing[0]}")
    today, retired = dict(defaults), {}
    for name, entry in entries.items():
        if (then := table.get(name)) is None or entry.fingerprint != then["fingerprint"]:
            raise ValueError(f"{name} has an unknown version of the signature {entry.signature}")
        successor = then.get("successor")
        instructions, demos, is_whole = _own_part(then, entry.instructions, entry.demos, signatures.get(successor))
        if not is_whole:
            retired[name] = entry
        if now := today.get(successor):
            prompt = {"instructions": instructions or now.instructions, "demos": demos or now.demos}
            today[successor] = now.model_copy(update=prompt)
    return today, retired


def migrated_state(state: Mapping[str, Any], module: Any) -> Mapping[str, Any]:
    """What DSPy's own `save` wrote for `module`. It names no version, so version 2 is known by its predictors."""
    prefix = next((prefix for name, prefix in _ONLY_IN_VERSION_2.items() if name in state), None)
    if prefix is None:
        return state
    table, signatures = _table(2), {name: one.signature for name, one in module.named_predictors()}
    today, unused = module.dump_state(), []
    for name, saved in state.items():
        if (then := table.get(prefix + name)) is None:  # A predictor of the user's own.
            today[name] = saved
            continue
        signature = signatures.get(name) if "successor" in then else None
        instructions, demos, is_whole = _own_part(then, saved["signature"]["instructions"], saved["demos"], signature)
        if not is_whole:
            unused.append(name)
        if signature:
            wording = signature.with_instructions(instructions or signature.instructions).dump_state()
            today[name] = saved | {"signature": wording, "demos": demos}
    if unused:
        logging.getLogger("specbound").warning(
            "The saved module holds prompts that this Specbound cannot use, or not in full: %s. Optimise it again.",
            ", ".join(unused),
        )
    return dict(today)


def _table(version: int) -> Any:
    return read_yaml(Path(__file__).with_name(f"version_{version}.yaml"))


def _own_part(
    then: Mapping[str, Any], instructions: str, demos: list[Demo], signature: Any
) -> tuple[str, list[Demo], bool]:
    """The instructions and demos that were not the default and that `signature` can take, and whether that is all."""
    instructions = instructions if digest(instructions) != then["instructions"] else ""
    demos = demos if digest(demos) != then["demos"] else []
    if signature is None:
        return "", [], not (instructions or demos)
    reshaped = [_reshaped(demo, then.get("renamed", {}), signature) for demo in demos]
    fitting = [demo for demo in reshaped if not demo_fault(signature, demo)]
    return instructions, fitting, len(fitting) == len(demos)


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
