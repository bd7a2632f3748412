"""`specbound schema`."""

from typing import Annotated, Literal

import typer

from specbound.cli.terminal import show_json
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import requirements_schema
from specbound.signatures.written import Run, Written

_Name = Literal["requirements", "contract", "evidence", "report", "finalized", "written", "run"]


def schema(
    name: Annotated[_Name, typer.Argument(help="The record to describe.")] = "requirements",
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> int:
    """Print the JSON Schema of the requirements object, or of another record."""
    records = {record.__name__.lower(): record for record in (Contract, Evidence, Report, Finalized, Written, Run)}
    show_json(records[name].model_json_schema(mode="serialization") if name in records else requirements_schema())
    return 0
