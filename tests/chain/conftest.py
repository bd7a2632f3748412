import shutil
from pathlib import Path

import pytest

from specbound import Run
from tests.cli.conftest import cli  # noqa: F401

RELEASED = Path(__file__).parents[1] / "stored" / "v1" / "run.json"
KIRO = {
    "requirements.md": """# Requirements Document

## Introduction

A library lends tools to its members.

## Requirements

### Requirement 1: Loans

**User Story:** As a member, I want to borrow tools, so that I need not buy them.

#### Acceptance Criteria

1. WHEN a member scans a tool, THE Library SHALL record a loan with its due date
2. IF a member already holds 3 tools, THEN THE Library SHALL refuse another loan
3. THE Library SHALL send an SMS reminder 24 hours before a loan is due

### Requirement 2: Catalogue

**User Story:** As a member, I want to find tools, so that I know what is in.

#### Acceptance Criteria

1. WHEN a member searches the catalogue, THE Library SHALL answer within 800 ms
2. THE Library SHALL accept photos of at most 5 MB
""",
    "design.md": """# Design

## Loans

Scanning a tool inserts a loan row with its due date. The service refuses a loan to a member who holds 3 tools.

**Validates: Requirements 1.1, 1.2**

## Reminders

An hourly job sends the SMS reminder 24 hours before a loan is due.

## Catalogue

A full-text index answers a catalogue search within 800 ms. The upload form accepts photos of at most 5 MB.
""",
    "tasks.md": """# Implementation Plan: Library

- [x] 1. Loans
  - [x] 1.1 Record and refuse loans
    - _Requirements: 1.1-1.2_
- [ ] 2. Index the catalogue
  - _Requirements: 2.1_
- [ ] 3. Test it all
  - _Requirements: All requirements_
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def kiro(tmp_path):
    return write(tmp_path / ".kiro/specs/library", KIRO)


@pytest.fixture
def ours(tmp_path):
    """A folder of the first release, with FR-1 as [1] and NFR-1 as [2], and a task for each."""
    tasks = "- [x] 1. Limit loans [1]\n- [ ] 2. Index tools\n  - Depends on: 1\n  - _Requirements: NFR-1_\n"
    design = Run.model_validate_json(RELEASED.read_bytes()).written.document
    folder = write(tmp_path / "out", {"design.md": design, "tasks.md": tasks})
    shutil.copy(RELEASED, folder / "result.json")
    return folder
