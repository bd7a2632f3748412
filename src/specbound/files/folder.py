"""The output folder. It holds one result's files; those of earlier results are kept under `earlier/`."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Self

from specbound.disk import remove_leftovers, replacing
from specbound.signatures.errors import SpecboundError

RESULT = "result.json"
REQUIREMENTS = "requirements.json"
REQUIREMENTS_MD = "requirements.md"
DESIGN = "design.md"
DESIGN_JSON = "design.json"
DRAFT = "draft.md"
TASKS = "tasks.md"
CONTRACT = "contract.json"
ANSWERS = "answers.md"
REPORT = "report.html"
DELIVERABLE = "deliverable"
EARLIER = "earlier"
_EDITABLE = (REQUIREMENTS_MD, DESIGN, DESIGN_JSON, DRAFT, TASKS, ANSWERS, CONTRACT)
_PASSED_BACK = (REQUIREMENTS, ANSWERS, CONTRACT, RESULT)
_DOCUMENTS = (DESIGN, DESIGN_JSON, "document.md", "document.json", DRAFT, DELIVERABLE)
# What could pass for a success is the first to be moved aside and the last to arrive.
_NAMES = (*_DOCUMENTS, REQUIREMENTS, REQUIREMENTS_MD, "requirements.csv", REPORT, *_PASSED_BACK[1:])


class OutputFolder:
    """Saves a result's files, all of them or none.

    Use it in a `with` block, which keeps other runs out. Nothing in the folder changes until a save.
    `inputs` are the files that the run reads: they stay where they are until a new file needs the name. A save never
    undoes an edit that was made since the block began.
    """

    def __init__(self, path: Path, inputs: Iterable[Path | None] = ()) -> None:
        from filelock import FileLock  # Slow to import, and `check` needs only this module's names of files.

        self.path = path
        self.moved_to: Path | None = None
        self.has_saved = False
        self._kept: set[str] = set()
        self.written: dict[str, bytes] = {}
        self._seen: dict[str, bytes | None] = {}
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
            self._seen = {name: self._bytes_of(name) for name in _EDITABLE}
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
            same |= self._edited_meanwhile({*names, *outdated} - same, contents)
            try:
                with replacing(self._ready) as staged:
                    for name in contents.keys() - same:
                        _write(staged / "new" / name, contents[name])
                    for name in {*names, *outdated} - same:
                        # A file from an earlier save of this same run is not worth keeping.
                        is_own = self._holds(name, self.written.get(name)) and not (self.path / name).is_symlink()
                        if os.path.lexists(self.path / name) and not (is_own and name in names):
                            _write(staged / ("dropped" if is_own else "leaving") / name, b"")
            finally:
                self._finish_save()
        self.has_saved = True
        self.written |= {name: data for name, data in contents.items() if name not in same}
        self._seen |= {name: contents.get(name) for name in self._seen.keys() & {*names, *outdated}}
        return [self.path / name for name in sorted(names, key=_rank)]

    def _edited_meanwhile(self, names: set[str], contents: Mapping[str, bytes]) -> set[str]:
        """Such a file is left alone if the save has nothing new for it. Otherwise nothing is saved."""
        edited = {name for name in names & self._seen.keys() if self._bytes_of(name) != self._seen[name]}
        if clashing := sorted(name for name in edited if contents.get(name) != self._seen[name]):
            raise SpecboundError(
                f"{self.path / clashing[0]} was edited meanwhile, and is left so. Run the command again."
            )
        return edited

    def _bytes_of(self, name: str) -> bytes | None:
        return (self.path / name).read_bytes() if (self.path / name).is_file() else None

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
                _move_aside(self.path / marker.name, old / marker.name)
            marker.unlink()
        for marker in _in_order(self._ready / "dropped"):
            (self.path / marker.name).unlink(missing_ok=True)
            marker.unlink()
        for new in reversed(_in_order(self._ready / "new")):
            _put_in_place(new, self.path / new.name, [old, *_earlier_folders(self.path)])
        if old.exists():
            moved_to = old.rename(_unused_folder(self.path / EARLIER))
            self.moved_to = self.moved_to or moved_to
        shutil.rmtree(self._ready)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        from filelock import Timeout

        try:
            yield
        except Timeout:
            raise SpecboundError(f"Another run is using {self.path}. Wait for it, or choose another --out.") from None
        except OSError as error:
            raise SpecboundError(
                f"{self.path} cannot be written ({error.strerror}). Fix that, or choose another --out."
            ) from None


def _move_aside(path: Path, kept: Path) -> None:
    """A link's text is kept as a file. The link waits beside that for the next file of its name."""
    if path.is_symlink() and path.is_file():
        shutil.copy2(path, kept)
        kept = _link_beside(kept)
    path.rename(kept)


def _put_in_place(new: Path, path: Path, earlier: list[Path]) -> None:
    """The file gets the rights of the last one of its name, and goes through its link if that was one."""
    last = next(filter(Path.exists, [path, *(folder / path.name for folder in earlier)]), None)
    if last and new.is_file() and (link := _link_beside(last)).is_symlink():
        target = path.parent / link.readlink()
        # What was written to the target while the link was away has no copy, and is not written over.
        if target.is_file() and target.read_bytes() == last.read_bytes():
            link.rename(path)
    if path.is_symlink():
        with replacing(path) as staged:
            shutil.copyfile(new, staged)
        new.unlink()
        return
    if last and last.is_dir() == new.is_dir():
        shutil.copymode(last, new)
    new.replace(path)


def _link_beside(kept: Path) -> Path:
    return kept.with_name(f".{kept.name}.link")


def _earlier_folders(folder: Path) -> list[Path]:
    return sorted((folder / EARLIER).glob("*/"), reverse=True)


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
    return [one / RESULT for one in (folder, *_earlier_folders(folder)) if (one / RESULT).is_file()]
