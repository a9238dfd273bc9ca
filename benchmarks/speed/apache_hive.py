"""Apache Hive 2.3.9's command line, on local MapReduce. It is installed in the data folder, with Java 8."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory
from typing import TextIO

from data_folders import generated

# Hive at its quickest: tasks start no JVM, polls do not wait, and the metastore is in memory. Mappers take turns, as
# they do by default: with two at once, a job of several splits fails.
_SETTINGS = {
    "hive.exec.submitviachild": "false",
    "hive.exec.submit.local.task.via.child": "false",
    "hive.exec.counters.pull.interval": "5",
    "hive.cbo.enable": "false",
    "hive.async.log.enabled": "false",
    "hive.log.level": "OFF",
    "hive.root.logger": "OFF,console",
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "datanucleus.schema.autoCreateAll": "true",
    "hive.metastore.schema.verification": "false",
}
_FOLDERS = ("hive.metastore.warehouse.dir", "hive.exec.scratchdir", "hadoop.tmp.dir")
_PROMPT, _END = "hive> ", "statements.ended"


def installed(data: Path) -> Path:
    return generated(data / "apache-hive-2.3.9", _install)


def _install(folder: Path) -> None:
    needs = "The suite beside_hive fetches Apache Hive with mvn, and the Java 8 that it needs with micromamba"
    if missing := [tool for tool in ("mvn", "micromamba") if not shutil.which(tool)]:
        sys.exit(f"{needs}. Put {' and '.join(missing)} on the PATH.")
    pom = Path(__file__).with_suffix(".pom.xml")
    jars = ["mvn", "-q", "-B", "-f", pom, "dependency:copy-dependencies", f"-DoutputDirectory={folder}/jars"]
    java = ["micromamba", "create", "-q", "-y", "-p", folder / "java", "-c", "conda-forge", "openjdk=8"]
    for command in jars, java:
        if subprocess.run(command, stdout=sys.stderr).returncode:
            sys.exit(f"{needs}, and {command[0]} has failed.")


@contextmanager
def command_line(home: Path) -> Iterator[Callable[[str], list[str]]]:
    """What it gives runs a script, and returns the lines that Hive printed."""
    with TemporaryDirectory() as scratch, (log := Path(scratch, "log")).open("w") as written, log.open() as messages:
        settings = _SETTINGS | {name: f"{scratch}/{name}" for name in _FOLDERS}
        command = [home / "java/bin/java", "-Xmx4g", f"-Duser.home={scratch}", f"-Djava.io.tmpdir={scratch}"]
        command += ["-Djline.terminal=none", "-cp", f"{home}/jars/*", "org.apache.hadoop.hive.cli.CliDriver"]
        command += [f"--hiveconf={name}={value}" for name, value in settings.items()]
        with subprocess.Popen(command, cwd=scratch, text=True, stdin=PIPE, stdout=PIPE, stderr=written) as hive:
            try:
                yield partial(_execute, hive, messages)
            finally:
                hive.kill()


def _execute(hive: subprocess.Popen[str], messages: TextIO, script: str) -> list[str]:
    """A SET after the script prints a line that marks the end."""
    print(f"{script};\nset {_END};", file=hive.stdin, flush=True)
    lines = []
    while (line := hive.stdout.readline()) and _END not in line:
        lines.append(line.replace(_PROMPT, "").removesuffix("\n"))
    said = messages.read()
    if not line or "FAILED" in said:
        sys.exit(f"Apache Hive has failed:\n{said}")
    return lines
