"""`%load_ext hive_kernel.tutorials` gives a notebook `%%exercise` and `%%chart`."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["load_ipython_extension"]


def load_ipython_extension(shell: InteractiveShell) -> None:
    from hive_kernel.tutorials.magics import TutorialMagics

    if "HiveMagics" not in shell.magics_manager.registry:
        shell.run_line_magic("load_ext", "hive_magics")
    shell.register_magics(TutorialMagics)


def __dir__() -> list[str]:
    return __all__
