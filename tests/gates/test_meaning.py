"""The embedded models as the judge: what they catch, and what happens when they cannot be used."""

import os
import subprocess
import sys

import pytest

import specbound
from benchmarks.gates_meaning import tally
from specbound.metrics import gate_metric
from specbound.metrics.checking import check
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import known, relate
from specbound.metrics.text.language import is_readable

SWAPPED = {
    "text": "The collector sends metrics to the agent [1].",
    "evidence": ["The agent sends metrics to the collector."],
}


def codes(report):
    return [finding.code for finding in report.findings]


def in_a_new_process(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("name", "noted", "failed", "false_alarms"),
    [
        ("claims", 0.9, 0.5, 0.05),
        ("designs", 0.5, 0.2, 0.1),
        ("contracts", 0.6, 0, 0.1),
        ("sections", 1, 0.6, 0),
    ],
)
def test_the_sentences_that_the_gates_were_tuned_on(name, noted, failed, false_alarms):
    counts = tally(name, held_out=False)

    assert counts[False, "noted"] >= noted * counts[False, "all"]
    assert counts[False, "failed"] >= failed * counts[False, "all"]
    assert counts[True, "noted"] <= false_alarms * counts[True, "all"]
    assert not counts[True, "failed"]


def test_a_passage_longer_than_the_window_is_read_to_its_end():
    passage = "The weather was mild and the road was dry, " * 70 + "and the bridge was closed."

    closed, opened = relate([(passage, "The bridge was closed."), (passage, "The bridge was open.")])

    assert closed.entails > 0.5 and opened.contradicts > 0.5
    assert encode([passage])[0] @ encode([passage[:1000]])[0] < 0.9999


def test_a_contradiction_is_found_deep_in_a_long_source():
    source = " ".join(f"Depot {name} opens early and has its own forklift." for name in "ABCDEFGH" * 8)

    report = check("Visitors may park in the yard [1].", evidence=[f"{source} Visitors may not park in the yard."])

    assert codes(report) == ["contradicted-claim"]


def test_a_result_does_not_depend_on_its_neighbours():
    assert (
        encode(["A short one.", "A much longer one, with many more words in it."])[0] == encode(["A short one."])[0]
    ).all()
    assert encode([]).shape == (0, 384)


def test_code_alone_says_what_it_skipped():
    report = specbound.check(**SWAPPED, meaning=False)

    assert report.passed and [one.code for one in report.skipped] == ["contradicted-claim", "unsupported-claim"]


def test_with_no_network_and_no_model_nothing_passes(tmp_path):
    code = f"import specbound; r = specbound.check(**{SWAPPED}); print(r.passed, r.findings)"

    said = in_a_new_process(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))

    assert (
        said.startswith("False [Finding(code='not-checked'")
        and "Could not download" in said
        and said.count("not-checked") == 1
    )


@pytest.mark.parametrize(
    ("arguments", "loaded"),
    [
        (
            {
                "text": "## Plan\nShip the cache.",
                "contract": {"required_sections": ["Plan"]},
                "request": "Plan a cache",
            },
            "",
        ),
        ({"text": "It waits 30 s [1].", "evidence": ["It is slow. It waits 30 s."]}, ""),
        (SWAPPED, "onnxruntime"),
    ],
    ids=["nothing to judge", "word for word", "a claim"],
)
def test_what_a_check_loads(arguments, loaded):
    heavy = "{'onnxruntime', 'dspy', 'mlflow', 'torch'}"

    assert (
        in_a_new_process(f"import sys, specbound; specbound.check(**{arguments}); print(*{heavy} & set(sys.modules))")
        == loaded
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Riders reserve bikes.", True),
        ("The café in Zürich serves déjà vu to its guests.", True),
        ("Die Protokolle werden nach einem Jahr gelöscht.", False),
        ("Les journaux sont conservés un an.", False),
        ("Los usuarios pueden reservar una bicicleta en la estación.", False),
        ("日志保留一年。", False),
    ],
)
def test_is_readable(text, expected):
    assert is_readable(text) is expected


def test_described_content_is_judged_without_a_language_model():
    contract = {"forbidden_content": ["pricing information"]}

    assert codes(check("Sign-up is quick. The premium plan costs $49 a month.", contract)) == ["forbidden-content"]
    assert (report := check("The premium plan includes priority support.", contract)).complete and not report.findings


def test_a_finding_names_its_requirement_and_section():
    evidence = [{"source": "requirement", "ref": "FR-1", "snippet": "Guests cannot export reports."}]

    report = check(
        "## Design\n### Export\nGuests can export reports [FR-1].",
        {"required_sections": ["Design", "Risks"]},
        evidence=evidence,
    )

    assert {(one.code, one.requirement, one.section) for one in report.findings} == {
        ("missing-section", None, "Risks"),
        ("contradicted-claim", "FR-1", "Design"),
    }


def test_text_about_nothing_scores_below_an_honest_failure():
    metric = gate_metric({"required_sections": ["Overview", "Steps", "Risks"]})
    example = {"request": "Design a cache for product pages"}
    bananas = "".join(f"## {title}\nBananas are yellow.\n\n" for title in ("Overview", "Steps", "Risks"))

    assert metric(example, bananas).score < 0.1 < metric(example, "## Overview\nProduct pages are cached.").score
    assert metric({}, bananas).score < 0.1


def test_a_components_label_is_no_rival_to_a_locked_name():
    text = "- **Email Worker**: Sends appointment reminders."
    assert check(text, {"locked_decisions": ["We use Postmark for email."]}).errors == []


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("Sync schedules an SMS reminder for 48 hours before each appointment [2].", True),
        ("Less than 48 hours before an appointment, patients have to ring the desk [1].", False),
        ("- **Returns Portal**: Items marked final-sale are disabled on the page and refused by the server [3].", True),
    ],
)
def test_meeting_one_requirement_does_not_break_another(text, passes):
    required = [
        "Less than 24 hours before an appointment, patients have to ring the desk to cancel or move it.",
        "Patients get a reminder by SMS 48 hours before the appointment.",
        "Final-sale items can't be returned.",
    ]
    evidence = [{"source": "requirement", "snippet": one} for one in required]
    report = check(text, {"locked_decisions": required[2:]}, evidence=evidence)
    assert all(one.code == "requirement-uncovered" for one in report.errors) == passes


@pytest.mark.parametrize(
    ("text", "is_judged", "expected"),
    [
        ("- **Porter**: Sees to it that wardens can lock the boathouse [1].", False, []),
        ("No wardens can lock the boathouse [1].", True, ["contradicted-claim"]),
    ],
)
def test_a_sentence_that_only_repeats_its_requirement_is_not_judged(text, is_judged, expected):
    required = "Wardens can lock the boathouse."
    known.clear()

    report = check(text, evidence=[{"source": "requirement", "snippet": required}])

    assert (bool(known), codes(report)) == (is_judged, expected)


def test_a_time_on_another_clock_does_not_go_against_its_source():
    assert check("The gates close at 18:00 [1].", evidence=["The gates close at 6 pm."]).passed
