"""Public model files, downloaded once."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from specbound.metrics.meaning.model_versions import PINS
from specbound.signatures.errors import SpecboundError


def fetch(repository: str, filename: str) -> Path:
    """The path of a model's file. One that is already here is used without asking the hub.

    A pinned file must have its hash. It is sought at its revision, and then on the main branch, which is all that
    some mirrors serve.
    """
    from huggingface_hub import try_to_load_from_cache

    pinned, hashes = PINS.get(repository, (None, {}))
    wanted = hashes.get(filename)
    revisions = [pinned, None] if pinned else [None]
    for revision in revisions:
        cached = try_to_load_from_cache(repository, filename, revision=revision)
        if isinstance(cached, str) and _has_hash(Path(cached), wanted):
            return Path(cached)
    if pinned:
        with suppress(SpecboundError):
            return _download(repository, filename, pinned, wanted)
    return _download(repository, filename, None, wanted)


def _download(repository: str, filename: str, revision: str | None, wanted: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        path = Path(hf_hub_download(repository, filename, revision=revision))
    except Exception as error:  # The hub's client raises HTTP, validation and file errors with no common base.
        raise download_failed(repository, error) from None
    if not _has_hash(path, wanted):
        raise SpecboundError(
            f"{filename} of {repository} is not the file that this version of Specbound was built on. "
            f"Delete {path.resolve()} and try again, or upgrade Specbound.",
            code="outage",
        )
    return path


def _has_hash(path: Path, wanted: str | None) -> bool:
    return wanted is None or _sha256(path, path.stat().st_mtime_ns) == wanted


@cache
def _sha256(path: Path, changed_ns: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download_failed(repository: str, error: Exception) -> SpecboundError:
    cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160]
    status = getattr(getattr(error, "response", None), "status_code", None)
    return SpecboundError(
        f"Could not download {repository} ({cause}). Check its name, the network and the free space.",
        code="input" if status in {401, 403, 404} else "outage",
    )
