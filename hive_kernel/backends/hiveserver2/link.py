"""One signed-in connection. impyla makes the transport; its cursors are not used, as they send some calls again."""

from __future__ import annotations

import getpass
import logging
import os
import ssl
import sys
import threading
from contextlib import nullcontext, suppress
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path
from socket import gaierror
from typing import Any

from impala import _thrift_api as transports
from impala.error import HttpError
from impala_thrift_gen.TCLIService import TCLIService, ttypes
from puresasl import QOP, SASLError, SASLProtocolException, mechanisms
from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.Thrift import TException
from thrift.transport.TTransport import TSaslClientTransport

from hive_kernel.backends.hiveserver2.address import Address, connection_error
from hive_kernel.backends.hiveserver2.failures import Refusal
from hive_kernel.errors import HiveError
from hive_kernel.syntax.variables import user_name

_SIGN_IN_SECONDS, _ANSWER_SECONDS, _CLOSING_SECONDS = 30, 900, 3
_TICKET_ERRORS = (mechanisms.kerberos.KrbError,) if mechanisms.have_kerberos else ()
_BREAKS = (TException, OSError, EOFError, HTTPException, HttpError, SASLError, SASLProtocolException, *_TICKET_ERRORS)
_LARGEST_FRAME = 2**31 - 1  # a batch of rows is one frame
_NO_PASSWORD = "anonymous"  # SASL takes no empty one
_AGAIN = "Connect again; the session's settings and temporary tables are gone."
_UNLESS_KERBEROS = "If the server wants Kerberos instead, say auth=kerberos."

logging.getLogger("thrift").addHandler(logging.NullHandler())  # it would print a traceback beside our error


class _SignInError(HiveError):
    """The server has refused the user or the password."""


class LostError(HiveError):
    """The session is over. A new one is never opened unasked, as it would lack this one's USE and SET."""


class Link:
    def __init__(self, address: Address) -> None:
        self.address = replace(address, password=None)
        self._lock, self._loss = threading.Lock(), ""
        try:
            self._transport, self._socket = _transport(address)
            self._socket.setTimeout(1000 * _SIGN_IN_SECONDS)
            self._client = TCLIService.Client(TBinaryProtocolAccelerated(self._transport, string_length_limit=None))
            try:
                self._transport.open()
                self.session = _opened(self._client, address)
            except BaseException:
                self._hang_up()
                raise
        except _BREAKS as error:
            raise _cause(error, address) from None
        self._socket.setTimeout(1000 * _ANSWER_SECONDS)

    @property
    def is_open(self) -> bool:
        return not self._loss

    def call(self, name: str, *fields: object, **named: object) -> Any:
        """Each call is sent once."""
        with nullcontext() if self._loss else self._lock:  # a call that was given up may hold it for long
            if self._loss:
                raise LostError(f"{self._loss} earlier, so nothing was sent. {_AGAIN}", kind="Connection Error")
            try:
                reply = getattr(self._client, name)(getattr(ttypes, f"T{name}Req")(*fields, **named))
            except _BREAKS as error:
                raise self.lose(f"The connection to {self.address} was lost", error) from None
            if (status := reply.status).statusCode < ttypes.TStatusCode.ERROR_STATUS:
                return reply
            if "Invalid SessionHandle" in (message := status.errorMessage or ""):
                raise self.lose(f"The server {self.address} ended the session")
            raise Refusal(message or f"{self.address} has refused {name}.", status.errorCode, status.infoMessages or ())

    def lose(self, loss: str, error: Exception | None = None) -> HiveError:
        self._loss = self._loss or loss
        self._hang_up()
        cause = f" ({_words_of(_root_of(error))})" if error else ""
        return LostError(f"{loss}{cause}. {_AGAIN}", kind="Connection Error")

    def close(self) -> None:
        if not (self._loss or self._lock.locked()):
            self._socket.setTimeout(1000 * _CLOSING_SECONDS)
            with suppress(HiveError, Refusal):
                self.call("CloseSession", self.session)
        self.lose(f"The connection to {self.address} was closed")

    def _hang_up(self) -> None:
        with suppress(AttributeError, *_BREAKS):  # impyla cannot close an HTTP transport that is not open
            self._transport.close()


def signed_in(address: Address) -> Link:
    """A JDBC URL does not say whether the server wants a password, so by default it is first tried without."""
    address = replace(address, user=address.user or user_name())
    if address.is_kerberos or address.auth in ("none", "nosasl") or address.password is not None:
        return Link(address)
    if (password := os.environ.get(address.password_env)) is not None:
        return Link(replace(address, password=password))
    if not address.auth:
        with suppress(_SignInError):
            return Link(address)
    return Link(replace(address, password=_asked(address)))


def _asked(address: Address) -> str:
    is_in_cell = getpass.getpass.__module__ != "getpass"  # a kernel puts in its own, which saves no answer
    if is_in_cell or (sys.stdin and sys.stdin.isatty()):
        with suppress(EOFError, NotImplementedError):  # a notebook that a program runs takes no input
            return getpass.getpass(f"Password of {address.user} at {address}: ")
    raise connection_error(
        f"{address} needs the password of {address.user}, and there is nobody to ask. Set ${address.password_env}."
        + f" {_UNLESS_KERBEROS}" * (address.transport == "http")
    )


def _transport(address: Address) -> tuple[Any, Any]:
    """And the layer beneath it that takes a timeout."""
    if address.is_kerberos and not mechanisms.have_kerberos:
        raise connection_error('Kerberos needs the extra of that name. In the clone, run pip install ".[kerberos]".')
    service, kerberos_host = address.service
    mechanism = "GSSAPI" if address.is_kerberos else "NOSASL" if address.auth == "nosasl" else "PLAIN"
    who = {"auth_mechanism": mechanism, "user": address.user, "password": address.password or _NO_PASSWORD}
    tls = {"use_ssl": address.tls, "ca_cert": _authority(address), "verify_cert": address.verify}
    if address.transport == "binary":
        socket = transports.get_socket(address.host, address.server_port, **tls)
        if address.is_kerberos:  # impyla's own can neither sign nor encrypt
            qops = [address.protection] if address.protection else QOP.all
            return TSaslClientTransport(
                socket, kerberos_host, service, max_frame_size=_LARGEST_FRAME, qops=qops
            ), socket
        return transports.get_transport(socket, kerberos_host, service, **who), socket
    kerberos = {"kerberos_host": kerberos_host, "kerberos_service_name": service}
    path = address.http_path.lstrip("/")
    http = transports.get_http_transport(
        address.host, address.server_port, path, http_cookie_names="*", **who, **tls, **kerberos
    )
    return http, http._TBufferedTransport__trans


def _authority(address: Address) -> str | None:
    if not (address.ca and address.tls and address.verify):
        return None
    path = str(Path(address.ca).expanduser())
    try:
        ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise connection_error(
            f"{path} holds no certificate in PEM form. For a Java trust store, write one with"
            " keytool -list -rfc -keystore STORE > ca.pem, and name that."
        ) from None
    except OSError as error:
        raise connection_error(f"Cannot read the certificates in {path}: {error.strerror}.") from None
    return path


def _opened(client: Any, address: Address) -> Any:
    """Version 10 brings progress. An older server answers with its own."""
    configuration = {f"set:hiveconf:{name}": value for name, value in address.settings.items()}
    configuration |= {f"set:hivevar:{name}": value for name, value in address.variables.items()}
    configuration |= {"use:database": address.database} if address.database else {}
    version = ttypes.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10
    password = address.password if address.auth == "nosasl" else None
    reply = client.OpenSession(ttypes.TOpenSessionReq(version, address.user, password, configuration))
    if reply.status.statusCode >= ttypes.TStatusCode.ERROR_STATUS:
        raise connection_error(f"{address} has refused a session: {reply.status.errorMessage}")
    if address.is_kerberos:  # over HTTP, a server without it may take the ticket for a name, and fail at the next call
        client.GetInfo(ttypes.TGetInfoReq(reply.sessionHandle, ttypes.TGetInfoType.CLI_DBMS_NAME))
    return reply.sessionHandle


def _root_of(error: BaseException) -> BaseException:
    while inner := getattr(error, "inner", None):
        error = inner
    return error


def _words_of(error: BaseException) -> str:
    match error.args:
        case (str(), int()), (str(particular), int()):  # Kerberos's, after the general words of GSSAPI
            return particular
    return str(error)


def _cause(error: Exception, address: Address) -> HiveError:
    root = _root_of(error)
    text = _words_of(root).replace(address.password, "***") if address.password else _words_of(root)
    if isinstance(root, ssl.SSLCertVerificationError):
        return connection_error(
            f"The certificate of {address} is not trusted: {root.verify_message.rstrip('.')}. No password was sent."
            " The option ca names a PEM file of the authorities to trust."
        )
    is_refused = "Error validating the login" in text or (isinstance(root, HttpError) and root.code == 401)
    if is_refused and not address.is_kerberos:
        hint = f" {_UNLESS_KERBEROS}" * (address.transport == "http")  # there, both are the same 401
        return _SignInError(f"{address} has refused the password of {address.user}.{hint}", kind="Connection Error")
    if advice := _about_kerberos(root, text, address):
        return connection_error(advice)
    if isinstance(root, ConnectionRefusedError | gaierror) or "Could not connect" in text or "resolve" in text:
        return connection_error(f"No server answers at {address}: {text}.")
    auth = "kerberos" if address.is_kerberos else address.auth or "none"
    options = f"auth={auth}, transport={address.transport}, tls={str(address.tls).lower()}"
    return connection_error(f"Could not sign in to {address}: {text}. Check that the server expects {options}.")


def _about_kerberos(root: BaseException, text: str, address: Address) -> str | None:
    principal = "/".join(address.service)
    check = "The option principal must be the server's hive.server2.authentication.kerberos.principal."
    without = "leave out auth=kerberos and principal"
    if "Unsupported mechanism type PLAIN" in text:
        return f"{address} wants Kerberos. Run kinit, and add auth=kerberos or the server's principal to the URL."
    if "Unsupported mechanism type GSSAPI" in text:
        return f"{address} does not use Kerberos: {without}."
    if isinstance(root, _TICKET_ERRORS):
        fix = check if "not found in Kerberos database" in text else "Run kinit; klist shows your tickets."
        return f"There is no Kerberos ticket for {principal}: {text}. {fix}"
    if isinstance(root, SASLProtocolException) and address.protection:
        return f"{address} does not offer saslQop={address.protection}. Without that option, its best one is taken."
    if "GSS initiate failed" in text:
        return f"{address} has refused the Kerberos ticket for {principal}. {check}"
    if address.is_kerberos and isinstance(root, HttpError) and root.code in (400, 401):
        return f"{address} has refused the Kerberos ticket for {principal}. {check} If it has none, {without}."
    return None
