"""The Jupyter kernel: IPython's, with a shell that takes each cell for HiveQL."""

from __future__ import annotations

import gc

if __name__ == "__main__":
    gc.disable()  # what the imports make stays to the end, and searching it for garbage is a tenth of the start

import re
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from ipykernel.zmqshell import ZMQInteractiveShell
from traitlets import Type

from hive_kernel.notebook.editing.attaching import attach

_EXIT = re.compile(r"\s*(?:exit|quit)\s*;?\s*", re.I)


class HiveShell(ZMQInteractiveShell):
    def init_magics(self) -> None:
        from hive_kernel.notebook.magics import HiveMagics  # the ports are open by now, so clients connect meanwhile

        super().init_magics()  # type: ignore[no-untyped-call]
        self.register_magics(HiveMagics)

    def transform_cell(self, raw_cell: str) -> str:
        """No HiveQL starts with %, so such a cell is left to IPython's magics."""
        if raw_cell.lstrip().startswith("%"):
            return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]
        if _EXIT.fullmatch(raw_cell):
            return "get_ipython().ask_exit()\n"
        return f"get_ipython().run_cell_magic('hive', '', {raw_cell!r})\n" if raw_cell.strip() else "\n"


class HiveKernel(IPythonKernel):
    shell_class = Type(HiveShell)
    implementation = "hive-kernel"
    implementation_version = version("hive-kernel")
    language_info = {  # noqa: RUF012
        "name": "hiveql",
        "version": "2.3.9",
        "mimetype": "text/x-sql",
        "codemirror_mode": {"name": "hiveql", "mime": "text/x-sql"},  # plain SQL without our extension
        "pygments_lexer": "hiveql",
        "file_extension": ".hql",
    }
    banner = f"hive-kernel {implementation_version}: HiveQL as Apache Hive 2.3.9 answers it"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        assert self.shell
        attach(self.shell, is_default=True)

    def do_is_complete(self, code: str) -> Any:
        from hive_kernel.notebook.editing.place import is_finished

        magic, _, script = code.lstrip().partition("\n")
        if magic.split()[:1] == ["%%hive"] and script.strip() and is_finished(script):
            return {"status": "complete"}
        if code.lstrip().startswith("%") and code.strip() != "%%python":
            return super().do_is_complete(code)  # type: ignore[no-untyped-call]
        is_complete = _EXIT.fullmatch(code) or is_finished(code)
        return {"status": "complete"} if is_complete else {"status": "incomplete", "indent": ""}


def _leave_out_the_debugger() -> None:
    """It steps through Python alone, and is another tenth of the start. ipykernel does without it if it is missing."""
    if "debugpy" not in sys.modules:
        sys.modules["debugpy"] = None  # type: ignore[assignment]
        import_module("ipykernel.debugger")
        del sys.modules["debugpy"]


if __name__ == "__main__":
    _leave_out_the_debugger()
    app = IPKernelApp.instance(kernel_class=HiveKernel)
    app.initialize()
    gc.freeze()
    gc.enable()
    app.start()
