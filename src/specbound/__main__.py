"""`python -m specbound`."""

from specbound.cli import run_process

run_process()
