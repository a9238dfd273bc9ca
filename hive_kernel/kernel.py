"""The Jupyter kernel: IPython's, with a shell that takes each cell for HiveQL."""

from __future__ import annotations

from importlib.metadata import version

from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from ipykernel.zmqshell import ZMQInteractiveShell
from traitlets import Type

from hive_kernel.notebook.magics import HiveMagics


class HiveShell(ZMQInteractiveShell):
    def init_magics(self) -> None:
        super().init_magics()  # type: ignore[no-untyped-call]
        self.register_magics(HiveMagics)

    def transform_cell(self, raw_cell: str) -> str:
        """No HiveQL starts with %, so such a cell is left to IPython's magics."""
        if raw_cell.lstrip().startswith("%"):
            return str(super().transform_cell(raw_cell))  # type: ignore[no-untyped-call]
        return f"get_ipython().run_cell_magic('hive', '', {raw_cell!r})\n" if raw_cell.strip() else "\n"


class HiveKernel(IPythonKernel):
    shell_class = Type(HiveShell)
    implementation = "hive-kernel"
    implementation_version = version("hive-kernel")
    language_info = {  # noqa: RUF012
        "name": "hiveql",
        "version": "2.3.9",
        "mimetype": "text/x-sql",
        "codemirror_mode": "sql",
        "pygments_lexer": "sql",
        "file_extension": ".hql",
    }
    banner = f"hive-kernel {implementation_version}: HiveQL as Apache Hive 2.3.9 answers it"


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=HiveKernel)
