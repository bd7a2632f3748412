"""Where an export goes, and putting it there."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from specbound.disk import replacing
from specbound.signatures.errors import SpecboundError

# For each tool, the folder that marks a project as using it, and where it keeps features.
_HOMES = {
    "speckit": (".specify", "specs"),
    "kiro": (".kiro", ".kiro/specs"),
    "openspec": ("openspec", "openspec/changes"),
}
_STAGED = ".specbound-export"


def destination(tool: str, slug: str, out: Path | None) -> Path:
    """The folder to export to: `out` itself, unless it is a project that uses the tool."""
    if tool not in _HOMES:
        raise SpecboundError(f"There is no export to {tool!r}. Choose speckit, kiro or openspec.")
    mark, home = _HOMES[tool]
    if out and not (out / mark).is_dir():
        return out
    features = (out or Path()) / home
    last = max((int(path.name[:3]) for path in features.glob("[0-9][0-9][0-9]-*")), default=0)
    return features / (f"{last + 1:03}-{slug}" if tool == "speckit" else slug)


def write_new(target: Path, files: Mapping[str, str]) -> None:
    """Write the files, and overwrite none.

    A new folder arrives whole. In one that exists each file does, and a second try adds those that are missing.
    """
    contents = {name: text.encode("utf-8", "replace") for name, text in files.items()}
    is_new = not os.path.lexists(target)
    staged = target.with_name(f"{_STAGED}-{target.name}") if is_new else target / _STAGED
    taken = [name for name in contents if os.path.lexists(target / name)]
    try:
        is_ours = all((target / name).is_file() and (target / name).read_bytes() == contents[name] for name in taken)
        if not is_ours or (len(taken) == len(contents) and not staged.exists()):
            names = ", ".join(str(target / name) for name in taken)
            raise SpecboundError(f"Nothing was written, as this exists: {names}. Choose another --out.")
        shutil.rmtree(staged, ignore_errors=True)
        for name, data in contents.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(data)
        if is_new:
            staged.rename(target)
        else:
            for name in contents.keys() - taken:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).rename(target / name)
    except OSError as error:
        raise SpecboundError(f"{target} cannot be written ({error.strerror}). Choose another --out.") from None
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def make_current_feature(folder: Path) -> str:
    """Point Spec Kit's scripts at the feature, as its own commands do. Returns what a person should know of that."""
    folder = folder.resolve()
    project = next((parent for parent in folder.parents if (parent / ".specify").is_dir()), None)
    by_hand = f"For Spec Kit to take this feature, set SPECIFY_FEATURE_DIRECTORY={folder}"
    if project is None:
        return by_hand
    pointer = project / ".specify" / "feature.json"
    try:
        known = json.loads(pointer.read_bytes()) if pointer.exists() else {}
        text = json.dumps(known | {"feature_directory": folder.relative_to(project).as_posix()}, indent=2)
        with replacing(pointer) as staged:
            staged.write_text(f"{text}\n", encoding="utf-8")
    except (OSError, ValueError, TypeError):
        return f"{pointer} is no JSON object or cannot be written, and is left as it is. {by_hand}"
    chosen = os.environ.get("SPECIFY_FEATURE_DIRECTORY")
    return by_hand if chosen and (project / chosen).resolve() != folder else "It is now Spec Kit's current feature."
