"""`hive-kernel install`: making this environment's kernel and highlighting known to a Jupyter in another."""

from __future__ import annotations

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import files
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager

_EXTENSION = "labextensions/hive-kernel"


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
        _copy_extension(Path(installed).parents[1] / _EXTENSION)
    except OSError as error:
        print(f"Could not install the kernel: {error}", file=sys.stderr)
        return 1
    print(f"Installed the kernel hive in {installed}")
    return 0


def _copy_extension(target: Path) -> None:
    manifests = (file for file in files("hive-kernel") or () if file.match(f"{_EXTENSION}/package.json"))
    for own in {Path(file.locate()).parent.resolve() for file in manifests} - {target.resolve()}:
        shutil.copytree(own, target, dirs_exist_ok=True)
