"""The output folder. It holds one run's files; those of earlier runs are kept under `earlier/`."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from specbound.signatures.errors import SpecboundError

RESULT = "result.json"
ANSWERS = "answers.md"
REPORT = "report.html"
DELIVERABLE = "deliverable"
EARLIER = "earlier"
_PASSED_BACK = (ANSWERS, "contract.json", RESULT)
_DOCUMENTS = ("design.md", "design.json", "document.md", "document.json", "draft.md", DELIVERABLE)
# What could pass for a success is the first to be moved aside and the last to be written.
_NAMES = (*_DOCUMENTS, "requirements.json", "requirements.md", "requirements.csv", REPORT, *_PASSED_BACK)


class OutputFolder:
    """`inputs` are the files that the run reads: they stay where they are until a new file needs the name."""

    def __init__(self, path: Path, inputs: Iterable[Path | None] = ()) -> None:
        self.path = path
        self.moved_to: Path | None = None
        self._kept: set[str] = set()
        for given in filter(None, inputs):
            self.keep(given)

    def keep(self, given: Path) -> None:
        here = Path(os.path.realpath(self.path))
        for real in (Path(os.path.realpath(given)), Path(os.path.realpath(given.parent), given.name)):
            if not real.exists() or not real.is_relative_to(here):
                continue
            name = real.relative_to(here).parts[0].lower() if real != here else None
            if name in _PASSED_BACK:
                self._kept.add(name)
            elif name is None or name in _NAMES:
                raise SpecboundError(f"{given} is an input, and results would be written there. Choose another --out.")

    def clear(self) -> None:
        """Move earlier results aside before the work starts, so that not even a killed run leaves them in view."""
        with self._writing():
            nearest = next(folder for folder in (self.path, *self.path.absolute().parents) if folder.exists())
            with TemporaryDirectory(dir=nearest, prefix=".specbound-"):  # Fail now, not after the model's work.
                self._move_aside(name for name in _NAMES if name not in self._kept)

    def save(self, files: Mapping[str, str]) -> list[Path]:
        """Write every file whole or not at all. Returns what now stands in the folder, the main file first."""
        names = [name for name in _NAMES if any(Path(file).parts[0] == name for file in files)]
        with self._writing():
            self.path.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.path, prefix=".specbound-") as staging:
                for name, text in files.items():
                    staged = Path(staging, name)
                    staged.parent.mkdir(parents=True, exist_ok=True)
                    staged.write_bytes(text.encode("utf-8", "replace"))
                self._move_aside(name for name in _NAMES if name in names or name not in self._kept)
                for name in reversed(names):
                    Path(staging, name).replace(self.path / name)
        return [self.path / name for name in names]

    def _move_aside(self, names: Iterable[str]) -> None:
        present = [name for name in names if os.path.lexists(self.path / name)]
        if not present:
            return
        if self.moved_to is None or any(os.path.lexists(self.moved_to / name) for name in present):
            self.moved_to = _new_folder(self.path / EARLIER)
        for name in present:
            (self.path / name).rename(self.moved_to / name)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SpecboundError(f"{self.path} cannot be written ({error.strerror}). Choose another --out.") from None


def _new_folder(parent: Path) -> Path:
    stamp = time.strftime("%Y-%m-%dT%H%M%SZ", time.gmtime())
    names = (parent / (f"{stamp}-{number:03}" if number else stamp) for number in count())
    folder = next(name for name in names if not name.exists())
    folder.mkdir(parents=True)
    return folder


def latest_result(folder: Path) -> Path | None:
    """The last result that was saved in a folder, also when a failed run has since moved it aside."""
    saved = [*sorted((folder / EARLIER).glob(f"*/{RESULT}"), key=lambda path: path.parent.name), folder / RESULT]
    return next((path for path in reversed(saved) if path.is_file()), None)
