import subprocess
import sys
from pathlib import Path

import pytest

from specbound import api
from specbound.signatures.requirements_object import requirements_schema

CONTRACT = ("--contract", "contract.yaml")
BAD = "# Plan\r\n\r\n## Risks\r\n\r\n数据 A P0 pages us.\r\n"


@pytest.fixture(autouse=True)
def documents(cli):
    Path("contract.yaml").write_text("required_sections: [Risks]\nforbidden_terms: [P0]\n")
    Path("good.md").write_text("# Plan\n\n## Risks\n\nThe index can go stale.\n")
    Path("bad.md").write_bytes(BAD.encode())


def test_a_finding_has_its_place_excerpt_and_hint(cli):
    done = cli("check", "good.md", "bad.md", *CONTRACT)
    heading, excerpt, carets, hint, _, total = done.out.splitlines()
    assert done.status == 1
    assert heading.startswith("bad.md:5:6 forbidden-term ")
    assert (excerpt, carets) == ("  5 | 数据 A P0 pages us.", "    |        ^^")
    assert hint.startswith("  hint: ")
    assert total == "FAIL 1 error, 0 warnings in 2 files; not reviewed"


def test_a_clean_document_passes(cli):
    done = cli("check", "good.md", *CONTRACT)
    assert (done.status, done.out) == (0, "PASS 0 errors, 0 warnings in 1 file; not reviewed\n")


@pytest.mark.parametrize("name", [(), ("-",)])
def test_json_from_standard_input_is_the_library_report(cli, name):
    done = cli("check", *name, *CONTRACT, "--json", stdin=BAD)
    assert done.json == api.check(BAD, Path("contract.yaml")).model_dump(mode="json")


def test_an_unreadable_file_is_exit_2_and_the_rest_are_still_checked(cli):
    done = cli("check", "none.md", "bad.md", "good.md", *CONTRACT, "--json")
    assert (done.status, done.err) == (2, "specbound: none.md does not exist. Check the path.\n")
    assert {name: report["passed"] for name, report in done.json.items()} == {"bad.md": False, "good.md": True}
    assert "PASS" not in cli("check", "none.md", "good.md", *CONTRACT).out


def test_evidence_and_select(cli):
    Path("facts.csv").write_text("snippet\nRefunds take 30 days.\n")
    text = "Refunds take 14 days [1]. It is a P0."
    done = cli(
        "check", *CONTRACT, "--evidence", "facts.csv", "--select", "unsupported-number, greeting", "--json", stdin=text
    )
    assert [finding["code"] for finding in done.json["findings"]] == ["unsupported-number"]


def test_github_annotations_escape_their_fields(cli):
    Path("bad.md").rename("a,b%.md")
    line = cli("check", "a,b%.md", *CONTRACT, "--github").out.splitlines()[0]
    assert line.startswith("::error file=a%2Cb%25.md,line=5,endLine=5,col=6,endColumn=7,title=forbidden-term::")


def test_a_gate_of_your_own_takes_part(cli):
    Path("mine.py").write_text("def no_index(text):\n    return '[red]No index.[/red]' if 'index' in text else None\n")
    done = cli("check", "good.md", "--gate", "mine.py:no_index")
    assert done.status == 1
    assert done.out.startswith("good.md:1:1 no-index [red]No index.[/red]\n")


def test_control_characters_stay_text_and_a_secret_is_not_echoed(cli):
    key = "sk-" + "a1B2c3D4" * 5
    done = cli("check", *CONTRACT, stdin=f"## Risks\n\n\x1b[2J[bold]P0 key {key}\n")
    assert "\\x1b[2J[bold]P0" in done.out
    assert " secret " in done.out
    assert "\x1b" not in done.out
    assert "a1B2c3D4" not in done.out


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check"], "Standard input is empty"),
        (["check", "good.md", "--select", "greting"], "'greeting'"),
        (["check", "good.md", "--contract", "good.md"], "is not a contract"),
        (["check", "good.md", "--gate", "none.py:f"], "cannot be loaded"),
        (["check", "good.md", "--gate", "mine"], "names no function"),
        (["check", "--contarct", "x"], "--contract"),
        (["run"], "See 'specbound run --help'"),
        (["chek"], "check"),
    ],
)
def test_exit_2_is_one_line(cli, args, cause):
    done = cli(*args)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


@pytest.mark.parametrize(
    ("error", "status", "words"), [(KeyboardInterrupt, 130, "Interrupted"), (KeyError, 2, "KeyError")]
)
def test_an_interrupt_or_a_crash_is_one_line_too(cli, monkeypatch, error, status, words):
    def broken(*args, **kwargs):
        raise error

    monkeypatch.setattr("specbound.api.check", broken)
    done = cli("check", "good.md")
    assert (done.status, done.err.count("\n")) == (status, 1)
    assert words in done.err


def test_check_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "specbound", "check", "bad.md", *CONTRACT]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 1
    assert "markdown_it" in loaded
    assert not loaded & {"dspy", "mlflow", "numpy", "openai", "jinja2"}


def test_schema_prints_the_shipped_schema_or_another_record(cli):
    assert cli("schema").json == requirements_schema()
    assert "forbidden_terms" in cli("schema", "contract").json["properties"]


@pytest.mark.parametrize("command", ["run", "finalize", "write", "check", "schema"])
def test_each_command_has_help(cli, command):
    done = cli(command, "--help")
    assert done.status == 0
    assert f"specbound {command}" in done.out
