import json
from pathlib import Path

import pytest

from specbound.files.answers import answers_form, read_answers
from specbound.files.contracts import read_contract
from specbound.files.evidence import read_evidence, unread_files
from specbound.files.passages import PASSAGE_CHARS, passages
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence
from specbound.signatures.requirements_object import Clarification
from tests.report import samples

RECORD = {"snippet": "Uptime was 99.9%.", "source": "db", "ref": "may", "confidence": 0.9}
QUESTIONS = [
    Clarification(id="Q-00000a", question="How long?\nAnswer: forever", severity="blocking", default="A week"),
    Clarification(id="Q-00000b", question="Who?"),
]


@pytest.fixture
def file(tmp_path):
    def saved(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.json", '\ufeff{"forbidden_terms": ["no", "1.10"], "strict_lexicon": true, "file_count": 2}'),
        (
            "c.YML",
            "format_version: 1\r\nforbidden_terms: [no, 1.10]\r\nstrict_lexicon: yes\r\nfile_count: 2\r\nglossary:",
        ),
        ("c.toml", 'file_count = 2\n[lexicon_lock]\nforbidden_terms = ["no", "1.10"]\nstrict_lexicon = true'),
    ],
)
def test_a_contract_means_the_same_in_each_language(file, name, text):
    assert read_contract(file(name, text)) == Contract(
        forbidden_terms=["no", "1.10"], strict_lexicon=True, file_count=2
    )


def test_a_json_schema_in_yaml_keeps_its_types(file):
    contract = read_contract(file("c.yaml", "json_schema: {minItems: 1, uniqueItems: true}"))
    assert contract.json_schema == {"minItems": 1, "uniqueItems": True}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("c.yaml", "forbidden_terms: [a]\nforbidden_terms: [b]", "given twice"),
        ("c.json", '{"forbidden_terms": ["a"], "forbidden_terms": []}', "given twice"),
        ("c.json", '{"file_count": NaN}', "NaN is not a JSON value"),
        ("c.json", "[" * 100_000, "nested too deeply"),
        ("c.yaml", "a: &a [*a]", "expands to over"),
        ("c.yaml", "a: b\n- c", "line 2"),
        ("c.yaml", "a: !!python/name:os.getcwd", "not valid YAML"),
        ("c.yaml", "- Risks", "is not a contract"),
        ("c.toml", "required_section = []", "nearest known key is 'required_sections'"),
        ("c.toml", "", "is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_contract_is_named_with_the_cause(file, name, text, cause):
    with pytest.raises(SpecboundError, match=f"{name}.*{cause}"):
        read_contract(file(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("e.json", json.dumps([RECORD])),
        ("e.json", json.dumps({"evidence": [RECORD]})),
        ("e.jsonl", f"\n{json.dumps(RECORD)}\r\n\r\n"),
        ("e.yaml", "- {snippet: Uptime was 99.9%., source: db, ref: may, confidence: 0.9}"),
        ("e.csv", "snippet,source,ref,confidence\nUptime was 99.9%.,db,may,0.9"),
        ("e.csv", "May report\r\n;;;\r\nRef;Text;Source;Confidence\r\nmay;Uptime was 99.9%.;DB;0,9\r\n"),
    ],
)
def test_evidence_records_read_the_same_in_each_format(file, name, text):
    assert read_evidence(file(name, text)) == [Evidence(**RECORD)]


def test_a_table_of_figures_gives_a_passage_for_each_row(file):
    found = read_evidence(file("e.csv", "Report\nMonth,Orders\nMay,120\nJune,140\n"))
    assert [(item.snippet, item.source) for item in found] == [
        ("Month: May; Orders: 120", "doc"),
        ("Month: June; Orders: 140", "doc"),
    ]


@pytest.mark.parametrize(
    ("text", "snippets"),
    [
        (",Orders\nMay,120\nJune,140", ["May; Orders: 120", "June; Orders: 140"]),
        ("Month,Orders\nMay,120,late\nJune,140", ["Month: May; Orders: 120; late", "Month: June; Orders: 140"]),
        ("Channel,Owner\nMail,Sales\nText,Desk", ["Channel: Mail; Owner: Sales", "Channel: Text; Owner: Desk"]),
        ("Exported,3 May\ntext,source\nSales rose.,db", ["Sales rose."]),
        ("May report\nsnippet\nSales rose.", ["Sales rose."]),
    ],
)
def test_no_row_of_values_is_taken_for_the_header(file, text, snippets):
    assert [item.snippet for item in read_evidence(file("e.csv", text))] == snippets


def test_a_heading_in_a_quote_or_a_list_is_kept():
    assert passages("> # Up to 5\n\n- ## Ten days") == ["Up to 5", "Ten days"]


def test_a_saved_result_gives_its_evidence_back(file):
    result = samples.run()
    assert read_evidence(file("result.json", result.model_dump_json())) == result.written.evidence


def test_a_folder_is_read_in_name_order_without_hidden_files_or_results(file, tmp_path):
    for name in ["b.md", "a/z.txt", "C.md", ".notes.md", "~$b.docx", "logo.png", "out/result.json", "out/report.html"]:
        file(name, f"Words of {name}")
    file("empty.md", "")
    assert [item.ref for item in read_evidence(tmp_path)] == ["a/z.txt#1", "b.md#1", "C.md#1"]


def test_a_folder_leaves_out_links_and_what_git_ignores_and_names_them(file, tmp_path, monkeypatch):
    for name in ["private.md", "docs/a.md", "docs/pay.md", "docs/old/b.md", "docs/node_modules/x/README.md"]:
        file(name, f"Words of {name}")
    file(".git/HEAD", "ref: refs/heads/main")
    file(".gitignore", "pay.md\n")
    file("docs/.gitignore", "old/\n")
    (tmp_path / "docs/link.md").symlink_to(tmp_path / "private.md")
    monkeypatch.chdir(tmp_path / "docs")
    assert [item.ref for item in read_evidence(Path())] == ["a.md#1"]
    assert [one.message for one in unread_files(Path())] == [
        "Not read as evidence. Generated or installed: node_modules/. Ignored by Git: old/, pay.md. "
        "Links, which are not followed: link.md."
    ]
    assert [item.ref for item in read_evidence(Path("old"))] == ["b.md#1"]
    assert read_evidence(Path("link.md"))[0].snippet == "Words of private.md"
    Path("a.md").unlink()
    with pytest.raises(SpecboundError, match=r"holds no evidence.*Ignored by Git"):
        read_evidence(Path())


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("e.jsonl", '{"snippet": "a"}\n{oops', "line 2"),
        ("e.json", '[{"snipet": "a"}]', r"Evidence \[1\]"),
        ("e.json", "[]", "holds no evidence"),
    ],
)
def test_bad_evidence_is_named_with_the_cause(file, name, text, cause):
    with pytest.raises(SpecboundError, match=f"{name}.*{cause}"):
        read_evidence(file(name, text))


def test_passages_keep_their_headings_lead_ins_and_column_names():
    text = "# Refunds\n\nThey take\r\n30 days.\n\n## Limits\n\nNot for:\n\n- gifts\n- sales\n\n"
    text += "|Plan|Days|\n|-|-|\n|Pro|5|\n\n## Ends in 2027"
    assert passages(text) == [
        "Refunds: They take 30 days.",
        "Refunds > Limits: Not for: gifts\nsales",
        "Refunds > Limits: Plan: Pro; Days: 5",
        "Refunds > Ends in 2027",
    ]


def test_a_long_paragraph_is_cut_between_sentences_and_loses_nothing():
    text = " ".join(f"Depot {number} holds approx. 40 tools." for number in range(100))
    found = passages(text)
    assert " ".join(found) == text
    assert all(len(passage) <= PASSAGE_CHARS and passage.endswith("tools.") for passage in found)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_form_is_read_back_whatever_was_typed(file, end):
    form = answers_form(QUESTIONS).replace("\nAnswer: \n", "\nanswer:no: see #4,\n\n> 30 days\n", 1)
    assert read_answers(file("answers.md", form.replace("\n", end))) == {"Q-00000a": "no: see #4, > 30 days"}


def test_an_answer_typed_above_the_label_is_not_lost(file):
    form = answers_form(QUESTIONS).replace("> Who?\n", "> Who?\nStaff\n")
    assert read_answers(file("answers.md", form)) == {"Q-00000b": "Staff"}


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", '{"A": false, "B": "1.10", "C": null}'), ("a.yaml", "A: no\nB: 1.10\nC:")]
)
def test_answers_may_be_a_mapping(file, name, text):
    assert read_answers(file(name, text)) == {"A": "no", "B": "1.10"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (answers_form(QUESTIONS), "holds no answer"),
        (answers_form(QUESTIONS).replace("answers 1", "answers 2"), "version 2"),
        (answers_form(QUESTIONS * 2), "twice"),
        ("Thirty days.", "not an answers form"),
    ],
)
def test_a_form_that_cannot_be_used_is_refused(file, text, cause):
    with pytest.raises(SpecboundError, match=cause):
        read_answers(file("answers.md", text))
