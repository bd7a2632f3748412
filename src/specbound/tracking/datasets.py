"""Labelled rows as an MLflow evaluation dataset, and back."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import Settings
from specbound.tracking.privacy import redacting, sha256
from specbound.tracking.store import as_mlflows_store, experiment_id, open_store, shown_uri

DATASET_URI = "datasets:/"
_INPUTS = ("text", "request", "evidence", "contract", "requirement")
_TAGS = ("id", "split", "domain", "notes")
_HASH = "input_sha256"


def merge_rows(
    client: Any, experiment: str, name: str, rows: Iterable[Mapping[str, Any]], settings: Settings, *, with_text: bool
) -> Any:
    """Add rows to the experiment's dataset of that name, made if need be. A row with a known input updates its labels.

    The text is redacted. Without `with_text`, a row is only its id, its split and a hash of its input.
    """
    from mlflow.genai.datasets import create_dataset

    records = []
    for row in rows:
        given = {field: value for field, value in row.items() if value not in (None, "")}
        tags = {field: str(given.pop(field)) for field in _TAGS if field in given}
        inputs = {field: value for field in _INPUTS if (value := given.pop(field, None))}
        given.pop("format_version", None)
        record = {"inputs": inputs, "expectations": given, "tags": tags}
        if not with_text:
            known = {field: tags[field] for field in ("id", "split") if field in tags}
            record = {"inputs": known | {_HASH: sha256(repr(inputs))[:16]}}
        records.append(redacting(record, settings)(record))
    with as_mlflows_store(client):
        dataset = (dataset_named(experiment, name) or create_dataset(name, experiment)).merge_records(records)
        dataset.to_df()  # It keeps the records, and so can be read without this store.
    return dataset


def dataset_named(experiment: str, name: str) -> Any:
    from mlflow.genai.datasets import search_datasets

    # With no filter, MLflow looks only at the last seven days.
    return next((one for one in search_datasets(experiment, "created_time > 0") if one.name == name), None)


def records_in(dataset: Any) -> list[dict[str, Any]]:
    """The records of an evaluation dataset, or of the one that a `datasets:/NAME` names."""
    with open_store() as client:
        if not isinstance(dataset, str):
            return list(dataset.to_df().to_dict("records"))
        with as_mlflows_store(client):
            if found := dataset_named(experiment_id(client), dataset.removeprefix(DATASET_URI)):
                return records_in(found)
    raise SpecboundError(f"There is no {dataset} in this experiment of {shown_uri()}. Check both names.")


def rows_from(records: list[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """MLflow's records of inputs, expectations and tags, as rows. An id that several have gets a number."""
    rows, seen = [], Counter[str]()
    for record in records:
        if _HASH in record["inputs"]:
            raise SpecboundError("This dataset was logged without its text. Store the rows with specbound.store_rows.")
        tags = {field: value for field, value in (record.get("tags") or {}).items() if field in _TAGS}
        rows.append(row := tags | record["inputs"] | (record.get("expectations") or {}))
        if id_ := row.get("id"):
            seen[id_] += 1
            row["id"] = id_ if seen[id_] == 1 else f"{id_} ({seen[id_]})"
    return rows
