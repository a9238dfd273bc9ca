"""From asking Jupyter for a kernel until its first cell has shown rows, and until that cell has ended."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from cases import Case, Engine, Suite, Trial
from data_folders import generated
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

Message = dict[str, Any]
Test = Callable[[Message], bool]

_SELECT = "select id, name from pupils where age < 20 limit 10"
_AGGREGATION = "select age, count(*), max(name) from pupils group by age"


def _is_output(message: Message) -> bool:
    return "pupil" in message["content"].get("data", {}).get("text/plain", "")


def _is_idle(message: Message) -> bool:
    return message["content"].get("execution_state") == "idle"


def _cases(data: Path, _scale: float) -> list[Case]:
    folder = generated(data / "start_up", _fill)
    python = partial(_kernels, folder, "ipykernel_launcher", "import polars", _is_idle)

    def case(name: str, query: str, is_last: Test, most: float | None) -> Case:
        ours = Engine("hive-kernel", partial(_kernels, folder, "hive_kernel.kernel", query, is_last))
        return Case(name, ours, Engine("Python's kernel, `import polars`", python), _shows_rows, most)

    return [
        case("The rows of a filtered SELECT", _SELECT, _is_output, most=1.5),
        case("The rows of an aggregation", _AGGREGATION, _is_output, most=1.5),
        case("Its widget and diagram too", _AGGREGATION, _is_idle, most=None),
    ]


def _fill(folder: Path) -> None:
    rows = ", ".join(f"({at}, 'pupil {at}', {16 + at % 8})" for at in range(100))
    script = f"create table pupils (id int, name string, age int); insert into pupils values {rows}"
    subprocess.run([sys.executable, "-m", "hive_kernel", "-S", "-e", script], cwd=folder, check=True)


def _shows_rows(ours: pl.DataFrame, _theirs: pl.DataFrame) -> None:
    assert "pupil 9" in ours["text"][0], ours


@contextmanager
def _kernels(folder: Path, module: str, cell: str, is_last: Test) -> Iterator[Trial]:
    """The run that is not timed compiles the bytecode, as pip would have."""
    with TemporaryDirectory() as scratch:
        spec = Path(scratch, "timed", "kernel.json")
        spec.parent.mkdir()
        spec.write_text(json.dumps({"argv": [sys.executable, "-m", module, "-f", "{connection_file}"]}))
        specs = KernelSpecManager(kernel_dirs=[scratch])
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/bytecode"}

        def run() -> tuple[KernelManager, list[str]]:
            kernel = KernelManager(kernel_name="timed", kernel_spec_manager=specs)
            kernel.start_kernel(cwd=folder, env=environment, stderr=subprocess.DEVNULL)
            return kernel, _outputs(kernel, cell, is_last)

        yield Trial(run, lambda ran: pl.DataFrame({"text": ran[1]}), lambda ran: ran[0].shutdown_kernel(now=True))


def _outputs(kernel: KernelManager, cell: str, is_last: Test) -> list[str]:
    """As JupyterLab asks, so that widgets are made. `wait_for_ready` would idle for 0.2 s, which flatters the ratio."""
    client, messages = kernel.client(), []
    client.start_channels()
    try:
        client.kernel_info(reply=True, timeout=60)
        client.get_iopub_msg(timeout=60)
        request = client.execute(cell, allow_stdin=True)
        while not (messages and (is_last(messages[-1]) or _is_idle(messages[-1]))):
            if (message := client.get_iopub_msg(timeout=60))["parent_header"].get("msg_id") == request:
                messages.append(message)
    finally:
        client.stop_channels()
    assert all(each["msg_type"] != "error" for each in messages), messages
    return [each["content"]["data"]["text/plain"] for each in messages if each["msg_type"] == "display_data"]


SUITE = Suite("Kernel start to first result", _cases)
