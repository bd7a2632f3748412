"""Files that the first release wrote. In `v1-every-prompt.json`, predictor N has instruction-N and a demo-N."""

import json

import pytest

import specbound
from specbound.program import Pipeline
from tests.optimize.store_program import PROGRAMS
from tests.plausible import plausible

EVERY_PROMPT = PROGRAMS / "v1-every-prompt.json"


def saved_again(path, folder, model="openai/scripted"):
    specbound.load(path, model=model).save(folder / "again.json")
    return json.loads((folder / "again.json").read_text(encoding="utf-8"))


def test_each_prompt_is_carried_over_or_kept_and_named(tmp_path, caplog):
    old, new = json.loads(EVERY_PROMPT.read_text(encoding="utf-8")), saved_again(EVERY_PROMPT, tmp_path)
    in_use = json.dumps(new["predictors"])
    assert len(old["predictors"]) == 28
    for number, (name, entry) in enumerate(old["predictors"].items(), 1):
        is_carried = entry["instructions"] in in_use and f"demo-{number:02}" in in_use
        assert is_carried != (new["retired"].get(name) == entry), name
        assert is_carried or name in caplog.text
    assert new["compiles"][0]["test"] == old["compiles"][0]["test"] and new.get("deciders", {}) == old["deciders"]
    assert saved_again(tmp_path / "again.json", tmp_path) == new


def test_the_carried_prompts_are_sent(server):
    server.answer = plausible
    result = specbound.load(EVERY_PROMPT, **server.model).run("Members can borrow a tool.", assume=True)
    sent = "\n".join(seen.prompt for seen in server.requests)
    assert result.written.verdict == "PASS"
    assert all(f"instruction-{number}" in sent and f"demo-{number}" in sent for number in ("02", "12"))


def test_the_defaults_of_that_time_give_way_and_its_embedded_model_is_told_from_ours(tmp_path, caplog):
    new = saved_again(PROGRAMS / "v1.json", tmp_path, "local")
    defaults = {name: one.signature.instructions for name, one in Pipeline().named_predictors()}
    assert {name: entry["instructions"] for name, entry in new["predictors"].items()} == defaults
    assert not new["retired"] and "compiled for the earlier embedded model" in caplog.text


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (lambda entries: entries.pop("writer.whole.draft"), "no entry for writer.whole.draft"),
        (lambda entries: entries["writer.whole.draft"].update(fingerprint="0"), "unknown version"),
    ],
)
def test_a_damaged_file_is_still_refused(tmp_path, edit, told):
    data = json.loads(EVERY_PROMPT.read_text(encoding="utf-8"))
    edit(data["predictors"])
    (tmp_path / "edited.json").write_text(json.dumps(data), encoding="utf-8")
    with pytest.raises(specbound.SpecboundError, match=told):
        specbound.load(tmp_path / "edited.json", model="openai/scripted")


def test_a_file_of_version_2_keeps_its_prompts_and_the_word_lists_that_are_gone(tmp_path, caplog):
    data = json.loads((PROGRAMS / "v2.json").read_text(encoding="utf-8"))
    for name in ("writer.judge.rule", "writer.council.advise"):
        data["predictors"][name]["instructions"] = f"Our own words for {name}."
    data["rules"] = {"scope": {"rivals": {"queue": ["ourmq"]}}, "wording": {"greetings": ["moin"]}}
    (path := tmp_path / "old.json").write_text(json.dumps(data), encoding="utf-8")

    specbound.load(path, model="local").save(path)

    saved = json.loads(path.read_text(encoding="utf-8"))
    assert saved["predictors"]["writer.council.advise"]["instructions"] == "Our own words for writer.council.advise."
    assert {name: one["instructions"] for name, one in saved["retired"].items() if "writer" in name} == {
        "writer.judge.rule": "Our own words for writer.judge.rule."
    }
    assert (saved["rules"], [*saved["retired_rules"]]) == ({"wording": {"greetings": ["moin"]}}, ["scope"])
    assert "writer.judge.rule" in caplog.text and "scope.yaml: rivals" in caplog.text
    assert isinstance(specbound.load(path, model="local"), specbound.Program)


def test_a_file_from_removed_stages_keeps_its_weights_and_deciders(tmp_path, caplog):
    data = json.loads((PROGRAMS / "v2.json").read_text(encoding="utf-8"))
    data["rules"], data["deciders"] = {"fitted": {"filing": {"functional": "0.1 0.2"}}}, {"route": "model"}
    scores = {"route": {"n": 2, "rules": 0.5, "model": 1.0, "chosen": "model"}}
    compiled = json.loads(EVERY_PROMPT.read_text(encoding="utf-8"))["compiles"][0]
    data["compiles"] = [compiled | {"stage": "route", "deciders": scores}]
    (path := tmp_path / "old.json").write_text(json.dumps(data), encoding="utf-8")

    saved = saved_again(path, tmp_path)

    assert (saved["retired_rules"], saved["deciders"]) == (data["rules"], data["deciders"])
    assert saved["compiles"][0]["deciders"] == scores and "fitted.yaml: filing" in caplog.text
    assert specbound.load(path, model="none").finalize("Members can borrow a tool.").requirements


@pytest.mark.parametrize("half", ["", "finalizer", "writer"])
def test_a_module_that_dspy_saved_under_version_2_keeps_its_own_prompts(half, caplog):
    """It was bootstrapped on one row, and `advise` and the conflicts' `judge` were given instructions."""
    saved = json.loads((PROGRAMS / "v2-dspy-save.json").read_text(encoding="utf-8"))
    pipeline, ours = Pipeline(), Pipeline()
    state = {name.removeprefix(f"{half}."): one for name, one in saved.items() if name.startswith(half)}

    getattr(pipeline, half, pipeline).load_state(state)

    extract, advise = pipeline.finalizer.extractor.extract, pipeline.writer.council.advise
    assert len(extract.demos) == (half != "writer")
    assert (advise.signature.instructions == "Our own words.") == (half != "finalizer")
    assert ("conflicts.judge" in caplog.text) == (half != "writer")
    advise.signature = ours.writer.council.advise.signature
    assert [one.signature.dump_state() for one in pipeline.predictors()] == [
        one.signature.dump_state() for one in ours.predictors()
    ]
