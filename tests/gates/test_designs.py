"""Long, sound designs raise no error, and one bad sentence in them is still found."""

from pathlib import Path

import pytest
import yaml

from specbound.metrics.checking import check

FOLDER = Path(__file__).parent / "designs"
FORBIDDEN = [
    "facts or figures without evidence",
    "sensitive content",
    "implementation code",
    "unverified performance claims",
]


def errors(name, added=""):
    given = yaml.safe_load((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
    text = (FOLDER / f"{name}.md").read_text(encoding="utf-8") + added
    contract = given["contract"] | {"forbidden_content": FORBIDDEN, "completeness": True}
    evidence = [{"source": "requirement", "snippet": snippet} for snippet in given["evidence"]]
    return check(text, contract, evidence=evidence, request=given["request"]).errors


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.md")))
def test_sound_design_passes(name):
    assert errors(name) == []


@pytest.mark.parametrize(
    ("name", "sentence", "code"),
    [
        ("parcels", "The kiosk identifies residents by facial recognition.", "non-goal-violated"),
        ("parcels", "Parcel records go to DynamoDB.", "decision-violated"),
        ("webhooks", "The customer dashboard lists failed deliveries.", "non-goal-violated"),
        ("webhooks", "Each worker sends 300 events per second.", "uncited-number"),
        ("leave", "The frontend is built with Vue.", "decision-violated"),
        ("leave", "Pages load in 3 s [5].", "unsupported-number"),
    ],
)
def test_one_bad_sentence_is_found(name, sentence, code):
    assert code in {finding.code for finding in errors(name, f"\n## Details\n\n{sentence}\n")}
