"""The tests in a folder of code, with the words by which each names its requirements. The code is read, never run."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from json import detect_encoding
from pathlib import Path
from typing import Any

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, String

from specbound.files.text import read_bytes
from specbound.signatures.errors import SpecboundError
from specbound.signatures.tasks import State, WrittenTest

_TEST_PATH = re.compile(r"(?:\b|_)(?:[Tt]ests?|[Ss]pecs?|e2e)(?![a-z])|(?:Tests?|Spec)\b")
_NOT_CODE = re.compile(r"Markdown|Text only|reStructuredText|JSON|YAML|TOML|INI|XML|HTML|Diff")
_NOT_OURS = {"node_modules", "vendor", "target", "dist", "build", "__pycache__"}
_ARGUMENTS = reduce(lambda inner, _: rf"\((?:[^()]|{inner})*+\)", range(5), "(?!)")
# Each alternative has one group, which is the name of a test or of a group of tests.
_OPENING = re.compile(
    rf"""(?mx)^[ \t]*+(?:
      (?:(?:async|public|export)\ )*(?:def|function|func(?:\ \([^()\n]*\))?)\ ([Tt]est\w*)
    | (?:\w+\ ){{0,3}}class\ (Test\w*|\w+Tests?|\w+(?=\([\w.]*TestCase\)))\b
    | (?:@\w*Test\b(?:\(.*\))?|\#\[(?:\w+::)?test\b.*\]|\[(?:Fact|Theory|Test|TestMethod)\b.*\]|@\w+\ @Test\b)
      \s*+(?:[@\#\[].*\s++)*+[\w<>\ ]{{0,80}}?(\w+|`[^`\n]+`)\(
    | (?:await\ )?(?:[xf]?(?:it|test|describe|context)|suite|RSpec\.describe|t\.Run|t\.test|TEST_CASE|@test)
      (?:\.\w+(?:<.*?>)?(?:{_ARGUMENTS}|`[^`]*`)?)*[(\ ]\s*+
      ("(?:[^"\\\n]|\\.)+"|'(?:[^'\\\n]|\\.)+'|`[^`\n]+`)
    | TEST(?:_[FP])?\((\w+,\ *\w+)\)
    )"""
)
# Each is looked for around a test's name: in its annotations, its opening, and the options that follow.
_STATES: dict[State, re.Pattern[str]] = {
    "todo": re.compile(r"\.(?:todo|failing|fails)\b|\btodo: *(?:true|['\"])|(?m:^)\s*(?:it|test)\(''\)"),
    "skipped": re.compile(
        r"\.(?:skip|fixme)\b|\bskip: *(?:true|['\"])|\bx(?:it|test|describe|context)\b"
        r"|@(?:Disabled|Ignore|skip)\b|\[[Ii]gnore\b|\bSkip *=|\bDISABLED_"
        r"|@[\w.]*(?:expectedFailure\b|xfail(?:\s|\(\s*(?:\)|reason|strict|raises)))"
    ),
}
_OPTIONS = re.compile(r"\)|, *\{[^{}\n]*\}|")
_ANNOTATION = re.compile(r"[ \t]*(?:@|#?\[)(?!.*[{};]\s*$)")
_MARKER = re.compile(r"(@|marks ?= ?\[?)?(?:pytest\.)?mark\.requirement\(([^()]*)\)")


@dataclass(eq=False)
class _TestScope:
    """A file, a group or a single test. `said` holds its comments and markers."""

    name: str
    parent: "_TestScope | None" = None
    start: int = 0
    end: int = 0
    indent: int = -1
    state: State = "runs"
    said: list[str] = field(default_factory=list)

    def lineage(self) -> "list[_TestScope]":
        """The file, the groups, and then the test itself."""
        return [*(self.parent.lineage() if self.parent else ()), self]


def read_tests(folder: Path) -> Iterator[WrittenTest]:
    """Find the tests in a folder. Hidden folders, environments, installed packages and links are passed over."""
    if not folder.is_dir():
        raise SpecboundError(f"{folder} is not a folder. Name the folder that holds the tests.")
    for parent, folders, files in os.walk(folder):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = sorted(one for one in folders if not (is_environment or one[0] == "." or one in _NOT_OURS))
        for path in (Path(parent, name) for name in sorted(files)):
            name = path.relative_to(folder).as_posix()
            is_all_tests = bool(_TEST_PATH.search(f"{folder.resolve().name}/{name}"))
            # Rust keeps tests beside the code that they test.
            if (is_all_tests or path.suffix == ".rs") and path.is_file() and not path.is_symlink():
                yield from _tests_in(path, name, is_all_tests)


def _tests_in(path: Path, name: str, is_all_tests: bool) -> list[WrittenTest]:
    lexer = find_lexer_class_for_filename(path.name)
    if lexer is None or _NOT_CODE.match(lexer.name):
        return []
    data = read_bytes(path)
    # Names and ids are ASCII, so a comment in another code page does no harm.
    text = re.sub(r"\r\n?", "\n", data.decode(detect_encoding(data), "replace")) + "\n"
    tokens: list[tuple[int, Any, str]] = list(lexer().get_tokens_unprocessed(text))
    comments = [
        (start, words, kind in String.Doc)
        for start, kind, words in tokens
        if (kind in Comment and kind not in Comment.Preproc) or kind in String.Doc
    ]
    letters = list(text)
    for start, words, _ in comments:
        letters[start : start + len(words)] = re.sub(r".", " ", words)
    code = "".join(letters)
    found = _openings(code, _TestScope(name, end=len(code)))
    starts = [test.start for test in found]

    def attach(position: int, words: str, *, to_next: bool) -> None:
        index, indent = bisect_right(starts, position, lo=1), _indent(text, position)
        around = [one for one in found[index - 1].lineage() if position < one.end and one.indent < indent]
        owner = found[index] if to_next and index < len(found) else around[-1]
        if owner.parent or (
            index == 1 and is_all_tests
        ):  # What stands between two tests is not said of the whole file.
            owner.said.append(words)

    for start, words, is_docstring in comments:
        if not _MARKER.search(words) and not _OPENING.search(words.lstrip("#/*- ")):
            index = min(bisect_right(starts, start, lo=1), len(found) - 1)
            between = code[code.rfind("\n", 0, start) + 1 : starts[index]].lstrip()
            leads = start < starts[index] and between[:1] in "@#[" and _indent(text, start) <= found[index].indent
            attach(start, words, to_next=leads and not is_docstring)
    for marker in _MARKER.finditer(code):
        for id_ in re.findall(r"""["']([^"'\n]+)["']""", marker[2]):
            attach(marker.start(), f"Requirements: {id_}", to_next=bool(marker[1]))
    groups = {test.parent for test in found}
    tests = [test.lineage() for test in found if test not in groups and (test.parent or _is_script(path))]
    return [
        WrittenTest([one.name for one in test], [words for one in test for words in one.said], test[-1].state)
        for test in tests
    ]


def _is_script(path: Path) -> bool:
    """Whether a file in which no test was recognised is a test as a whole, such as `test_backup.sh`."""
    return path.suffix != ".py" and bool(_TEST_PATH.search(path.stem))


def _openings(code: str, file: _TestScope) -> list[_TestScope]:
    """The file and all that opens in it. Each runs to the next line that is indented no further than itself."""
    found = [file]
    for opening in _OPENING.finditer(code):
        indent = len(opening[0]) - len(opening[0].lstrip())
        closing = re.compile(rf"\n[ \t]{{0,{indent}}}[^\s){{]").search(code, opening.end())
        parent = [one for one in found[-1].lineage() if opening.start() < one.end][-1]
        name = next(filter(None, opening.groups()))
        name = re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "\"'`" else re.sub(r", *", ".", name)
        if code.startswith(" +", opening.end()):  # The rest of the name is worked out as it runs.
            name += "%s"
        end = closing.start() if closing else len(code)
        found.append(_TestScope(name, parent, opening.start(), end, indent, _state(code, opening) or parent.state))
    return found


def _state(code: str, opening: re.Match[str]) -> State | None:
    start = opening.start()
    while start and _ANNOTATION.match(code[(above := code.rfind("\n", 0, start - 1) + 1) : start]):
        start = above
    options = _OPTIONS.match(code, opening.end())
    assert options
    around = re.sub(r"""(["'`])(?:[^\\\n]|\\.)*?\1""", "''", code[start : options.end()])
    return next((state for state, sign in _STATES.items() if sign.search(around)), None)


def _indent(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1
