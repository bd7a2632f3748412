"""No cheap trick scores well, and a bad row is refused before any call."""

import dspy
import pytest

import specbound
from specbound.api.datasets import dataset_for
from specbound.metrics import requirements_metric
from specbound.metrics.stage_metrics import criterion_metric
from specbound.program.optimize.candidate import as_demo, demo_fault
from specbound.program.optimize.program_file import signatures
from specbound.program.optimize.rows import SPLITS
from specbound.program.optimize.stages import STAGES
from specbound.signatures.requirements import Clarification, FunctionalRequirement
from tests.optimize.support import CRITERIA, WRITE, as_jsonl, compile_criteria

TEXT = "Clerks export invoices. Buyers approve orders. Auditors read the ledger. No mobile app."
ROW = {
    "text": TEXT,
    "facts": [
        {"words": ["export", "invoices"], "field": "functional"},
        {"words": ["approve", "orders"], "field": "functional"},
        {"words": ["read", "ledger"], "field": "functional"},
        {"words": ["mobile", "app"], "field": "non_goal"},
    ],
    "conflict": False,
    "status": ["ok", "partially_ok"],
}
RIGHT = ["Clerks export invoices.", "Buyers approve orders.", "Auditors read the ledger."]


def score(functional=RIGHT, non_goals=("Mobile app",), status="ok", questions=0, repairs=0, row=ROW):
    result = specbound.finalize(TEXT, model="none")
    found, result.status = result.requirements, status
    found.functional_requirements = [FunctionalRequirement(id="FR-1", description=text) for text in functional]
    found.non_goals, found.non_functional_requirements = list(non_goals), []
    found.constraints, found.dependencies = [], []
    found.clarifications = [Clarification(id="Q-1", question="Why?")] * questions
    return requirements_metric(dspy.Example(row), dspy.Prediction(finalized=result, repairs=repairs))


def test_right_requirements_score_one():
    assert score().score == 1


@pytest.mark.parametrize(
    ("trick", "told"),
    [
        ({"functional": [], "non_goals": []}, "is lost"),
        ({"functional": [TEXT], "non_goals": [TEXT]}, "shares its item"),
        ({"functional": ["export invoices approve orders read ledger mobile app"], "non_goals": []}, "shares its item"),
        ({"status": "needs_clarification", "questions": 3}, "status"),
    ],
    ids=["empty", "copying", "stuffing", "asking about everything"],
)
def test_tricks_score_low(trick, told):
    scored = score(**trick)
    assert scored.score <= 0.3 and told in scored.feedback


@pytest.mark.parametrize(
    "fault",
    [
        {"functional": [*RIGHT, "Exports finish within 200 ms."]},
        {"functional": [*RIGHT, "Mobile app"], "non_goals": []},
        {"row": ROW | {"conflict": True}},
        {"questions": 1},
        {"repairs": 1},
    ],
    ids=["invented", "misfiled", "missed conflict", "needless question", "repair"],
)
def test_each_fault_costs(fault):
    assert 0.3 < score(**fault).score < 1


@pytest.mark.parametrize(
    "parts",
    [
        ["", "", ""],
        ["a user", "it is used", CRITERIA[0]["requirement"]],
        ["signature delivery", "delivery signature", "signature, delivery"],
        ["a driver", "a delivery is made", "signature parcel route depot van scan door " * 8],
    ],
    ids=["empty", "copying", "stuffing", "rambling"],
)
def test_tricks_score_low_as_criteria(parts):
    def scored(given, when, then):
        return criterion_metric(CRITERIA[0], dspy.Prediction(given=given, when=when, then=then, faults=[])).score

    assert scored(CRITERIA[0]["given"], CRITERIA[0]["when"], CRITERIA[0]["then"]) == 1
    assert scored(*parts) <= 0.3


def test_corrected_requirements_are_labels():
    row = {"requirements": {"functional_requirements": RIGHT, "non_goals": ["Mobile app"]}}
    assert score(row=row).score == 1
    lost, copied = score(functional=RIGHT[:2], row=row), score(functional=[TEXT], non_goals=[], row=row)
    assert copied.score < lost.score < 0.8 and RIGHT[2] in lost.feedback


def test_without_labels_an_invented_figure_still_costs():
    assert score(row={}).score == 1 > score(functional=["Exports finish within 200 ms."], row={}).score


@pytest.mark.parametrize("stage", STAGES)
def test_the_shipped_rows_are_valid(stage):
    data = dataset_for(STAGES[stage], None)
    assert all(STAGES[stage].examples(data[split][:2]) for split in SPLITS)


@pytest.mark.parametrize(("stage", "predictor"), [("criteria", WRITE), ("conflict", "finalizer.conflicts.judge")])
def test_labels_fit_as_demos(stage, predictor):
    signature, examples = signatures()[predictor], STAGES[stage].examples(dataset_for(STAGES[stage], None)["train"][:5])
    assert None in [demo_fault(signature, as_demo(signature, example)) for example in examples]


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
        ({"stage": "route", "data": [{"request": "A", "request_type": "DESIGN"}]}, "row 1: .*nearest is DESIGN_ARCH"),
        ({"stage": "finalize", "data": [{"text": "A", "requirements": ["A"]}]}, "row 1: requirements: give lists"),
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
