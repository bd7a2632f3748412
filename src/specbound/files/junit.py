"""The results in a JUnit report."""

from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from specbound.files.text import read_bytes
from specbound.signatures.errors import SpecboundError
from specbound.signatures.tasks import Case, Outcome


def read_junit(path: Path) -> list[Case]:
    def refuse(*_: object) -> NoReturn:
        raise SpecboundError(f"{path} declares XML entities, which are never expanded. Use the runner's own report.")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(read_bytes(path), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise SpecboundError(f"{path} is not valid XML ({error}). Run the tests again to write it whole.") from None
    root = builder.close()
    if root.tag not in ("testsuites", "testsuite"):
        raise SpecboundError(f"{path} is not a JUnit report: it opens with <{root.tag}>. Try pytest --junitxml=FILE.")
    if not (cases := [_case(element) for element in root.iter("testcase")]):
        raise SpecboundError(f"{path} holds no test. Check that the tests ran.")
    return cases


def _case(element: Element) -> Case:
    tags = {child.tag for child in element}
    outcome: Outcome = "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"
    marked = [one.get("value", "") for one in element.iter("property") if one.get("name") == "requirement"]
    return Case(element.get("name", ""), element.get("classname") or element.get("file", ""), outcome, marked)
