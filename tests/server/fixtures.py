"""The real servers that the tests of this folder share."""

import os
import uuid

import pytest
from hiveserver2 import HOST, missing_tools, running, secured

from hive_kernel import Session


def _need_java():
    if missing := missing_tools():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"HiveServer2 needs {', '.join(missing)} on the PATH.")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    _need_java()
    with running(tmp_path_factory.mktemp("server")) as started:
        yield started


@pytest.fixture(scope="module")
def secured_server(tmp_path_factory):
    _need_java()
    folder = tmp_path_factory.mktemp("server")
    with running(folder, secured(folder)) as started:
        yield started


@pytest.fixture
def url(server):
    """Of a new database."""
    base, name = f"hive://{HOST}:{server.port}", f"db_{uuid.uuid4().hex[:8]}"
    with Session.connect(base) as session:
        session.execute(f"create database {name}")
    return f"{base}/{name}"


@pytest.fixture
def remote(url, folder):
    with Session.connect(url, warehouse=folder / "warehouse") as session:
        yield session
