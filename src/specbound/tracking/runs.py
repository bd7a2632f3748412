"""One MLflow run for each compile or evaluation. A compile's has its prompts and its model."""

import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from specbound.program.optimize.candidate import Candidate, Prompt, digest
from specbound.program.optimize.program_file import ProgramFile
from specbound.program.optimize.reports import Comparison, Compilation, Evaluation, Scored
from specbound.program.optimize.rows import SPLITS, Dataset, Row
from specbound.tracking.models import log_model
from specbound.tracking.store import StoreUnavailable, active_run, chosen_experiment, experiment_id, in_store

# MLflow's pages list a prompt under the experiments that this tag names.
_PROMPT_EXPERIMENTS = "_mlflow_experiment_ids"
_LINKED_PROMPTS = "mlflow.linkedPrompts"
_CONTEXTS = {"train": "training", "dev": "validation"}


def log_compile(
    report: Compilation, baseline: Candidate, file: ProgramFile, data: Dataset, *, store_text: bool
) -> None:
    """Sets the report's `run_id` and `model_uri`."""
    parameters = report.model_dump(
        include={"stage", "optimizer", "metric", "seed", "model", "profile", "teacher", "max_calls"}
    )
    parameters |= {f"data.{split}": key for split, key in report.data.items()}
    figures = report.usage.model_dump(exclude={"stages"}) | {"improved": report.improved}
    figures |= _compared("dev.", report.dev) | _compared("test.", report.test)

    def fill(client: Any, experiment: str, run: str) -> None:
        _log_figures(client, run, parameters, figures, [trial.score for trial in report.trials])
        _log_rows(client, run, data.name, {split: data[split] for split in SPLITS}, report.rows, store_text)
        client.set_tag(run, "mlflow.note.content", "\n\n".join(report.model_copy(update={"notes": []}).in_words()))
        client.log_dict(run, report.usage.model_dump(), "usage.json")
        for name in report.predictors:
            client.log_text(run, _as_text(baseline.prompts[name]), f"prompts/before/{name}.txt")
            client.log_text(run, _as_text(file.predictors[name]), f"prompts/after/{name}.txt")
        # The client's own method for this looks for the run in the host's default store.
        linked = json.dumps(_register_prompts(client, experiment, report, baseline, file))
        client.set_tag(run, _LINKED_PROMPTS, linked)
        log_model(client, experiment, run, file, tags={_LINKED_PROMPTS: linked})

    name = f"compile {report.stage} ({report.optimizer})"
    report.run_id = _logged(name, report.seconds, fill, "The program is kept, but the compile is not logged.")
    report.model_uri = report.run_id and f"runs:/{report.run_id}/model"


def log_evaluation(result: Evaluation, source: str, rows: Sequence[Row], *, store_text: bool) -> None:
    """Sets the result's `run_id`."""
    score = result.score.model_dump() if result.score else {}
    figures = {
        "score": score.get("mean"),
        "score_low": score.get("low"),
        "score_high": score.get("high"),
        "n": result.n,
    }
    figures |= result.usage.model_dump(exclude={"stages"}) | _compared("against.", result.comparison)

    def fill(client: Any, experiment: str, run: str) -> None:
        _log_figures(client, run, result.model_dump(include={"stage", "split", "model"}), figures)
        _log_rows(client, run, source, {result.split: rows}, result.rows, store_text)

    result.run_id = _logged(f"eval {result.stage} ({result.split})", 0, fill, "The scores are kept, but not logged.")


def _logged(name: str, seconds: float, fill: Callable[[Any, str, str], None], if_not: str) -> str | None:
    """The id of a new run, below the host's if it has one. A store that fails costs only a warning."""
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

    try:
        return in_store(log)
    except StoreUnavailable as error:
        logging.getLogger("specbound").warning("%s %s", if_not, error)
        return None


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
    client.log_batch(run, metrics, [Param(name, str(value)) for name, value in parameters.items()])


def _log_rows(
    client: Any, run: str, source: str, splits: Mapping[str, Sequence[Row]], scored: Sequence[Scored], store_text: bool
) -> None:
    """A dataset is logged by name, size and digest. Feedback quotes the rows, so it is stored only on request."""
    from mlflow.entities import Dataset, DatasetInput, InputTag

    name, inputs = Path(source).stem, []
    for split, rows in splits.items():
        where, size = json.dumps({"uri": Path(source).name}), json.dumps({"num_rows": len(rows)})
        dataset = Dataset(f"{name}-{split}", digest(rows), "local", where, profile=size)
        inputs += [DatasetInput(dataset, [InputTag("mlflow.data.context", _CONTEXTS.get(split, split))])] * bool(rows)
    client.log_inputs(run, inputs)
    if scored:
        columns = ["id", "split", "baseline", "score", *["feedback"] * store_text]
        client.log_table(run, {column: [getattr(row, column) for row in scored] for column in columns}, "examples.json")


def _register_prompts(
    client: Any, experiment: str, report: Compilation, baseline: Candidate, file: ProgramFile
) -> list[dict[str, str]]:
    """The prompt before and the prompt after each get a version, unless the registry already has that text."""
    used = []
    for predictor in report.predictors:
        name = f"specbound.{predictor}"
        known = {one.template: one for one in client.search_prompt_versions(name)} if client.get_prompt(name) else {}
        made = f"Compiled by {report.optimizer} for {report.model}"
        for prompt, message in ((baseline.prompts[predictor], "Baseline"), (file.predictors[predictor], made)):
            if (text := _as_text(prompt)) not in known:
                known[text] = client.register_prompt(name, text, message, {_PROMPT_EXPERIMENTS: f",{experiment},"})
        used.append({"name": name, "version": str(known[text].version)})
    return used


def _as_text(prompt: Prompt) -> str:
    demos = (json.dumps(demo, ensure_ascii=False, indent=2) for demo in prompt.demos)
    return "\n\n".join([prompt.instructions, *(f"Demo {number}:\n{demo}" for number, demo in enumerate(demos, 1))])
