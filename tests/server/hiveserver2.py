"""Apache Hive 4's HiveServer2 on loopback, with an embedded metastore and Tez in the same process.

`python tests/server/hiveserver2.py` runs one until Ctrl-C. It needs Maven and a JDK, 17 or earlier.
"""

import argparse
import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from filelock import FileLock

HERE = Path(__file__).parent
HOST = "127.0.0.1"
USER, PASSWORD = "ana", "s3cret ;@"
_START_SECONDS = 240
_OPENED = "lang lang.invoke lang.reflect io net nio util util.concurrent util.concurrent.atomic util.regex time".split()
_SETTINGS = {
    "hive.server2.thrift.bind.host": HOST,
    "hive.server2.transport.mode": "all",
    "hive.server2.webui.port": "0",
    "hive.server2.enable.doAs": "false",
    "hive.server2.tez.initialize.default.sessions": "false",
    "hive.server2.materializedviews.registry.impl": "DUMMY",
    "hive.scheduled.queries.executor.enabled": "false",
    "hive.notification.event.poll.interval": "0s",
    "hive.metastore.schema.verification": "false",
    "datanucleus.schema.autoCreateAll": "true",
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "hive.execution.engine": "tez",
    "hive.tez.container.size": "512",
    "tez.local.mode": "true",
    "tez.ignore.lib.uris": "true",
    "tez.runtime.optimize.local.fetch": "true",
    "tez.runtime.io.sort.mb": "16",
    "tez.am.tez-ui.webservice.enable": "false",
    "mapreduce.framework.name": "local",
    "fs.defaultFS": "file:///",
}
_FOLDERS = (
    "hive.metastore.warehouse.dir",
    "hive.exec.scratchdir",
    "hive.exec.local.scratchdir",
    "hive.user.install.directory",
    "hive.server2.logging.operation.log.location",
    "hadoop.tmp.dir",
    "tez.staging-dir",
)


class Running(NamedTuple):
    port: int
    http_port: int
    folder: Path  # with its log, and with TLS its certificate
    process: subprocess.Popen


def missing_tools():
    return [tool for tool in ("java", "javac", "keytool", "mvn") if not shutil.which(tool)]


def installed():
    """The jars are fetched once, into the user's cache."""
    sources = [HERE / "hiveserver2.pom.xml", *sorted(HERE.glob("*.java"))]
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()[:12]
    home = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / f"hive-kernel/hiveserver2-{digest}"
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "lock"):
        if not (home / "complete").exists():
            fetch = ["mvn", "-q", "-B", "-f", sources[0], "dependency:copy-dependencies", "-DincludeScope=runtime"]
            rivals = "-DexcludeArtifactIds=slf4j-reload4j,hadoop-client-api"  # of Hive's logger and of hadoop-common
            subprocess.run([*fetch, rivals, f"-DoutputDirectory={home}/jars"], check=True)
            subprocess.run(
                ["javac", "-proc:none", "-cp", f"{home}/jars/*", "-d", home / "classes", *sources[1:]], check=True
            )
            (home / "complete").touch()
    return home


def secured(folder):
    """The settings for a password, and for TLS under a new certificate, which is written to ca.pem."""
    store = ["-keystore", folder / "keys.jks", "-storepass", "changeit", "-alias", "server"]
    name = ["-dname", "CN=tests", "-ext", f"san=ip:{HOST}"]
    for command in (
        ["-genkeypair", "-keyalg", "RSA", *name, *store],
        ["-exportcert", "-rfc", "-file", folder / "ca.pem", *store],
    ):
        subprocess.run(["keytool", *command], check=True, capture_output=True)
    return {
        "hive.server2.use.SSL": "true",
        "hive.server2.keystore.path": str(folder / "keys.jks"),
        "hive.server2.keystore.password": "changeit",
        "hive.server2.authentication": "CUSTOM",
        "hive.server2.custom.authentication.class": "OnePassword",
        "one.login": f"{USER}:{PASSWORD}",
    }


@contextmanager
def running(folder, settings=None, port=None):
    home, (free, http_port) = installed(), _free_ports(2)
    ports = {"hive.server2.thrift.port": port or free, "hive.server2.thrift.http.port": http_port}
    settings = _SETTINGS | {name: folder / name for name in _FOLDERS} | ports | (settings or {})
    properties = [f"<property><name>{k}</name><value>{escape(str(v))}</value></property>" for k, v in settings.items()]
    (folder / "conf").mkdir()
    for name in ("hive-site.xml", "core-site.xml", "tez-site.xml"):
        (folder / "conf" / name).write_text(f"<configuration>{''.join(properties)}</configuration>", "utf-8")
    command = ["java", "-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+IgnoreUnrecognizedVMOptions"]
    command += [f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in _OPENED]
    command += [
        f"-Djava.io.tmpdir={folder}",
        "-Duser.timezone=UTC",
        "-Dfile.encoding=UTF-8",
        f"-Dhive.log.dir={folder}",
    ]
    command += ["-cp", os.pathsep.join([f"{folder}/conf", f"{home}/classes", f"{home}/jars/*"]), "Server"]
    with (
        (folder / "output.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log) as process,
    ):
        try:
            server = Running(port or free, http_port, folder, process)
            _wait_for(server)
            yield server
        finally:
            process.kill()


def _free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def _wait_for(server):
    deadline = time.monotonic() + _START_SECONDS
    while server.process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            for port in (server.port, server.http_port):
                socket.create_connection((HOST, port)).close()
            return
        time.sleep(0.2)
    logs = "\n".join(path.read_text(errors="replace")[-4000:] for path in server.folder.glob("*.log"))
    raise RuntimeError(f"HiveServer2 has not started.\n{logs}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=10000)
    parser.add_argument("--secured", action="store_true", help=f"with TLS, for {USER} with the password {PASSWORD}")
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    options = parser.parse_args()
    if missing := missing_tools():
        sys.exit(f"Put {' and '.join(missing)} on the PATH.")
    with tempfile.TemporaryDirectory() as name, suppress(KeyboardInterrupt):
        settings = (secured(Path(name)) if options.secured else {}) | dict(
            re.split("=", s, maxsplit=1) for s in options.settings
        )
        with running(Path(name), settings, options.port) as server:
            tls = f"?ca={name}/ca.pem" * options.secured
            print(
                f"hive://{USER}@{HOST}:{server.port}/default{tls}\nHTTP is on {server.http_port}, the log in {name}",
                flush=True,
            )
            server.process.wait()


if __name__ == "__main__":
    main()
