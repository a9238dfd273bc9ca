"""The back end that sends statements to a HiveServer2."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hive_kernel.backends.hiveserver2.address import connection_error
from hive_kernel.backends.hiveserver2.named import address_of

if TYPE_CHECKING:
    from hive_kernel.backends.hiveserver2.backend import RemoteBackend
    from hive_kernel.backends.local import LocalBackend


def connected(
    connection: str,
    password: str | None,
    settings: Mapping[str, str],
    variables: Mapping[str, str],
    max_rows: int | None,
    home: LocalBackend,
) -> RemoteBackend:
    address = address_of(connection)
    if max_rows is not None and max_rows < 1:
        raise connection_error("The limit of a result's rows must be 1 or more.")
    if not find_spec("impala"):
        raise connection_error('A server needs the extra hiveserver2. In the clone, run pip install ".[hiveserver2]".')
    from hive_kernel.backends.hiveserver2.backend import RemoteBackend

    address = replace(
        address,
        password=address.password if password is None else password,
        settings={**address.settings, **settings},
        variables={**address.variables, **variables},
    )
    return RemoteBackend(address, home.state, max_rows)
