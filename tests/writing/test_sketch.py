"""What code makes of a small model's sketch. The model is scripted."""

import pytest

import specbound
from specbound.api.spec_folder import SpecFolder
from tests.living.conftest import REQUEST
from tests.plausible import plausible, sections

SMALL = {"profile": "small"}
SKETCH = {
    "components": """- **Bookings**: makes and cancels appointments [FR-1, FR-2, FR-3, FR-9].
- **Reminders**: sends each reminder through Twilio (FR-2).
- **Payments**: takes deposits.""",
    "data": "- **Appointment**: patient, Outlook link, time [FR-4].\n- **Reminder**: the SMS that was sent.",
    "main_flow": "1. A patient calls `POST /book`.\n2. Bookings waits 15 minutes.\n3. A doctor books patients online.",
    "decisions_to_make": "- Use a queue.\n- What if two patients want one appointment?",
}
COMPONENTS = """## Components

- **Bookings**: makes and cancels appointments.
  - Patients can book an appointment online [FR-1].
  - Patients can cancel an appointment up to 24 hours before it starts [FR-2].
  - Receptionists can export the daily list [FR-4].
- **Reminders**
  - The system sends a reminder by SMS [FR-3].
- **The whole system**
  - All data must stay in the EU [CON-1].
"""


@pytest.fixture(autouse=True)
def _sketching(server):
    def answer(seen):
        return {"sections": sections(seen, **SKETCH)} if "sections" in seen.fields else plausible(seen)

    server.answer = answer


def test_each_requirement_stands_under_one_part_and_what_is_made_up_is_dropped(server):
    written = specbound.run(
        specbound.finalize(REQUEST + "- All data must stay in the EU.\n", model="none"), settings=SMALL, **server.model
    ).written
    assert COMPONENTS in written.document and len(server.requests) == 1
    assert "- **Appointment**: patient, time.\n" in written.document
    assert "## Main Flow\n\n1. Patients can book an appointment online.\n\n" in written.document
    assert "## Decisions to Make\n\n- What if" in written.document


def test_a_sketch_is_updated_with_no_call_of_the_writer(server, tmp_path):
    with SpecFolder(tmp_path) as folder:
        folder.save(folder.files_of(specbound.run(REQUEST, settings=SMALL, **server.model), None))
    before = (tmp_path / "design.md").read_text(encoding="utf-8")
    server.requests.clear()
    request = REQUEST.replace("24", "48").replace(
        "The system sends a reminder by SMS", "Patients can move an appointment"
    )
    assert specbound.update(tmp_path, request, settings=SMALL, **server.model).applied
    after = (tmp_path / "design.md").read_text(encoding="utf-8")
    assert "48 hours before it starts [FR-2].\n" in after and "  - Patients can move an appointment [FR-" in after
    assert ("SMS" in after, "Reminders" in after) == (False, False)
    assert before[before.index("## Main Flow") :] == after[after.index("## Main Flow") :]
    assert not any({"sections", "edits"} & {*seen.fields} for seen in server.requests)
