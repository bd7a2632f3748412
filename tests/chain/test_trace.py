import os
import subprocess
import sys

import pytest

import specbound
from specbound.report import report_html
from tests.chain.conftest import write


def found(traced, severity="error"):
    return [(one.code, one.requirement) for one in traced.findings if one.severity == severity]


def junit(folder, *cases):
    body = "".join(f'<testcase classname="{place}" name="{name}">{inner}</testcase>' for place, name, inner in cases)
    return write(folder, {"junit.xml": f"<testsuites><testsuite>{body}</testsuite></testsuites>"}) / "junit.xml"


def test_our_folder_is_traced_by_number_and_by_id(ours):
    traced = specbound.trace(ours)
    assert [(row.id, row.design[0], row.tasks) for row in traced.requirements] == [
        ("FR-1", "Core Service", ["1"]),
        ("NFR-1", "Core Service", ["2"]),
    ]
    assert traced.passed and not traced.complete


def test_kiro_criteria_without_a_task_are_named(kiro, cli):
    done = cli("trace", kiro, "--json")
    assert done.status == 1
    assert [(one["code"], one["requirement"]) for one in done.json["findings"]] == [
        ("unread-citation", None),
        ("requirement-uncovered", "FR-1.3"),
        ("requirement-uncovered", "NFR-2.2"),
    ]
    assert done.json["requirements"][0]["design"] == ["Loans"]
    assert 'Task 3 cites "All requirements"' in cli("trace", kiro).out


def test_unknown_ids_are_errors_wherever_they_stand(ours, tmp_path):
    write(ours, {"design.md": "# D\n\nIt is so [7].", "tasks.md": "- [ ] 1. All of it (FR-1, NFR-1, FR-8)"})
    code = write(tmp_path / "code", {"test_a.py": "def test_fr_9(): ..."})
    assert found(specbound.trace(ours, code=code)) == [("unknown-citation", id_) for id_ in ("[7]", "FR-8", "FR-9")]


@pytest.mark.parametrize(
    ("file", "code", "tests"),
    [
        ("test_a.py", 'def test_a(): ...\n@pytest.mark.requirement(\n  "FR-1",\n)\ndef test_b(): ...', ["test_b"]),
        ("test_a.py", "def test_a():\n    # FR-1\n    pass\ndef test_b(): ...", ["test_a"]),
        ("test_a.py", "def test_a():\n    pass\n# FR-1\n@slow\ndef test_b(): ...", ["test_b"]),
        ("test_a.py", "def test_a():  # FR-1\n    pass\ndef test_b(): ...", ["test_a"]),
        ("test_a.py", 'class TestA:\n  """FR-1"""\n  def test_a(s): ...\ndef test_b(): ...', ["TestA::test_a"]),
        ("test_a.py", 'pytestmark = pytest.mark.requirement("FR-1")\ndef test_a(): ...', ["test_a"]),
        ("test_a.py", "def test_fr_1_3_tools(): ...\ndef test_nfr_1(): ...", ["test_fr_1_3_tools"]),
        ("test_a.py", 'def test_a():\n    assert label == "FR-1"', []),
        ("test_a.py", '# @pytest.mark.requirement("FR-1")\n# def test_a(): ...\ndef test_b(): ...', []),
        ("test_a.py", "def test_a(): ...\n# FR-1\ndef helper(): ...\ndef test_b(): ...", []),
        ("loans.py", "# FR-1\ndef test_connection(): ...", []),
        ("tests/notes.md", "<!-- FR-1 -->", []),
        ("node_modules/a.test.js", "it('FR-1', () => {})", []),
        ("a.test.ts", "describe('loans', () => {\n  it('a', f)\n  // FR-1\n  it('b', f)\n})", ["loans::b"]),
        ("a.spec.js", "test('refuses (FR-1)', () => {\n})", ["refuses (FR-1)"]),
        ("a_test.go", "func TestFR1(t *testing.T) {\n}\nfunc TestB(t *testing.T) {\n}", ["TestFR1"]),
        ("ATest.java", "class ATest {\n  /** FR-1 */\n  @Test\n  void a() {}\n  @Test void b() {}\n}", ["ATest::a"]),
        ("lib.rs", "// FR-1\nfn lend() {}\n#[test]\nfn a() {}\n// FR-1\n#[test]\nfn b() {}", ["b"]),
        ("test_a.sh", "# FR-1\nlend 4 && exit 1", [""]),
    ],
)
def test_a_test_names_its_requirement(ours, tmp_path, file, code, tests):
    row = specbound.trace(ours, code=write(tmp_path / "code", {file: code})).requirements[0]
    assert [name.partition("::")[2] for name in row.tests] == tests


def test_a_failure_is_an_error_once_its_task_is_done(ours, tmp_path):
    code = write(tmp_path / "code", {"test_a.py": "# FR-1\ndef test_a(): ...\n# NFR-1\ndef test_b(): ..."})
    runs = [("test_a", "test_a[1]", ""), ("test_a", "test_a[2]", "<failure/>"), ("test_a", "test_b", "<error/>")]
    traced = specbound.trace(ours, code=code, junit=junit(tmp_path, *runs))
    assert found(traced) == [("test-failing", "FR-1")]
    assert found(traced, "warning") == [("test-failing", "NFR-1")]
    assert traced.requirements[0].results == {"test_a.py::test_a": "failed"}


@pytest.mark.parametrize("run", [("test_other", "test_a", ""), ("test_one", "test_a", "<skipped/>")])
def test_a_namesake_or_a_skip_proves_nothing(ours, tmp_path, run):
    code = write(tmp_path / "code", {"test_one.py": "# FR-1\ndef test_a(): ..."})
    traced = specbound.trace(ours, code=code, junit=junit(tmp_path, run))
    assert found(traced) == [("requirement-untested", "FR-1")]


def test_a_runner_may_put_groups_before_the_name(ours, tmp_path):
    code = "describe('a', () => {\n  it('works', f)\n})\ndescribe('b', () => {\n  it('works', f) // FR-1\n})"
    report = junit(tmp_path, ("", "a works", "<failure/>"), ("", "b works", ""))
    traced = specbound.trace(ours, code=write(tmp_path / "code", {"x.test.js": code}), junit=report)
    assert traced.requirements[0].results == {"x.test.js::b::works": "passed"}


def test_the_marker_reaches_the_report_and_loads_nothing_of_the_package(ours, tmp_path, cli):
    test = "@pytest.mark.requirement('FR' + '-1')\ndef test_light():\n    assert 'specbound' not in sys.modules\n"
    code = write(tmp_path / "code", {"test_a.py": f"import sys, pytest\n{test}"})
    command = [sys.executable, "-m", "pytest", "-p", "pytest_specbound", "--strict-markers", "--junitxml=junit.xml"]
    subprocess.run(command, cwd=code, check=True, env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    done = cli("trace", ours, "--junit", code / "junit.xml", "--all")
    assert done.status == 0
    assert "test_light passed" in done.out


def test_the_report_page_shows_the_last_trace_as_text(ours, tmp_path, cli):
    page = report_html(specbound.Run.model_validate_json((ours / "result.json").read_bytes()))
    assert page.count('id="trace"') == 1
    write(ours, {"report.html": page})
    cli("trace", ours, "--junit", junit(tmp_path, ("", "FR-1 &lt;script&gt;", "<failure/>")))
    page = (ours / "report.html").read_text(encoding="utf-8")
    assert page.count('id="trace"') == 1
    assert "☑ 1 Limit loans" in page and "<code>FR-1 &lt;script&gt;</code> failed" in page


def test_the_code_is_never_run(ours, tmp_path):
    code = write(tmp_path / "code", {"test_a.py": f"open({str(tmp_path / 'ran')!r}, 'w')\ndef test_fr_1(): ..."})
    assert specbound.trace(ours, code=code).requirements[0].tests
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ("<testsuite><testcase", "not valid XML"),
        ("", "not valid XML"),
        ("<coverage/>", "not a JUnit report"),
        ("<testsuite/>", "holds no test"),
        ('<!DOCTYPE t [<!ENTITY a "FR-1">]><testsuite><testcase name="&a;"/></testsuite>', "never expanded"),
    ],
)
def test_a_bad_report_is_refused(ours, tmp_path, cli, report, message):
    done = cli("trace", ours, "--junit", write(tmp_path, {"junit.xml": report}) / "junit.xml")
    assert done.status == 2
    assert message in done.err


def test_a_folder_without_requirements_is_refused(ours, tmp_path, cli):
    for arguments in ([write(tmp_path / "empty", {"tasks.md": "- [ ] 1. A"})], ["absent"], [ours, "--code", "absent"]):
        done = cli("trace", *arguments)
        assert done.status == 2
        assert str(arguments[-1]) in done.err and "Unexpected" not in done.err
