"""The MLflow store: the host's, or else SQLite in the user's data folder.

Everything goes through a client bound to that store, so the host's tracking URI, experiment and run stay as they are.
"""

import logging
import os
import re
import shlex
import shutil
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from platformdirs import user_data_path

from specbound.disk import private_folder, replacing
from specbound.signatures.errors import SpecboundError

Result = TypeVar("Result")

_EXPERIMENT = "specbound"
# MLflow itself tries a failing server again for many minutes.
_LONGEST_WAIT_SECONDS = 30
_SQLITE = "sqlite:///"
# Importing MLflow replaces the handlers of these, which belong to the host.
_HOST_LOGGERS = ("sqlalchemy.engine", "alembic", "huey")

_opening = threading.RLock()
_clients: dict[str, Any] = {}


class StoreUnavailable(SpecboundError):
    """The store cannot be opened, read or written."""

    code = "outage"

    def __init__(self, uri: str, cause: str) -> None:
        where, cause = _without_credentials(uri), _without_credentials(cause)[:200]
        super().__init__(
            f"The MLflow store at {where} cannot be used ({cause}). Repair it, or set MLFLOW_TRACKING_URI."
        )


def tracking_uri() -> str:
    """A host that has set an experiment, or has a run or trace under way, has chosen MLflow's store even by default."""
    mlflow = _hosts_mlflow()
    if mlflow and (
        mlflow.is_tracking_uri_set() or "MLFLOW_EXPERIMENT_ID" in os.environ or active_run() or active_span()
    ):
        return str(mlflow.get_tracking_uri())
    return os.environ.get("MLFLOW_TRACKING_URI") or default_uri()


def default_uri() -> str:
    return _SQLITE + (user_data_path("specbound") / "mlflow.db").as_posix()


def active_run() -> Any:
    return (mlflow := _hosts_mlflow()) and mlflow.active_run()


def active_span() -> Any:
    return (mlflow := _hosts_mlflow()) and mlflow.get_current_active_span()


def _hosts_mlflow() -> Any:
    """None unless MLflow is wholly loaded. Asking must neither load it, nor wait for a thread that is doing so."""
    mlflow = sys.modules.get("mlflow")
    return None if mlflow is None or getattr(mlflow.__spec__, "_initializing", False) else mlflow


def chosen_experiment() -> dict[str, str]:
    """The `id` or the `name` of the experiment: that of the host's run, the one that it has set, or ours."""
    run = active_run()
    chosen = run.info.experiment_id if run else os.environ.get("MLFLOW_EXPERIMENT_ID")
    return {"id": chosen} if chosen else {"name": os.environ.get("MLFLOW_EXPERIMENT_NAME") or _EXPERIMENT}


def shown_uri() -> str:
    """The store's address without any password or query."""
    return _without_credentials(tracking_uri())


def ui_command() -> str:
    """The shell command that opens MLflow's pages on the store. For a tracking server, its address."""
    uri = shown_uri()
    return uri if uri.startswith("http") else f"mlflow ui --backend-store-uri {shlex.quote(uri)}"


def is_empty() -> bool:
    """Whether the store is a file that has yet to be made."""
    file = _database_file(tracking_uri())
    return file is not None and not file.exists()


def is_open() -> bool:
    return tracking_uri() in _clients


@contextmanager
def open_store(uri: str | None = None) -> Iterator[Any]:
    """An `MlflowClient`. Any failure, in opening it or inside the block, is raised as `StoreUnavailable`."""
    uri = uri or tracking_uri()
    try:
        yield _client(uri)
    except SpecboundError:
        raise
    except Exception as error:  # MLflow passes on the errors of whichever database or server it uses.
        raise StoreUnavailable(uri, str(error).strip().partition("\n")[0] or type(error).__name__) from None


def in_store(work: Callable[[Any], Result]) -> Result:
    """Do the work with the store's client. A server that takes too long is given up on, and the work left behind."""
    uri, done = tracking_uri(), Future[Result]()

    def attempt() -> None:
        try:
            with open_store(uri) as client:
                done.set_result(work(client))
        except SpecboundError as error:
            done.set_exception(error)

    if _database_file(uri):
        attempt()
    else:
        _import_mlflow()
        threading.Thread(target=attempt, daemon=True).start()
    if not wait([done], _LONGEST_WAIT_SECONDS).done:
        raise StoreUnavailable(uri, f"it took over {_LONGEST_WAIT_SECONDS} s")
    return done.result()


@contextmanager
def as_mlflows_store(client: Any, experiment: str | None = None) -> Iterator[None]:
    """Point MLflow itself at the client's store for the block. Its datasets, prompts and model URIs know no other.

    A new prompt is listed under the `experiment`, unless the host has chosen a store.
    """
    with _opening:
        if _import_mlflow().get_tracking_uri() != client.tracking_uri:
            added = {"MLFLOW_TRACKING_URI": client.tracking_uri}
            if experiment and "MLFLOW_EXPERIMENT_ID" not in os.environ:
                added["MLFLOW_EXPERIMENT_ID"] = experiment
            os.environ.update(added)
            try:
                yield
            finally:
                for name in reversed(added):
                    del os.environ[name]
            return
    yield


def experiment_id(client: Any, chosen: dict[str, str] | None = None) -> str:
    """The chosen experiment, made if need be. A file store's artifacts go beside the file."""
    from mlflow.exceptions import MlflowException

    chosen = chosen or chosen_experiment()
    if not (name := chosen.get("name")):
        return chosen["id"]
    if client.get_experiment_by_name(name) is None:
        file = _database_file(client.tracking_uri)
        try:
            client.create_experiment(name, file and (file.parent / "artifacts" / name.lstrip("/")).as_uri())
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":  # Another thread or process came first.
                raise
    return str(client.get_experiment_by_name(name).experiment_id)


def _client(uri: str) -> Any:
    if uri.startswith(("http://", "https://")):
        import requests

        # A server that is not there is found out at once. Its certificate is for MLflow to check, by its own settings.
        with suppress(requests.exceptions.SSLError):
            requests.get(f"{_without_credentials(uri).rstrip('/')}/health", timeout=5)
    with _opening:
        if uri not in _clients:
            if uri == default_uri():
                private_folder("data")
            if file := _database_file(uri):
                _ensure_database(file)
            registry = os.environ.get("MLFLOW_REGISTRY_URI") or (uri if file else None)
            _clients[uri] = _import_mlflow().MlflowClient(tracking_uri=uri, registry_uri=registry)
        return _clients[uri]


def _ensure_database(file: Path) -> None:
    """A new file is made aside and moved in whole, so neither a kill nor a second process meets half a schema."""
    if file.exists():
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA schema_version")
        return
    with replacing(file) as fresh, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        mlflow, chatty = _import_mlflow(), logging.getLogger("mlflow.store.db.utils")
        was_disabled, chatty.disabled = chatty.disabled, True
        try:
            mlflow.MlflowClient(f"{_SQLITE}{Path(folder).as_posix()}/new.db")
        finally:
            chatty.disabled = was_disabled
        shutil.copyfile(Path(folder, "new.db"), fresh)
        if file.exists():
            fresh.unlink()


def _import_mlflow() -> Any:
    loggers = [logging.getLogger(name) for name in _HOST_LOGGERS]
    before = [(logger.handlers, logger.level, logger.propagate) for logger in loggers]
    import mlflow

    for logger, (handlers, level, propagate) in zip(loggers, before, strict=True):
        logger.handlers, logger.propagate = handlers, propagate
        logger.setLevel(level)
    return mlflow


def _database_file(uri: str) -> Path | None:
    name = uri.removeprefix(_SQLITE).partition("?")[0]
    return Path(name).absolute() if uri.startswith(_SQLITE) and name not in {"", ":memory:"} else None


def _without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^\s/]*@|\?\S*", "", text)
