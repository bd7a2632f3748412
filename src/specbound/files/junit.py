"""The results in JUnit reports."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers import expat

from specbound.files.text import read_bytes
from specbound.signatures.errors import SpecboundError
from specbound.signatures.tasks import Case, Outcome

_SUITES = ("testsuites", "testsuite")
_FAULTS = ("failure", "error")
_PASSING = {"", "run", "completed", "pass", "passed", "success", "successful", "ok"}
# What runners call the case that they make up for a file, class or hook that broke outside any test.
_OUTSIDE_A_TEST = re.compile(
    r"""(?x) (?:.*[/\\])? [\w.-]+ \.(?:[cm]?[jt]sx?|py|rb|php)
    | initializationError | executionError | classMethod | TestMain | \[(?:build|setup)\ failed\]
    | (?:setUp|tearDown)(?:Class|Module)\b.* | Test\ execution\ failure:.*
    | .*"(?:before|after)\ (?:all|each)"\ hook.*"""
)


def read_reports(paths: Iterable[Path]) -> list[Case]:
    """The cases in these files, and in the reports anywhere in these folders. Other XML in a folder is passed over."""
    cases: list[Case] = []
    roots: dict[Path, Element] = {}
    paths = list(paths)
    for path in paths:
        files = sorted(filter(Path.is_file, path.rglob("*.xml"))) if path.is_dir() else [path]
        reports = {file.resolve(): root for file in files if (root := _parsed(file)).tag in _SUITES}
        if not reports:
            fault = "holds no JUnit report" if path.is_dir() else "is not a JUnit report"
            raise SpecboundError(f"{path} {fault}. Try pytest --junitxml=FILE.")
        roots |= reports
    for root in roots.values():
        cases += _cases_in(root, (), is_jest=root.get("name") == "jest tests")
    if not cases:
        raise SpecboundError(f"{', '.join(map(str, paths))} holds no test. Check that the tests ran.")
    return cases


def _parsed(path: Path) -> Element:
    def refuse(*_: object) -> NoReturn:
        raise SpecboundError(f"{path} declares XML entities, which are never expanded. Use the runner's own report.")

    builder, parser, comments = TreeBuilder(), expat.ParserCreate(), list[str]()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.EntityDeclHandler, parser.CommentHandler = refuse, comments.append
    try:
        parser.Parse(read_bytes(path), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise SpecboundError(f"{path} is not valid XML ({error}). Run the tests again to write it whole.") from None
    root = builder.close()
    # Node's totals are comments, and the only sign of a test that fails after its subtests have passed.
    totals = [int(found[1]) for comment in comments if (found := re.fullmatch(r" fail (\d{1,9}) ", comment))]
    if totals and totals[-1] > sum(_outcome(case) == "failed" for case in root.iter("testcase")):
        SubElement(root, "failure")
    return root


def _cases_in(suite: Element, around: tuple[str, ...], is_jest: bool) -> Iterator[Case]:
    name = suite.get("name", "")
    suites = (*around, name) if suite.tag == "testsuite" else around
    own = suite.findall("testcase")
    cases = [_case(element, suites) for element in own]
    # Jest writes a todo as a pass that took no time, and leaves it out of the suite's count.
    if is_jest and sum(not case.is_outside_a_test for case in cases) > _count(suite, "tests"):
        cases = [
            case._replace(may_be_todo=element.get("time") == "0") for case, element in zip(cases, own, strict=True)
        ]
    for inner in (child for child in suite if child.tag in _SUITES):
        cases += _cases_in(inner, suites, is_jest)
    yield from cases
    is_unexplained = _count(suite, "failures") + _count(suite, "errors") and all(
        case.outcome != "failed" for case in cases
    )
    # Surefire counts a failure that a rerun made good.
    is_flaky = any(element.tag.startswith("flaky") for element in suite.iter())
    if (is_unexplained and not is_flaky) or any(child.tag in _FAULTS for child in suite):
        yield Case(name or "A suite", "", "failed", [], suites, is_outside_a_test=True)


def _count(suite: Element, name: str) -> int:
    return int(count) if re.fullmatch(r"\d{1,9}", count := suite.get(name, "")) else 0


def _case(element: Element, suites: tuple[str, ...]) -> Case:
    name, place = element.get("name", ""), element.get("classname") or element.get("file", "")
    marked = [one.get("value", "") for one in element.iter("property") if one.get("name") == "requirement"]
    outcome = _outcome(element)
    is_whole = (
        _OUTSIDE_A_TEST.fullmatch(name.strip())
        or not name
        or (name == place and " " not in name)
        or place.endswith(("_FailedTest", "Test suite failed to run"))
        or any(child.get("message", "").startswith("collection ") for child in element)
    )
    return Case(name, place, outcome, marked, suites, is_outside_a_test=bool(is_whole) and outcome != "passed")


def _outcome(element: Element) -> Outcome:
    """How a case ended. A status that is not known to mean a pass counts as skipped."""
    tags = {child.tag for child in element}
    statuses = {element.get(name, "").lower() for name in ("status", "result")}
    if not tags.isdisjoint(_FAULTS) or any(status.startswith(("fail", "error")) for status in statuses):
        return "failed"
    return "skipped" if "skipped" in tags or not statuses <= _PASSING else "passed"
