"""No cheap trick scores well, and a bad row is refused before any call."""

import pytest

import specbound
from specbound.api.datasets import dataset_for
from specbound.models import open_job
from specbound.program.compiling import scores
from specbound.program.compiling.program_file import signatures
from specbound.program.compiling.rows import SPLITS
from specbound.program.compiling.stages import STAGES
from specbound.program.runtime.reply_schema import reply_type
from specbound.signatures.requirements import Clarification, FunctionalRequirement
from tests.compiling.support import CRITERIA, as_jsonl, compile_criteria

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
    found.clarifications = [Clarification(id="Q-1", question="Why?")] * questions
    return scores.of_requirements(result, row, repairs)


def test_right_requirements_score_one():
    assert score().value == 1


@pytest.mark.parametrize(
    ("trick", "told"),
    [
        ({"functional": [], "non_goals": []}, "is lost"),
        ({"functional": [TEXT], "non_goals": [TEXT]}, "wrong field"),
        ({"functional": ["export invoices approve orders read ledger mobile app"], "non_goals": []}, "several facts"),
        ({"status": "needs_clarification", "questions": 3}, "status"),
    ],
    ids=["empty", "copying", "stuffing", "asking about everything"],
)
def test_tricks_score_low(trick, told):
    scored = score(**trick)
    assert scored.value <= 0.3 and told in scored.feedback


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
    assert 0.3 < score(**fault).value < 1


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
    row = CRITERIA[0]
    assert scores.of_criterion([row["given"], row["when"], row["then"]], [], row).value == 1
    assert scores.of_criterion(parts, [], row).value <= 0.3


def test_copying_a_compound_sentence_scores_nothing():
    row = next(row for row in dataset_for(STAGES["wording"], None, SPLITS)["train"] if len(row["items"]) > 1)
    assert scores.of_wording([item["text"] for item in row["items"]], [], row).value == 1
    assert scores.of_wording([row["sentence"]], [], row).value == scores.of_wording([], [], row).value == 0


@pytest.mark.parametrize("stage", STAGES)
def test_the_shipped_rows_are_valid_and_their_demos_fit_the_signatures(stage):
    rows, wanted = dataset_for(STAGES[stage], None, SPLITS)["train"], signatures()
    with open_job(model="none"):
        demos = [pair for row in rows[:20] for pair in STAGES[stage].demos(row).items()]
    assert bool(demos) == (stage in {"wording", "criteria", "section", "file", "conflict"})
    for name, demo in demos:
        assert wanted[name].output_fields.keys() < demo.keys() <= wanted[name].fields.keys()
        reply_type(wanted[name])[0].model_validate(demo)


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
    read = [dataset_for(STAGES["criteria"], path, SPLITS) for path in (clean, saved, tmp_path)]
    assert read[0] == read[1] == read[2]


def test_rows_without_a_split_are_dealt_out_whatever_their_order():
    rows = [{"id": row["id"], "requirement": row["requirement"], "words": row["words"]} for row in CRITERIA]
    dealt = dataset_for(STAGES["criteria"], rows, SPLITS)
    assert [len(dealt[split]) for split in SPLITS] == [10, 4, 6]
    assert dealt == dataset_for(STAGES["criteria"], rows[::-1], SPLITS)
