"""Joins the tests in the code with their runs in a report, and reads which requirements each names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from specbound.metrics.text.references import Reference, References
from specbound.signatures.tasks import Case, Outcome, WrittenTest

_WORST_FIRST: tuple[Outcome, ...] = ("failed", "passed", "skipped")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:[a-z](?![a-z])|[A-Z](?![A-Za-z\d]))?")
_PARAMETERS = re.compile(r"(?<=\w)(?:\[.*\]|[({].*[)}](?:\[\d+\].*)?)$")
_PLACEHOLDER = re.compile(r"%[psdifjo#$]|[$#]\{[^}]*\}|\$[A-Za-z_#][\w.]*")


@dataclass
class MatchedTest:
    """A test with its results. One that `is_lost` has none, and the report gives cause to think that it broke."""

    cited: list[Reference] = field(default_factory=list)
    outcomes: set[Outcome] = field(default_factory=set)
    is_lost: bool = False

    @property
    def outcome(self) -> Outcome | None:
        return min(self.outcomes, key=_WORST_FIRST.index, default=None)


class MatchedTests:
    """The tests in the code, matched with their results in the reports.

    `tests` holds each test by name. `broken` names the files and suites that failed, and whose tests are unknown.
    """

    def __init__(self, references: References, written: list[WrittenTest], cases: list[Case]) -> None:
        self._references = references
        self._written = list({_full_name(test): test for test in written}.values())
        self._by_name: dict[tuple[str, ...], list[WrittenTest]] = defaultdict(list)
        self._templates: list[tuple[str, WrittenTest]] = []
        self.tests: dict[str, MatchedTest] = defaultdict(MatchedTest)
        self.broken: list[str] = []
        for test in written:
            cited = self.tests[_full_name(test)].cited
            cited += (one for words in test.said for one in references.find(words))
            cited += (one for name in test.names for one in self._in_name(name))
        for test in self._written:
            self._by_name[_words(test.names[-1])].append(test)
            if any(map(_PLACEHOLDER.search, test.names[1:])):
                pieces = (piece for name in test.names[1:] for piece in _PLACEHOLDER.split(name))
                self._templates.append(("*" + "*".join("".join(_words(piece)) for piece in pieces), test))
        self._join(cases)

    def _join(self, cases: list[Case]) -> None:
        groups: dict[tuple[str, ...], list[Case]] = defaultdict(list)
        for case in cases:
            groups[tuple(map(_full_name, self._sources_of(case)))].append(case)
        unmatched = groups.pop((), [])
        for case in unmatched:
            self._add_unmatched(case)
        for names, runs in groups.items():
            # Namesakes that the report does not tell apart have passed only if it has a run for each.
            for case in (case for case in runs if len(runs) >= len(names) or case.outcome != "passed"):
                for name in names:
                    self._add(name, case, case.outcome)
        has_stray_failure = any(case.outcome == "failed" for case in unmatched)
        places = {_words(case.place) for case in cases}
        files_run = {test.names[0] for test in self._written if self.tests[_full_name(test)].outcomes}
        for test in self._written:
            joined = self.tests[_full_name(test)]
            if test.state == "todo" or (test.state == "skipped" and not joined.outcomes):
                joined.outcomes = (joined.outcomes - {"passed"}) | {"skipped"}
            elif cases and joined.cited and not joined.outcomes:
                has_run = test.names[0] in files_run or any(_is_file(place, test) for place in places)
                joined.is_lost = has_stray_failure or not has_run

    def _add_unmatched(self, case: Case) -> None:
        """A run that matches no test in the code is a test of its own."""
        name = "::".join(dict.fromkeys(filter(None, (*filter(self._in_name, case.suites), case.place, case.name))))
        self._add(name, case, "skipped" if case.may_be_todo and case.outcome == "passed" else case.outcome)
        if case.is_outside_a_test and case.outcome == "failed" and not self.tests[name].cited:
            self.broken.append(name.strip())

    def _add(self, name: str, case: Case, outcome: Outcome) -> None:
        test = self.tests[name]
        test.outcomes.add(outcome)
        test.cited += (one for id_ in case.marked for one in self._references.find(f"Requirements: {id_}"))
        test.cited += (one for words in {*case.suites, case.place, case.name} for one in self._in_name(words))

    def _sources_of(self, case: Case) -> list[WrittenTest]:
        """The tests that fit a run best, or all those of a file that broke."""
        said = _words(" ".join([*case.suites, case.place, _PARAMETERS.sub("", case.name)]))
        fitting = next(self._named_as(case, {*said}), [])
        if not fitting and case.is_outside_a_test:
            names = [_words(name) for name in (case.name, case.place, *case.suites[-1:])]
            return [test for test in self._written if any(_is_file(name, test) for name in names)]
        if not fitting:
            whole = "".join(_words(" ".join([*case.suites, case.place, case.name])))
            fitting = [test for pattern, test in self._templates if fnmatchcase(whole, pattern)]
        if not fitting and case.suites:  # Node reports a test that has subtests as a suite.
            fitting = self._by_name.get(_words(case.suites[-1]), [])
        best = max((_fit(test, {*said}) for test in fitting), default=None)
        return [test for test in fitting if _fit(test, {*said}) == best]

    def _named_as(self, case: Case, said: set[str]) -> Iterator[list[WrittenTest]]:
        """Runners put a test's groups before its name and its parameters after. Namesakes differ by file and group."""
        for name in (_words(case.name), _words(_PARAMETERS.sub("", case.name))):
            for start in range(len(name)):
                if fitting := [
                    test
                    for test in self._by_name.get(name[start:], ())
                    if {*name[:start]} <= {*_words(" ".join(test.names))} and _is_from(test, said)
                ]:
                    yield fitting

    def _in_name(self, name: str) -> list[Reference]:
        """An identifier cannot hold `FR-3` or `1.2`, so it says `test_fr_3`, `TestFR3` or `test_req_1_2`."""
        name = self._references.without_other_specs(name, numbered_only=True).replace("/", " ")
        if found := self._references.find(name):
            return found
        words = " ".join(word.lower() if word[0].isdigit() else word.upper() for word in _NAME_WORD.findall(name))
        for word, first, second in re.findall(r"([A-Z]+) (\d+[a-z]?)(?: (\d+[a-z]?))?", words):
            spellings = [f"{word}-{first}.{second}", f"{word} {first}.{second}"] if second else []
            readings = [self._references.find(spelled) for spelled in (*spellings, f"{word}-{first}")]
            found += max(readings, key=lambda reading: (any(one.ids for one in reading), bool(reading)))
        return found


def _full_name(test: WrittenTest) -> str:
    return "::".join(test.names)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))


def _is_file(name: tuple[str, ...], test: WrittenTest) -> bool:
    """Whether a path, module or class is the test's file. Either may have more folders before it."""
    *folders, file = map(_words, test.names[0].split("/"))
    path = tuple(word for folder in folders for word in folder)
    return any(
        len(name) >= len(own) > 0 and all(a == b for a, b in zip(name[::-1], (*path, *own)[::-1], strict=False))
        for own in (file, file[:-1])
    )


def _is_from(test: WrittenTest, said: set[str]) -> bool:
    """The runners of Python and Java always name the module or class, so a namesake elsewhere is another test."""
    file, *inner = test.names
    stem, _, suffix = file.rpartition("/")[2].rpartition(".")
    return {*_words({"py": " ".join([stem, *inner]), "java": stem}.get(suffix, ""))} <= said


def _fit(test: WrittenTest, said: set[str]) -> tuple[int, int]:
    """A file's name speaks only for a test, as many reports leave it out."""
    own = {*_words(_PLACEHOLDER.sub(" ", " ".join(test.names[1:])))}
    in_file = (
        {*_words(test.names[0])} & said if {*_words(test.names[0].rpartition("/")[2].split(".")[0])} <= said else ()
    )
    return len(own & said) - len(own - said), len(in_file)
