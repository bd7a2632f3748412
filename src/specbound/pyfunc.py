"""The loader that a logged MLflow model names. The model's only data is the exported program, so nothing is pickled."""

import math
from collections.abc import Mapping
from typing import Any

import specbound
from specbound.batch.rows import ARGUMENTS, JobName, Row
from specbound.signatures.errors import SpecboundError


class Model:
    def __init__(self, program: specbound.Program, job: JobName) -> None:
        self._program, self._job = program, job

    def predict(self, model_input: Any, params: Any = None) -> list[dict[str, Any]]:
        """One `{"result", "error"}` for each row. A row is a text, or the job's arguments as in a batch."""
        if hasattr(model_input, "columns"):
            one_unnamed_column = list(model_input.columns) == [0]
            model_input = model_input[0] if one_unnamed_column else model_input.to_dict(orient="records")
        rows = [model_input] if isinstance(model_input, str | Mapping) else list(model_input)
        return [self._predict(number, row) for number, row in enumerate(rows, 1)]

    def _predict(self, number: int, given: Any) -> dict[str, Any]:
        fields = given if isinstance(given, Mapping) else {"text": given}
        # A data frame fills the cells that a row leaves out with NaN.
        known = {name: fields[name] for name in ARGUMENTS[self._job] if not _is_missing(fields.get(name))}
        try:
            if not known.keys() & {"text", "request"}:
                raise SpecboundError("The row has no text. Give it one, in the field named text.")
            text, arguments = Row(number, f"row {number}", known, ()).arguments()
            result = getattr(self._program, self._job)(text, **arguments)
        except SpecboundError as error:
            return {"result": None, "error": str(error)}
        except Exception as error:  # Whatever one row holds, the others go on.
            return {"result": None, "error": f"Unexpected {type(error).__name__}. Check the row's fields."}
        return {"result": result.model_dump(mode="json"), "error": None}


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _load_pyfunc(data_path: str, model_config: Mapping[str, Any]) -> Model:
    if (job := model_config["job"]) not in ARGUMENTS:
        raise SpecboundError(f"job cannot be {job!r}. Use one of: {', '.join(ARGUMENTS)}.")
    chosen = {name: model_config[name] or None for name in ("model", "base_url")}
    return Model(specbound.load(data_path, **chosen), job)
