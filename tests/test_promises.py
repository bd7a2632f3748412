"""What was public or stored in a release keeps working. Add to these pins; never change or remove a line."""

import inspect
import json
import shutil
from pathlib import Path

import pytest

import specbound
import specbound.metrics
from specbound.api.datasets import dataset_for
from specbound.program.optimize.stages import STAGES
from tests.cli.conftest import cli  # noqa: F401

MODEL = "model base_url settings"
# For each callable: its positional parameters in order, then those that it must take by keyword.
SIGNATURES = {
    "check": ("text contract", "evidence request select gates"),
    "finalize": ("text", f"context answers previous {MODEL}"),
    "write": ("request", f"contract evidence track council output_mode transparency_mode {MODEL}"),
    "run": ("text", f"answers previous assume contract council context {MODEL}"),
    "compile": ("", f"optimizer stage data teacher max_calls {MODEL}"),
    "load": ("path", MODEL),
    "Program": ("", MODEL),
    "Program.finalize": ("self text", "context answers previous settings cancelled"),
    "Program.write": (
        "self request",
        "contract evidence track council output_mode transparency_mode settings cancelled",
    ),
    "Program.run": ("self text", "answers previous assume contract council context settings cancelled"),
    "Compiled.save": ("self path", ""),
    "metrics.gate_metric": ("contract", "gates select field"),
    "metrics.UnderContract.__init__": ("self module contract", "gates soft soft_gates field max_repairs"),
}
NAMES = """Compiled Contract CouncilRequest Evidence Finalized Finding Program Quantity Report Requirements Run Settings
SpecboundError Statement Usage Written check compile finalize load run write"""
RELEASES = sorted((Path(__file__).parent / "stored").glob("v*"))
each_release = pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)


def test_the_public_names():
    assert set(specbound.__all__) >= set(NAMES.split())
    assert all(getattr(specbound, name) for name in specbound.__all__)
    assert set(specbound.metrics.__all__) >= {"UnderContract", "gate_metric", "use_rules"}


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_signatures(name):
    target = specbound
    for part in name.split("."):
        target = getattr(target, part)
    parameters = inspect.signature(target).parameters
    positional, keywords = (names.split() for names in SIGNATURES[name])
    assert list(parameters)[: len(positional)] == positional
    assert set(keywords) <= parameters.keys()
    added = parameters.keys() - {*positional, *keywords}
    assert all(parameters[one].default is not inspect.Parameter.empty for one in added)


def is_within(stored, opened):
    if isinstance(stored, dict):
        return all(key in opened and is_within(value, opened[key]) for key, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(opened) and all(map(is_within, stored, opened))
    return stored == opened


@each_release
@pytest.mark.parametrize("kind", ["Contract", "Finalized", "Run", "Written"])
def test_a_stored_result_opens_whole(folder, kind):
    stored = (folder / f"{kind.lower()}.json").read_bytes()
    opened = getattr(specbound, kind).model_validate_json(stored)
    assert is_within(json.loads(stored), opened.model_dump(mode="json"))


@each_release
def test_a_stored_answers_form_is_taken_up(folder, cli):  # noqa: F811
    given = ["--answers", folder / "answers.md", "--previous", folder / "finalized.json"]
    done = cli("finalize", folder / "brief.md", *given, "--model", "none", "--no-trace", "--json", "--out", "out")
    assert done.status == 0
    assert "under 2 s for 500 users" in done.json["source"]


@each_release
def test_stored_batch_output_counts_as_finished(folder, cli):  # noqa: F811
    out = Path(shutil.copy(folder / "batch-output.jsonl", "out.jsonl"))
    done = cli("batch", folder / "batch-input.jsonl", "--out", out, "--model", "none", "--no-trace")
    assert done.status == 0
    assert out.read_bytes() == (folder / "batch-output.jsonl").read_bytes()


@each_release
@pytest.mark.parametrize("stage", ["all", "finalize", "write", "criteria"])
def test_stored_rows_open_whole(folder, stage):
    stored = json.loads((folder / "rows" / f"{STAGES[stage].dataset}.jsonl").read_bytes())
    (opened,) = dataset_for(STAGES[stage], folder / "rows")[stored["split"]]
    assert is_within(stored, opened)
