"""Store the uncompiled program under today's signature version: python -m tests.compiling.store_program

Run it when a migration is added. The file of a version that has been released is never written again.
"""

from pathlib import Path

from specbound.program.compiling.migrations import signature_version
from specbound.program.compiling.program_file import ProgramFile
from specbound.program.compiling.tuning import Tuning
from specbound.program.pipeline import Pipeline

PROGRAMS = Path(__file__).parent / "programs"

if __name__ == "__main__":
    file = ProgramFile.of(Tuning.of(Pipeline()), "local", "small", [])
    (PROGRAMS / f"v{signature_version()}.json").write_text(file.text(), encoding="utf-8")
