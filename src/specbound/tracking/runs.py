"""One MLflow run for each compile, evaluation or logged program."""

import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Template

from specbound.metrics.text.masking import each_text, mask
from specbound.metrics.text.pii import redact
from specbound.program.optimize.candidate import Candidate, Prompt
from specbound.program.optimize.program_file import ProgramFile
from specbound.program.optimize.reports import Comparison, Compilation, Evaluation, Scored
from specbound.program.optimize.rows import Dataset, Row
from specbound.signatures.record import digest
from specbound.signatures.settings import Settings
from specbound.tracking.datasets import DATASET_URI, dataset_named, merge_rows
from specbound.tracking.models import log_model
from specbound.tracking.privacy import redacting
from specbound.tracking.store import (
    StoreUnavailable,
    active_run,
    as_mlflows_store,
    chosen_experiment,
    experiment_id,
    in_store,
)

SomePrompt = TypeVar("SomePrompt", bound=Prompt)

_TABLE_PAGE = """<meta charset="utf-8"><style>
table { border-collapse: collapse; font: 13px sans-serif }
td, th { border: 1px solid #ccc; padding: 6px; text-align: left; vertical-align: top; white-space: pre-wrap }
</style><table><tr>{% for name in table %}<th>{{ name | replace("_", " ") }}</th>{% endfor %}</tr>
{% for line in lines %}<tr>{% for name in table %}<td>{{ line[name] }}</td>{% endfor %}</tr>
{% endfor %}</table>"""


def log_compile(
    report: Compilation, baseline: Candidate, file: ProgramFile, data: Dataset, program: str, settings: Settings
) -> None:
    """Sets the report's `run_id` and `model_uri`."""
    parameters = report.model_dump(
        include={"stage", "optimizer", "metric", "judge", "seed", "model", "profile", "teacher", "max_calls"}
    )
    parameters |= {f"data.{split}": key for split, key in report.data.items()}
    figures = report.usage.model_dump(exclude={"stages"}) | {"improved": report.improved, "copying": report.copying}
    figures |= _compared("dev.", report.dev) | _compared("test.", report.test)

    def fill(client: Any, experiment: str, run: str) -> None:
        _log_figures(client, run, parameters, figures, [trial.score for trial in report.trials])
        _log_rows(client, experiment, run, data.name, [row for _, row in data.rows], report.rows, settings)
        client.set_tag(run, "mlflow.note.content", "  \n".join(report.model_copy(update={"notes": []}).in_words()))
        client.log_dict(run, report.usage.model_dump(), "usage.json")
        model = log_model(client, experiment, run, _redacted_file(file), program)
        for name in report.predictors:
            before, after = (_as_text(_redacted(one[name])) for one in (baseline.prompts, file.predictors))
            client.log_text(run, before, f"prompts/before/{name}.txt")
            client.log_text(run, after, f"prompts/after/{name}.txt")
            with as_mlflows_store(client, experiment):
                _prompt_version(client, name, before, "Baseline")
                used = _prompt_version(client, name, after, f"By {report.optimizer} for {report.model}")
                client.link_prompt_version_to_run(run, used)
                client.link_prompt_version_to_model(used.name, str(used.version), model)

    try:
        report.run_id = _new_run(f"compile {program}: {report.stage} by {report.metric}", report.seconds, fill)
        report.model_uri = f"runs:/{report.run_id}/model"
    except StoreUnavailable as error:
        logging.getLogger("specbound").warning("The program is kept, but the compile is not logged. %s", error)


def log_evaluation(result: Evaluation, source: str, rows: Sequence[Row], program: str, settings: Settings) -> None:
    """Sets the result's `run_id`."""
    figures = result.usage.model_dump(exclude={"stages"}) | {"n": result.n, "copying": result.copying}
    if score := result.score:
        figures |= {"score": score.mean, "score_low": score.low, "score_high": score.high}

    def fill(client: Any, experiment: str, run: str) -> None:
        parameters = result.model_dump(include={"stage", "split", "model", "metric", "judge"})
        _log_figures(client, run, parameters, figures | _compared("against.", result.comparison))
        _log_rows(client, experiment, run, source, rows, result.rows, settings)

    try:
        result.run_id = _new_run(f"eval {program}: {result.stage} by {result.metric}", 0, fill)
    except StoreUnavailable as error:
        logging.getLogger("specbound").warning("The scores are kept, but not logged. %s", error)


def log_program(file: ProgramFile, program: str) -> str:
    """The URI of a new model of the program."""
    file = _redacted_file(file)
    run = _new_run(
        f"log {program}", 0, lambda client, experiment, run: log_model(client, experiment, run, file, program)
    )
    return f"runs:/{run}/model"


def _redacted_file(file: ProgramFile) -> ProgramFile:
    """Demos that a stock optimiser or a person made have not been through a compile's redaction."""
    parts = {
        part: {name: _redacted(entry) for name, entry in getattr(file, part).items()}
        for part in ("predictors", "retired")
    }
    if changed := [name for part in parts for name, entry in getattr(file, part).items() if entry != parts[part][name]]:
        logging.getLogger("specbound").warning(
            "Secrets or personal data are replaced in the logged prompts of %s.", ", ".join(changed)
        )
    return file.model_copy(update=parts)


def _redacted(prompt: SomePrompt) -> SomePrompt:
    """An address in an instruction is meant to be there, so only its secrets go."""
    instructions, demos = mask((prompt.instructions, prompt.demos))
    return prompt.model_copy(update={"instructions": instructions, "demos": each_text(demos, redact)})


def _new_run(name: str, seconds: float, fill: Callable[[Any, str, str], object]) -> str:
    """The id of a run that `fill` has filled, below the host's if it has one."""
    parent, chosen, start = active_run(), chosen_experiment(), int((time.time() - seconds) * 1000)

    def log(client: Any) -> str:
        experiment, status = experiment_id(client, chosen), "FAILED"
        tags = {"mlflow.parentRunId": parent.info.run_id} if parent else {}
        run: str = client.create_run(experiment, start, tags, name).info.run_id
        try:
            fill(client, experiment, run)
            status = "FINISHED"
        finally:
            client.set_terminated(run, status)
        return run

    return in_store(log)


def _compared(prefix: str, scores: Comparison | None) -> dict[str, Any]:
    if scores is None:
        return {}
    means = {"baseline": scores.baseline.mean, "compiled": scores.compiled.mean, "gain": scores.gain.mean}
    figures = means | {"gain_low": scores.gain.low, "gain_high": scores.gain.high, "n": scores.n}
    return {prefix + name: value for name, value in figures.items()}


def _log_figures(
    client: Any, run: str, parameters: Mapping[str, Any], figures: Mapping[str, Any], trials: Sequence[float] = ()
) -> None:
    from mlflow.entities import Metric, Param

    now = int(time.time() * 1000)
    metrics = [Metric(name, float(value), now, 0) for name, value in figures.items() if value is not None]
    metrics += [Metric("trial_score", score, now, step) for step, score in enumerate(trials)]
    client.log_batch(run, metrics, [Param(name, str(value)) for name, value in parameters.items() if value is not None])


def _log_rows(
    client: Any,
    experiment: str,
    run: str,
    source: str,
    rows: Sequence[Row],
    scored: Sequence[Scored],
    settings: Settings,
) -> None:
    """Text is logged on request, or if the rows are in this store already, or are the shipped ones."""
    from mlflow.entities import Dataset, DatasetInput

    is_stored, name = source.startswith(DATASET_URI), source.removeprefix(DATASET_URI)
    with as_mlflows_store(client):
        dataset = dataset_named(experiment, name) if is_stored else None
    is_shipped = source == str(files("specbound.datasets") / Path(source).name)
    with_text = settings.store_text or dataset is not None or is_shipped
    if dataset is None:
        splits = [split for split in ("train", "dev", "test", "all") if any(row["split"] == split for row in rows)]
        name = f"{Path(name).stem}: {', '.join(splits)} ({digest(rows)[:8]}{'' if with_text else ', without text'})"
        dataset = merge_rows(client, experiment, name, rows, settings, with_text=with_text)
    used = Dataset(dataset.name, dataset.digest, dataset.source_type, dataset.source.to_json(), profile=dataset.profile)
    client.log_inputs(run, [DatasetInput(used)])
    inputs = {row["id"]: row.get("text") or row.get("request") or row.get("requirement") for row in rows}
    columns = ["id", "split", "baseline", "score"]
    if with_text:
        columns += ["input", "baseline_output", "output", "feedback"]
    whole = (row.model_dump() | {"input": inputs.get(row.id)} for row in scored)
    lines = [{name: line[name] for name in columns} for line in whole]
    lines = [redacting(line, settings)(line) for line in lines]
    if lines:
        table = {name: [line[name] for line in lines] for name in columns if lines[0][name] is not None}
        client.log_table(run, table, "examples.json")
        client.log_text(run, Template(_TABLE_PAGE, autoescape=True).render(table=table, lines=lines), "examples.html")


def _prompt_version(client: Any, predictor: str, text: str, message: str) -> Any:
    """The registry's version of the predictor's prompt that has this text, added if there is none."""
    name = f"specbound.{predictor}"
    known = client.search_prompt_versions(name) if client.get_prompt(name) else []
    return next((one for one in known if one.template == text), None) or client.register_prompt(name, text, message)


def _as_text(prompt: Prompt) -> str:
    demos = (json.dumps(demo, ensure_ascii=False, indent=2) for demo in prompt.demos)
    return "\n\n".join([prompt.instructions, *(f"Demo {number}:\n{demo}" for number, demo in enumerate(demos, 1))])
