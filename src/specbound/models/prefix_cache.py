"""What the embedded model made of a prompt's instructions and examples, kept on disk so that it reads them once."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from specbound.disk import private_folder, replacing
from specbound.signatures.prompts.base import BINDING_RULES

# Each takes about 60 kB a token.
_MOST_KEPT = 6


def prefix_name(request: Any, reader: str) -> str | None:
    """The cache key of a prompt's prefix.

    None without examples, and for a prompt that is not Specbound's, whose earlier turns may be a private chat.
    """
    *examples, _ = request.messages
    if not (examples and (request.system or "").startswith(BINDING_RULES)):
        return None
    return hashlib.sha256(repr([reader, request.system, *(one.text for one in examples)]).encode()).hexdigest()


def fetch_prefix(name: str, state: Path) -> bool:
    try:
        shutil.copyfile(kept := private_folder("cache", "openings") / name, state)
    except OSError:
        return False
    with suppress(OSError):
        kept.touch()
    return True


def keep_prefix(name: str, state: Path) -> None:
    """Store a prefix, and drop the one used longest ago. Where nothing can be written, it is only read again."""
    with suppress(OSError):
        folder = private_folder("cache", "openings")
        with replacing(folder / name) as staged:
            shutil.copyfile(state, staged)
        for old in sorted(folder.iterdir(), key=lambda one: one.stat().st_mtime_ns)[:-_MOST_KEPT]:
            shutil.rmtree(old) if old.is_dir() else old.unlink()
