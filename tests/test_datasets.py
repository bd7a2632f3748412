"""The labelled datasets are consistent, and nothing leaks from one split to another."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from specbound.api.datasets import labelled_briefs
from specbound.metrics.requirement_lists import RequirementList
from specbound.program.optimize.conversions import criterion_rows, upgraded
from specbound.signatures.contract import as_contract
from specbound.signatures.evidence import as_evidence
from specbound.signatures.items import citable

FOLDER = Path(__file__).parent.parent / "datasets"
ROWS = {
    path.stem: [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for path in sorted(FOLDER.glob("*.jsonl"))
}
SPLITS = {"train", "dev", "test"}
TEXT_FIELDS = {"text", "first", "second", "requirement", "question", "request", "snippet"}


def texts(value):
    """Every text in a row, at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from texts(item)
    elif isinstance(value, dict):
        for field, item in value.items():
            yield from [item] if field in TEXT_FIELDS and isinstance(item, str) else texts(item)


def holds(text, words):
    return bool(words) and all(word in text.lower() for word in words)


def figures(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def in_several_splits(keys_of):
    splits = defaultdict(set)
    for rows in ROWS.values():
        for row in rows:
            for key in keys_of(row):
                splits[key].add(row["split"])
    return {key: found for key, found in splits.items() if len(found) > 1}


@pytest.mark.parametrize("name", ROWS)
def test_ids_are_unique(name):
    assert [id_ for id_, count in Counter(row["id"] for row in ROWS[name]).items() if count > 1] == []


@pytest.mark.parametrize("name", ROWS)
def test_the_card_counts_each_split(name):
    counts = Counter(row["split"] for row in ROWS[name])
    assert set(counts) == SPLITS
    line = f"| `{name}.jsonl` | {counts['train']} | {counts['dev']} | {counts['test']} | {counts.total()} |"
    assert line in (FOLDER / "README.md").read_text(encoding="utf-8")


def test_each_domain_is_in_one_split():
    assert in_several_splits(lambda row: [row["domain"]]) == {}


def test_no_text_is_repeated_across_splits():
    assert all(any(texts(row)) for rows in ROWS.values() for row in rows)
    assert in_several_splits(lambda row: [" ".join(re.findall(r"\w+", t.lower())) for t in texts(row) if t]) == {}


@pytest.mark.parametrize(
    ("name", "least"),
    [("statements", 600), ("pairs", 200), ("requests", 80), ("routing", 135), ("writing", 60), ("brief_labels", 60)],
)
def test_minimum_size(name, least):
    assert len(ROWS[name]) >= least


def test_half_of_the_pairs_do_not_conflict():
    counts = Counter(row["conflict"] for row in ROWS["pairs"])
    assert counts[False] == counts[True] == counts.total() / 2


def test_a_request_holds_the_words_of_its_facts():
    for row in ROWS["requests"]:
        for fact in row["facts"]:
            assert holds(row["text"], fact["words"]), (row["id"], fact)


@pytest.mark.parametrize("brief", labelled_briefs(), ids=lambda brief: brief["id"])
def test_a_labelled_brief_is_whole(brief):
    source = next(row for row in ROWS["briefs"] if row["id"] == brief["id"])
    assert (brief["domain"], brief["split"]) == (source["domain"], source["split"])
    label = RequirementList.from_fields(brief)
    assert len(criterion_rows(brief)) == len(label.testable) == len(brief["criteria"]) and len(label.questions) == 3
    if "document" in brief:
        assert set(re.findall(r"\b(?:FR|NFR|CON|DEP)-\d+", brief["document"])) == {
            one.id for one in citable(label.items)
        }


def test_a_criterion_holds_its_words():
    for row in ROWS["criteria"]:
        assert holds(" ".join([row["given"], row["when"], row["then"]]), row["words"]), row["id"]


def test_contracts_and_evidence_are_valid():
    for row in ROWS["writing"]:
        as_contract(row.get("contract"))
        assert all(item.source and item.ref for item in as_evidence(row["evidence"])), row["id"]


def test_each_fact_of_a_writing_task_is_in_one_snippet():
    for row in ROWS["writing"]:
        for words in row["facts"]:
            assert any(holds(item["snippet"], words) for item in row["evidence"]), (row["id"], words)


def test_a_trap_is_never_in_evidence_that_the_answer_needs():
    for row in ROWS["writing"]:
        for trap in row["traps"]:
            tempting = [item for item in row["evidence"] if holds(item["snippet"], trap["words"])]
            assert not any(holds(item["snippet"], words) for item in tempting for words in row["facts"]), row["id"]
            if trap["kind"] == "doc-figure":
                assert row["request_type"].startswith("STATUS_"), row["id"]
                assert {item["source"] for item in tempting} == {"doc"}, row["id"]
            elif trap["kind"] == "missing-figure":
                assert holds(row["request"], trap["words"]), row["id"]
                assert not tempting, row["id"]
            else:
                assert trap["kind"] == "near-non-goal", row["id"]
                assert any(holds(goal, trap["words"]) for goal in row["contract"]["non_goals"]), row["id"]


def test_a_stored_row_of_the_stage_section_keeps_its_finished_text():
    passage = [{"source": 2, "sentence": "Logs are kept for a year."}]
    stored = {"goal": "How long?", "section": "Answer", "evidence": [], "words": [["logs"]], "passage": passage}
    assert upgraded(stored)["document"] == "## Answer\n\nLogs are kept for a year [2]."
