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


def test_a_figure_past_a_cited_limit_is_found():
    assert {one.code for one in errors("leave", "\n## Details\n\nPages load in 3 s [5].\n")} == {"unsupported-number"}
