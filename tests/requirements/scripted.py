"""Replies to the requirements stage that are made from the prompt alone. They prove mechanics, not quality."""

import json
import re

LISTS = ("stakeholders", "background", "withdrawn", "conflicts", "assumptions", "questions")


def listed(seen, name="statements"):
    found = re.search(rf"<{name}>\n(.*?)\n</{name}>", seen.question, re.DOTALL)
    return json.loads(found[1]) if found else []


def asking(seen, name="statements"):
    """The statements that their layout does not set aside."""
    return [one for one in listed(seen, name) if one.get("form", "") in ("", "out of scope")]


def item(statement, text, kind="functional", **more):
    blank = {"priority": "", "rationale": "", "tested_by": [], "criterion": ""}
    return {"statements": [statement], "kind": kind, "text": text} | blank | more


def reply(*items, **more):
    return {"title": "", "summary": "", **dict.fromkeys(LISTS, ()), "items": list(items)} | more


def requirements_reply(seen):
    """One item for each statement. None for a request of another stage."""
    if "repeats" in seen.fields:
        return {"conflicts": [], "repeats": []}
    if "background" not in seen.fields:
        return None
    said = asking(seen)
    items = [item(one["id"], one["text"], "non_goal" if one.get("form") else _kind(one["text"])) for one in said]
    return reply(*items, title="The requested system", summary=said[0]["text"] if said else "")


def _kind(text):
    if re.search(r"^No |do not want|out of scope", text):
        return "non_goal"
    return "non_functional" if re.search(r"\d+ ?(?:ms|%)", text) else "functional"
