"""Passwords and TLS, on a real HiveServer2 that wants both."""

import importlib
import json
import subprocess
import sys
import traceback
from urllib.parse import quote

import pytest
from fixtures import secured_server  # noqa: F401
from hiveserver2 import HOST, PASSWORD, USER
from kernels import running_kernel

from hive_kernel import HiveError, Session

# ruff: noqa: F811


@pytest.fixture(params=["binary", "http"])
def place(request, secured_server, monkeypatch):
    monkeypatch.delenv("HIVE_KERNEL_PASSWORD", raising=False)
    port = secured_server.port if request.param == "binary" else secured_server.http_port
    return f"{HOST}:{port}/default?transport={request.param}"


@pytest.fixture
def ca(secured_server):
    return secured_server.folder / "ca.pem"


def refusal(url, **options):
    with pytest.raises(HiveError) as caught:
        Session.connect(url, **options)
    return "".join(traceback.format_exception(caught.value))


def user_of(url, **options):
    with Session.connect(url, **options) as session:
        return session.execute("select logged_in_user()").to_lines()


def test_the_password_comes_from_an_argument_the_url_or_the_environment(place, ca, monkeypatch):
    assert user_of(f"hive://{USER}@{place}&ca={ca}", password=PASSWORD) == [USER]
    assert user_of(f"hive://{USER}:{quote(PASSWORD)}@{place}&ca={ca}") == [USER]
    importlib.import_module("ipykernel")  # which does not make a program a notebook
    assert "Set $HIVE_KERNEL_PASSWORD" in refusal(f"hive://{USER}@{place}&ca={ca}")
    monkeypatch.setenv("HIVE_KERNEL_PASSWORD", PASSWORD)
    assert user_of(f"hive://{USER}@{place}&ca={ca}") == [USER]


def test_a_wrong_password_is_named_and_not_shown(place, ca):
    wrong = "hunter" + "22"
    text = refusal(f"hive://{USER}:{wrong}@{place}&ca={ca}")
    assert f"has refused the password of {USER}" in text
    assert wrong not in text


def test_a_certificate_must_be_trusted_and_for_that_host(place, ca):
    assert "is not trusted: self-signed" in refusal(f"hive://{USER}@{place}&tls=true", password=PASSWORD)
    assert "is not trusted" in refusal(f"hive://{USER}@{place.replace(HOST, 'localhost')}&ca={ca}", password=PASSWORD)
    assert user_of(f"hive://{USER}@{place}&tls=true&verify=false", password=PASSWORD) == [USER]
    assert "tls=false" in refusal(f"hive://{USER}@{place}", password=PASSWORD)
    assert "keytool" in refusal(f"hive://{USER}@{place}&ca={ca.with_name('keys.jks')}", password=PASSWORD)


def test_a_named_jdbc_url_brings_its_settings_and_variables(secured_server, ca, folder, monkeypatch):
    url = (
        f"jdbc:hive2://{HOST}:{secured_server.http_port}/default;transportMode=http;httpPath=cliservice;ssl=true;"
        f"sslTrustStore={ca};fetchSize=5?hive.map.aggr=false#day=7"
    )
    (folder / "c.toml").write_text(f"[prod]\nurl = '{url}'\nuser = '{USER}'\npassword_env = 'PROD_PASSWORD'\n")
    monkeypatch.setenv("HIVE_KERNEL_CONNECTIONS", str(folder / "c.toml"))
    monkeypatch.setenv("PROD_PASSWORD", PASSWORD)
    script = "select ${day}, '${hiveconf:hive.map.aggr}'"
    done = subprocess.run(
        [sys.executable, "-m", "hive_kernel", "-u", "prod", "-e", script], capture_output=True, text=True
    )
    assert done.stdout == "7\tfalse\n"
    assert "no effect: fetchSize" in done.stderr
    assert PASSWORD not in done.stderr


def test_a_kernel_asks_for_the_password_and_no_output_has_it(secured_server, ca, folder, monkeypatch):
    monkeypatch.delenv("HIVE_KERNEL_PASSWORD", raising=False)
    with running_kernel("hive", folder) as kernel:
        kernel.start(f"%hive_connect hive://{USER}@{HOST}:{secured_server.port}?ca={ca}")
        assert kernel.client.get_stdin_msg(timeout=60)["content"]["password"] is True
        kernel.client.input(PASSWORD)
        assert kernel.finish()["status"] == "ok"
        shown = kernel.outputs + kernel.run("select logged_in_user()")
        kernel.start(f"%hive_connect hive://{USER}:s3cret@{HOST}:{secured_server.port}?ca={ca}")
        assert "would save this password" in kernel.finish()["evalue"]
        assert "s3cret" not in json.dumps(shown + kernel.outputs)
