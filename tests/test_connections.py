"""What is refused before any server is reached."""

import socket

import pytest
from conftest import failure

from hive_kernel import HiveError, Session


def refusal(connection, **options):
    with pytest.raises(HiveError) as caught:
        Session.connect(connection, **options)
    return str(caught.value)


@pytest.fixture
def closed_port():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield unheard.getsockname()[1]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://ana:s3cret@127.0.0.1:{}/db", "A URL looks like"),
        ("hive://ana:s3cret@127.0.0.1:{}/db?trasport=http", "Did you mean transport?"),
        ("hive://ana:s3cret@127.0.0.1:{}/db?auth=ldap", "auth takes none or password"),
        ("hive://127.0.0.1:{}/db?password=s3cret", "A password is no option"),
        ("hive://ana:s3cret@127.0.0.1:{}?ca=missing.pem", "Cannot read the certificates in missing.pem"),
        ("jdbc:hive2://127.0.0.1:{},127.0.0.1:2/;serviceDiscoveryMode=zooKeeper;password=s3cret", "ZooKeeper"),
        ("jdbc:hive2://127.0.0.1:{}/db;password=x;s3cret", "name=value"),
        ("hive://ana:s3cret/@#?@127.0.0.1:{}/db", "No server answers at 127.0.0.1"),
        (' "jdbc:hive2://127.0.0.1:{}/;user=ana;password=s3cret;" ', "No server answers at 127.0.0.1"),
        ("jdbc:hive2://127.0.0.1:{};AuthMech=3;UID=ana;PWD=s3cret;transportMode=http", "No server answers"),
    ],
)
def test_a_url_is_refused_by_its_cause_and_never_quoted(url, cause, closed_port):
    message = refusal(url.format(closed_port))
    assert cause in message
    assert "s3cret" not in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[prod2]\nurl = 'hive://127.0.0.1:{}'", "Did you mean prod2?"),
        ("[prod]\nuser = 'ana'", "a line url ="),
        ("[prod]\nurl = hive://127.0.0.1:{}", "as TOML in UTF-8"),
        ("[prod]\nurl = 'hive://127.0.0.1:{}'\npassword = 's3cret'", "A password is no option"),
        ("[prod]\nurl = 'hive://ana:s3cret@127.0.0.1:{}'", "Take the password out"),
        ("\ufeff[prod]\r\nurl = 'hive://127.0.0.1:{}'\r\ntls = true", "No server answers"),
    ],
)
def test_a_named_connection_is_refused_by_its_cause(content, cause, closed_port, folder, monkeypatch):
    (folder / "connections.toml").write_text(content.format(closed_port), encoding="utf-8")
    monkeypatch.setenv("HIVE_KERNEL_CONNECTIONS", str(folder / "connections.toml"))
    assert cause in (message := refusal("prod"))
    assert "s3cret" not in message


def test_local_is_an_ordinary_session_which_has_nothing_to_copy_from():
    with Session.connect("local", hivevar={"x": "1"}) as session:
        assert list(session.execute("select ${x}")) == [(1,)]
        assert "this session is local" in failure(session, "copy table t to local").message
