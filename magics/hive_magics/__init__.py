"""The IPython extension: `%load_ext hive_magics` adds `%%hive` and `%hive`."""

from IPython.core.interactiveshell import InteractiveShell

from hive_kernel.notebook.editing.attaching import attach
from hive_kernel.notebook.magics import HiveMagics

__all__ = ["load_ipython_extension"]


def load_ipython_extension(shell: InteractiveShell) -> None:
    if "HiveMagics" not in shell.magics_manager.registry:  # the Hive kernel has them already, with its session
        shell.register_magics(HiveMagics)
        attach(shell)


def __dir__() -> list[str]:
    return __all__
