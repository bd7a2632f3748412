"""Writing a file whole, and the folders in which Specbound keeps things for itself."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from platformdirs import user_cache_path, user_data_path

_STAGED = ".specbound-staged-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path for a file or folder. It takes the place of `path` when the block ends well, whole or not at all.

    If the block writes nothing, `path` stays as it is. A replaced file keeps its rights, and a link keeps its target.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=_STAGED) as folder:
        staged = Path(folder, path.name)
        yield staged
        for written in filter(Path.is_file, [staged, *staged.rglob("*")]):
            with written.open("r+b") as file:
                os.fsync(file.fileno())
        if staged.exists():
            if path.exists():
                shutil.copymode(path, staged)
            staged.replace(path)


def remove_leftovers(folder: Path) -> None:
    """Remove what a killed `replacing` left in a folder. The caller must hold the folder's lock."""
    for staged in folder.glob(f"{_STAGED}*"):
        shutil.rmtree(staged, ignore_errors=True)


def private_folder(kind: Literal["data", "cache"], *names: str) -> Path:
    """Make a folder below Specbound's own, which only the user can enter, even if an earlier version left it open."""
    root = user_data_path("specbound") if kind == "data" else user_cache_path("specbound")
    root.mkdir(parents=True, exist_ok=True, mode=0o700)
    # A folder that was prepared for us, as in a container image, can be another user's or read-only.
    with suppress(OSError):
        root.chmod(0o700)
    folder = root.joinpath(*names)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
