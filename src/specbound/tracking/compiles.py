"""One MLflow run for each compile, with its prompts in the registry and its program as a model."""

import json
import logging
import time
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from specbound.program.compiling.program_file import ProgramFile
from specbound.program.compiling.records import Compilation
from specbound.program.compiling.tuning import Prompt, Tuning
from specbound.program.compiling.wording import described
from specbound.tracking.store import StoreUnavailable, experiment_id, open_store

# MLflow's pages list a prompt under the experiments that this tag names.
_PROMPT_EXPERIMENTS = "_mlflow_experiment_ids"


def log_compile(report: Compilation, baseline: Tuning, file: ProgramFile, *, store_text: bool) -> None:
    """Sets the report's `run_id` and `model_uri`. A store that fails costs only a warning."""
    try:
        with open_store() as client:
            experiment = experiment_id(client)
            run = client.create_run(
                experiment,
                start_time=int((time.time() - report.seconds) * 1000),
                run_name=f"compile {report.stage} ({report.optimizer})",
                tags={"mlflow.note.content": "\n\n".join(described(report.model_copy(update={"notes": []})))},
            ).info.run_id
            status = "FAILED"
            try:
                _log_figures(client, run, report)
                _log_files(client, run, report, baseline, file, store_text)
                _register_prompts(client, experiment, run, report, baseline, file)
                status = "FINISHED"
            finally:
                client.set_terminated(run, status)
        report.run_id, report.model_uri = run, f"runs:/{run}/model"
    except StoreUnavailable as error:
        logging.getLogger("specbound").warning("The program is kept, but the compile is not logged. %s", error)


def _log_figures(client: Any, run: str, report: Compilation) -> None:
    from mlflow.entities import Metric, Param

    parameters = report.model_dump(include={"stage", "optimizer", "model", "profile", "teacher", "max_calls"})
    parameters |= {f"data.{split}": digest for split, digest in report.data.items()}
    parameters |= {f"decider.{name}": scores.chosen for name, scores in report.deciders.items()}
    figures = report.usage.model_dump(exclude={"stages"}) | {"improved": report.improved}
    for split, scores in (("dev", report.dev), ("test", report.test)):
        if scores:
            means = {"baseline": scores.baseline.mean, "compiled": scores.compiled.mean, "gain": scores.gain.mean}
            own = means | {"gain_low": scores.gain.low, "gain_high": scores.gain.high, "n": scores.n}
            figures |= {f"{split}.{name}": value for name, value in own.items()}
    for name, decider in report.deciders.items():
        figures |= {f"decider.{name}.{key}": value for key, value in decider.model_dump(exclude={"chosen"}).items()}
    now = int(time.time() * 1000)
    metrics = [Metric(name, float(value), now, 0) for name, value in figures.items() if value is not None]
    metrics += [Metric("trial_score", trial.score, now, step) for step, trial in enumerate(report.trials)]
    client.log_batch(run, metrics, [Param(name, str(value)) for name, value in parameters.items()])


def _log_files(
    client: Any, run: str, report: Compilation, baseline: Tuning, file: ProgramFile, store_text: bool
) -> None:
    import mlflow.pyfunc

    if report.rows:
        # Feedback quotes the rows, so like any text it is stored only on request.
        columns = ["id", "split", "baseline", "score", *["feedback"] * store_text]
        client.log_table(run, {name: [getattr(row, name) for row in report.rows] for name in columns}, "examples.json")
    client.log_dict(run, report.usage.model_dump(), "usage.json")
    for name in report.predictors:
        client.log_text(run, _as_text(baseline.prompts[name]), f"prompts/before/{name}.txt")
        client.log_text(run, _as_text(file.predictors[name]), f"prompts/after/{name}.txt")
    with TemporaryDirectory() as folder:
        program = Path(folder, "program.json")
        program.write_bytes(file.text().encode("utf-8"))
        client.log_artifact(run, program)
        extra = "[local]" if file.model.partition(":")[0] == "local" else ""
        mlflow.pyfunc.save_model(
            Path(folder, "model"),
            loader_module="specbound.pyfunc",
            data_path=program,
            model_config={"model": "", "base_url": "", "job": "finalize"},
            pip_requirements=[f"specbound{extra}=={metadata.version('specbound')}"],
            # Otherwise MLflow copies the project files of the working directory into the model.
            uv_project_path=folder,
        )
        client.log_artifacts(run, Path(folder, "model"), "model")


def _register_prompts(
    client: Any, experiment: str, run: str, report: Compilation, baseline: Tuning, file: ProgramFile
) -> None:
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
    # The client's own method for this looks for the run in the host's default store.
    client.set_tag(run, "mlflow.linkedPrompts", json.dumps(used))


def _as_text(prompt: Prompt) -> str:
    demos = (json.dumps(demo, ensure_ascii=False, indent=2) for demo in prompt.demos)
    return "\n\n".join([prompt.instructions, *(f"Demo {number}:\n{demo}" for number, demo in enumerate(demos, 1))])
