"""Times `diff` where every item is reworded: python benchmarks/diff_speed.py"""

import itertools
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import specbound

ROLES = ["Clerks", "Pilots", "Nurses", "Tenants", "Editors", "Drivers", "Auditors", "Guests", "Chemists", "Referees"]
ACTIONS = ["print", "archive", "approve", "export", "rename", "share", "cancel", "review", "restore", "sign"]
THINGS = ["invoices", "rotas", "permits", "parcels", "letters", "samples", "tickets", "menus", "badges", "leases"]
PLACES = ["at the desk", "from a phone"]
SIZES = (150, 1500)
REPEATS = 3


def write_spec(folder: Path, size: int, *, reworded: bool, renumbered: bool) -> Path:
    """A Spec Kit folder with a line of design and a task for each item."""
    verb, days = ("allowed", 2) if reworded else ("able", 0)
    subjects = itertools.islice(itertools.product(PLACES, THINGS, ACTIONS, ROLES), size)
    texts = [
        f"{role} MUST be {verb} to {action} {thing} {place} for {5 + number + days * size} days."
        for number, (place, thing, action, role) in enumerate(subjects)
    ]
    # One wording that moves to another id shows `diff` that the ids mean nothing.
    texts.insert(0 if reworded and renumbered else size, "Staff MUST be able to sign in.")
    items = [(f"FR-{number:04}", text) for number, text in enumerate(texts, 1)]
    opening = "# Feature Specification: Office\n\n## Requirements *(mandatory)*\n\n### Functional Requirements\n\n"
    folder.mkdir()
    (folder / "spec.md").write_text(opening + "".join(f"- **{id_}**: {text}\n" for id_, text in items))
    (folder / "plan.md").write_text("## Mechanisms\n\n" + "".join(f"- {text} ({id_})\n" for id_, text in items))
    (folder / "tasks.md").write_text("".join(f"- [ ] T{id_[3:]} {text} ({id_})\n" for id_, text in items))
    return folder


def command_seconds(old: Path, new: Path) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run([sys.executable, "-m", "specbound", "diff", old, new], check=True, stdout=subprocess.DEVNULL)
    return spent() - before


def call_seconds(old: Path, new: Path) -> float:
    before = time.process_time()
    specbound.diff(old, new)
    return time.process_time() - before


def main() -> None:
    for renumbered in (False, True):
        with TemporaryDirectory() as root:
            pairs = [
                [
                    write_spec(Path(root, f"{size}-{new}"), size, reworded=new, renumbered=renumbered)
                    for new in (False, True)
                ]
                for size in SIZES
            ]
            assert len(specbound.diff(*pairs[-1]).changed) == SIZES[-1] + renumbered
            for name, measure in (("command", command_seconds), ("call", call_seconds)):
                small, large = (min(measure(*pair) for _ in range(REPEATS)) for pair in pairs)
                ids = "shifted" if renumbered else "kept"
                print(f"ids {ids}, {name}: {small:.2f} s and {large:.2f} s of CPU time, {large / small:.1f} times")


if __name__ == "__main__":
    main()
