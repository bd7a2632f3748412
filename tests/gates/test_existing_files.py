import pytest

import specbound
from specbound.metrics.text.document import Document

PATHS = ["shop/__init__.py", "shop/models.py", "app/[id]/page.tsx", "docs/My notes, 2.md", "Makefile", "vendor/"]
EVIDENCE = [specbound.Evidence(snippet="shop/: 2", source="existing", ref="file list", inventory="\n".join(PATHS))]


def faults(text, evidence=EVIDENCE):
    return specbound.check(text, evidence=evidence, select="unknown-file").findings


@pytest.mark.parametrize(
    "cited",
    [
        *PATHS,
        "shop",
        "./shop/",
        "`shop/models.py`",
        "shop/models.py:12-40",
        "shop/models.py#L12",
        "shop/models.py, lines 3-9",
        r"shop/\_\_init\_\_.py",
        "shop/**init**.py",
        r"app/\[id\]/page.tsx",
        "shop/models.py, Makefile",
        "shop/models.py; file: Makefile",
    ],
)
def test_a_path_that_exists_passes(cited):
    assert faults(f"It changes [file: {cited}].") == []


@pytest.mark.parametrize(
    "cited", ["models.py", "shop/Models.py", "sho", "shop/views.py:3", "Makefile, Rakefile", "app/[x]/page.tsx", "../a"]
)
def test_a_path_that_does_not_exist_fails_at_its_citation(cited):
    text = f"| Change | [file: {cited}] |"
    (found,) = faults(text)
    assert (found.severity, text[found.start : found.end]) == ("error", f"[file: {cited}]")


def test_the_hint_names_the_file_that_was_meant():
    assert "shop/models.py" in faults("See [file: src/models.py].")[0].hint


def test_an_index_signature_in_code_is_no_citation():
    assert faults("It is `{ [file: string]: number }`.\n\n```ts\ntype A = { [file: string]: number }\n```") == []
    assert faults("```mermaid\nflowchart LR\n  A[file: upload] --> B\n```") == []


def test_nothing_is_claimed_with_no_existing_system():
    assert faults("See [file: a.py].", ["A plain source."]) == []


def test_a_citation_with_lines_leads_to_its_file():
    evidence = [specbound.Evidence(snippet="POOL = 10", source="existing", ref="file: db.py")]
    assert Document("The pool is small [file: db.py:3-9].", evidence=evidence).sentences[0].cited == [1]
