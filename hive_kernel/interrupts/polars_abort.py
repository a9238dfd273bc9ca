"""Polars' own way to abort its queries, which costs their plans nothing.

On import Polars installs a C handler for SIGINT. It sets a flag for the whole process, at which every running query
and every new call raises KeyboardInterrupt, until the last of them has returned. But any `signal.signal` replaces
that handler, as Jupyter's does before each cell, and Polars never installs it again. So we find it, and call it.

Run as a script, this prints where the handler lies in Polars' library.
"""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import polars as pl
from polars import _plr

_Handler = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_STRUCT_BYTES = 512  # more than a `siginfo_t` or a `struct sigaction` takes on any system
_BUILD = f"{pl.__version__} {_plr.__file__}"
_ONE = pl.Series([1])
_handler_on_import: int | None = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))(
    signal.SIGINT
)


class _Place(ctypes.Structure):
    """What `dladdr` tells of an address."""

    _fields_ = [(name, ctypes.c_void_p) for name in ("file", "library_start", "symbol", "symbol_start")]


def abort_queries() -> None:
    if offset := _offset_of_handler():
        _Handler(_start_of_polars() + offset)(signal.SIGINT, ctypes.create_string_buffer(_STRUCT_BYTES), None)


def is_aborting() -> bool:
    try:
        _ONE.sum()
    except KeyboardInterrupt:
        return True
    return False


@contextmanager
def keeping_c_handler() -> Iterator[None]:
    """So that Ctrl-C still stops a script's own Polars queries after we have called `signal.signal`."""
    saved = ctypes.create_string_buffer(_STRUCT_BYTES)
    _libc().sigaction(signal.SIGINT, None, saved)
    try:
        yield
    finally:
        _libc().sigaction(signal.SIGINT, saved, None)


@cache
def _offset_of_handler() -> int | None:
    """If Polars was imported in an earlier cell, its handler was gone before we could look. A new process has it."""
    if offset := _offset_seen_on_import():
        return offset
    printed = subprocess.run(
        [sys.executable, "-P", __file__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        start_new_session=True,  # out of reach of the next interrupt
    ).stdout
    found, _, build = printed.strip().partition(" ")
    return int(found) if build == _BUILD and found.isdecimal() else None  # Polars may have been upgraded since


def _offset_seen_on_import() -> int | None:
    address, start = _handler_on_import, _start_of_polars()
    return address - start if address and _start_of_library(address) == start else None


def _start_of_polars() -> int:
    return _start_of_library(ctypes.CDLL(_plr.__file__).PyInit__polars_runtime)


def _start_of_library(address: object) -> int:
    place = _Place()
    _libc().dladdr(ctypes.cast(address, ctypes.c_void_p), ctypes.byref(place))  # type: ignore[arg-type]
    return place.library_start or 0


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


if __name__ == "__main__":
    print(_offset_seen_on_import(), _BUILD)
