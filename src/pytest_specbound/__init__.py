"""The `requirement` marker. Every pytest run loads this, so it stands outside the package and imports none of it."""

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "requirement(*ids): the requirements that this test verifies, such as FR-3.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The ids go into the JUnit report, where `specbound trace` finds even those that code worked out."""
    for item in items:
        item.user_properties += [("requirement", id_) for mark in item.iter_markers("requirement") for id_ in mark.args]
