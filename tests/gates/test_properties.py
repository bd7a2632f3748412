"""What a reader cannot see changes no verdict, and every span slices the words that it names."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specbound.metrics.checking import check
from specbound.metrics.text.document import Document
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from tests.gates.tables import CASES

MARKDOWN = [case for case in CASES if case.code != "invalid-json" and not case.text.startswith("{")]
PLAIN_LINES = [case for case in MARKDOWN if re.fullmatch(r"[A-Z][\w ,.;:%$'\[\]/-]+", case.text)]
EVERYTHING = {
    "contract": {
        "required_sections": ["Risks"],
        "forbidden_terms": ["P0"],
        "allowed_terms": ["P1", "P2"],
        "strict_lexicon": True,
        "forbidden_content": ["implementation code", "estimated values", "future predictions", "best effort"],
        "non_goals": ["Online payment"],
        "locked_decisions": ["Uploads are at most 10 MB", "Use PostgreSQL", "Only roles: IC"],
        "file_count": 1,
        "response_format": "hybrid",
        "completeness": True,
    },
    "evidence": [{"source": "requirement", "snippet": "Timeout is 30 s."}],
    "request": "Write an incident response plan",
}
PIECES = [
    *'\n \t*_`[]()<>|#-\\&!.,:$%~\r\0\u200b\u00a0é这"',
    *("\n\n", "\r\n", "**", "```", "```json\n", "\n|-|-|\n", "\n- ", "\n> ", "\n1. ", "\n---\n", "<!--", "-->", "<h2>"),
    *("&amp;", "&#8203;", "](", "![", "[1]", "[9]", " P0 ", " P4 ", "Risks", "30", " s", "1,5", " MB", "½", "one "),
    *("Uploads ", "online payment", "not ", "MySQL", "password=", "hunter22", "Proposed", "a.py", "Hello", "e\u0301"),
]
ANY_TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def rewrap(text, dice):
    return re.sub(r" (?=[A-Za-z\[]|\d+ )", lambda _: dice.choice(" \n"), text)


def emphasise(text, dice):
    def marked(word):
        mark = dice.choice(["", "", "*", "**", "_"])
        return mark + word[0] + mark

    return re.sub(r"(?<![^ ])[A-Za-z\d]+(?= |\.$)", marked, text)


def hide_characters(text, dice):
    return re.sub(r"(?<=\w)(?=\w)", lambda _: dice.choice(["", "", "", "\u200b", "\u00ad"]), text)


def use_entities(text, dice):
    return re.sub(r"[a-z ](?!$)", lambda sign: dice.choice([sign[0]] * 4 + [f"&#{ord(sign[0])};"]), text)


def seen(case, text):
    """The findings, each with the words of its span as a reader sees them."""
    findings = check(text, select=[case.code], **case.given).findings
    return [(one.message, re.sub(r"[\W_]", "", Document(text[one.start : one.end]).plain)) for one in findings]


@pytest.mark.parametrize("change", [rewrap, emphasise, hide_characters, use_entities])
def test_markup_changes_no_finding(change):
    dice = random.Random(7)
    for case in PLAIN_LINES:
        changed = change(case.text, dice)
        assert seen(case, changed) == seen(case, case.text), changed


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_change_no_finding_or_line(line_end):
    for case in (case for case in MARKDOWN if "\n" in case.text):
        texts = case.text, case.text.replace("\n", line_end)
        reports = [check(text, select=[case.code], **case.given) for text in texts]
        before, after = (
            [(one.message, one.line, text[one.start : one.end].split()) for one in report.findings]
            for text, report in zip(texts, reports, strict=True)
        )
        assert before == after, case.text


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(ANY_TEXT)
def test_any_text_gives_spans_that_slice_it(text):
    for finding in check(text, **EVERYTHING).findings:
        assert 0 <= finding.start <= finding.end <= len(text)
        assert finding.line == len(re.findall(r"\r\n?|\n", text[: finding.start])) + 1
        if finding.code == "forbidden-term":
            assert text[finding.start] + text[finding.end - 1] in ("P0", "Ps")


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(ANY_TEXT)
def test_sentences_lose_nothing_and_figures_slice_the_text(text):
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(text.split())
    for figure in read_quantities(text):
        assert text[figure.start : figure.end] == figure.text == figure.quantity.text
