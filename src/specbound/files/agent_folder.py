"""The folder in which requests to a coding agent wait for its replies."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from specbound.disk import private_folder, replacing
from specbound.signatures.settings import Settings
from specbound.signatures.waiting import Waiting

# Hidden, so that it is never read as evidence.
WAITING = ".specbound-waiting"
_RELATIONS = ".relations"


@dataclass
class _Exchange:
    folder: Path
    is_used: bool = False


_of_command: _Exchange | None = None


def exchange_folder(settings: Settings) -> Path:
    if settings.reply_cache:
        return settings.reply_cache.absolute() / WAITING
    if not _of_command:
        return private_folder("data") / WAITING
    _of_command.is_used = True
    return _of_command.folder


@contextmanager
def exchanging_in(folder: Path) -> Iterator[None]:
    """Keep this process's requests and replies in the folder, until its command comes to a result."""
    global _of_command
    folder = folder.absolute()
    _of_command = exchange = _Exchange(folder)
    _recall_relations(folder / _RELATIONS)
    try:
        yield
    except Waiting as waiting:
        for outdated in set(folder.glob("*.md")) - {one.request for one in waiting.requests}:
            if not outdated.with_suffix(".json").exists():
                outdated.unlink(missing_ok=True)
        _keep_relations(folder / _RELATIONS)
        raise
    else:
        if exchange.is_used:
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        _of_command = None


def _keep_relations(path: Path) -> None:
    """Loading and running the entailment model would be half of what each rerun costs."""
    from specbound.metrics.meaning.entailment import known

    if known and path.parent.is_dir():
        with suppress(OSError):
            write_private(path, json.dumps(list(known.items())))


def _recall_relations(path: Path) -> None:
    with suppress(OSError, ValueError, TypeError):
        kept = json.loads(path.read_bytes())
        from specbound.metrics.meaning.entailment import Relation, known

        known.update({(premise, claim): Relation(*odds) for (premise, claim), odds in kept})


def make_private(folder: Path) -> None:
    """Make a folder that only the user can enter, and that Git leaves out."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with suppress(OSError):  # Some file systems have no rights to set.
        folder.chmod(0o700)
    if not (folder / ".gitignore").exists():
        write_private(folder / ".gitignore", "*\n")


def write_private(path: Path, text: str) -> None:
    with replacing(path) as staged:
        staged.touch(mode=0o600)
        staged.write_bytes(text.encode("utf-8", "replace"))
