import pytest

from specbound.metrics.checking import check
from specbound.signatures.contract import Contract
from tests.gates.reference import PAGE, described, page

CONTRACTS = PAGE.with_name("contracts.md")


@pytest.mark.parametrize(("code", "example"), [(code, example) for code, _, example in described()])
def test_example(code, example):
    given = example.get("given", {})

    assert code in [finding.code for finding in check(example["flagged"], **given).findings]
    assert code not in [finding.code for finding in check(example["accepted"], **given).findings]


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run: python -m tests.gates.reference"


def test_every_contract_key_is_explained():
    assert [key for key in Contract.model_fields if f"`{key}`" not in CONTRACTS.read_text(encoding="utf-8")] == []
