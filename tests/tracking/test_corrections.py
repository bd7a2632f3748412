"""Edited folders and feedback on traces become rows, and rows go to an MLflow dataset and back."""

import json
import os
import shutil

import numpy
import pandas
import pytest

import specbound
from specbound.api.datasets import dataset_for
from specbound.program.optimize.stages import stage_named
from specbound.tracking.store import as_mlflows_store
from tests.cli.conftest import cli  # noqa: F401
from tests.living.conftest import RELEASED, REQUEST, replace, snapshot, start  # noqa: F401
from tests.plausible import plausible

WITH_TEXT = {"trace": True, "store_text": True}


def rows_for(stage, data):
    return [row for _, row in dataset_for(stage_named(stage), data).rows]


def texts_of(row):
    return [item["text"] for item in row["requirements"]["items"]]


def test_only_what_a_person_edited_becomes_a_label(start, server):  # noqa: F811
    folder = start()
    assert specbound.corrections(folder) == []
    replace(folder / "requirements.md", "a reminder by SMS.", "a reminder by post.")
    before = snapshot(folder)
    (row,) = specbound.corrections(folder.parent)
    assert row.keys() == {"id", "text", "requirements"} and row["text"] == REQUEST and snapshot(folder) == before
    assert "The system sends a reminder by post." in texts_of(row) and "SMS" not in str(texts_of(row))

    specbound.update(folder, **server.model)
    assert specbound.corrections(folder) == [row]
    with (folder / "design.md").open("a") as design:
        design.write("\nLetters are printed at night. The password is Tr0ub4dor-made-up.\n")
    (both,) = specbound.corrections(folder, folder.parent)
    assert "Letters are printed at night." in both["document"] and "Tr0ub4dor" not in both["document"]
    specbound.update(folder, **server.model)
    assert "Letters are printed at night." in specbound.corrections(folder)[0]["document"]


def test_a_design_of_the_first_release_cites_ids_in_its_row(tmp_path):
    folder = shutil.copytree(RELEASED / "run-folder", tmp_path / "old")
    with (folder / "design.md").open("a") as design:
        design.write("\nA queue holds each request [1].\n")
    assert "A queue holds each request [FR-1]." in specbound.corrections(folder)[0]["document"]


def test_an_answered_question_was_worth_asking(cli, tmp_path):  # noqa: F811
    text = "Clerks export invoices. Keep logs for at least 90 days. Keep logs for at most 30 days."
    cli("finalize", "-", "--model", "none", "--no-trace", "--out", "out", stdin=text)
    asked = json.loads((tmp_path / "out" / "requirements.json").read_text())["clarifications"][0]
    specbound.update("out", answers={asked["id"]: "1"}, model="none")
    (row,) = map(json.loads, cli("corrections", "out").out.splitlines())
    assert (row["text"], row["questions"], "requirements" in row) == (text, [asked["question"]], False)


def test_an_edited_document_is_a_row_for_write_and_other_stages_pass_it_over(cli, server, tmp_path, caplog):  # noqa: F811
    server.answer = plausible
    (tmp_path / "notes.md").write_text("Logs are kept for 365 days.")
    model = ["--model", "openai/scripted", "--base-url", server.url, "--no-trace"]
    assert cli("write", "How long are logs kept?", "--evidence", "notes.md", "--out", "out", *model).status == 0
    assert specbound.corrections("out") == []
    (tmp_path / "out" / "document.md").write_text("## Answer\nA year [1].\n")
    rows = specbound.corrections("out")
    (row,) = rows_for("write", rows)
    assert "A year" in row["document"] and "365" in row["evidence"][0]["snippet"]
    assert len(rows_for("finalize", [*rows, {"text": "Clerks export invoices."}])) == 1 and "left out: 1" in caplog.text


def test_a_place_with_no_output_is_refused(tmp_path):
    for place in (tmp_path, tmp_path / "missing"):
        with pytest.raises(specbound.SpecboundError, match="There is no result"):
            specbound.corrections(place)


def test_a_persons_feedback_on_a_trace_becomes_a_row(store, server, caplog):
    import mlflow

    def traced(text, settings=WITH_TEXT):
        return specbound.run(text, assume=True, settings=settings, **server.model).written.provenance.trace_id

    server.answer = plausible
    liked, disliked, corrected, by_judge, _ = (traced(f"Clerks export {what}.") for what in ("a", "b", "c", "d", "e"))
    hashed, person = traced("Clerks export f.", {"trace": True}), mlflow.entities.AssessmentSource("HUMAN", "reader")
    with as_mlflows_store(store):
        for trace, value in ((liked, True), (disliked, False), (hashed, True)):
            mlflow.log_feedback(trace_id=trace, name="good", value=value, source=person, rationale="So it reads.")
        mlflow.log_feedback(trace_id=by_judge, name="good", value=True)
        mlflow.log_expectation(trace_id=corrected, name="requirements", value={"functional": ["Clerks export all."]})
    rows = {row["text"][-2]: row for row in specbound.corrections(traces=True)}
    assert {what: row.keys() - {"id", "text", "notes"} for what, row in rows.items()} == {
        "a": {"requirements", "document"},
        "b": set(),
        "c": {"requirements"},
    }
    assert texts_of(rows["a"]) == ["Clerks export a."] and rows["b"]["notes"] == "So it reads."
    assert rows["c"]["requirements"] == {"functional": ["Clerks export all."]}
    assert "no text are left out: 1" in caplog.text and len(rows_for("finalize", rows.values())) == 3


ROWS = [
    {"id": "a", "text": "Clerks export invoices.", "requirements": {"functional": ["Clerks export invoices."]}},
    {"id": "c", "text": "Make it better.", "facts": [], "questions": []},
    {"id": "b", "text": "[Urgent] Buyers rate sellers.", "facts": [{"words": ["rate"], "field": "functional"}]},
]


def test_a_dataframe_gives_the_rows_that_a_list_gives(tmp_path):
    import mlflow.data

    frame = pandas.DataFrame(ROWS)
    arrays = pandas.DataFrame([*ROWS[:2], ROWS[2] | {"facts": numpy.array(ROWS[2]["facts"])}])
    as_json = [{name: one if isinstance(one, str) else json.dumps(one) for name, one in row.items()} for row in ROWS]
    pandas.DataFrame(as_json).to_csv(tmp_path / "rows.csv", index=False)
    read = pandas.read_csv(tmp_path / "rows.csv")
    for given in (frame, arrays, read, read.convert_dtypes(), mlflow.data.from_pandas(read)):
        assert rows_for("finalize", given) == rows_for("finalize", ROWS)


def test_stored_rows_come_back_redacted_and_mlflows_own_store_is_left_alone(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = tmp_path.name
    dataset = specbound.store_rows(ROWS, name)
    for given in (dataset, dataset.to_df(), f"datasets:/{name}"):
        assert rows_for("finalize", given) == rows_for("finalize", ROWS)
    private = {"id": "b", "text": "Mail ana.lima@example.org. The password is Tr0ub4dor-made-up."}
    specbound.store_rows([ROWS[0] | {"requirements": {"functional": ["Clerks export."]}}, private], name)
    stored = str(rows := rows_for("finalize", f"datasets:/{name}"))
    assert sorted(row["id"] for row in rows) == ["a", "b", "b (2)", "c"] and "'Clerks export.'" in stored
    assert "[email]" in stored and "ana.lima" not in stored and "Tr0ub4dor" not in stored
    assert "MLFLOW_TRACKING_URI" not in os.environ and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("attempt", "told"),
    [
        (lambda: rows_for("finalize", "datasets:/absent"), "There is no datasets:/absent"),
        (lambda: specbound.store_rows([ROWS[0], {"txt": "A typo."}], "typos"), "row 2: a row must be"),
        (lambda: specbound.store_rows([], "nothing"), "holds no rows"),
        (lambda: rows_for("finalize", ROWS[0]), "not dict"),
    ],
)
def test_bad_rows_are_named(attempt, told):
    with pytest.raises(specbound.SpecboundError, match=told):
        attempt()


def test_a_table_as_pandas_or_a_person_leaves_it_gives_the_same_rows(tmp_path):
    rows = [ROWS[0] | {"questions": ["Which format?", "How often?"]}, ROWS[2] | {"status": "ok"}]
    frame = pandas.DataFrame(rows)
    frame.to_csv(tmp_path / "rows.csv")
    frame.to_json(tmp_path / "rows.jsonl", orient="records", lines=True)
    typed = frame.assign(questions=["Which format?\nHow often?", " "]).rename(columns=lambda name: f"{name.title()} ")
    saved = [tmp_path / "rows.csv", pandas.read_csv(tmp_path / "rows.csv"), tmp_path / "rows.jsonl"]
    for given in (*saved, typed, frame.reindex(range(3)), frame.to_dict("records")):
        assert rows_for("finalize", given) == rows_for("finalize", rows)


def test_a_design_that_was_only_reformatted_or_emptied_is_no_label(start):  # noqa: F811
    design = start() / "design.md"
    written = design.read_text()
    for text in (written.replace("\n- ", "\n\n* ").replace("**", "__"), ""):
        assert text != written
        design.write_text(text)
        assert specbound.corrections(design.parent) == []


def test_an_edit_beside_an_open_conflict_does_not_say_that_the_request_is_clear(cli, tmp_path):  # noqa: F811
    text = "Clerks export invoices. Keep logs for at least 90 days. Keep logs for at most 30 days."
    cli("finalize", "-", "--model", "none", "--no-trace", "--out", "out", stdin=text)
    replace(tmp_path / "out" / "requirements.md", ") Clerks export invoices", ") Clerks export paid invoices")
    (row,) = rows_for("finalize", specbound.corrections("out"))
    assert (row["status"], row["conflict"]) == (["needs_clarification"], True)


def test_an_approved_trace_that_stopped_at_a_conflict_says_so(store):
    import mlflow

    text = "Keep mail for at least 90 days. Keep mail for at most 30 days."
    trace = specbound.finalize(text, model="none", settings=WITH_TEXT).requirements.meta.trace_id
    with as_mlflows_store(store):
        mlflow.log_feedback(trace_id=trace, name="good", value=True, source=mlflow.entities.AssessmentSource("HUMAN"))
    (row,) = (row for row in specbound.corrections(traces=True) if row.get("text") == text)
    assert (row["status"], row["conflict"]) == ("needs_clarification", True)
