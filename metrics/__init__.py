"""The gates, and the same gates as DSPy metrics and assertions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from specbound.metrics.text.rules import use_rules

if TYPE_CHECKING:
    from specbound.metrics.assertions import UnderContract
    from specbound.metrics.mlflow_scorer import gate_scorer
    from specbound.metrics.scoring import gate_metric
    from specbound.metrics.stage_metrics import document_metric, requirements_metric

__all__ = ["UnderContract", "document_metric", "gate_metric", "gate_scorer", "requirements_metric", "use_rules"]

# These need DSPy or MLflow, which `check` must not load.
_ON_FIRST_USE = {
    "UnderContract": "assertions",
    "gate_metric": "scoring",
    "gate_scorer": "mlflow_scorer",
    "document_metric": "stage_metrics",
    "requirements_metric": "stage_metrics",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
