import re
from concurrent.futures import ThreadPoolExecutor

import dspy
import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specbound.program.requirements.finalizer import Finalizer
from specbound.program.requirements.intake import MAX_CHARS
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Requirements, requirements_schema
from tests.requirements.support import finalize, functional, ids

TODO = "Build a todo app. The user can add a task. The user can list tasks. Startup must take under half a second."


def test_a_clear_request_is_ok_and_valid_against_the_shipped_schema():
    result = finalize(TODO)
    requirements = result.requirements

    assert (result.status, requirements.contradiction, requirements.clarifications) == ("ok", None, [])
    assert requirements.title == "Todo app requirements"
    assert (requirements.acceptance_criteria, [one.code for one in result.skipped]) == ([], ["acceptance-criteria"])
    [quality] = requirements.non_functional_requirements
    assert (quality.metric, quality.comparator, quality.target, quality.unit) == ("startup_time", "<", 500, "ms")
    assert quality.description == "Startup must take under half a second."
    jsonschema.validate(requirements.model_dump(mode="json"), requirements_schema())
    assert Finalized.model_validate_json(result.model_dump_json()) == result


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("We want a web app instead. Members can book a court. Members can cancel a booking.", "Web app for booking"),
        ("Build a ticket shop. Customers can buy and refund tickets.", "Ticket shop requirements"),
    ],
)
def test_the_title_names_the_system(text, title):
    assert finalize(text).requirements.title == title


def test_the_shipped_schema_is_the_models():
    shipped, made = requirements_schema(), Requirements.model_json_schema()
    assert (shipped["$defs"], shipped["properties"]) == (made["$defs"], made["properties"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), (" \n\ufeff", "empty"), ("a" * (MAX_CHARS + 1), "limit"), (b"x", "text"), ("a\0b", "binary")],
    ids=["empty", "blank", "too long", "bytes", "binary"],
)
def test_unreadable_text_is_refused_before_any_call(server, text, cause):
    with pytest.raises(SpecboundError, match=cause):
        finalize(text, server=server)
    assert server.requests == []


@pytest.mark.parametrize("text", ["Hi team,\n\nThanks,\nThe office", "---", "?!"])
def test_text_with_no_request_says_so_even_when_assuming(text):
    result = finalize(text, assume=True)
    assert (result.status, result.stopped_reason) == ("needs_clarification", "The text holds no request.")
    assert result.requirements.confidence == 0


def test_a_vague_quality_is_a_blocking_question_and_a_finding_with_its_span():
    text = "Customers can buy tickets.\nIt must be fast and handle lots of\nusers."
    result = finalize(text)

    assert result.status == "needs_clarification"
    assert [one.severity for one in result.requirements.clarifications] == ["blocking", "blocking"]
    assert [(text[one.start : one.end], one.line) for one in result.findings] == [("fast", 2), ("lots of\nusers", 2)]
    assert not any(one.verifiable for one in result.requirements.non_functional_requirements)


@pytest.mark.parametrize(
    "sentence",
    [
        "Search must be fast, under 200 ms.",
        "The site must feel fast. Pages load within 1 s.",
        "Customers can see a quick summary of the order.",
        "As a buyer, I want to save my card so that checkout is fast.",
        "The layout must be responsive on phones.",
        "The site should be easy to use.",
        "Customers can have many orders.",
        "The old site was slow.",
    ],
)
def test_harmless_wording_blocks_nothing(sentence):
    assert finalize(f"Customers can buy tickets. {sentence}").status in ("ok", "partially_ok")


def test_at_most_three_questions_with_the_blocking_ones_first():
    result = finalize("Customers can buy tickets. It must be intuitive, secure, fast, scalable and highly available.")
    assert [one.severity for one in result.requirements.clarifications] == ["blocking"] * 3


def test_a_minimal_request_gets_assumptions_with_reasons():
    result = finalize("Make a notes app")
    assert result.status == "partially_ok"
    assert len(result.requirements.clarifications) == 2
    assert result.requirements.assumptions
    assert all(re.search("because|reason", one) for one in result.requirements.assumptions)


def test_a_contradiction_names_both_statements_and_assume_never_passes_it():
    result = finalize("Guests can export reports. Guests must not be able to export reports.", assume=True)
    [issue] = result.requirements.contradiction.issues
    assert (result.status, issue.statements, issue.field) == ("needs_clarification", ["S1", "S2"], "FR-1 vs FR-2")


def test_priorities_come_from_labels_and_then_from_wording():
    text = (
        "- MUST: Users can pay by card\n- Users could rate a trip\n- [P3] Drivers must see tips\n"
        "- Users can share a trip (Priority: High)\n- WON'T: Ride pooling\n\n"
        "## Nice to have\n- Users can pick a theme\n"
    )
    requirements = finalize(text).requirements
    assert [(one.description, one.priority) for one in requirements.functional_requirements] == [
        ("Users can pay by card", "high"),
        ("Users could rate a trip", "low"),
        ("Drivers must see tips", "low"),
        ("Users can share a trip", "high"),
        ("Users can pick a theme", "low"),
    ]
    assert requirements.non_goals == ["Ride pooling"]


def test_what_is_not_wanted_is_a_non_goal_whatever_reason_follows():
    unwanted = "We do not want online payments: fees are paid in cash at the desk, and that works well enough."
    assert finalize(f"Members can borrow a tool. {unwanted}").requirements.non_goals == [unwanted]


def test_a_repeat_is_one_item_with_both_sources_and_a_changed_figure_is_not():
    result = finalize("Users can pin 3 notes. The users must be able to pin 3 notes. Users can pin 30 photos.")
    assert [one.statements for one in result.requirements.functional_requirements] == [["S1", "S2"], ["S3"]]


def test_the_authors_ids_are_kept_and_never_clash():
    text = "FR-1: Users can add and delete notes.\n\nUsers can print a note.\n\nFR-1: Users can tag a note."
    assert list(ids(finalize(text)).values()) == ["FR-1", "FR-2", "FR-1b"]


def test_old_items_keep_their_ids_when_the_text_is_edited():
    first = finalize(TODO)
    edited = TODO.replace("The user can add a task.", "The user can print a label.").replace("half a second", "2 s")
    second = finalize(f"The user can rename a list. {edited}", previous=first.model_dump(mode="json"))

    assert ids(second) == {
        "The user can rename a list.": "FR-4",
        "Build a todo app.": "FR-1",
        "The user can print a label.": "FR-5",
        "The user can list tasks.": "FR-3",
        "Startup must take under 2 s.": "NFR-1",
    }
    assert [one.id for one in second.statements] == ["S5", "S1", "S6", "S3", "S4"]


def test_the_request_id_follows_the_words_and_the_run_id():
    same = {finalize(text).requirements.id for text in (TODO, TODO.replace(". ", ".\r\n"))}
    assert len(same) == 1
    assert finalize(TODO, settings={"run_id": "7"}).requirements.id not in same


def test_context_is_used_and_a_typo_in_it_is_refused():
    requirements = finalize(TODO, context={"existing_systems": ["Okta"], "user_persona": "field engineer"}).requirements
    assert requirements.stakeholders[0] == "field engineer"
    assert "Okta" in requirements.assumptions[0]
    with pytest.raises(SpecboundError, match="existing_systems"):
        finalize(TODO, context={"systems": []})


@pytest.mark.parametrize(
    "sentences",
    [
        ["Kunden können Tickets kaufen und stornieren.", "Die Suche muss in 2 s antworten.", "Export als PDF."],
        ["用户可以购买门票。", "管理员可以删除评论。"],
    ],
)
def test_another_language_is_kept_whole_and_needs_a_stronger_model_before_any_call(server, sentences):
    result = finalize(" ".join(sentences), server=server, settings={"profile": "small"})
    assert sorted(ids(result)) == sorted(sentences)
    assert (result.status, server.requests, "stronger model" in result.stopped_reason) == (
        "needs_human_review",
        [],
        True,
    )
    assert {"vague-wording", "conflict-rules"} <= {one.code for one in result.skipped}


def test_an_accent_makes_no_text_foreign():
    assert finalize("Upload résumé files").status != "needs_human_review"


def test_long_text_is_chunked_and_a_conflict_across_chunks_is_found():
    middle = " ".join(f"Clerks can print form F{number} from the intake screen." for number in range(60))
    result = finalize(f"The API must be stateless. {middle} User sessions are kept in server memory.")
    meta = result.requirements.meta

    assert meta.chunk_count == len(meta.summary_fragments) > 1
    assert len(result.items) + len(result.doubted) == 62
    assert result.requirements.contradiction.issues[0].statements == ["S1", "S62"]


def test_one_program_serves_many_threads():
    program, texts = Finalizer(), [f"Clerks can print {count} labels." for count in range(2, 10)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda text: finalize(text, program=program), texts))
    assert [functional(result) for result in results] == [[text] for text in texts]


PIECES = [*"\n\n\r\f|>#-*:;,.()", " ", "  ", "- ", "1. ", "2.1 ", "FR-1: ", "MUST: ", "```", "**", "Page 1", "(must)"]
PIECES += ["Users ", "can ", "add ", "it ", "and ", "to ", "not ", "5 MB", "As a user, I want ", "If ", "用户", "be "]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join).filter(str.strip))
def test_any_text_gives_exact_spans_in_order_and_a_full_ledger(text):
    result = finalize(text)
    assert all(one.text and text[one.start : one.end] == one.text for one in result.statements)
    assert all(a.end <= b.start for a, b in zip(result.statements, result.statements[1:], strict=False))
    assert all(one.used_by for one in result.statements if one.kind != "background")
    assert (
        sum(one.text.count("add") for one in result.statements) == text.count("add") or "Page" in text or "```" in text
    )


@pytest.mark.parametrize(
    ("sentence", "target"),
    [
        ("The API must handle at least 200 requests per minute.", "throughput at least 200 per minute"),
        ("Order lookup must take under 2 seconds at p95.", "p95 latency under 2 s"),
        ("99% of searches must return within 250 ms.", "p99 latency at most 250 ms"),
        ("Availability must be at least 99.95%.", "availability at least 99.95%"),
        ("Memory use must stay below 512 MiB.", "memory under 512 MiB"),
    ],
)
def test_a_target_is_readable_and_keeps_its_percentile(sentence, target):
    assert finalize(sentence).requirements.non_functional_requirements[0].readable_target == target


@pytest.mark.parametrize(
    ("sentence", "target"),
    [
        ("Two people must never hold the same tool for the same day.", ""),
        ("2 clerks must not edit one record at the same time.", ""),
        ("Twenty visitors must never see each other's data.", ""),
        ("There shall be three levels of access.", ""),
        ("The system must cope with 900 sensors.", "capacity 900"),
        ("It handles 50 concurrent requests without a delay.", "concurrency 50"),
        ("It must serve 5 concurrent users.", "concurrency 5"),
        ("It must serve five concurrent users.", "concurrency 5"),
        ("It must support 5 terminals.", "capacity 5"),
        ("A booking must not hold more than 6 guests.", "capacity at most 6"),
    ],
)
def test_a_count_that_only_sets_the_scene_is_no_target(sentence, target):
    assert finalize(f"NFR-1: {sentence}").requirements.non_functional_requirements[0].readable_target == target


def test_a_target_in_its_own_column_takes_the_comparator_before_it():
    table = "| ID | Requirement | Target |\n|---|---|---|\n| NFR-1 | Uptime must be at least | 99.9% |"
    [quality] = finalize(table).requirements.non_functional_requirements
    assert quality.readable_target == "availability at least 99.9%"


def test_a_figure_elsewhere_settles_a_vague_word():
    assert finalize("Customers can buy tickets. The site must feel fast. Pages load within 1 s.").status == "ok"


def test_an_order_to_the_system_takes_nothing_back():
    result = finalize("Customers can place an order. Cancel that order if it is unpaid after an hour.")
    assert not any(one.withdrawn for one in result.statements)


def test_a_rule_that_is_filed_as_background_gets_a_finding():
    result = finalize(
        "Clerks can print labels.\n\n## Alternatives considered\n\nLabels must be printed by the depot.\n"
    )
    assert [one.code for one in result.findings] == ["filed-as-background"]


def test_it_is_a_plain_dspy_module_that_takes_your_own_parts():
    class Tester(dspy.Module):
        def forward(self, requirement):
            return dspy.Prediction(criterion=f"Given a list, when it is tried, then {requirement}")

    with dspy.context(lm=None):
        result = Finalizer(criteria=Tester())(text=TODO).finalized
    assert (result.status, result.requirements.meta.model) == ("ok", "none")
    assert [one.requirement for one in result.requirements.acceptance_criteria] == ["FR-1", "FR-2", "FR-3", "NFR-1"]
