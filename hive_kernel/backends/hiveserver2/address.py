"""Where a server is and how to sign in, from a URL. No message quotes a URL, as it may hold a password."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from hive_kernel.errors import HiveError, did_you_mean

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_CHOICES = {
    "auth": ("none", "password", "kerberos", "nosasl"),
    "transport": ("binary", "http"),
    "tls": tuple(_TRUTHS),
    "verify": tuple(_TRUTHS),
}
OPTIONS = (*_CHOICES, "user", "password_env", "http_path", "ca", "principal")

_HOST = r"(?P<host>\[[0-9a-f:.]+\]|[\w.-]+)(?::(?P<port>[0-9]{1,5}))?"
_WHO = r"(?P<who>[^=]*?|[^/?]*:(?:(?!principal=).)*)"  # a password may hold anything, but a realm is no host
_OURS = re.compile(rf"hive://(?:{_WHO}@)?{_HOST}(?:/(?P<database>\w*))?(?:\?(?P<rest>.*))?", re.I)
_JDBC = re.compile(
    rf"jdbc:hive2://{_HOST}(?:/(?P<database>\w*))?(?P<rest>;[^?#]*)?(?:\?(?P<settings>[^#]*))?(?:#(?P<variables>.*))?",
    re.I,
)
# Apache's driver, then Cloudera's.
_JDBC_NAMES = {
    "user": "user",
    "password": "password",
    "auth": "auth",
    "principal": "principal",
    "ssl": "tls",
    "ssltruststore": "ca",
    "transportmode": "transport",
    "httppath": "http_path",
    "hive.server2.transport.mode": "transport",
    "hive.server2.thrift.http.path": "http_path",
    "uid": "user",
    "pwd": "password",
    "authmech": "auth",
    "krbservicename": "principal",
    "saslqop": "protection",
    "sasl.qop": "protection",
}
_JDBC_VALUES = {
    ("auth", "0"): "nosasl",
    ("auth", "1"): "kerberos",
    ("auth", "2"): "none",
    ("auth", "3"): "password",
    ("auth", "ldap"): "password",
    ("transport", "sasl"): "binary",
}
_OF_JAVA_ALONE = ("truststorepassword", "truststoretype", "kerberosauthtype", "krbrealm")


@dataclass(frozen=True)
class Address:
    host: str
    port: int | None = None
    database: str = ""
    user: str = ""
    password: str | None = field(default=None, repr=False)
    password_env: str = "HIVE_KERNEL_PASSWORD"
    auth: str = ""  # if it is not given, a password is asked for once the server wants one
    transport: str = "binary"
    http_path: str = "cliservice"
    tls: bool = False
    verify: bool = True
    ca: str = ""
    principal: str = ""
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    protection: str = ""  # the one that a JDBC URL insists on; by default, the best that the server offers
    ignored: tuple[str, ...] = ()  # the names of a JDBC driver's options

    @property
    def server_port(self) -> int:
        return self.port or (10001 if self.transport == "http" else 10000)

    @property
    def is_kerberos(self) -> bool:
        return self.auth == "kerberos" or bool(self.principal and not self.auth)

    @property
    def service(self) -> tuple[str, str]:
        """The name and the host in the server's principal. Its realm is for krb5.conf to tell."""
        name, _, host = self.principal.partition("@")[0].partition("/")
        return name or "hive", self.host if host.upper() in ("", "_HOST") else host

    def __str__(self) -> str:
        return f"{f'[{self.host}]' if ':' in self.host else self.host}:{self.server_port}"


def connection_error(message: str) -> HiveError:
    return HiveError(message, kind="Connection Error")


def address_in(url: str) -> Address:
    url = url.strip().strip("'\"")
    if re.search(r"serviceDiscoveryMode=zooKeeper|^jdbc:hive2://[^/;]*,", url, re.I):
        raise connection_error(
            "Finding a server through ZooKeeper, or in a list, is not supported by hive-kernel. Name one HiveServer2:"
            ' beeline prints it after "Connected to".'
        )
    if not (found := _OURS.fullmatch(url) or _JDBC.fullmatch(url)) or int(found["port"] or 0) > 65535:
        raise connection_error(
            "A URL looks like hive://user@host:10000/database?tls=true or jdbc:hive2://host:10000/database;ssl=true."
        )
    address = Address(found["host"].strip("[]"), int(found["port"] or 0) or None, found["database"] or "")
    if found.re is _JDBC:
        return _from_jdbc(address, *(dict(_pairs(found[part], ";")) for part in ("rest", "settings", "variables")))
    user, colon, password = (found["who"] or "").partition(":")
    address = replace(address, user=unquote(user), password=unquote(password) if colon else None)
    return with_options(address, {name: unquote(value) for name, value in _pairs(found["rest"], "&")})


def with_options(address: Address, options: Mapping[str, str]) -> Address:
    for name, value in options.items():
        if name == "password":
            raise connection_error("A password is no option. It comes from a prompt, or from $HIVE_KERNEL_PASSWORD.")
        if name not in OPTIONS:
            hint = did_you_mean(name, OPTIONS) or f" The options are {', '.join(OPTIONS)}."
            raise connection_error(f"A connection has no option {name}.{hint}")
        if name in _CHOICES and (value := value.lower()) not in _CHOICES[name]:
            raise connection_error(f"{name} takes {' or '.join(filter(str.isalpha, _CHOICES[name]))}.")
        address = replace(address, **{name: _TRUTHS[value] if name in ("tls", "verify") else value})  # type: ignore[arg-type]
    wants_tls = "tls" not in options and ("ca" in options or "verify" in options)
    return replace(address, tls=True) if wants_tls else address


def _from_jdbc(address: Address, own: dict[str, str], settings: dict[str, str], variables: dict[str, str]) -> Address:
    own |= {name: settings.pop(name) for name in list(settings) if name.startswith("hive.") and name in _JDBC_NAMES}
    options, ignored = {}, []
    for name, value in own.items():
        if option := _JDBC_NAMES.get(name.lower()):
            options[option] = _JDBC_VALUES.get((option, value.lower()), value)
        elif name.lower().startswith(("hiveconf:", "hivevar:")):
            (variables if name.lower().startswith("hivevar:") else settings)[name.partition(":")[2]] = value
        elif name.lower() not in _OF_JAVA_ALONE:
            ignored.append(name)
    address = replace(address, password=options.pop("password", None), protection=options.pop("protection", "").lower())
    return replace(with_options(address, options), settings=settings, variables=variables, ignored=(*ignored,))


def _pairs(text: str | None, separator: str) -> Iterator[tuple[str, str]]:
    for pair in filter(str.strip, (text or "").split(separator)):
        name, equals, value = pair.partition("=")
        if not equals:
            raise connection_error(f"Each option of this URL is name=value, with {separator} between two.")
        yield name.strip(), value.strip()
