"""Public model files, downloaded once."""

from pathlib import Path

from specbound.signatures.errors import SpecboundError


def fetch(repository: str, filename: str) -> Path:
    """A file that is already here is used without asking the hub, so that later runs need no network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, filename), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, filename))
    except Exception as error:  # The hub's client raises HTTP, validation and file errors with no common base.
        raise download_failed(repository, error) from None


def download_failed(repository: str, error: Exception) -> SpecboundError:
    cause = (str(error).strip() or type(error).__name__).splitlines()[0][:160]
    status = getattr(getattr(error, "response", None), "status_code", None)
    return SpecboundError(
        f"Could not download {repository} ({cause}). Check its name, the network and the free space.",
        code="input" if status in {401, 403, 404} else "outage",
    )
