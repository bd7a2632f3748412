import json
import re

from specbound.models import open_job
from specbound.program.requirements.finalizer import Finalizer


def finalize(text, *, server=None, settings=None, program=None, **arguments):
    with open_job(**(server.model if server else {"model": "none"}), settings=settings):
        return (program or Finalizer())(text=text, **arguments).finalized


def item(statement, text, kind="functional", **more):
    return {"statements": [statement], "kind": kind, "text": text, "rationale": "", "criterion": "", **more}


def reply(*items, **more):
    lists = ("stakeholders", "background", "withdrawn", "conflicts", "assumptions", "questions")
    return {"title": "", "summary": "", **dict.fromkeys(lists, ()), "items": list(items)} | more


def shown(seen, name="statements"):
    """By id, the texts of the statements in one input of a request."""
    found = re.search(rf"<{name}>\n(.*?)\n</{name}>", seen.question, re.DOTALL)
    return {one["id"]: one["text"] for one in json.loads(found[1])} if found else {}


def copying(seen):
    """A model that makes one item of each statement, and sees no conflict."""
    if seen.fields == ["title", "summary"]:
        return {"title": "", "summary": ""}
    if seen.fields == ["verdicts"]:
        numbers = re.findall(r'"number": (\d+)', seen.question)
        return {
            "verdicts": [{"number": int(n), "reason": "", "conflict": False, "recommendation": ""} for n in numbers]
        }
    return reply(*(item(id_, text) for id_, text in shown(seen).items()))


def functional(result):
    return [one.description for one in result.requirements.functional_requirements]


def ids(result):
    items = [*result.requirements.functional_requirements, *result.requirements.non_functional_requirements]
    return {one.description: one.id for one in items}


def everything_required(result):
    requirements = result.requirements
    criteria = [one.description for one in requirements.acceptance_criteria]
    lists = [*requirements.dependencies, *requirements.constraints, *requirements.non_goals]
    return " ".join([requirements.title, requirements.summary, *ids(result), *criteria, *lists])
