"""A bad row is refused before any call, and rows in any form give the same."""

from pathlib import Path

import dspy
import pytest

import specbound
from specbound.api.datasets import dataset_for
from specbound.program.optimize.candidate import as_demo
from specbound.program.optimize.program_file import signatures
from specbound.program.optimize.rows import SPLITS
from specbound.program.optimize.stages import STAGES
from specbound.program.predictor import demo_fault
from tests.optimize.support import CRITERIA, WRITE, as_jsonl, compile_criteria


@pytest.mark.parametrize("stage", STAGES)
def test_the_shipped_rows_are_valid(stage):
    data = dataset_for(STAGES[stage], None)
    assert all(STAGES[stage].examples(data[split][:2]) for split in SPLITS)


@pytest.mark.parametrize("stage", STAGES)
def test_copying_the_input_scores_under_30_on_the_shipped_rows(stage):
    chosen = STAGES[stage]
    rows = [row for row in dataset_for(chosen, None)["dev"] if any(row.get(name) for name in chosen.labels)]
    briefs = [row for row in rows if row["id"].startswith("b0")]
    assert len(briefs) >= 6
    for row in chosen.examples(briefs[:2] + rows[:4]):
        assert chosen.metric(row, dspy.Prediction(**chosen.copy(row))).score < 0.3, row.id


def test_labelled_criteria_fit_as_demos():
    signature, stage = signatures()[WRITE], STAGES["criteria"]
    examples = stage.examples(dataset_for(stage, None)["train"])
    assert {demo_fault(signature, as_demo(signature, example)) for example in examples} == {None}


BRIEF = {
    "id": "loans",
    "text": "We lose tools. Members reserve a tool, and it must run on SQLite. No fines.",
    "requirements": {"functional": ["Members reserve a tool."], "dependencies": ["SQLite"], "non_goals": ["Fines"]},
    "criteria": {"FR-1": "Given a free drill, when a member reserves it, then it shows as held."},
    "questions": [{"question": "How long is a tool held?", "why": "A hold must end."}],
    "document": "## Holds\nA hold is a row in SQLite [FR-1, DEP-1]. It ends at noon [AS-1].",
}


def rows_for(stage, rows):
    return [row for _, row in dataset_for(STAGES[stage], rows).rows]


def test_a_labelled_request_serves_every_stage():
    (task,), (criterion,) = rows_for("write", [BRIEF]), rows_for("criteria", [BRIEF])
    assert [one["ref"] for one in task["evidence"]] == ["FR-1", "DEP-1"] and task["contract"]["non_goals"] == ["Fines"]
    assert task["document"] == "## Holds\nA hold is a row in SQLite [1, 2]. It ends at noon."
    assert (criterion["requirement"], criterion["then"]) == ("Members reserve a tool.", "it shows as held")


def test_the_ids_of_a_result_are_those_that_its_design_cites():
    items = [{"id": id_, "kind": "functional", "text": f"Members reserve {id_}."} for id_ in ("FR-7", "FR-1")]
    (task,) = rows_for("write", [BRIEF | {"requirements": {"items": items}}])
    assert "SQLite [2]." in task["document"]


@pytest.mark.parametrize(
    ("removed", "name", "stage", "label"),
    [
        ("wording", "wording", "finalize", "facts"),
        ("file", "statements", "finalize", "requirements"),
        ("conflict", "pairs", "finalize", "conflict"),
        ("section", "sections", "write", "facts"),
        ("route", "routing", "write", "request_type"),
        ("council", "writing", "write", "facts"),
    ],
)
def test_the_stored_rows_of_a_removed_stage_go_to_its_successor(removed, name, stage, label):
    with pytest.raises(specbound.SpecboundError, match=f"removed. Give the same rows to the stage {stage}"):
        specbound.evaluate(stage=removed, model="none")
    (row,) = rows_for(stage, Path(__file__).parents[1] / "stored" / "v1" / "rows" / f"{name}.jsonl")
    assert row[label] and row["split"] == "train"


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"words": "signature"}, "line 3: words: Input should be a valid list"),
        ({"requirement": " "}, "line 3: requirement: it is blank"),
        ({"split": "validation"}, "line 3: split: Input should be 'train', 'dev' or 'test'"),
        ({"split": None}, "line 3: split: only some rows"),
        ({"wrods": ["a"]}, "line 3: wrods: Extra inputs"),
        ({"id": CRITERIA[0]["id"]}, "line 3: id: .* is also on line 1"),
        ({"requirement": CRITERIA[0]["requirement"].upper(), "split": "test"}, "line 3: requirement: the same input"),
    ],
)
def test_a_bad_row_is_refused_by_line_and_field_before_any_call(server, tmp_path, change, told):
    path = as_jsonl(tmp_path / "rows.jsonl", [*CRITERIA[:2], CRITERIA[2] | change, *CRITERIA[3:]])
    with pytest.raises(specbound.SpecboundError, match=told):
        compile_criteria(server, data=path)
    assert not server.requests


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"optimizer": "copro"}, "fewshot, mipro, gepa, simba"),
        ({"metric": "accuracy"}, "A metric is a function"),
        ({"data": [BRIEF | {"criteria": {"FR-2": "A"}}]}, "row 1: criteria: there is no requirement FR-2"),
        ({"data": [{"requirement": "A"}]}, "no judge, and no row of data has a label"),
        ({"judge": {"modle": "a"}}, "A judge is a model"),
        ({"stage": "finalize", "data": [{"text": "A", "requirements": ["A"]}]}, "row 1: requirements: .*give lists"),
        ({"stage": "draft"}, "no stage 'draft'"),
        ({"data": CRITERIA[:6]}, "no rows for dev or test"),
        ({"data": []}, "holds no rows"),
        ({"data": ["text"]}, "row 1: a row must be an object"),
        ({"data": "absent.jsonl"}, "does not exist"),
        ({"max_calls": -1}, "max_calls"),
        ({"model": "none", "base_url": None}, "no prompts"),
        ({"teacher": "none"}, "cannot teach"),
        (
            {"stage": "write", "data": [{"request": "A", "evidence": [], "facts": [["a"]], "contract": {"x": 1}}]},
            "row 1: contract",
        ),
    ],
)
def test_bad_arguments_are_refused_before_any_call(server, arguments, told):
    with pytest.raises(specbound.SpecboundError, match=told):
        compile_criteria(server, **arguments)
    assert not server.requests


def test_a_file_as_people_save_it_gives_the_same_rows(tmp_path):
    clean = as_jsonl(tmp_path / "criteria.jsonl", CRITERIA)
    saved = tmp_path / "saved.jsonl"
    text = clean.read_text(encoding="utf-8").replace('"train"', '"Train "').replace("\n", "\r\n\r\n")
    saved.write_bytes(text.encode("utf-16"))
    read = [dataset_for(STAGES["criteria"], path) for path in (clean, saved, tmp_path)]
    read = [one.rows for one in read]
    assert read[0] == read[1] == read[2]


def test_a_table_and_examples_give_the_same_rows(tmp_path):
    rows = [{name: row[name] for name in ("id", "requirement", "words")} for row in CRITERIA]
    lines = [f'{row["id"]},"{row["requirement"]}","{"; ".join(row["words"])}"' for row in rows]
    (tmp_path / "rows.csv").write_text("\r\n".join(["ID,Requirement,Words", *lines]), encoding="utf-8-sig")
    forms = [rows, tmp_path / "rows.csv", [dspy.Example(row).with_inputs("requirement") for row in rows]]
    first, *others = (dataset_for(STAGES["criteria"], form).rows for form in forms)
    assert others == [first, first]


def test_a_row_keeps_its_split_whatever_other_rows_there_are():
    def splits(rows):
        return {row["requirement"]: row["split"] for _, row in dataset_for(STAGES["criteria"], rows).rows}

    rows = [{"requirement": row["requirement"]} for row in CRITERIA]
    assert set(splits(rows).values()) == set(SPLITS)
    assert all(splits(rows[:count]).items() <= splits(rows[::-1]).items() for count in range(1, len(rows)))
