"""`trace` passes only what passed. The reports have the shapes that each runner writes."""

import pytest

import specbound
from specbound.files.source_tests import read_tests
from specbound.metrics.text.references import References
from tests.chain.conftest import write

SPEC = "# Feature Specification: Kiln\n\n## Requirements *(mandatory)*\n\n### Functional Requirements\n\n"
NEEDS = "- **FR-001**: Potters MUST be able to book a shelf.\n- **FR-002**: Staff MUST be able to log a firing.\n"
TASKS = "- [x] T001 Book shelves (FR-001)\n- [x] T002 Log firings (FR-002)\n"
BOOKS = '<testcase name="FR-001 books"/>'
UNTESTED, FAILING = [("requirement-untested", "FR-002")], [("test-failing", "FR-002")]


@pytest.fixture
def errors(tmp_path):
    def trace(report=None, code=None, tasks=TASKS, needs=NEEDS):
        spec = write(tmp_path / "003-kiln", {"spec.md": SPEC + needs, "tasks.md": tasks})
        junit = report and write(tmp_path, {"junit.xml": report}) / "junit.xml"
        traced = specbound.trace(spec, junit=junit, code=code and write(tmp_path / "tests", code))
        return [(one.code, one.requirement) for one in traced.errors]

    return trace


def suite(cases, attributes='name="all"'):
    return f"<testsuites><testsuite {attributes}>{BOOKS}{cases}</testsuite></testsuites>"


def jest(cases, count):
    body = "".join(f'<testcase classname="{n}" name="{n}" time="{time}">{inner}</testcase>' for n, time, inner in cases)
    return f'<testsuites name="jest tests"><testsuite name="kiln" tests="{count}">{body}</testsuite></testsuites>'


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('status="run" result="completed"', []),
        ('status="notrun" result="suppressed"', UNTESTED),
        ('status="run" result="skipped"', UNTESTED),
        ('status="disabled"', UNTESTED),
        ('status="fail"', FAILING),
    ],
)
def test_a_status_counts(errors, attributes, expected):
    assert errors(suite(f'<testcase name="FR_002_Logs" {attributes}/>')) == expected


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.test.js", "it.todo('FR-002 logs');"),
        ("a.test.js", "it('FR-002 logs');"),
        ("a.test.js", "test('FR-002 logs', { todo: true }, () => {});"),
        ("a.test.js", "xit('FR-002 logs', () => {});"),
        ("a.test.js", "describe.skip('firings', () => {\n  it('FR-002 logs', () => {});\n});"),
        ("test_a.py", "@pytest.mark.skip(reason='later')\ndef test_fr_002(): ..."),
        ("test_a.py", "@pytest.mark.xfail\ndef test_fr_002(): ..."),
        ("test_a.py", "@pytest.mark.xfail(reason='later')\ndef test_fr_002(): ..."),
        ("test_a.py", "@unittest.expectedFailure\ndef test_fr_002(): ..."),
        ("ATest.java", "class ATest {\n  @Disabled\n  @Test\n  void fr002Logs() {}\n}"),
        ("a_test.cc", "TEST(Kiln, DISABLED_FR_002) {}"),
    ],
)
def test_a_test_that_is_switched_off_tests_nothing(errors, file, code):
    others = "it('FR-001 has no .skip or todo: true', () => {});"
    assert errors(code={file: code, "b.test.js": others}) == UNTESTED


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("utf-8-sig", "\r"), ("cp1251", "\n")])
def test_tests_are_found_however_their_file_was_saved(tmp_path, encoding, end):
    code = f"def test_fr_001(): ...  # печь{end}def test_fr_002(): ...{end}"
    (tmp_path / "test_a.py").write_bytes(code.encode(encoding))
    assert [test.names[-1] for test in read_tests(tmp_path)] == ["test_fr_001", "test_fr_002"]


def test_a_conditional_skip_and_the_test_after_a_skipped_one_count(errors):
    code = (
        "@pytest.mark.skip\ndef test_a(): ...\ndef test_fr_001(): ...\n@pytest.mark.skipif(a)\ndef test_fr_002(): ..."
    )
    assert errors(code={"test_a.py": code}) == []


@pytest.mark.parametrize("code", [None, {"a.test.js": "it('FR-001 books', f);\nit.todo('FR-002 logs');"}])
def test_jests_todo_is_no_pass(errors, code):
    cases = [("FR-001 books", 0.002, ""), ("FR-002 logs", 0, "")]
    assert errors(jest(cases, count=1), code) == UNTESTED
    assert errors(jest(cases, count=2)) == []


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("test.each([[1, f(2)], [3, 4]])('fires %i at %d'", "kiln fires {} at 900"),
        ("it.each`\n    cone\n    ${6}\n  `('fires cone $cone'", "kiln fires cone {}"),
        ("it.each(CONES)(\n    '%s'", "kiln {}"),
        ("it(`fires ${cone}`", "kiln fires {}"),
        ("it('fires ' + cone", "kiln fires {}"),
    ],
)
@pytest.mark.parametrize(("fault", "expected"), [("<failure/>", FAILING), ("", [])])
def test_each_run_of_a_table_belongs_to_its_test(errors, opening, name, fault, expected):
    code = f"describe('kiln', () => {{\n  it('FR-001 FR-002', f);\n  // FR-002\n  {opening}, f);\n}});"
    cases = [("kiln FR-001 FR-002", 1, ""), (name.format(1), 1, ""), (name.format(3), 1, fault)]
    assert errors(jest(cases, count=3), {"a.test.js": code}) == expected


@pytest.mark.parametrize(
    ("file", "code", "case"),
    [
        ("test_log.py", "def test_fr_002(): ...", 'classname="" name="tests.test_log"'),
        ("log.test.js", "it('FR-002', f)", 'classname="test" name="/srv/kiln/tests/log.test.js"'),
        ("log.test.js", "it('FR-002', f)", 'classname="Test suite failed to run" name="tests/log.test.js"'),
        ("kiln/LogTest.java", "@Test void fr002() {}", 'classname="kiln.LogTest" name="kiln.LogTest"'),
        ("kiln/LogTest.java", "@Test void fr002() {}", 'classname="kiln.LogTest" name="initializationError"'),
    ],
)
def test_a_file_that_broke_fails_the_trace(errors, file, code, case):
    report = suite(f'<testcase name="FR-002 logs"/><testcase {case}><error message="collection failure"/></testcase>')
    assert errors(report, {file: code}) == FAILING
    assert errors(report) == [("test-failing", None)]


def test_a_file_that_the_report_leaves_out_has_not_passed(errors):
    code = {"a.test.js": "it('FR-001 FR-002', f);", "broken.test.js": "it('FR-002 logs', f);"}
    assert errors(jest([("FR-001 FR-002", 1, "")], count=1), code) == UNTESTED


def test_one_run_does_not_pass_two_namesakes(errors):
    code = {"a.test.js": "it('FR-001', f);\nit('works', f);", "b.test.js": "// FR-002\nit('works', f);"}
    once = [("FR-001", 1, ""), ("works", 1, "")]
    assert (errors(jest(once, count=2), code), errors(jest([*once, once[1]], count=3), code)) == (UNTESTED, [])


def test_a_failure_that_only_the_totals_show_counts(errors):
    passing = '<testcase name="FR-002 logs"/>'
    assert errors(suite(passing, 'name="all" errors="1"')) == [("test-failing", None)]
    assert errors(suite(f"{passing}<!-- fail 1 -->")) == [("test-failing", None)]
    other = '<testcase name="other"><failure/></testcase>'
    assert errors(suite(f"{passing}{other}", 'name="all" failures="1"')) == []
    assert errors(suite(f"{passing}{other}<!-- fail 1 -->")) == []
    assert errors(suite(f"{passing}{other}<!-- fail 2 -->")) == [("test-failing", None)]


def test_an_id_in_a_suites_name_holds_for_its_tests_alone(errors):
    inner = '<testsuite name="FR-00{}"><testcase name="works" classname="test">{}</testcase></testsuite>'
    assert errors(f"<testsuites>{inner.format(1, '')}{inner.format(2, '<failure/>')}</testsuites>") == FAILING


@pytest.mark.parametrize("name", ["test_fr_002a_cools", "testFr002aCools", "FR_002A_Cools"])
def test_a_lettered_id_is_its_own(errors, name):
    needs = NEEDS + "- **FR-002a**: Staff MUST be able to log the cooling.\n"
    assert errors(suite(f'<testcase name="{name}"/>'), None, TASKS + "- [x] T003 (FR-002a)", needs) == UNTESTED


def test_no_id_is_given_out_that_reads_as_one_of_the_authors():
    request = "# Kiln\n\n- Guests can watch a firing.\n\n## Requirements\n\n- FR01: Potters can book a shelf.\n"
    assert {item.id for item in specbound.finalize(request, model="none").items} == {"FR01", "FR-2"}


@pytest.mark.parametrize(
    ("task", "covers"),
    [
        ("- [ ] ~~T002 Log (FR-002)~~", False),
        ("- [ ] ~~T002 Log~~ dropped\n  - _Requirements: FR-002_", False),
        ("- [x] T002 ~~Log firings~~ (FR-002)", False),
        ("- [x] T002 <del>Log firings</del>\n  - [ ] T003 Its form (FR-002)", False),
        ("- [x] T002 Book again ~~(FR-002)~~", False),
        ("- [x] T002 ~~Print~~ Log firings (FR-002)", True),
        ("- [x] T002 ~~Print~~\n- [x] T003 Log in ~5 to ~9 s (FR-002)", True),
    ],
)
def test_a_struck_task_covers_nothing(errors, task, covers):
    assert errors(tasks=f"- [x] T001 (FR-001)\n{task}\n") == ([] if covers else [("requirement-uncovered", "FR-002")])


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("as 004-glaze/FR-2 does (FR-1)", ["FR-1"]),
        ("glaze#FR-2, and ../glaze/spec.md#FR-2", []),
        ("FR-1 and FR-2 of 004-glaze; 004-glaze: FR-2", []),
        ("[FR-2](../004-glaze/spec.md#needs)", []),
        ("specs/003-kiln/FR-2", ["FR-2"]),
        ("[FR-2](spec.md)", ["FR-2"]),
        ("FR-1/FR-2", ["FR-1", "FR-2"]),
        ("[US1/FR-2]", ["FR-2"]),
    ],
)
def test_an_id_of_another_spec_is_no_citation(text, ids):
    assert References(["FR-1", "FR-2"], "003-kiln").ids_in(text) == ids


def test_every_report_counts_in_files_and_folders(ours, tmp_path, cli):
    case = '<testsuite><testcase name="{}">{}</testcase></testsuite>'
    files = {"a/TEST-a.xml": case.format("fr1Lends", "<failure/>"), "b/TEST-b.xml": case.format("fr1Counts", "")}
    reports = write(tmp_path / "reports", files | {"a/coverage.xml": "<coverage/>", "b/none.xml": "<testsuite/>"})
    for paths in ([reports], [reports / name for name in files], [reports / "a", reports / "b/TEST-b.xml"]):
        done = cli("trace", ours, "--json", *(word for path in paths for word in ("--junit", path)))
        assert (done.status, done.json["requirements"][0]["results"]) == (
            1,
            {"fr1Lends": "failed", "fr1Counts": "passed"},
        )
    assert "holds no JUnit report" in cli("trace", ours, "--junit", reports, "--junit", ours).err


def test_a_passing_trace_prints_a_few_lines(tmp_path, cli):
    needs = "".join(f"- **FR-{n:03}**: Staff MUST be able to fire kiln {n}.\n" for n in range(1, 61))
    cases = "".join(f'<testcase name="test_fr_{n}"/>' for n in range(1, 31))
    tasks = "- [x] T001 (FR-001 to FR-030)\n- [ ] T002 (FR-031 to FR-060)\n"
    write(tmp_path, {"s/spec.md": SPEC + needs, "s/tasks.md": tasks, "j.xml": f"<testsuite>{cases}</testsuite>"})
    done = cli("trace", "s", "--junit", "j.xml")
    assert (done.status, len(done.out.splitlines()) < 10) == (0, True)
    assert "27 more warnings" in done.out and "Tasks: 1 of 2 done. Tests: 30 passed." in done.out
    assert cli("trace", "s", "--junit", "j.xml", "--all").out.count("No test names") == 30


def change(folder, days):
    delta = "## ADDED Requirements\n\n### Requirement: {0}\nStaff SHALL {0} a kiln.\n\n#### Scenario: Usual\n{1}\n"
    files = {
        "proposal.md": "## Why\nKilns are scarce.\n",
        "specs/kilns/spec.md": delta.format("book", f"- **WHEN** it is {days} days ahead\n- **THEN** it is booked"),
        "specs/firing.md": delta.format("fire", "- **WHEN** it is full\n- **THEN** it fires"),
        "specs/names/spec.md": "## RENAMED Requirements\n\n### Requirement: Bake → Heat\nStaff SHALL heat a kiln.\n",
        "tasks.md": "- [x] 1.1 Bookings [book]\n- [x] 1.2 Firings [fire]\n",
    }
    return write(folder, files)


def test_every_delta_is_read_and_a_changed_scenario_makes_its_task_stale(tmp_path):
    old, new = change(tmp_path / "old", 2), change(tmp_path / "new", 5)
    assert {row.id for row in specbound.trace(old).requirements} == {"book", "fire"}
    assert [one.name for one in specbound.diff(old, new).stale] == ["1.1"]
