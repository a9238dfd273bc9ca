"""`hive-kernel install`: making this environment's kernel known to a Jupyter in another."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager


def install(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="hive-kernel install", description="Register the kernel, by default for this user."
    )
    parser.add_argument("--prefix", metavar="DIR", help="the environment that Jupyter is installed in")
    prefix = parser.parse_args(arguments).prefix
    spec = {
        "argv": [sys.executable, "-m", "hive_kernel.kernel", "-f", "{connection_file}"],
        "display_name": "Hive",
        "language": "hiveql",
    }
    try:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary, "hive")  # the temporary folder itself is closed to other users
            folder.mkdir()
            (folder / "kernel.json").write_text(json.dumps(spec, indent=2))
            installed = KernelSpecManager().install_kernel_spec(str(folder), "hive", user=not prefix, prefix=prefix)
    except OSError as error:
        print(f"Could not install the kernel: {error}", file=sys.stderr)
        return 1
    print(f"Installed the kernel hive in {installed}")
    return 0
