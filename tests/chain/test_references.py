import pytest

from specbound.metrics.text.references import References

OURS = ["FR-1", "FR-2", "FR-3", "FR-4", "FR-10", "NFR-1", "constraints[0]"]
KIRO = ["1.1", "1.2", "1.3", "1.4", "1.10", "2.1", "2.2", "3.1"]
NAMES = ["Retry and back off", "Keep logs"]


def read(ids, text):
    found = References(ids).find(text)
    return (
        " ".join(id_ for one in found for id_ in one.ids),
        " ".join(id_ for one in found for id_ in one.unknown),
        " | ".join(one.unread for one in found if one.unread),
    )


@pytest.mark.parametrize(
    ("ids", "text", "cited"),
    [
        (OURS, "A worker sends it [FR-3].", "FR-3"),
        (OURS, "It is cached (FR-3, NFR-1) as FR-10 asks.", "FR-3 NFR-1 FR-10"),
        (OURS, "**Validates: FR-003**", "FR-3"),
        (OURS, "See FR-1..FR-3.", "FR-1 FR-2 FR-3"),
        (OURS, "FR-2 through FR-4", "FR-2 FR-3 FR-4"),
        (OURS, "[FR-1–3]", "FR-1 FR-2 FR-3"),
        (OURS, "FR-1/FR-4", "FR-1 FR-4"),
        (OURS, "FR-1 - 4 people use it", "FR-1"),
        (OURS, "_Requirements: FR-1, constraints[0]_", "FR-1 constraints[0]"),
        (OURS, "It runs on one host [constraints[0]].", "constraints[0]"),
        (OURS, "UTF-8, SHA-256, XFR-1 and version 1.2", ""),
        (KIRO, "  - _Requirements: 1.1, 2.2_", "1.1 2.2"),
        (KIRO, "**Validates: Requirements 1.10, 3.1**", "1.10 3.1"),
        (KIRO, "**Validates:** Requirement 1.2 and 1.3", "1.2 1.3"),
        (KIRO, "_Requirements: 1.1-1.4_", "1.1 1.2 1.3 1.4"),
        (KIRO, "_Requirements: 1.2-4_", "1.2 1.3 1.4"),
        (KIRO, "_Requirements: 1.4 - 2.1_", "1.4 1.10 2.1"),
        (KIRO, "_Requirements: 2, 3.x_", "2.1 2.2 3.1"),
        (KIRO, "_Requirements: 1.1 (sign in, sign out), 2.1_", "1.1 2.1"),
        (KIRO, "_Requirements: 1.1,\n    2.1_", "1.1 2.1"),
        (KIRO, "Hide it, per requirement 2.2.", "2.2"),
        (KIRO, "- [ ] 1.2 Upgrade to version 2.1", ""),
        (KIRO, "System requirements: 2 cores", ""),
        (["FR-1.1", "FR-1.2", "NFR-2.1"], "_Requirements: 1.2-2.1_", "FR-1.2 NFR-2.1"),
        (["FR-SC-001", "FR-001"], "Meets SC-001 and FR-001.", "FR-SC-001 FR-001"),
        (NAMES, "_Requirements: Retry and back off_", "Retry and back off"),
        (NAMES, "Rotate them (keep logs). Keep logs small.", "Keep logs"),
        ([], "FR-1. Requirements: none", ""),
    ],
)
def test_a_citation_is_understood(ids, text, cited):
    assert read(ids, text) == (cited, "", "")


@pytest.mark.parametrize(
    ("ids", "text", "expected"),
    [
        (OURS, "As FR-9 says.", ("", "FR-9", "")),
        (OURS, "FR-3 to FR-7", ("FR-3 FR-4", "FR-7", "")),
        (KIRO, "_Requirements: 1.1, 9.9_", ("1.1", "9.9", "")),
        (KIRO, "_Requirements: All requirements_", ("", "", "All requirements")),
        (KIRO, "_Requirements: 1.1, all modal-related_", ("1.1", "", "all modal-related")),
        (KIRO, "_Requirements: All except 1.2, 1.3_", ("", "", "All except 1.2, 1.3")),
        (KIRO, "_Requirements: 1.4-1.1_", ("", "", "1.4-1.1")),
        (KIRO, "Requirements: 2 GB of memory", ("", "", "2 GB of memory")),
    ],
)
def test_what_is_not_understood_is_named(ids, text, expected):
    assert read(ids, text) == expected


def test_a_span_holds_the_citation():
    text = "Send it (FR-1 to FR-2). _Requirements: NFR-1_"
    assert [text[one.start : one.end] for one in References(OURS).find(text)] == ["FR-1 to FR-2", "NFR-1"]
