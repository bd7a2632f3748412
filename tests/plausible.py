"""Answers every stage well enough to pass, from the prompt alone: `server.answer = plausible`."""

import json
import re

from specbound.program.writing.router import classified
from tests.requirements.scripted import requirements_reply


def tagged(seen, name):
    """One input of the request, under either profile."""
    label = name.replace("_", " ").capitalize()
    following = "Contract|Evidence|Advice|Written|Document|By hand|Changes|Faults|Attempt|Length|Write|Question"
    found = re.search(rf"<{name}>\n(.*?)\n</{name}>", seen.question, re.DOTALL) or re.search(
        rf"^{label}:\s(.*?)(?=\n(?:{following}):|\Z)", seen.question, re.DOTALL | re.MULTILINE
    )
    return found[1] if found else ""


def passages(seen):
    """The marker, without its brackets, and the words of each source that is shown."""
    shown = tagged(seen, "evidence")
    if shown.startswith("[{"):
        return [(one["cite"][1:-1], one["snippet"].rstrip(".")) for one in json.loads(shown)]
    return re.findall(r"^\[([^\]]+)\] (.+?)\.?(?: \(.*\))?$", shown, re.MULTILINE)


def requirements(seen):
    if (shown := tagged(seen, "evidence")).startswith("[{"):
        required = {one["cite"][1:-1] for one in json.loads(shown) if one.get("source") == "requirement"}
        return [one for one in passages(seen) if one[0] in required]
    return [(id_, words) for id_, words in passages(seen) if re.fullmatch(r"(?!AS-|WHY-)[A-Z-]+-[\d.]+", id_)]


def titles(seen):
    """Of the sections that are asked for."""
    asked = tagged(seen, "write")
    return (
        [one["title"] for one in json.loads(asked)]
        if asked.startswith("[{")
        else re.findall(r"(?m)^([A-Z][^.\n]*)\.", asked)
    )


def listed(seen, name):
    """An input that is a list of texts."""
    return json.loads(tagged(seen, name) or "[]")


def sections(seen, body=None, **texts):
    """Each section asked for. `body` stands for the words of each, and `texts` for some, as in `main_flow=`."""
    keys = {title: re.sub(r"\W+", "_", title.lower()) for title in titles(seen)}
    return [{"title": title, "text": texts.get(key, body or _body(seen, title))} for title, key in keys.items()]


def _body(seen, title):
    subject = tagged(seen, "request").partition("\n")[0].rpartition(": ")[2].strip("?.# ")
    said = f"For the {title.lower()}, check the record of {subject} with its owner."
    if title == "Tasks":
        return "\n".join(task(number, *one) for number, one in enumerate(requirements(seen), 1))
    if title == "Components":
        return f"- **Core Service**: serves each request [{', '.join(id_ for id_, _ in requirements(seen))}]."
    if title == "Decisions to Make":
        return f"- Who owns the records of {subject}?"
    if title == "Architecture" and requirements(seen):
        return "\n".join(_met(*one) for one in requirements(seen))
    if title == "Files":
        return "**notice.txt**\n\n```\nThe notice.\n```"
    facts = [f"{words} [{n}]." for n, words in passages(seen)[:20] if n.isdigit() and not requirements(seen)]
    is_list = re.search(r"(?i)step|flow", title)
    return "\n".join(f"{n}. {one}" for n, one in enumerate([said, *facts], 1)) if is_list else " ".join([said, *facts])


def _met(id_, words):
    return f"- **Core Service**: Checks that {words[0].lower()}{words[1:]} [{id_}]."


def task(number, id_, words):
    waits = ["Depends on: 1"] if number > 1 else []
    lines = [f"- [ ] {number}. Build it so that {words[0].lower()}{words[1:]}.", *waits, "Done when: Its test passes."]
    return "\n  - ".join([*lines, f"_Requirements: {id_}_"])


def edit(old, new, section=""):
    return {"section": section, "old": old, "new": new}


def edits(seen):
    """Swaps the words that a change swapped, drops the lines of what is gone, and meets what is new. Mends no fault."""
    lines, made = tagged(seen, "document").splitlines(), []
    home = next(title for title in ("Architecture", "Components", "") if not title or f"## {title}" in lines)
    now = list(lines)
    for change in listed(seen, "changes"):
        if change.endswith("non_goal."):
            now = ["" if f"[{change.split()[0]}]" in line else line for line in now]
        elif found := re.fullmatch(r'(\S+) said "(.*?)\.?" and now says "(.*?)\.?".*', change):
            was, new = (" ".join(one.split()[1:]) for one in found.groups()[1:])
            now = [line.replace(was, new) for line in now]
        elif found := re.match(r"(\S+) \(number (\d+)\) is no longer", change):
            now = ["" if f"[{found[1]}]" in line or f"[{found[2]}]" in line else line for line in now]
        elif found := re.fullmatch(r'(\S+) is new: "(.*?)\.?"', change):
            made.append(edit("", _met(*found.groups()), home))
    return [edit(old, new) for old, new in zip(lines, now, strict=True) if old != new] + made


def _plan(seen):
    likeliest = json.loads(tagged(seen, "types"))[0]
    return {
        "reason": "The template fits.",
        "request_type": likeliest["name"],
        "response_format": "markdown",
        "required_sections": [] if likeliest["name"] == "DESIGN_ARCH" else likeliest["sections"],
        "forbidden_content": [],
        "domain_terms": [],
        "pitfalls": [],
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
        return {"reason": "By its wording.", "request_type": classified(tagged(seen, "request"))[0]}
    if "rulings" in fields:
        return review(seen)
    if "edits" in fields:
        return {"edits": edits(seen)}
    return {"sections": sections(seen)} if "sections" in fields else _filler(seen.schema)
