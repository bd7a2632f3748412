"""Figures, headings and citations as people write them, with no language model."""

import base64

import pytest

import specbound
from specbound.metrics.checking import check
from specbound.metrics.text.citations import cited, without_markers

FIGURES = ["uncited-number", "unsupported-number"]
LANDINGS = {
    "commas": "port,year,tonnes\nOban,2024,1240\nOban,2025,1426\nWick,2024,830\nWick,2025,747",
    "semicolons": "port;year;tonnes\r\nOban;2024;1240\r\nOban;2025;1426\r\nWick;2024;830\r\nWick;2025;747\r\n",
    "a table": "Catch:\n\n| port | year | tonnes |\n|---|---|---|\n| Oban | 2024 | 1,240 |\n| Oban | 2025 | 1,426 |\n"
    "| Wick | 2024 | 830 |\n| Wick | 2025 | 747 |",
    "json": '[{"port": "Oban", "year": 2024, "tonnes": 1240}, {"port": "Oban", "year": 2025, "tonnes": 1426},'
    ' {"port": "Wick", "year": 2024, "tonnes": 830}, {"port": "Wick", "year": 2025, "tonnes": 747}]',
    "pairs": "port=Oban year=2024 tonnes=1240\nport=Oban year=2025 tonnes=1426\nport=Wick year=2024 tonnes=830\n"
    "port=Wick year=2025 tonnes=747",
}


def errors(text, *evidence, **given):
    return [text[one.start : one.end] for one in check(text, evidence=evidence, meaning=False, **given).errors]


@pytest.mark.parametrize("shape", LANDINGS)
@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("Oban landed 1,426 tonnes [1].", []),
        ("Oban gained 186 tonnes, or 15% [1].", []),
        ("Wick fell by 10% [1].", []),
        ("The two ports landed 2,173 tonnes in 2025 [1].", []),
        ("Oban landed about 1,400 tonnes [1].", []),
        ("Wick landed 1,426 tonnes [1].", ["1,426 tonnes"]),
        ("Wick lost 186 tonnes [1].", ["186 tonnes"]),
        ("Oban landed 1,462 tonnes [1].", ["1,462 tonnes"]),
    ],
)
def test_rows_are_read_as_rows(shape, text, wrong):
    assert errors(text, LANDINGS[shape]) == wrong


@pytest.mark.parametrize("line", ["Source: [1]", "*Sources: harbour returns [1].*", "[1]"])
def test_a_line_of_sources_covers_the_table_above_it(line):
    table = "| Port | 2025 |\n|---|---|\n| Oban | 1,426 |\n| Wick | 747 |\n| Total | 2,173 |\n\n"
    assert errors(table + line, LANDINGS["commas"]) == []
    assert errors(table.replace("| 747", "| 1,240") + line, LANDINGS["commas"])[0] == "1,240"


@pytest.mark.parametrize("rows", [5, 400])
def test_a_cell_that_is_just_off_its_source_is_wrong_in_a_table_of_any_length(rows):
    source = "boat,tonnes\n" + "\n".join(f"Boat{number}x,{1000 + 37 * number}" for number in range(rows))
    table = "| Boat | Tonnes |\n|---|---|\n| Boat1x | 1,037 |\n| Boat3x | 1,112 |\n\nSource: [1]"
    assert errors(table, source) == ["1,112"]


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("That leaves £73,500 [1].", []),
        ("We have spent 71% of it [1].", []),
        ("That leaves £75,300 [1].", ["£75,300"]),
        ("Objections close on 20 May, 28 days after the notice [1].", []),
        ("Objections close on 27 May, 28 days after the notice [1].", ["27 May"]),
    ],
)
def test_a_figure_or_date_that_follows_is_accepted(text, wrong):
    source = (
        "The budget is £250,000, of which £176,500 is spent. Notice went out on 22 April 2026, with 28 days to act."
    )
    assert errors(text, source) == wrong


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("A pool of 12 connections and a timeout of 250 ms keep a search under 2 s [1].", []),
        ("The worker retries 5 times. A search takes under 2 s [1].", []),
        ("The index keeps a search under 8 s [1].", ["8 s"]),
    ],
)
def test_a_designer_chooses_figures_within_the_stated_limits(text, wrong):
    required = {"source": "requirement", "snippet": "A search must take under 2 s."}
    assert errors(text, required) == wrong


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("## Summary: on track\n", []),
        ("## Summary — week 12\nThe quay is done.", []),
        ("**Summary:** on track", []),
        ("**Status**: green\n**Summary**: on track\n**Next:** dredge", []),
        ("- **Summary.** It is on track.", []),
        ("**Summary:** TBD\n**Next:** dredge", ["empty-section"]),
        ("## Summary: TBD\n", ["empty-section"]),
        ("**Summary** judgments are rare.", ["missing-section"]),
        ("```\n**Summary:** on track\n```", ["missing-section"]),
    ],
)
def test_a_title_may_share_its_line_with_its_text(text, codes):
    assert [one.code for one in check(text, {"required_sections": ["Summary"]}).errors] == codes


@pytest.mark.parametrize(
    ("allowed", "text", "wrong"),
    [
        (["P1", "P2", "P3"], "A SEV2 or a Sev-1 pages.", ["SEV2", "Sev-1"]),
        (["P1", "P2", "P3"], "Priority 1 (P1) pages, with logs in S3 by Q4.", []),
        (["SEV1", "SEV2"], "Severity 2 waits, and a P1 does not.", ["P1"]),
        (["P1", "SEV1"], "A P1 is a SEV1.", []),
    ],
)
def test_a_strict_lock_refuses_another_scale(allowed, text, wrong):
    assert errors(text, contract={"allowed_terms": allowed, "strict_lexicon": True}) == wrong


def test_there_is_one_reading_of_a_citation():
    text = "It is so [1-3], as shown【4】 and 【5†source】 [7, 9]. See `rows[6]` and items[8]."
    assert cited(text) == {1, 2, 3, 4, 5, 7, 9}
    assert without_markers(text) == "It is so, as shown and. See `rows[6]` and items[8]."


def test_a_number_in_brackets_is_a_year_unless_there_is_that_much_evidence():
    text = "The quay is 91 m long [1950]."
    assert errors(text, *["Another matter."] * 1949, "The quay is 91 m long.") == []
    assert errors(text, "The quay is 91 m long.") == ["91 m"]


@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_an_embedded_image_is_not_text(encode):
    image = encode(bytes(range(256)) * 4500).decode().strip()
    text = f"The quay is new.\n\n![plan](data:image/png;base64,{image})\n\nThe Scribe signs."
    assert errors(text, contract={"forbidden_terms": ["Scribe", "AAEC"]}) == ["Scribe"]


def test_a_merge_marker_is_refused_by_its_line_unless_it_is_shown_as_code():
    conflict = "<<<<<<< HEAD\nIt takes 2 s.\n=======\nIt takes 3 s.\n>>>>>>> theirs\n"
    assert specbound.check(f"Git shows this:\n\n```\n{conflict}```\n").passed
    with pytest.raises(specbound.SpecboundError, match="line 3 is a merge marker"):
        specbound.check(f"# Design\n\n{conflict}")


def test_a_figure_may_leave_out_its_unit_or_have_a_word_before_it():
    source = "We landed 1,240 tonnes of herring and 830 tonnes of cod. The season lasts 10 days."
    assert errors("Herring and cod came to 2,070 [1]. The season has 10 full days [1].", source) == []


def test_an_id_that_the_brief_has_is_known_and_one_that_it_lacks_need_not_be_cited(tmp_path):
    brief = (
        "We moor 300 boats a year.\n\n- R-1 Owners can book a berth.\n- R-2 Sign-in must use the existing Okta login.\n"
    )
    (path := tmp_path / "brief.md").write_text(brief)
    design = "A form books a berth (R-1). Owners sign in through Okta (R-2)."
    assert specbound.check(design, against=path).errors == []
    assert [one.requirement for one in specbound.check(f"{design} See R-9.", against=path).errors] == ["R-9"]


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("They hold 1,440,000 + 1,430,000 = 2.9 million books [1].", []),
        ("They hold 1,440,000 + 1,430,000 = 2.8 million books [1].", ["2.8 million books"]),
        ("They hold 1,440,000 + 1,430,000 = 2,900,000 books [1].", ["2,900,000 books"]),
        ("The gap is 1,430,000 − 1,440,000 = 10,000 books [1].", ["10,000 books"]),
        ("A visit takes 2 hours + 30 minutes = 150 minutes [1].", []),
        ("A visit takes 2 hours + 30 minutes = 32 minutes [1].", ["32 minutes"]),
    ],
)
def test_the_result_of_a_sum_is_rounded_as_it_is_shown(text, wrong):
    source = "One store has 1,440,000 books and the other 1,430,000. Fetching takes 2 hours, and packing 30 minutes."
    assert errors(text, source) == wrong


@pytest.mark.parametrize("days", ["from 8 to 21 May", "on 10 and 11 February", "on 3-5 June"])
def test_the_first_of_two_days_is_no_figure(days):
    assert errors(f"The lock was shut {days}.", "The lock is old.") == []


def test_a_quarter_names_its_row():
    source = "quarter,tonnes\n2025-Q2,1240\n2025-Q3,1426"
    assert errors("In 2025-Q3 we landed 1,426 tonnes [1].", source) == []
    assert errors("In 2025-Q3 we landed 1,240 tonnes [1].", source) == ["1,240 tonnes"]


@pytest.mark.parametrize("text", ["A loaf earns 75 cents [1].", "At 75c a loaf, 130 loaves earn $97.50 [1]."])
def test_small_change_is_no_error(text):
    assert errors(text, "We sold 130 loaves on Monday. In all, 2,600 loaves earned $1,950.") == []


def test_a_total_of_figures_that_code_could_not_derive_is_no_error():
    table = "| Line | Working | Cost |\n|---|---|---|\n| Power | 185 kWh at 32c | $59.20 |\n"
    table += "| Meter | 31 days at 55c | $17.05 |\n| Bill | | TOTAL |\n\nSource: [1]"
    source = "We used 185 kWh in 31 days. Power is 32c a kWh, and the meter 55c a day."
    assert errors(table.replace("TOTAL", "$76.25"), source) == []
    assert errors(table.replace("TOTAL", "$79.25"), source) == ["$79.25"]


def test_a_wrong_cell_is_found_at_the_end_of_a_long_table():
    tonnes = {f"Boat{number}x": 1000 + 37 * number for number in range(300)}
    source = "boat,tonnes\n" + "".join(f"{boat},{landed}\n" for boat, landed in tonnes.items())
    rows = "".join(f"| {boat} | {landed} |\n" for boat, landed in (tonnes | {"Boat290x": 11731}).items())
    assert errors(f"| Boat | Tonnes |\n|---|---|\n{rows}\nSource: [1]", source) == ["11731"]
