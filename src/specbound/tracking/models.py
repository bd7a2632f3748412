"""A program as an MLflow model: logged with all that it needs to run, and read back by its URI."""

import base64
import hashlib
import re
import zipfile
from collections.abc import Iterator
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from specbound.program.optimize.program_file import ProgramFile
from specbound.signatures.errors import SpecboundError
from specbound.tracking.store import as_mlflows_store, in_store, shown_uri

# What a caller may set, when it loads the model or for one prediction.
BUDGETS = {"max_calls": "long", "max_tokens": "long", "max_cost": "double", "max_seconds": "double"}
# MLflow drops a column that the signature does not name, and numbers the one of a plain list of texts.
_COLUMNS = (
    *(0, "text", "request", "context", "answers", "previous", "assume", "contract"),
    *("track", "council", "output_mode", "transparency_mode", "evidence"),
)


def log_model(client: Any, experiment: str, run: str, file: ProgramFile, name: str) -> str:
    """Among the run's artifacts as `model`, and as a logged model that the run put out. Returns that one's id."""
    import mlflow.pyfunc
    from mlflow.entities import LoggedModelOutput

    plain = re.sub(r"[^\w -]", "_", name)  # MLflow refuses a dot or a quote in a model's name.
    logged: str = client.create_logged_model(experiment, plain, run, params={"compiled_for": file.model}).model_id
    with TemporaryDirectory() as folder:
        program, model = Path(folder, "program.json"), Path(folder, "model")
        program.write_bytes(file.text().encode("utf-8"))
        wheel = Path("wheels", f"specbound-{metadata.version('specbound')}-py3-none-any.whl")
        mlflow.pyfunc.save_model(
            model,
            loader_module="specbound.pyfunc",
            data_path=program,
            mlflow_model=mlflow.models.Model(run_id=run, model_id=logged, signature=_signature()),
            model_config={"model": "", "base_url": "", "job": "finalize", "gates": [], "settings": {}}
            | dict.fromkeys(BUDGETS),
            pip_requirements=[wheel.as_posix() + ("[local]" if file.model.partition(":")[0] == "local" else "")],
            # Otherwise MLflow copies the project files of the working directory into the model.
            uv_project_path=folder,
        )
        _write_wheel(model / wheel)
        client.log_artifact(run, program)
        client.log_artifacts(run, model, "model")
        client.log_model_artifacts(logged, str(model))
    client.finalize_logged_model(logged, "READY")
    client.log_outputs(run, [LoggedModelOutput(logged, 0)])
    return logged


def _signature() -> Any:
    """A value of the wrong type must fail its own row and no other, so the columns take any."""
    from mlflow.models import ModelSignature
    from mlflow.types.schema import AnyType, Array, ColSpec, ParamSchema, ParamSpec, Schema

    # MLflow reads a dict as one row only if some column is an array, and refuses all rows if one leaves that out.
    columns = dict.fromkeys(_COLUMNS, AnyType()) | {"unused": Array(AnyType())}
    return ModelSignature(
        Schema([ColSpec(kind, name, required=False) for name, kind in columns.items()]),
        Schema([ColSpec(AnyType(), "result", required=False), ColSpec("string", "error", required=False)]),
        ParamSchema([ParamSpec(name, kind, None) for name, kind in BUDGETS.items()]),
    )


def _write_wheel(path: Path) -> None:
    """Specbound is on no package index, so the model brings the very code that compiled it."""
    installed = metadata.distribution("specbound")
    info = f"specbound-{installed.version}.dist-info"
    contents = dict(one for package in ("specbound", "pytest_specbound") for one in _package_files(package))
    contents |= {
        f"{info}/{name}": (installed.read_text(name) or "").encode()
        for name in ("METADATA", "WHEEL", "entry_points.txt")
    }
    sums = {
        name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=") for name, data in contents.items()
    }
    record = [f"{name},sha256={sums[name].decode()},{len(data)}" for name, data in contents.items()]
    contents[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in contents.items():
            wheel.writestr(name, data)


def _package_files(package: str) -> Iterator[tuple[str, bytes]]:
    """The plugin is found without importing it, as pytest may not be installed."""
    folder = Path(str(files("specbound"))).with_name(package)
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            yield path.relative_to(folder.parent).as_posix(), path.read_bytes()


def is_model_uri(name: str) -> bool:
    return name.startswith(("models:/", "runs:/"))


def program_text_at(uri: str) -> str:
    """Only the model's program file is fetched, so nothing that it holds can run."""

    def fetch(client: Any) -> str:
        import mlflow
        from mlflow.exceptions import MlflowException

        try:
            with TemporaryDirectory() as folder, as_mlflows_store(client):
                model = uri.rstrip("/")
                if by_id := re.fullmatch(r"models:/([^/@]+)", model):  # MLflow takes no path after a model's id.
                    model = client.get_logged_model(by_id[1]).artifact_location
                path = mlflow.artifacts.download_artifacts(f"{model}/data/program.json", dst_path=folder)
                return Path(path).read_text(encoding="utf-8")
        except MlflowException as error:
            cause = error.message.partition("\n")[0][:200].rstrip(".")
            raise SpecboundError(
                f"{uri} is no Specbound program in the MLflow store at {store} ({cause}). "
                "Check the name, and MLFLOW_TRACKING_URI."
            ) from None

    store = shown_uri()
    return in_store(fetch)
