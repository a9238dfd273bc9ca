"""Kerberos, with a real KDC and real servers. Each class has its own server, so that only one runs at a time."""

import os
import subprocess
import sys

import pytest
from hiveserver2 import USER, missing_tools, running
from kdc import REALM, environment, kerberized, missing_parts, running_kdc

from hive_kernel import HiveError, Session


@pytest.fixture(scope="module")
def realm(tmp_path_factory):
    if missing := missing_tools() + missing_parts():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Kerberos is tested with {', '.join(missing)}.")
    folder = tmp_path_factory.mktemp("realm")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("HIVE_KERNEL_PASSWORD", raising=False)
        for name, value in environment(folder).items():
            patch.setenv(name, value)
        with running_kdc(folder):
            yield folder


@pytest.fixture(scope="class")
def server(request, realm, tmp_path_factory):
    settings = kerberized(realm) | {"hive.server2.thrift.sasl.qop": "auth-conf"} if request.cls.has_kerberos else {}
    with running(tmp_path_factory.mktemp("server"), settings) as started:
        yield started


@pytest.fixture(params=["binary", "http"])
def url(request, server):
    return (
        f"hive://localhost:{server.port if request.param == 'binary' else server.http_port}?transport={request.param}"
    )


def answer(url, query="select logged_in_user()"):
    with Session.connect(url) as session:
        return session.execute(query).to_lines()


def refusal(url):
    with pytest.raises(HiveError) as caught:
        Session.connect(url)
    return str(caught.value)


class TestAServerThatEncrypts:
    has_kerberos = True

    def test_the_ticket_says_who_the_user_is(self, url):
        assert answer(f"{url}&auth=kerberos&user=bob") == [USER]
        assert answer(f"{url}&principal=hive/_HOST@{REALM}") == [USER]
        assert answer(f"{url.replace('localhost', '127.0.0.1')}&principal=hive/localhost@{REALM}") == [USER]

    def test_a_jdbc_url_names_the_principal_and_may_insist_on_a_protection(self, server):
        binary, http = (
            f"jdbc:hive2://localhost:{port}/default;principal=hive/_HOST@{REALM}"
            for port in (server.port, server.http_port)
        )
        assert answer(f"{binary};saslQop=auth-conf") == answer(f"{http};transportMode=http") == [USER]
        assert "does not offer saslQop=auth-int" in refusal(f"{binary};saslQop=auth-int")

    def test_messages_may_be_larger_than_thrifts_own_limit(self, url):
        query = f"select length('{'y' * 100_000}'), repeat(logged_in_user(), 6000000)"
        assert answer(f"{url}&auth=kerberos", query) == [f"100000\t{USER * 6_000_000}"]

    def test_without_a_ticket_kinit_is_named(self, url, tmp_path, monkeypatch):
        monkeypatch.setenv("KRB5CCNAME", f"FILE:{tmp_path}/none")
        assert "Run kinit" in refusal(f"{url}&auth=kerberos")

    @pytest.mark.parametrize("service", ["unknown", "other"])
    def test_a_wrong_principal_is_named(self, url, service):
        text = refusal(f"{url}&principal={service}/_HOST@{REALM}")
        assert f"ticket for {service}/localhost" in text
        assert "The option principal must be" in text

    def test_a_sign_in_without_kerberos_is_told_of_it(self, url, monkeypatch):
        monkeypatch.setenv("HIVE_KERNEL_PASSWORD", "any")
        assert "auth=kerberos" in refusal(url)

    def test_a_missing_extra_is_named(self, server):
        program = "import sys; sys.modules['kerberos'] = None; from hive_kernel.cli import main; main()"
        arguments = ["-u", f"hive://localhost:{server.port}?auth=kerberos", "-e", "select 1"]
        done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
        assert 'pip install ".[kerberos]"' in done.stderr
        assert "Traceback" not in done.stderr


class TestAServerWithoutKerberos:
    has_kerberos = False

    def test_a_ticket_is_not_taken_for_a_name(self, url):
        for _ in range(10):  # over HTTP, what the server makes of a ticket depends on its random bytes
            assert "leave out auth=kerberos" in refusal(f"{url}&auth=kerberos")
