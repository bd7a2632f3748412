"""The output folder. It holds one result's files; those of earlier results are kept under `earlier/`."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from specbound.disk import remove_leftovers, replacing
from specbound.signatures.errors import SpecboundError

RESULT = "result.json"
REQUIREMENTS = "requirements.json"
REQUIREMENTS_MD = "requirements.md"
DESIGN = "design.md"
DRAFT = "draft.md"
TASKS = "tasks.md"
CONTRACT = "contract.json"
ANSWERS = "answers.md"
REPORT = "report.html"
DELIVERABLE = "deliverable"
EARLIER = "earlier"
_PASSED_BACK = (REQUIREMENTS, ANSWERS, CONTRACT, RESULT)
_DOCUMENTS = (DESIGN, "design.json", "document.md", "document.json", DRAFT, DELIVERABLE)
# What could pass for a success is the first to be moved aside and the last to arrive.
_NAMES = (*_DOCUMENTS, REQUIREMENTS, REQUIREMENTS_MD, "requirements.csv", REPORT, *_PASSED_BACK[1:])


class OutputFolder:
    """Use it in a `with` block, which keeps other runs out. Nothing in the folder changes until a save.

    `inputs` are the files that the run reads: they stay where they are until a new file needs the name.
    """

    def __init__(self, path: Path, inputs: Iterable[Path | None] = ()) -> None:
        self.path = path
        self.moved_to: Path | None = None
        self.has_saved = False
        self._kept: set[str] = set()
        self._saved: dict[str, bytes] = {}
        self._made: list[Path] = []
        self._lock = FileLock(path / ".specbound-lock", timeout=0)
        self._ready = path / ".specbound-ready"
        for given in filter(None, inputs):
            self._keep(given)

    def __enter__(self) -> Self:
        with self._writing():
            self._made = [folder for folder in (self.path, *self.path.parents) if not folder.exists()]
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            remove_leftovers(self.path)
            self._finish_save()
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):  # Windows cannot remove a file that is open.
            Path(self._lock.lock_file).unlink()
        self._lock.release()
        with suppress(OSError):  # Only a folder that is still empty can be removed.
            for folder in self._made:
                folder.rmdir()

    def save(self, files: Mapping[str, str]) -> list[Path]:
        """Make these the folder's result, and move the rest of the last one aside. Returns them, the main one first."""
        return self._save(files, [name for name in _NAMES if name not in self._kept])

    def add(self, files: Mapping[str, str]) -> list[Path]:
        """As `save`, but the other files of the folder's result stay."""
        return self._save(files, [])

    def _keep(self, given: Path) -> None:
        here = Path(os.path.realpath(self.path))
        for real in (Path(os.path.realpath(given)), Path(os.path.realpath(given.parent), given.name)):
            if not real.exists() or not real.is_relative_to(here):
                continue
            name = real.relative_to(here).parts[0].lower() if real != here else None
            if name in _PASSED_BACK:
                self._kept.add(name)
            elif name is None or name in _NAMES:
                raise SpecboundError(f"{given} is an input, and results would be written there. Choose another --out.")

    def _save(self, files: Mapping[str, str], outdated: list[str]) -> list[Path]:
        """Everything is written aside, and one rename commits it. After that, only renames are left to do."""
        contents = {name: text.encode("utf-8", "replace") for name, text in files.items()}
        names = {Path(name).parts[0] for name in files}
        same = {name for name in names if self._holds(name, contents.get(name))}
        with self._writing():
            try:
                with replacing(self._ready) as staged:
                    for name in contents.keys() - same:
                        _write(staged / "new" / name, contents[name])
                    for name in {*names, *outdated} - same:
                        # A file from an earlier save of this same run is not worth keeping.
                        fate = "dropped" if self._holds(name, self._saved.get(name)) else "leaving"
                        if os.path.lexists(self.path / name):
                            _write(staged / fate / name, b"")
            finally:
                self._finish_save()
        self.has_saved = True
        self._saved |= {name: data for name, data in contents.items() if name not in same}
        return [self.path / name for name in sorted(names, key=_rank)]

    def _holds(self, name: str, data: bytes | None) -> bool:
        path = self.path / name
        return data is not None and path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data

    def _finish_save(self) -> None:
        """Complete a save that was committed. A kill can stop it at any step."""
        if not self._ready.exists():
            return
        old = self._ready / "old"
        for marker in _in_order(self._ready / "leaving"):
            old.mkdir(exist_ok=True)
            with suppress(FileNotFoundError):
                (self.path / marker.name).rename(old / marker.name)
            marker.unlink()
        for marker in _in_order(self._ready / "dropped"):
            (self.path / marker.name).unlink(missing_ok=True)
            marker.unlink()
        for new in reversed(_in_order(self._ready / "new")):
            new.replace(self.path / new.name)
        if old.exists():
            moved_to = old.rename(_unused_folder(self.path / EARLIER))
            self.moved_to = self.moved_to or moved_to
        shutil.rmtree(self._ready)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise SpecboundError(f"Another run is using {self.path}. Wait for it, or choose another --out.") from None
        except OSError as error:
            raise SpecboundError(
                f"{self.path} cannot be written ({error.strerror}). Mend that, or choose another --out."
            ) from None


def _rank(name: str) -> tuple[int, str]:
    return _NAMES.index(name) if name in _NAMES else len(_NAMES), name


def _in_order(folder: Path) -> list[Path]:
    return sorted(folder.glob("*"), key=lambda path: _rank(path.name))


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _unused_folder(parent: Path) -> Path:
    parent.mkdir(exist_ok=True)
    stamp = time.strftime("%Y-%m-%dT%H%M%SZ", time.gmtime())
    names = (parent / (f"{stamp}-{number:03}" if number else stamp) for number in count())
    return next(name for name in names if not name.exists())


def saved_results(folder: Path) -> list[Path]:
    """Each result that was saved in a folder, the latest first."""
    earlier = sorted((folder / EARLIER).glob(f"*/{RESULT}"), key=lambda path: path.parent.name, reverse=True)
    return [path for path in (folder / RESULT, *earlier) if path.is_file()]
