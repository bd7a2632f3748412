"""The loader that a logged MLflow model names. The model's only data is the exported program, so nothing is pickled."""

import math
from collections.abc import Mapping
from typing import Any

import specbound
from specbound.batch.rows import ARGUMENTS, InputRow, JobName
from specbound.cli.arguments import load_function
from specbound.signatures.errors import SpecboundError
from specbound.tracking.models import BUDGETS


class PyfuncModel:
    def __init__(self, program: specbound.Program, job: JobName, budgets: Mapping[str, Any]) -> None:
        self._program, self._job, self._budgets = program, job, budgets

    def predict(self, model_input: Any, params: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """One `{"result", "error"}` for each row. A row is a text, or the job's arguments as in a batch.

        `params` holds budgets for each row. They can lower those that the model was loaded with, and not raise them.
        """
        asked = {
            name: value for name, value in _budgets(params or {}).items() if value < self._budgets.get(name, math.inf)
        }
        if hasattr(model_input, "columns"):
            one_unnamed_column = list(model_input.columns) == [0]
            model_input = model_input[0] if one_unnamed_column else model_input.to_dict(orient="records")
        rows = [model_input] if isinstance(model_input, str | Mapping) else list(model_input)
        return [self._predict(number, row, asked) for number, row in enumerate(rows, 1)]

    def _predict(self, number: int, given: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
        fields = given if isinstance(given, Mapping) else {"text": given}
        # A data frame fills the cells that a row leaves out with NaN.
        known = {name: fields[name] for name in ARGUMENTS[self._job] if not _is_missing(fields.get(name))}
        if not known.keys() & {"text", "request"}:
            return {"result": None, "error": "The row has no text. Give it one, in the field named text."}
        result = InputRow(number, f"row {number}", known).given_to(getattr(self._program, self._job), settings=settings)
        if isinstance(result, SpecboundError):  # A service's caller is not shown what an unexpected error holds.
            return {
                "result": None,
                "error": str(result).partition(":")[0] if result.code == "internal" else str(result),
            }
        return {"result": result.model_dump(mode="json"), "error": None}


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _load_pyfunc(data_path: str, model_config: Mapping[str, Any]) -> PyfuncModel:
    if (job := model_config["job"]) not in ARGUMENTS:
        raise SpecboundError(f"job cannot be {job!r}. Use one of: {', '.join(ARGUMENTS)}.")
    chosen = {name: model_config[name] or None for name in ("model", "base_url")}
    settings = dict(model_config.get("settings") or {}) | _budgets(model_config)
    if gates := model_config.get("gates"):
        settings["gates"] = [gate if callable(gate) else load_function(gate, "The gate") for gate in gates]
    return PyfuncModel(specbound.load(data_path, settings=settings, **chosen), job, _budgets(settings))


def _budgets(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in BUDGETS if given.get(name) is not None}
