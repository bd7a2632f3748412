"""The pipeline as DSPy modules. They run under a plain `dspy.configure`, and compile with any DSPy optimiser."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from specbound.program.pipeline import Pipeline
    from specbound.program.requirements.finalizer import Finalizer
    from specbound.program.writing.writer import Writer

__all__ = ["Finalizer", "Pipeline", "Writer"]


def __getattr__(name: str) -> Any:
    """They need DSPy, which reading and tracing a spec must not load."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.pipeline"), name)
