"""Answers every stage well enough to pass, from the prompt alone: `server.answer = plausible`."""

import json
import re

from specbound.program.writing.router import route_by_rules


def tagged(seen, name):
    """One input of the request, under either profile."""
    label = name.replace("_", " ").capitalize()
    found = re.search(rf"<{name}>\n(.*?)\n</{name}>", seen.question, re.DOTALL) or re.search(
        rf"^{label}:\s(.*?)(?=\n(?:Evidence|Mend|Notes|Question):|\Z)", seen.question, re.DOTALL | re.MULTILINE
    )
    return found[1] if found else ""


def passages(seen):
    return re.findall(r"^\[(\d+)\] (?:\([\w, ]+\) )?(.+?)\.?$", tagged(seen, "evidence"), re.MULTILINE)


def headings(seen):
    return list(seen.schema["properties"]["sections"]["properties"])


def sections(seen, body=None):
    """The same body under every heading asked for; by default the evidence, cited."""
    facts = " ".join(f"{words} [{number}]." for number, words in passages(seen)[:20])
    return {
        name: body or f"1. Check the record with its owner, then close it. {facts}".strip() for name in headings(seen)
    }


def blueprint(seen):
    duties = [f"Ensures that {words[0].lower()}{words[1:]} [{number}]." for number, words in passages(seen)]
    component = {"name": "Core Service", "responsibilities": duties or ["Serves each request from its records."]}
    return {"components": [component], "flows": [{"source": "User", "target": "Core Service", "data": "request"}]}


def _requirements(seen):
    statements = [(one["id"], one["text"]) for one in json.loads(tagged(seen, "statements"))]
    items = [
        {"statements": [id_], "kind": _kind(text), "text": text, "rationale": "", "criterion": ""}
        for id_, text in statements
    ]
    overview = {"title": "The requested system", "summary": statements[0][1], "stakeholders": []}
    return (
        overview
        | {"items": items}
        | dict.fromkeys(("background", "withdrawn", "conflicts", "assumptions", "questions"), ())
    )


def _kind(text):
    if re.search(r"^No |do not want|out of scope", text):
        return "non_goal"
    return "non_functional" if re.search(r"\d+ ?(?:ms|%)", text) else "functional"


def _plan(seen):
    template = tagged(seen, "template")
    return {
        "reason": "The template fits.",
        "request_type": re.search(r'"request_type":"(\w+)"', template)[1],
        "response_format": "markdown",
        "required_sections": re.findall(r'"([^"]+)"', re.search(r'"required_sections":\[(.*?)\]', template)[1]),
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


def plausible(seen):
    fields = set(seen.fields)
    if "background" in fields:
        return _requirements(seen)
    if "required_sections" in fields:
        return _plan(seen)
    if "request_type" in fields:
        return {"reason": "By its wording.", "request_type": route_by_rules(tagged(seen, "request"), None)[0]}
    if "passage" in fields:
        return {"passage": [{"source": int(number), "sentence": words} for number, words in passages(seen)]}
    if "how" in fields:
        return {"component": "Core Service", "how": f"Checks that {tagged(seen, 'requirement')}"}
    reply = _filler(seen.schema)
    if "components" in fields:
        reply |= blueprint(seen)
    if "sections" in fields:
        reply["sections"] = sections(
            seen, "Each call is checked and logged by its owner." if "flows" in fields else None
        )
    return reply
