"""Store the uncompiled program under today's signature version: python -m tests.optimize.store_program

Run it when a signature changes. The file of a version that has been released is never written again.
"""

from pathlib import Path

from specbound.program.optimize.program_file import ProgramFile, as_entries
from specbound.program.pipeline import Pipeline

PROGRAMS = Path(__file__).parent / "programs"

if __name__ == "__main__":
    file = ProgramFile(predictors=as_entries(Pipeline()), model="local", profile="small")
    (PROGRAMS / f"v{file.signature_version}.json").write_text(file.text(), encoding="utf-8")
