import pint
import pytest

from specbound.metrics.text.document import Document
from specbound.metrics.text.quantities import counting, read_quantities, supports
from specbound.metrics.text.rules import rules
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.snippets import with_title_unit
from specbound.metrics.text.units import unit_named
from specbound.metrics.text.words import content_stems, find_term, is_negated

DAY = 86_400_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Startup must take under half a second.", [(500, "ms", "<")]),
        ("Pages load within 1.5 s for at least 2,000 concurrent users.", [(1500, "ms", "<="), (2000, "count", ">=")]),
        ("Responses must not exceed 200ms at p95.", [(200, "ms", "<=")]),
        ("Availability must be at least 99.95%.", [(99.95, "percent", ">=")]),
        ("Handle no fewer than 6k requests per minute.", [(100, "per_second", ">=")]),
        ("Attachments can be up to 25 MB.", [(25e6, "bytes", "<=")]),
        ("Memory use stays below 512 MiB.", [(536870912, "bytes", "<")]),
        ("Restore service in no more than two hours.", [(7200000, "ms", "<=")]),
        ("Search must answer within 1,5 seconds.", [(1500, "ms", "<=")]),
        ("It runs on Postgres 14 and Python 3.11, and must meet ISO 27001.", []),
        ("It must answer in less\n  than 300\nms.", [(300, "ms", "<")]),
        ("No page may take longer than 2 s.", [(2000, "ms", "<=")]),
        ("Uptime must never drop below 99%.", [(99, "percent", ">=")]),
        ("Users who have not come for more than 30 days are removed.", [(30 * DAY, "ms", ">")]),
        ("The maximum upload size is 5 MB.", [(5e6, "bytes", "<=")]),
        ("Keep logs for a minimum of two weeks.", [(14 * DAY, "ms", ">=")]),
        ("It answers in 2 s or less, for 500+ users.", [(2000, "ms", "<="), (500, "count", ">=")]),
        ("Latency <= 50 ms and uptime ≥ 99.9 %", [(50, "ms", "<="), (99.9, "percent", ">=")]),
        ("Latency <50ms", [(50, "ms", "<")]),
        ("It takes between 2 and 5 minutes.", [(120000, "ms", ">="), (300000, "ms", "<=")]),
        ("It serves 5-10k users.", [(5000, "count", ">="), (10000, "count", "<=")]),
        ("It grew from 5 to 9 GB.", [(5e9, "bytes", "="), (9e9, "bytes", "=")]),
        ("It costs at most $1,200 a month, or €1.234,50.", [(1200, "USD", "<="), (1234.5, "EUR", "=")]),
        ("The budget is £2m.", [(2e6, "GBP", "=")]),
        ("It takes 1 hour 30 minutes, or an hour and a half.", [(5400000, "ms", "=")]),
        ("It takes one and a half hours.", [(5400000, "ms", "=")]),
        ("Answer within an hour.", [(3600000, "ms", "<=")]),
        ("Answer within a quarter of a second.", [(250, "ms", "<=")]),
        ("It holds two hundred and fifty thousand rows.", [(250000, "count", "=")]),
        ("It holds 1.2 million rows and 10 000 users.", [(1.2e6, "count", "="), (10000, "count", "=")]),
        ("It takes three quarters of a second, 99% or better.", [(750, "ms", "="), (99, "percent", ">=")]),
        ("Keep invoices for seven years.", [(7, "year", "=")]),
        ("Sustain 50 req/s and 3,600 orders an hour.", [(50, "per_second", "="), (1, "per_second", "=")]),
        ("Allow 120 calls per user per minute.", [(2, "per_second", "=")]),
        ("Copy at 10 MB/s over 100 Mbps.", [(1e7, "bytes_per_second", "="), (12.5e6, "bytes_per_second", ">")]),
        ("Lock after 5 failed attempts.", [(5, "count", "=")]),
        ("Passwords have at least twelve characters.", [(12, "count", ">=")]),
        ("It works at -20 °C and weighs under 2 kg.", [(-20, "degree_Celsius", "="), (2, "kilogram", "<")]),
        ("It opens on 12 March 2026 at 9:30, 24/7, on Android 12 or later.", []),
        ("A second user is one of them.", []),
        ("No two walkers share a slot.", []),
        ("The casino two drivers use is shut.", [(2, "count", "=")]),
    ],
)
def test_quantities(text, expected):
    found = [figure.quantity for figure in read_quantities(text)]

    assert [(one.value, one.unit, one.comparator) for one in found] == expected


@pytest.mark.parametrize(
    ("source", "claim", "expected"),
    [("2 s", "2000 ms", True), ("2 s", "2 ms", False), ("1 GB", "1 GiB", False), ("5 users", "5 s", False)],
)
def test_supports(source, claim, expected):
    assert supports(read_quantities(source)[0], read_quantities(claim)[0]) is expected


def test_unit_sizes_agree_with_pint():
    registry = pint.UnitRegistry()
    for kind in ("duration", "size", "frequency", "length", "mass", "volume", "power", "speed", "bandwidth"):
        units = rules("units")["kinds"][kind]
        base = next(iter(units)).replace("_per_", "/")
        for name, (size, *_) in units.items():
            assert registry.Quantity(1, name.replace("_per_", "/")).to(base).magnitude == pytest.approx(float(size))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Search by ingredient, e.g. leeks.", "Ask Dr. Lee."],
        ["It takes 1.5 s.", "It runs v2.4.1 on example.com."],
        ["It takes 500 ms.", "it then stops"],
        ["It wraps\nover a line.", "Is it done?", "Yes!"],
        ["Timeout is 30 s. [1]", "Retries are 3. [2]"],
        ['He said "stop."', "It stopped."],
        ["Use apples, pears, etc. in the mix.", "Sell in the U.S. only."],
        ["1. Build it."],
        ["你好。", "再见！"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)

    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_words():
    assert content_stems("The orders were stored and sent.") == content_stems("Send an order, store it")
    assert find_term("Page the Incident\n  Liaisons.", "incident liaison") == [(9, 28)]
    assert all(map(is_negated, ["No database", "It can’t export", "Runs without a login"]))
    assert not any(map(is_negated, ["No more than 5 s", "Not only fast", "It must not\nexceed 5 MB", "A notable note"]))


def test_sections_nest_and_slice_the_text():
    text = "Intro\r\n# Plan\r\nA.\r\n## 1. *Risks*\r\nB.\r\n\r\n**Disk**\r\n\r\nC.\r\n## Steps\r\nD."

    sections = Document(text).sections

    assert [(one.title, one.level) for one in sections] == [("Plan", 1), ("1. Risks", 2), ("Disk", 7), ("Steps", 2)]
    assert text[sections[1].start : sections[1].end] == "## 1. *Risks*\r\nB.\r\n\r\n**Disk**\r\n\r\nC.\r\n"
    assert text[sections[3].body_start : sections[3].end] == "D."
    assert [one.parent for one in sections] == [None, sections[0], sections[1], sections[0]]


def test_a_title_with_several_units_is_read_in_its_own_order():
    """The order of a set differs between processes, and so would the findings and the reviewer's prompt."""
    readings = with_title_unit(counting(5), "size (kb) (mb) (gb) (tb) (ms) (km)")

    assert [one.unit for one in readings] == [unit_named(name) for name in ("kb", "mb", "gb", "tb", "ms", "km")]
