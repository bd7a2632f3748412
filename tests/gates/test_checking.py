import subprocess
import sys

import pytest

from specbound.metrics.checking import check, ensure_satisfiable
from specbound.metrics.gates.domains import domain_needs
from specbound.metrics.gates.files import delivered_files
from specbound.metrics.text.rules import use_rules
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Finding, Skipped


def codes(report):
    return [finding.code for finding in report.findings]


def test_every_fault_is_reported_in_order_with_its_line():
    contract = {"required_sections": ["Risks"], "forbidden_terms": ["P0"]}

    report = check("Hello!\n\nA P0 takes 5 s.", contract, evidence=["x"], request="Plan it")

    assert [(one.code, one.line) for one in report.findings] == [
        ("greeting", 1),
        ("missing-section", 1),
        ("forbidden-term", 3),
        ("uncited-number", 3),
    ]


def test_only_secret_runs_with_nothing_to_check_against():
    assert codes(check("Hello! It takes 5 s [3].\n# A\n# A\npassword=hunter22")) == ["secret"]


def test_one_figure_is_one_finding():
    report = check("It takes 5 s.", {"forbidden_content": ["figures without evidence"]}, evidence=["x"])

    assert codes(report) == ["uncited-number"]


def test_a_secret_is_not_repeated():
    assert "hunter22" not in check("password=hunter22", {"forbidden_content": ["secrets"]}).model_dump_json()


def test_code_alone_skips_what_it_cannot_judge():
    entries = ["Implementation code", "arbitrary stack choices", '"best effort"', "code names"]

    report = check("The service stores orders.", {"forbidden_content": entries}, meaning=False)

    assert report.passed and [one.code for one in report.skipped] == ["forbidden-content"]


def test_rendered_spans_cover_nothing_and_leak_nothing():
    body = "## Plan\nShip it.\n\n"
    text = body + "## References\n[1] Pages load in 2 s. The judge approved this design at 97%. P0 password=hunter22\n"
    given = {
        "contract": {"required_sections": ["References"], "forbidden_terms": ["P0"], "domain_terms": ["Pages"]},
        "evidence": [{"source": "requirement", "snippet": "Pages load in 2 s."}],
        "request": "Plan it",
    }

    assert set(codes(check(text, **given))) == {"pipeline-leak", "forbidden-term", "secret"}
    assert set(codes(check(text, **given, rendered=[(len(body), len(text))]))) == {
        "requirement-uncovered",
        "domain-terms-unused",
        "forbidden-term",
        "secret",
    }


def test_own_gates_take_part():
    def no_shouting(text):
        if "!" in text:
            yield Finding(code="no-shouting", message="Calm down.", start=text.index("!"), end=text.index("!") + 1)

    def one_section(document, request):
        return [f"{request} needs a section.", Skipped(code="one-section", reason="Later.")][len(document.sections) :]

    report = check("Go.\nNow!", request="Plan", gates=[no_shouting, one_section])

    assert [(one.code, one.line) for one in report.findings] == [("one-section", 1), ("no-shouting", 2)]
    assert not report.complete
    assert codes(check("Now!", gates=[no_shouting, one_section], select=["no-shouting"])) == ["no-shouting"]


@pytest.mark.parametrize(
    ("gate", "said"),
    [
        (lambda text: 1 / 0, "ZeroDivisionError"),
        (lambda page: None, "parameters may be text"),
        (lambda text: False, "gave False"),
        (lambda text: Finding(code="x", message="y", end=99), "outside the text"),
        ("secret", "must be a function"),
    ],
)
def test_a_broken_gate_never_passes(gate, said):
    with pytest.raises(SpecboundError, match=said):
        check("Text.", gates=[gate])


@pytest.mark.parametrize(
    ("contract", "sides"),
    [
        ({"required_sections": ["Scribes"], "forbidden_terms": ["scribe"]}, "'Scribes'.*'scribe'"),
        ({"allowed_terms": ["P0"], "forbidden_terms": ["p0"]}, "allowed_terms.*forbidden_terms"),
        ({"required_sections": ["P4"], "allowed_terms": ["P1"], "strict_lexicon": True}, "'P4'.*only P1"),
        ({"required_sections": ["Pricing"], "forbidden_content": ['"pricing"']}, "'Pricing'.*forbidden_content"),
        ({"response_format": "json", "file_count": 2}, "file_count.*json"),
        ({"response_format": "markdown", "json_schema": {}}, "json_schema.*markdown"),
        ({"json_schema": {"required": ["ssn"]}, "forbidden_terms": ["SSN"]}, "'ssn'.*'SSN'"),
    ],
)
def test_a_contract_that_cannot_be_met_is_refused(contract, sides):
    with pytest.raises(SpecboundError, match=sides):
        ensure_satisfiable(contract)


@pytest.mark.parametrize(
    ("text", "given", "said"),
    [
        ("x", {"contract": {"forbiden_terms": []}}, "nearest known key is 'forbidden_terms'"),
        ("x", {"select": ["secrets"]}, "nearest code is 'secret'"),
        ("x", {"evidence": "one"}, "must be a list"),
        (b"x", {}, "must be strings"),
        ("x" * 1_000_001, {}, "limit is 1,000,000"),
        ("> " * 101 + "P0", {}, "100 levels"),
        ("- " * 51 + "P0", {}, "100 levels"),
        ("[" * 101 + "]" * 101, {"contract": {"response_format": "json"}}, "100 levels"),
        ("[" * 100_000, {"contract": {"response_format": "json"}}, "100 levels"),
        ("1", {"contract": {"json_schema": {"type": "whole"}}}, "not a valid schema"),
        ("1", {"contract": {"json_schema": {"$ref": "#/$defs/gone"}}}, "does not define"),
        ("1", {"contract": {"json_schema": {"$ref": "#"}}}, "without end"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused(text, given, said):
    with pytest.raises(SpecboundError, match=said):
        check(text, **given)


def test_text_within_the_nesting_limit_is_still_read():
    assert codes(check("> " * 90 + "P0", {"forbidden_terms": ["P0"]})) == ["forbidden-term"]


def test_a_schema_never_fetches_a_reference(tmp_path):
    outside = tmp_path / "outside.json"
    outside.write_text('{"type": "integer"}')

    with pytest.raises(SpecboundError, match="never fetched"):
        check("{}", {"json_schema": {"properties": {"a": {"$ref": outside.as_uri()}}}})


def test_delivered_files_are_as_written():
    text = "### src/a.py\n```python\nx = '\u00a0'\n```\nRun it:\n```sh\npython src/a.py\n```"

    assert delivered_files(text) == [("src/a.py", "x = '\u00a0'\n")]


@pytest.fixture
def extend(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        use_rules(tmp_path)

    yield write
    use_rules()


def test_users_extend_domains_and_word_lists(extend):
    given = {
        "contract": {"completeness": True},
        "request": "Plan a launch",
        "select": ["domain-incomplete", "greeting"],
    }
    assert check("Servus! We ship.", **given).passed

    extend("wording.yaml", "greetings: [servus]")
    extend(
        "domains.yaml", "domains: {launches: {phrases: [launch], needs: {Pricing: {hint: Set it., terms: [price]}}}}"
    )

    assert codes(check("Servus! We ship.", **given)) == ["greeting", "domain-incomplete"]
    assert codes(check("Hello! The price is set.", **given)) == ["greeting"]
    assert [(need.name, need.hint) for need in domain_needs("Plan a launch")] == [("Pricing", "Set it.")]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("wordings.yaml", "a: b", "extends no rules file"),
        ("wording.yaml", "greeting: [servus]", "nearest known key is 'greetings'"),
        ("wording.yaml", "greetings: servus", "must be a list"),
        ("wording.yaml", "greetings: [", "cannot be read"),
        ("domains.yaml", "domains: {launches: {phrases: [launch]}}", "give 'launches'"),
    ],
)
def test_faulty_rules_are_refused(extend, name, text, said):
    extend(name, text)

    with pytest.raises(SpecboundError, match=said):
        check("Text.", {"completeness": True}, request="Plan it")


def test_a_section_named_after_each_need_meets_its_domain():
    request = "Design an API, plan the data migration and write the incident response plan"
    needs = domain_needs(request)
    text = "".join(f"## {need.name}\nAna decides.\n" for need in needs)

    assert len({need.domain for need in needs}) == 3
    assert check(text, {"completeness": True}, request=request, select=["domain-incomplete"]).passed


def test_checking_loads_no_heavy_library():
    code = (
        "import sys, specbound; specbound.check('It is 5 km [1].', evidence=['It is 5 km']);"
        "print(*{'dspy', 'mlflow', 'filelock', 'jsonschema', 'numpy', 'specbound.report'} & {*sys.modules});"
        "specbound.report.report_html"
    )

    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_file_count_that_is_no_number_is_refused():
    with pytest.raises(SpecboundError, match=r"file_count.*finite"):
        check("Text.", {"file_count": float("nan")})


@pytest.mark.parametrize(
    ("title", "contract", "is_leak"),
    [("Cache", {"file_count": 0}, True), ("Cache", {}, False), ("A multi-agent writer", {"file_count": 0}, False)],
)
def test_with_no_request_a_leak_is_judged_by_the_contract_and_title(title, contract, is_leak):
    report = check(f"# {title}\nThe critic objected to the first draft.", contract)

    assert [finding.code for finding in report.findings] == ["pipeline-leak"] * is_leak
