"""Answers every stage well enough to pass, from the prompt alone: `server.answer = plausible`."""

import json
import re

from specbound.program.writing.router import route_by_rules
from tests.requirements.scripted import requirements_reply


def tagged(seen, name):
    """One input of the request, under either profile."""
    label = name.replace("_", " ").capitalize()
    following = "Contract|Evidence|Written|Advice|Previous|Faults|Attempt|Write|Question"
    found = re.search(rf"<{name}>\n(.*?)\n</{name}>", seen.question, re.DOTALL) or re.search(
        rf"^{label}:\s(.*?)(?=\n(?:{following}):|\Z)", seen.question, re.DOTALL | re.MULTILINE
    )
    return found[1] if found else ""


def passages(seen, name="evidence"):
    """The number and the words of each source that an input shows."""
    shown = tagged(seen, name)
    found = re.findall(r'"snippet": "(.*?)\.?", .*?"cite": "\[(\d+)\]"', shown)
    return [pair[::-1] for pair in found] or re.findall(r"^\[(\d+)\] (.+?)\.?(?: \(.*\))?$", shown, re.MULTILINE)


def sections(seen, body=None):
    """Each section asked for, in its form. `body` stands for the words of each; by default they cite the evidence."""
    asked = seen.schema["properties"]["sections"]["properties"]
    return {key: _body(seen, key.replace("_", " "), schema, body) for key, schema in asked.items()}


def _body(seen, title, schema, body):
    fields = schema.get("items", schema).get("properties", {})
    if line := schema.get("items", {}).get("description", "").replace("{table}", "{name}"):
        # A small model writes each entry as a line, and may as well give its fields.
        fields = fields or {name: {"type": "array" * (name == "columns")} for name in re.findall(r"{(\w+)}", line)}
    subject = tagged(seen, "request").rpartition(": ")[2].strip("?.")
    if "third_parties" in fields:
        component = {"name": "Core Service", "duty": body or f"Serves each request about {subject}."}
        return {"users": ["User"], "components": [component], "third_parties": []}
    if "how" in fields:
        hows = {int(number): f"Checks that {words[0].lower()}{words[1:]}." for number, words in passages(seen, "write")}
        return [
            {"requirement": number, "component": "Core Service", "how": body or how} for number, how in hows.items()
        ]
    if "line" in fields:
        return _revised_lines(seen)
    if "done_when" in fields:
        served = passages(seen, "write")
        if title == "groundwork":
            served = [(passages(seen)[0][0], f"the tables for {subject} exist")]
        tasks = [(int(n), body or f"Build it so that {words[0].lower()}{words[1:]}.") for n, words in served]
        return [{"requirements": [n], "task": task, "done_when": "Its test passes."} for n, task in tasks]
    if "sender" in fields:
        return [{"sender": "User", "receiver": "Core Service", "says": body or f"a request about {subject}"}]
    if "objection" in fields:
        return []
    said = f"For the {title}, check the record of {subject} with its owner."
    if fields:
        row = dict.fromkeys(fields, body or said) | {"component": "Core Service", "name": "records", "key": "id"}
        return [{name: ([] if fields[name]["type"] == "array" else row[name]) for name in fields}]
    allowed = schema.get("items", {}).get("pattern", "")
    facts = [f"{words} [{n}]." for n, words in passages(seen)[:20] if not allowed or f"[{n}\\]" in allowed]
    return [body or " ".join([said, *facts])]


def _revised_lines(seen):
    """Each line with the words that changed in a requirement swapped, and without what cites a removed one."""
    asked = tagged(seen, "write").replace("\\n", "\n").replace('", "form"', "\n")
    now, lines = dict(passages(seen)), []
    for number, text in re.findall(r"(?m)^Line (\d+): (.*)", asked):
        for cited, was in re.findall(r"(?m)^\[(\d+)\] said: (.*?)\.?$", asked):
            for old, new in zip(was.split(), now[cited].split(), strict=False):
                text = re.sub(rf"\b{re.escape(old)}\b", new, text)
        sentences = re.split(r"(?<=\]\.) ", text)
        standing = [one for one in sentences if now.keys() >= {*re.findall(r"\[(\d+)\]", one)}]
        lines.append({"line": int(number), "text": " ".join(standing)})
    return lines


def _plan(seen):
    likeliest = json.loads(tagged(seen, "types"))[0]
    return {
        "reason": "The template fits.",
        "request_type": likeliest["name"],
        "response_format": "markdown",
        "required_sections": likeliest["sections"],
        "forbidden_content": [],
        "domain_terms": [],
    }


def _filler(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        return {name: _filler(part) for name, part in schema.get("properties", {}).items()}
    if schema.get("type") == "array":
        return [_filler(schema["items"])] * schema.get("minItems", 0)
    return {"boolean": False, "integer": 1, "number": 1}.get(schema.get("type"), "Check the record with its owner")


def review(seen, *faults, verdict=None, **ruling):
    """A reviewer's answer, with these faults, each as its code and its quote. By default it upholds firm doubts."""
    rulings = []
    for doubt in json.loads(tagged(seen, "doubts") or "[]"):
        is_firm = " may " not in doubt["concern"] and doubt["code"] != "objection-open"
        usual = {"reason": "So it reads.", "verdict": verdict or ("fault" if is_firm else "sound"), "working": ""}
        rulings.append(usual | {"doubt": doubt["number"], "quote": ""} | ruling)
    found = [
        {"code": code, "quote": quote, "source": "".join(source), "why": "It would not hold.", "fix": "Mend it."}
        for code, quote, *source in faults
    ]
    return {"rulings": rulings, "faults": found}


def objecting_to(words, code, answer):
    """`answer`, with a reviewer that reports these words for as long as the document has them."""

    def reviewing(seen):
        if "rulings" not in seen.fields:
            return answer(seen)
        is_there = words in tagged(seen, "document")
        return review(seen, (code, words)) if is_there else review(seen, verdict="sound")

    return reviewing


def plausible(seen):
    if (reply := requirements_reply(seen)) is not None:
        return reply
    fields = set(seen.fields)
    if "required_sections" in fields:
        return _plan(seen)
    if "request_type" in fields:
        return {"reason": "By its wording.", "request_type": route_by_rules(tagged(seen, "request"))[0]}
    if "rulings" in fields:
        return review(seen)
    return {"sections": sections(seen)} if "sections" in fields else _filler(seen.schema)
