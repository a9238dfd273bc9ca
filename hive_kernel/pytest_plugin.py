"""The fixture `hive`. pytest loads this in every project, so it imports the rest only when a test asks for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from hive_kernel.testing import Hive


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    """pytest would compile a plugin's whole package anew for its asserts, a second's work. It has no public way out."""
    getattr(pluginmanager.rewrite_hook, "_must_rewrite", set()).discard("hive_kernel")


@pytest.fixture
def hive(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Hive]:
    """A Hive session on an empty warehouse, with `create`, `insert`, `run` and `assert_rows`."""
    from hive_kernel.testing import Hive

    with Hive(tmp_path_factory.mktemp("hive-warehouse")) as session:
        yield session
