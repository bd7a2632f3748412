"""The faults of the comparison with other tools, on our own wrapper."""

import pytest

from benchmarks.peers import FAULTS, Check, answering, fate, good
from benchmarks.peers_tools import Server, under_contract


@pytest.mark.parametrize("fault", [name for name in FAULTS if name != "HTTP 500"])
def test_a_fault_is_repaired_or_reported_and_never_passed_on(server, fault):
    ask = under_contract(Server("scripted", server.url), str, Check())
    for later, expected in [(FAULTS[fault], "reported"), (good, "right")]:
        server.answer = answering(FAULTS[fault], later)
        assert fate(ask) == expected
