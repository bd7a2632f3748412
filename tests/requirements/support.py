from specbound.models import open_job
from specbound.program.requirements.finalizer import Finalizer
from tests.requirements.scripted import asking, item, listed, reply


def finalize(text, *, server=None, settings=None, program=None, **arguments):
    with open_job(**(server.model if server else {"model": "none"}), settings=settings):
        return (program or Finalizer())(text=text, **arguments).finalized


def shown(seen, name="statements"):
    """By id, the texts of the statements in one input of a request."""
    return {one["id"]: one["text"] for one in listed(seen, name)}


def copying(seen):
    """A model that makes one item of each statement, and sees no conflict."""
    if seen.fields == ["title", "summary"]:
        return {"title": "", "summary": ""}
    if "repeats" in seen.fields:
        return {"conflicts": [], "repeats": []}
    return reply(*(item(one["id"], one["text"]) for one in asking(seen)))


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
