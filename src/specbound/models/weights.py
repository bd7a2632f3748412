"""The GGUF file behind `local` and `local:...`: found, or downloaded and converted once."""

import json
import re
import shutil
from pathlib import Path

from filelock import FileLock
from huggingface_hub import list_repo_files

from specbound.disk import private_folder, remove_leftovers, replacing
from specbound.metrics.meaning.hub import download_failed, fetch
from specbound.signatures.errors import SpecboundError

DEFAULT_REPOSITORY = "ibm-granite/granite-3.3-2b-instruct"
_DEFAULT_FILES = ["model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
_PREFERRED_QUANTISATIONS = ("q4_0", "q4_k_m", "q8_0")
_SHARD = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")


def gguf_file(name: str) -> Path:
    """The model's file, or the first of its shards."""
    source = name.partition(":")[2] or DEFAULT_REPOSITORY
    if source.lower().endswith(".gguf"):
        first, *_ = [_checked(Path(shard).expanduser()) for shard in _shards(source)]
        return first
    try:
        target = private_folder("cache", "models") / f"{source.replace('/', '--')}.v1.gguf"
        # A publisher's own GGUF stays in the hub's cache. Its name is written down, so that later runs need no network.
        note = target.with_suffix(".txt")
        if not target.exists() and not note.exists():
            with FileLock(target.with_name("models.lock")):
                remove_leftovers(target.parent)
                if not target.exists() and not note.exists():
                    _make(source, target, note)
    except OSError as error:
        raise SpecboundError(
            f"The model could not be stored in the cache folder ({error.strerror or error}). "
            "Free some space, or point XDG_CACHE_HOME at a folder with room."
        ) from None
    if target.exists():
        return target
    first, *_ = [fetch(source, shard) for shard in _shards(note.read_text(encoding="utf-8"))]
    return first


def _shards(filename: str) -> list[str]:
    if not (split := _SHARD.search(filename)):
        return [filename]
    return [f"{filename[: split.start()]}-{n:05}-of-{split[1]}.gguf" for n in range(1, int(split[1]) + 1)]


def _checked(path: Path) -> Path:
    if not path.is_file():
        raise SpecboundError(f"There is no model file at {path}. Check the path after 'local:', and fetch every shard.")
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise SpecboundError(f"{path} is not a GGUF model file. Download it again.")
    return path


def _make(repository: str, target: Path, note: Path) -> None:
    try:
        files = _DEFAULT_FILES if repository == DEFAULT_REPOSITORY else list_repo_files(repository)
    except Exception as error:  # The hub's client raises HTTP and validation errors with no common base.
        raise download_failed(repository, error) from None
    ready = sorted((file for file in files if file.endswith(".gguf")), key=_preference)
    with replacing(note if ready else target) as staged:
        if ready:
            staged.write_text(ready[0], encoding="utf-8")
        else:
            _convert(repository, [file for file in files if file.endswith(".safetensors")], staged)


def _preference(filename: str) -> list[bool]:
    return [quantisation not in filename.lower() for quantisation in _PREFERRED_QUANTISATIONS]


def _convert(repository: str, weight_files: list[str], target: Path) -> None:
    from specbound.models.conversion import check_convertible, convert

    config, tokenizer, chat = (
        json.loads(fetch(repository, f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    check_convertible(repository, config, tokenizer)
    if not weight_files or "chat_template" not in chat:
        raise SpecboundError(f"{repository} has no safetensors or no chat template. Name an instruction-tuned model.")
    weights = [fetch(repository, file) for file in weight_files]
    needed = sum(file.stat().st_size for file in weights) * 0.6
    if shutil.disk_usage(target.parent).free < needed:
        raise OSError(f"it needs {needed / 1e9:.1f} GB of free space")
    convert(config, tokenizer, chat["chat_template"], weights, target)
