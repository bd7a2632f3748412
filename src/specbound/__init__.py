"""Turn a rough request into validated requirements and a document that passes its contract."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from specbound.api import architect, check, compile, evaluate, finalize, load, plan, run, update, write
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.events import Event
from specbound.signatures.evidence import Evidence
from specbound.signatures.items import Statement
from specbound.signatures.quantity import Quantity
from specbound.signatures.record import Result
from specbound.signatures.report import Finding, Report
from specbound.signatures.request import CouncilRequest
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Requirements
from specbound.signatures.settings import Settings
from specbound.signatures.usage import Usage
from specbound.signatures.waiting import Waiting
from specbound.signatures.written import Run, Written

if TYPE_CHECKING:
    from specbound.api.compiling import Compiled
    from specbound.api.corrections import corrections
    from specbound.api.datasets import store_rows
    from specbound.api.program import Program
    from specbound.api.specs import diff, export, trace
    from specbound.models import lm

__all__ = [
    "Compiled",
    "Contract",
    "CouncilRequest",
    "Event",
    "Evidence",
    "Finalized",
    "Finding",
    "Program",
    "Quantity",
    "Report",
    "Requirements",
    "Run",
    "Settings",
    "SpecboundError",
    "Statement",
    "Usage",
    "Waiting",
    "Written",
    "architect",
    "check",
    "compile",
    "corrections",
    "diff",
    "evaluate",
    "export",
    "finalize",
    "lm",
    "load",
    "plan",
    "run",
    "store_rows",
    "trace",
    "update",
    "write",
]

# DSPy and MLflow would each call home by default. They read these when they are first imported or used.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "true")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Beside other work, the embedded model's threads would spin away their turn while they wait for each other.
os.environ.setdefault("GOMP_SPINCOUNT", "300")

Result.render_with(lambda result: import_module("specbound.report").notebook_html(result))

# These are slow to import, and `check` needs none of them. DSPy alone takes over a second.
_ON_FIRST_USE = {
    "Compiled": "specbound.api.compiling",
    "Program": "specbound.api.program",
    "corrections": "specbound.api.corrections",
    "diff": "specbound.api.specs",
    "export": "specbound.api.specs",
    "lm": "specbound.models",
    "store_rows": "specbound.api.datasets",
    "trace": "specbound.api.specs",
}


def __getattr__(name: str) -> Any:
    if name == "report":
        return import_module("specbound.report")
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'specbound' has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name]), name)
