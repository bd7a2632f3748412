"""Which files of a folder may be read as evidence, and the warning that names the others."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from specbound.files.folder import REPORT, RESULT
from specbound.files.text import printable, read_text
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Finding

_MOST_NAMED = 10
_INSTALLED = ("node_modules", "bower_components")
_HIDDEN_BUT_READ = (".github", ".circleci", ".gitlab-ci.yml")
_NEVER_NAMED = (".git", ".DS_Store", "__pycache__", ".specbound-*", "~$*")
_GENERATED = ("*.lock", "*-lock.json", "*-lock.yaml", "go.sum", "*.min.js", "*.min.css", "*.map", "*.svg", "*.log")
_KEYS = ("*.env", "*.pem", "*.key", "*.tfvars", "*.tfstate*", "id_rsa*", "id_ecdsa*", "id_ed25519*")
IGNORED = "ignored by Git"
_Rules = list[tuple[Path, GitIgnoreSpec]]


def walk(root: Path) -> Iterator[tuple[Path, str]]:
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
            if is_folder and _has(path, RESULT) and _has(path, REPORT):
                continue
            if _is_ignored(path, is_folder, rules):
                yield path, IGNORED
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


def _rules_above(root: Path) -> _Rules:
    """The ignore rules of the working tree around a folder, unless they ignore that very folder."""
    root_of_tree = next((folder for folder in (root, *root.parents) if _has(folder, ".git")), root)
    above = [folder for folder in reversed(root.parents) if folder.is_relative_to(root_of_tree)]
    rules = [one for folder in above for one in _rules_in(folder, ".git/info/exclude", ".gitignore")]
    users_own = _global_ignore_file(root)
    rules = [*_rules_in(root_of_tree, users_own), *rules]
    return _rules_in(root, users_own) if root != root_of_tree and _is_ignored(root, True, rules) else rules


def _global_ignore_file(root: Path) -> Path:
    named = ""
    if git := shutil.which("git"):
        command = [git, "-C", str(root), "config", "--path", "core.excludesFile"]
        named = os.fsdecode(subprocess.run(command, capture_output=True, check=False).stdout).strip()
    return Path(named) if named else Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")


def _rules_in(folder: Path, *names: str | Path) -> _Rules:
    files = [folder / name for name in names if os.path.isfile(folder / name)]  # noqa: PTH113  It never raises.
    patterns: list[Any] = []
    for line in (line for file in files for line in read_text(file).splitlines()):
        with suppress(ValueError):  # Git passes over a line that it cannot read.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [(folder, GitIgnoreSpec(patterns))] if patterns else []


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    """Whether Git ignores a path. The nearest file with a rule for it decides."""
    for folder, spec in reversed(rules):
        name = path.relative_to(folder).as_posix()
        if (is_ignored := spec.check_file(f"{name}/" if is_folder else name).include) is not None:
            return is_ignored
    return False


def relative_name(path: Path, base: Path) -> str:
    """A path as it is shown and cited. A folder ends in a slash."""
    name = printable(path.relative_to(base).as_posix()).replace("\n", "\\n")
    return f"{name}/" if os.path.isdir(path) else name  # noqa: PTH112  It never raises.


def unread_warnings(unread: Mapping[str, Sequence[str]], hint: str) -> list[Finding]:
    """One warning that names the paths under each reason, or none if all were read."""
    reasons = [f"{why[0].upper()}{why[1:]}: {first_names(sorted(names))}." for why, names in sorted(unread.items())]
    if not reasons:
        return []
    message = f"Not read as evidence. {' '.join(reasons)}"
    return [Finding(code="evidence-unread", severity="warning", message=message, hint=hint)]


def first_names(names: Sequence[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
