"""What follows `%hive_connect`, and what it says."""

from __future__ import annotations

import re

from hive_kernel.backends.hiveserver2.named import address_of, connections_file, named_connections
from hive_kernel.backends.local import LocalBackend
from hive_kernel.notebook.options import usage_error
from hive_kernel.session import LOCAL, MAX_ROWS, Session

_LIMIT = re.compile(r"(?:^|\s)--max-rows[ =]+(all|[0-9][0-9_,]{0,20})(?!\S)")


def connection_in(line: str) -> tuple[str, int | None]:
    """And the limit of rows."""
    limit, connection = _LIMIT.search(line), _LIMIT.sub("", line).strip()
    if not connection or re.search(r"(?:^|\s)-", connection):
        raise usage_error("%hive_connect takes a URL or a name, and perhaps --max-rows with a number or all.")
    if connection != LOCAL and address_of(connection).password is not None:
        raise usage_error(
            "The notebook would save this password. Take it out of the URL, and you will be asked for it."
        )
    return connection, MAX_ROWS if not limit else None if limit[1] == "all" else int(re.sub("[_,]", "", limit[1]))


def whereabouts(session: Session, with_names: bool) -> str:
    backend = session._open_backend()
    if isinstance(backend, LocalBackend):
        text = "Cells run on this machine."
    else:
        server = backend.server
        limit = f"are cut at {server.max_rows:,} rows" if server.max_rows else "are fetched whole"
        text = f"Cells run on {server.product or 'the server'} at {server.address}. Results {limit}."
    names = ", ".join(named_connections()) if with_names else ""
    return text + f" {connections_file()} has the connections {names}." * bool(names)
