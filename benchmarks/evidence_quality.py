"""The CPU time of choosing evidence from large installed packages, and whether the files to change are chosen."""

import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from specbound.api.existing_system import choose_evidence, read_existing
from specbound.program.profile import PROFILES
from specbound.signatures.evidence import FILE
from specbound.signatures.requirements import Finalized

# A request for each package, and files that the change would have to touch. They are model-labelled.
CHANGES = {
    "mlflow": (
        "Registered model aliases should expire. A user sets an alias on a model version with a time to live. After "
        "that the alias no longer resolves, and a webhook is sent. It must work in the SQL store and the REST API.",
        ["store/model_registry/sqlalchemy_store.py", "store/model_registry/dbmodels/models.py", "server/handlers.py"],
    ),
    "scipy": (
        "Differential evolution needs a timeout: it stops after some seconds, and gives the best solution so far.",
        ["optimize/_differentialevolution.py"],
    ),
    "pandas": (
        "When reading a CSV file, a caller can have the bad lines written to a second file, with their line numbers.",
        ["io/parsers/readers.py", "io/parsers/python_parser.py"],
    ),
}


def main():
    print("| Package | Files | Text read | CPU time | Files shown | Files to change among them |\n" + "|---" * 6 + "|")
    for package, (request, to_change) in CHANGES.items():
        folder, began = Path(find_spec(package).origin).parent, time.process_time()
        repository = read_existing(folder, request)
        finalized = Finalized(status="ok", source=request, requirements=None)
        evidence, _ = choose_evidence(finalized, repository, PROFILES["strong"].evidence_chars * 2 // 3)
        seconds, megabytes = time.process_time() - began, sum(map(len, repository.texts.values())) / 10**6
        found = sum(FILE + name in {one.ref for one in evidence} for name in to_change)
        print(
            f"| {package} {version(package)} | {len(repository.paths):,} | {megabytes:.0f} MB | {seconds:.1f} s "
            f"| {len(evidence) - 1} | {found} of {len(to_change)} |"
        )


if __name__ == "__main__":
    main()
