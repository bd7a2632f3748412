"""The files of an existing system: which there are, the text of each, and why any was not read."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from pathspec import GitIgnoreSpec

from specbound.files.folder import REPORT, RESULT
from specbound.files.sources import READERS, SAVE_AS, source_text
from specbound.files.text import decode, printable, read_bytes
from specbound.metrics.gates.files import programming_languages
from specbound.signatures.errors import SpecboundError

MAX_FILES = 100_000
MAX_CHARACTERS = 200_000_000
_LARGEST_TEXT, _LARGEST_DOCUMENT = 1_000_000, 20_000_000
_INSTALLED = ("node_modules", "bower_components")
_HIDDEN_BUT_READ = (".github", ".circleci", ".gitlab-ci.yml")
_NEVER_NAMED = (".git", ".DS_Store", "__pycache__", ".specbound-*", "~$*")
_GENERATED = ("*.lock", "*-lock.json", "*-lock.yaml", "go.sum", "*.min.js", "*.min.css", "*.map", "*.svg", "*.log")
_KEYS = ("*.env", "*.pem", "*.key", "*.tfvars", "*.tfstate*", "id_rsa*", "id_ecdsa*", "id_ed25519*")
_IGNORED = "ignored by Git"
_Rules = list[tuple[Path, GitIgnoreSpec]]


@dataclass
class Repository:
    """`paths` names all that exists and is not ignored. A folder that was not entered ends in a slash.

    `named` holds the files that the caller gave one by one, and `unread` the paths under each reason.
    """

    paths: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    named: list[str] = field(default_factory=list)
    unread: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class _Unread(Exception):
    """Holds the reason."""


def is_code(name: str) -> bool:
    return name.rpartition(".")[2].lower() in programming_languages()


def read_repository(given: Sequence[Path]) -> Repository:
    """Paths are relative to the one folder that is given, or to the folder that holds all that is."""
    for path in given:
        if not path.exists():
            raise SpecboundError(f"{path} does not exist. Check the path.")
    roots = [Path(os.path.abspath(path)) for path in given]  # noqa: PTH100  A link keeps the name that it was given by.
    base = Path(os.path.commonpath([root if root.is_dir() else root.parent for root in roots]))
    found, files = Repository(), dict[str, Path]()
    for root in roots:
        for path, reason in _walk(root) if root.is_dir() else [(root, "")]:
            name = _name(path, base)
            if reason and path.name != ".gitignore":
                found.unread[reason].append(name)
            elif not reason:
                files[name] = path
            if reason != _IGNORED:
                found.paths.append(name)
            if len(found.paths) > MAX_FILES:
                raise SpecboundError(f"{root} holds over {MAX_FILES:,} files. Name the folders that matter.")
    found.paths = sorted(set(found.paths))
    found.named = [_name(root, base) for root in roots if not root.is_dir()]
    has_code, size = any(map(is_code, files)), 0
    for name, path in sorted(files.items()):
        try:
            text = source_text(path) if name in found.named else _text_of(path, has_code)
        except _Unread as reason:
            found.unread[str(reason)].append(name)
            continue
        if text.strip():
            found.texts[name] = text.replace("\r\n", "\n").replace("\r", "\n")
        if (size := size + len(text)) > MAX_CHARACTERS:
            raise SpecboundError(
                f"{base} holds over {MAX_CHARACTERS // 10**6} MB of text. Name the folders that matter."
            )
    return found


def _name(path: Path, base: Path) -> str:
    name = printable(path.relative_to(base).as_posix()).replace("\n", "\\n")
    return f"{name}/" if os.path.isdir(path) else name  # noqa: PTH112  It never raises.


def _walk(root: Path) -> Iterator[tuple[Path, str]]:
    """Each file, and each folder that is not entered, with the reason if it is not to be read."""
    waiting = [(root, _rules_above(root))]
    while waiting:
        folder, rules = waiting.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            rules = [*rules, *_rules_in(folder, ".git/info/exclude", ".gitignore")]
        except (OSError, SpecboundError):
            if folder == root:
                raise SpecboundError(f"{root} or its .gitignore cannot be read. Check the rights.") from None
            yield folder, "not readable"
            continue
        for entry in (one for one in entries if not _matches(one.name, _NEVER_NAMED)):
            path, is_folder = Path(entry.path), entry.is_dir(follow_symlinks=False)
            # A design must not become the evidence for the next one, nor change it by being saved.
            if is_folder and _holds_results(path):
                continue
            if _is_ignored(path, is_folder, rules):
                yield path, _IGNORED
            elif (reason := _reason_to_skip(entry)) or not is_folder:
                yield path, reason
            else:
                waiting.append((path, rules))


def _reason_to_skip(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink():
        return "links, which are not followed"
    if entry.name.startswith(".") and entry.name not in _HIDDEN_BUT_READ:
        return "hidden"
    if entry.is_dir():
        is_installed = entry.name in _INSTALLED or _has(Path(entry.path), "pyvenv.cfg")
        return "generated or installed" if is_installed else ""
    if not entry.is_file():
        return "binary"
    if _matches(entry.name, _KEYS):
        return "likely to hold keys"
    return "generated or installed" if _matches(entry.name, _GENERATED) else ""


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


def _has(folder: Path, name: str) -> bool:
    return os.path.lexists(folder / name)


def _holds_results(folder: Path) -> bool:
    return _has(folder, RESULT) and _has(folder, REPORT)


def _rules_above(root: Path) -> _Rules:
    """Those of the working tree that the folder is in, unless they ignore the very folder that was asked for."""
    root_of_tree = next((folder for folder in (root, *root.parents) if _has(folder, ".git")), root)
    above = [folder for folder in reversed(root.parents) if folder.is_relative_to(root_of_tree)]
    rules = [one for folder in above for one in _rules_in(folder, ".git/info/exclude", ".gitignore")]
    return [] if _is_ignored(root, True, rules) else rules


def _rules_in(folder: Path, *names: str) -> _Rules:
    files = [folder / name for name in names if os.path.isfile(folder / name)]  # noqa: PTH113  It never raises.
    lines = [line for file in files for line in decode(read_bytes(file), file).splitlines()]
    return [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))] if lines else []


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    """The nearest file with a rule for the path decides."""
    for folder, spec in reversed(rules):
        name = path.relative_to(folder).as_posix()
        if (is_ignored := spec.check_file(f"{name}/" if is_folder else name).include) is not None:
            return is_ignored
    return False


def _text_of(path: Path, has_code: bool) -> str:
    """Among code, a web page is a template, and is read as it is written."""
    suffix = path.suffix.lower()
    reader = READERS.get(suffix)
    is_document = reader is not None and reader != "delimited" and not (has_code and reader == "web_page")
    if suffix in SAVE_AS:
        raise _Unread("in an old or unsupported format")
    try:
        if (size := path.stat().st_size) > (_LARGEST_DOCUMENT if is_document else _LARGEST_TEXT):
            raise _Unread("too large")
        data = read_bytes(path)
    except (OSError, SpecboundError):
        raise _Unread("not readable") from None
    if not is_document and b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise _Unread("binary")
    try:
        return source_text(path) if is_document and size else decode(data, path)
    except SpecboundError:
        raise _Unread("empty, damaged or in need of the files extra" if is_document else "binary") from None
