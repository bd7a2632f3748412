"""The MLflow store: `MLFLOW_TRACKING_URI`, or else SQLite in the user's data folder.

Everything goes through a client bound to that store, so the host's tracking URI, experiment and run stay as they are.
"""

import logging
import os
import re
import shlex
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_data_path

from specbound.signatures.errors import SpecboundError

EXPERIMENT = "specbound"
_SQLITE = "sqlite:///"
# Importing MLflow replaces the handlers of these, which belong to the host.
_HOST_LOGGERS = ("sqlalchemy.engine", "alembic", "huey")

_opening = threading.RLock()
_clients: dict[str, Any] = {}


class StoreUnavailable(SpecboundError):
    """The store cannot be opened, read or written."""


def tracking_uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or _SQLITE + (user_data_path("specbound") / "mlflow.db").as_posix()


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
def open_store() -> Iterator[Any]:
    """An `MlflowClient`. Any failure, in opening it or inside the block, is raised as `StoreUnavailable`."""
    try:
        yield _client(tracking_uri())
    except SpecboundError:
        raise
    except Exception as error:  # MLflow passes on the errors of whichever database or server it uses.
        cause = _without_credentials(str(error).strip().partition("\n")[0])[:200] or type(error).__name__
        raise StoreUnavailable(
            f"The MLflow store at {shown_uri()} cannot be used ({cause}). Mend it, or set MLFLOW_TRACKING_URI."
        ) from None


def experiment_id(client: Any, name: str = EXPERIMENT) -> str:
    """The experiment of that name, made if need be. A file store's artifacts go beside the file."""
    from mlflow.exceptions import MlflowException

    with _opening:
        if client.get_experiment_by_name(name) is None:
            file = _database_file(client.tracking_uri)
            try:
                client.create_experiment(name, file and (file.parent / "artifacts" / name).as_uri())
            except MlflowException as error:
                if error.error_code != "RESOURCE_ALREADY_EXISTS":  # Another process came first.
                    raise
        return str(client.get_experiment_by_name(name).experiment_id)


def _client(uri: str) -> Any:
    # MLflow retries a store that is not there for minutes, so it is tried once here first.
    if uri.startswith(("http://", "https://")):
        import requests

        requests.head(f"{uri.rstrip('/')}/health", timeout=5)
    with _opening:
        if uri not in _clients:
            if file := _database_file(uri):
                _ensure_database(file)
            _clients[uri] = _import_mlflow().MlflowClient(tracking_uri=uri, registry_uri=uri)
        return _clients[uri]


def _ensure_database(file: Path) -> None:
    """A new file is made aside and moved in whole, so neither a kill nor a second process meets half a schema."""
    if file.exists():
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA schema_version")
        return
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with TemporaryDirectory(dir=file.parent) as folder:
        _import_mlflow()
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
        from mlflow.utils.logging_utils import suppress_logs

        fresh = Path(folder, file.name)
        with suppress_logs("mlflow.store.db.utils", re.compile("database tables")):
            SqlAlchemyStore(_SQLITE + fresh.as_posix(), (file.parent / "artifacts").as_uri()).engine.dispose()
        if not file.exists():
            fresh.replace(file)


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
