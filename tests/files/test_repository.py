import os
import subprocess

import pytest

from specbound import SpecboundError
from specbound.api.existing_system import choose_evidence, read_existing
from specbound.files.repository import read_repository
from specbound.signatures.requirements import Finalized

REQUEST = "A customer can ask for a refund of an invoice."
FILLER = "".join(f"def paint_wall_{n}(brush):\n    return brush.colour * {n}\n\n" for n in range(200))


def made(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def chosen(given, request=REQUEST, room=40_000):
    finalized = Finalized(status="ok", source=request, requirements=None)
    evidence, findings = choose_evidence(finalized, read_existing(given, request), room)
    return {one.ref: one for one in evidence}, " ".join(one.message for one in findings)


def test_what_is_read_is_what_git_would_track(tmp_path):
    rules = {
        ".gitignore": "\ufeff*.tmp\r\n/dist\r\nout/\r\n!out/a.py\r\n!\r\nx\\\r\n",
        "app/.gitignore": "!keep.tmp\nlocal_*\n",
    }
    names = ["a.tmp", "dist/a.py", "app/dist/a.py", "app/keep.tmp", "app/b.tmp", "app/local_a.py", "local_a.py"]
    made(tmp_path, rules | dict.fromkeys([*names, "out/a.py", "app/out", "mine.py"], "x = 1\n"))
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    made(tmp_path, {".git/info/exclude": "mine.py\n"})
    listed = ["git", "-c", "core.excludesFile=", "ls-files", "--others", "--exclude-standard"]
    for folder in (tmp_path, tmp_path / "app"):
        tracked = subprocess.run(listed, cwd=folder, check=True, capture_output=True, text=True).stdout.split()
        assert read_repository([folder]).paths == sorted(tracked)
    assert read_repository([tmp_path / "dist"]).paths == ["a.py"]


def test_what_is_not_read_is_reported_and_never_shown(tmp_path):
    private = "refund invoice PRIVATE-WORDS"
    hidden = [".env", "prod.env", "tls.key", "ignored.py", "node_modules/a/index.js", "yarn.lock", "env/pyvenv.cfg"]
    files = {"logo.png": b"\x89PNG\0" + private.encode(), "dump.sql": private * 50_000, "bad.docx": private}
    repo = made(tmp_path / "repo", dict.fromkeys(hidden, private) | files | {".gitignore": "ignored.py", "a.py": "x"})
    outside = made(tmp_path / "outside", {"notes.md": private})
    (repo / "notes.md").symlink_to(outside / "notes.md")
    (repo / "linked").symlink_to(outside)
    (repo / "alias.py").symlink_to(repo / "ignored.py")
    (repo / "loop").symlink_to(repo / "loop")
    os.mkfifo(repo / "pipe")

    evidence, said = chosen(repo)

    assert list(evidence) == ["file list", "file: a.py"]
    assert "PRIVATE" not in str([one.model_dump() for one in evidence.values()])
    assert "ignored.py" not in evidence["file list"].inventory
    for name in [*hidden[:4], "node_modules/", "yarn.lock", "env/", *files, "notes.md", "linked/", "alias.py", "pipe"]:
        assert f" {name}" in said


def test_the_lines_that_bear_on_the_request_are_chosen_within_the_size(tmp_path):
    wanted = "class InvoiceRefund:\n    def refundCustomer(self):\n        return self.total"
    others = {f"paint/wall_{n}.py": FILLER for n in range(40)}
    made(tmp_path, others | {"billing/ledger.py": f"{FILLER}{wanted}\n\n{FILLER}", "go.mod": "module shop\n"})
    for room in (4_000, 40_000):
        evidence, said = chosen(tmp_path, room=room)
        assert sum(len(one.snippet) for one in evidence.values()) <= room
        assert wanted in evidence["file: billing/ledger.py"].snippet
        assert "file: go.mod" in evidence
        assert len(evidence["file list"].inventory.split("\n")) == 42
        assert f"of 42 files fit in {room:,} characters" in said
        assert ("billing/ledger.py" in said.partition("Only in part")[2]) == (room == 4_000)


def test_an_excerpt_gives_the_true_line_numbers(tmp_path):
    text = f"{FILLER}def refund(invoice): ...\n{FILLER}"
    evidence, _ = chosen(made(tmp_path, {"a.py": text.replace("\n", "\r\n")}), room=4_000)
    for part in f"\n{evidence['file: a.py'].snippet}".split("\n(excerpt: lines ")[1:]:
        place, _, body = part.partition(")\n")
        first, last = map(int, place.split("-"))
        assert body.split("\n") == text.split("\n")[first - 1 : last]


def test_a_file_that_a_person_names_is_shown_whatever_its_words(tmp_path):
    made(tmp_path, {f"refund_{n}.py": "refund invoice customer\n" * 200 for n in range(40)})
    made(tmp_path, {"deep/odd.py": "x = 1\n", "other.py": "y = 2\n", ".tool.ini": "z = 3\n", "unnamed.py": "w" * 900})
    evidence, _ = chosen([tmp_path, tmp_path / ".tool.ini"], f"{REQUEST} See odd.py.", room=10_000)
    assert {"file: deep/odd.py", "file: .tool.ini"} <= evidence.keys()
    assert "file: unnamed.py" not in evidence


def test_a_key_is_masked_even_where_an_excerpt_begins_inside_it(tmp_path):
    body = "".join(f"MIIE{n}vQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7RefundInvoice\n" for n in range(60))
    key = f"-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n"
    made(
        tmp_path,
        {"a.py": f"{FILLER}KEY = '''{key}'''\nrefund(invoice)\n", "b.py": 'import refund\npassword = "Xk29vLq8zz"\n'},
    )
    evidence, said = chosen(tmp_path, room=5_000)
    shown = " ".join(one.snippet for one in evidence.values())
    assert "refund(invoice)" in shown
    assert "MIIE" not in shown
    assert "Xk29vLq8zz" not in shown
    assert "line 2 of b.py was masked" in said


def test_neither_the_request_nor_an_earlier_design_is_evidence(tmp_path):
    earlier = dict.fromkeys(["specs/a/result.json", "specs/a/report.html", "specs/a/design.md"], REQUEST * 2)
    made(tmp_path, earlier | {"brief.md": f"{REQUEST}\n", "a.py": "x", "specs/b/.specbound-waiting/1.md": "refund"})
    evidence, said = chosen(tmp_path)
    assert evidence["file list"].inventory == "a.py\nbrief.md"
    assert (list(evidence), said) == (["file list", "file: a.py"], "")


def test_records_and_paths_may_be_mixed(tmp_path):
    made(tmp_path, {"e.jsonl": '{"ref": "wiki", "snippet": "Refunds take a day."}', "api.yaml": "openapi: 3.1.0\n"})
    made(tmp_path, {"src/Old.cs": "class Café {}".encode("utf-16")})
    evidence, _ = chosen(["Invoices are kept.", tmp_path / "e.jsonl", tmp_path / "api.yaml", tmp_path / "src"])
    assert {ref: one.snippet for ref, one in evidence.items()} == {
        "file list": "./: api.yaml\nsrc/: Old.cs",
        "EV-1": "Invoices are kept.",
        "EV-2": "wiki: Refunds take a day.",
        "file: api.yaml": "openapi: 3.1.0",
        "file: src/Old.cs": "class Café {}",
    }


def test_a_path_with_nothing_to_read_is_refused(tmp_path):
    made(tmp_path, {"logo.png": b"\0"})
    for given, cause in [(tmp_path / "no", "does not exist"), (tmp_path, "Binary: logo.png"), (".", "Write Path")]:
        with pytest.raises(SpecboundError, match=cause):
            read_existing(given, REQUEST)


@pytest.mark.parametrize("is_named", [False, True])
def test_the_users_global_ignore_file_holds(tmp_path, monkeypatch, is_named):
    place = "elsewhere" if is_named else "git/ignore"
    config = f"[core]\nexcludesFile = {tmp_path / place}" if is_named else ""
    made(tmp_path, {place: "*.local.md", "gitconfig": config})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    folder = made(tmp_path / "code", {"refund.py": "refund(invoice)", "docs/refund.local.md": "A private refund note."})
    texts = " ".join(one.snippet for one in chosen(folder)[0].values())
    assert "refund(invoice)" in texts and "private" not in texts


def test_one_long_line_is_cut_between_words(tmp_path):
    evidence, _ = chosen(made(tmp_path, {"a.txt": f"{'paint ' * 900}refund invoice {'paint ' * 900}"}), room=4_000)
    words = evidence["file: a.txt"].snippet.replace("(excerpt: lines 1-1)", "").split()
    assert set(words) == {"paint", "refund", "invoice"}
