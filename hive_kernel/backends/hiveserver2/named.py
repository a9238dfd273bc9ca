"""Connections by name, in the user's TOML file."""

from __future__ import annotations

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from hive_kernel.backends.hiveserver2.address import Address, address_in, connection_error, with_options
from hive_kernel.errors import HiveError, did_you_mean


def connections_file() -> Path:
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config")
    return Path(os.environ.get("HIVE_KERNEL_CONNECTIONS") or folder / "hive-kernel/connections.toml").expanduser()


def named_connections() -> dict[str, Any]:
    try:
        return tomllib.loads(connections_file().read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise connection_error(f"Cannot read {connections_file()} as TOML in UTF-8: {error}.") from None


def address_of(connection: str) -> Address:
    """Of a name or a URL."""
    if not re.fullmatch(r"[\w.-]+", name := connection.strip()):
        return address_in(connection)
    if name not in (known := named_connections()):
        hint = did_you_mean(name, known) or " A URL begins with hive:// or jdbc:hive2://."
        raise connection_error(f"There is no connection called {name} in {connections_file()}.{hint}")
    try:
        return _from_section(known[name])
    except HiveError as error:
        raise connection_error(f"[{name}] in {connections_file()}: {error.message}") from None


def _from_section(section: object) -> Address:
    if not isinstance(section, dict) or "url" not in section:
        raise connection_error('A connection is a section with a line url = "hive://…".')
    options = {name: str(value) for name, value in section.items()}
    address = address_in(options.pop("url"))
    if address.password is not None:
        raise connection_error("Take the password out of the URL. password_env can name a variable that holds it.")
    return with_options(address, options)
